package phrase

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/schema"
)

// WithVariant returns "cart.yaml [Pixel 7, dark]", or only name if there is no variant.
func WithVariant(name, variant string) string {
	if variant == "" {
		return name
	}
	return name + " [" + variant + "]"
}

// LastFailed says how little of its plan a run with --last-failed covers.
func LastFailed(s *schema.Summary) string {
	return fmt.Sprintf("only what did not pass before (--last-failed): %d of %s", len(s.Specs), Count(s.Plan.Specs, member(s.Totals)))
}

// AtLine returns what goes before a reason's message: "line 12: ", "sign-in.yaml:4, used at line 12: " or "".
func AtLine(reason schema.Reason) string {
	switch {
	case reason.Flow.File != "":
		return fmt.Sprintf("%s:%d, used at line %d: ", reason.Flow.File, reason.Flow.Line, reason.Line)
	case reason.Line > 0:
		return fmt.Sprintf("line %d: ", reason.Line)
	}
	return ""
}

// A FailedSignIn is the one cause of all the Specs that needed Session.
type FailedSignIn struct {
	Session, Cause string
	Specs          []schema.Entry
	// First is the first of their attempts that has a picture, or else the first.
	First schema.Attempt
}

// FailedSignIns groups the specs that could not sign in, by their session and the cause.
func FailedSignIns(s *schema.Summary) (list []FailedSignIn) {
	for _, entry := range s.Specs {
		last := entry.Deciding()
		if last.FailedSignIn == "" {
			continue
		}
		cause := fmt.Sprintf("the session %q could not sign in", last.FailedSignIn)
		if len(last.Reasons) > 0 {
			cause = last.Reasons[0].Message
		}
		i := slices.IndexFunc(list, func(f FailedSignIn) bool { return f.Session == last.FailedSignIn && f.Cause == cause })
		if i < 0 {
			i, list = len(list), append(list, FailedSignIn{Session: last.FailedSignIn, Cause: cause, First: last})
		}
		if list[i].Specs = append(list[i].Specs, entry); list[i].First.Picture == "" && last.Picture != "" {
			list[i].First = last
		}
	}
	return list
}

// HeldUp returns "it held up 2 specs: a.yaml, b.yaml". A long list is cut.
func (f FailedSignIn) HeldUp() string {
	const named = 20
	var names []string
	for _, entry := range f.Specs[:min(len(f.Specs), named)] {
		names = append(names, entry.Label())
	}
	if more := len(f.Specs) - named; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return "it held up " + Count(len(f.Specs), "spec") + ": " + strings.Join(names, ", ")
}
