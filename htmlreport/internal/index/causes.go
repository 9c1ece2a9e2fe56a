package index

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A cause is what several specs that did not pass have in common.
type cause struct {
	// Number counts the causes from 1, in the order of the page.
	Number int
	// Title says how the specs are alike, and Text quotes what they share.
	Title, Text string
	// SignIn is true if they never began, so that Text is all there is to say of each.
	SignIn bool
	Rows   []*row
}

// namedRows is how many specs a cause lists before the rest are folded away.
const namedRows = 8

// First returns the specs that are always listed.
func (c *cause) First() []*row { return c.Rows[:min(len(c.Rows), namedRows)] }

// Rest returns the others.
func (c *cause) Rest() []*row { return c.Rows[len(c.First()):] }

// Pictured returns the first of the specs that has a picture, or nil.
func (c *cause) Pictured() *row {
	if i := slices.IndexFunc(c.Rows, func(r *row) bool { return r.Shown.Picture != "" }); i >= 0 {
		return c.Rows[i]
	}
	return nil
}

// A likeness gives an attempt a key that it shares with those of the same cause, or "", and words the cause.
type likeness func(schema.Attempt) (key string, c cause)

// causesOf gives each spec at most one cause, trying the surest likeness first. The largest cause comes first.
func causesOf(s *schema.Summary, rows []*row) (causes []*cause) {
	for _, alike := range []likeness{sameSignIn, sameServerError(s), sameFlowStep, sameReason} {
		causes = append(causes, group(rows, alike)...)
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return len(b.Rows) - len(a.Rows) })
	for i, c := range causes {
		c.Number = i + 1
	}
	return causes
}

func group(rows []*row, alike likeness) (causes []*cause) {
	byKey := map[string]*cause{}
	for _, r := range rows {
		if r.Cause != nil || r.Verdict == schema.VerdictPassed || len(r.Shown.Reasons) == 0 {
			continue
		}
		if key, c := alike(r.Shown); key != "" {
			if byKey[key] == nil {
				byKey[key], causes = &c, append(causes, &c)
			}
			byKey[key].Rows = append(byKey[key].Rows, r)
		}
	}
	causes = slices.DeleteFunc(causes, func(c *cause) bool { return len(c.Rows) < 2 && !c.SignIn })
	for _, c := range causes {
		for _, r := range c.Rows {
			r.Cause = c
		}
	}
	return causes
}

func sameSignIn(a schema.Attempt) (string, cause) {
	if a.FailedSignIn == "" {
		return "", cause{}
	}
	c := cause{Title: "Sign-in failed for the session " + a.FailedSignIn, Text: a.Reasons[0].Message, SignIn: true}
	return c.Title + "\x00" + c.Text, c
}

// sameServerError passes over an error that a pass saw too, since that one does no harm.
func sameServerError(s *schema.Summary) likeness {
	harmless := map[string]bool{}
	for _, entry := range s.Specs {
		for _, proof := range entry.Proofs() {
			if proof.Verdict == schema.VerdictPassed {
				harmless[proof.ServerError] = true
			}
		}
	}
	return func(a schema.Attempt) (string, cause) {
		proof := a.Shown()
		if proof.ServerError == "" || harmless[proof.ServerError] {
			return "", cause{}
		}
		return proof.Site + " " + proof.ServerError, cause{Title: "The same request failed", Text: proof.ServerError}
	}
}

func sameFlowStep(a schema.Attempt) (string, cause) {
	reason := a.Reasons[0]
	if reason.Flow.File == "" {
		return "", cause{}
	}
	place := fmt.Sprintf("%s:%d", reason.Flow.File, reason.Flow.Line)
	return place, cause{Title: "Stopped at " + place, Text: firstLine(reason.Message)}
}

var addressInText = regexp.MustCompile(`https?://[^\s"]*[^\s":,;.)]`)

func sameReason(a schema.Attempt) (string, cause) {
	// What a test says of itself, such as that it failed, is no cause.
	proof := a.Shown()
	if len(proof.Reasons) == 0 {
		return "", cause{}
	}
	text := firstLine(proof.Reasons[0].Message)
	if proof.Verdict == schema.VerdictError {
		// A site that is down fails each of its addresses in the same words.
		text = addressInText.ReplaceAllStringFunc(text, func(address string) string { return cmp.Or(phrase.Origin(address), address) })
		return text, cause{Title: "The same error", Text: text}
	}
	return text, cause{Title: "The same failure", Text: text}
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
