package compare

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// This file has the words that the terminal and Markdown share. They hold text
// from specs and pages, so each of the two escapes them for its own medium.

// These keep one spec's entry short. JSON has all of it.
const (
	maxDetails      = 6
	maxDetailLength = 300
)

// A section is one list of a comparison. counted is its name after a number.
type section struct {
	title, counted, mark string
	changes              []Change
	details              func(Change) []string
}

// sections returns the lists that are not empty, the gravest first.
func (c *Comparison) sections() []section {
	return slices.DeleteFunc([]section{
		{"Broke", "broke", "✗", c.Broke, newReasons},
		{"May have broken", "may have broken", "?", c.Unknown, newReasons},
		{"Mended", "mended", "✓", c.Mended, noDetails},
		{"Came", "came", "+", c.Came, newReasons},
		{"Went", "went", "–", c.Went, newReasons},
		{"Claim changed", "with a changed claim", "~", c.ClaimChanged, claimDetails},
		{"Became flaky", "became flaky", "!", c.BecameFlaky, newReasons},
		{"Still not passing", "still not passing", "✗", c.StillFailing, newReasons},
	}, func(s section) bool { return len(s.changes) == 0 })
}

// headline returns "Something broke" and "1 broke, 2 mended, 17 unchanged".
func (c *Comparison) headline() (verdict, counts string) {
	var parts []string
	for _, s := range c.sections() {
		parts = append(parts, fmt.Sprint(len(s.changes), " ", s.counted))
	}
	switch {
	case len(c.Broke) > 0:
		verdict = "Something broke"
	case c.Verdict == schema.VerdictFailed:
		verdict = "Not as it was, under --strict"
	case c.Verdict == schema.VerdictError:
		verdict = "Could not tell"
	default:
		verdict = "Nothing broke"
	}
	return verdict, strings.Join(append(parts, fmt.Sprint(c.Unchanged, " unchanged")), ", ")
}

// facts say what a suite is of.
func (s *Suite) facts() []string {
	facts := []string{phrase.Totals(s.Totals)}
	if s.Score != nil {
		facts = append(facts, phrase.PassRate(s.Score))
	}
	if len(s.Sites) > 0 {
		facts = append(facts, phrase.Shorten(strings.Join(s.Sites, ", "), maxDetailLength))
	}
	if len(s.Environments) > 0 {
		facts = append(facts, "environment "+strings.Join(s.Environments, ", "))
	}
	if len(s.Browsers) > 0 {
		facts = append(facts, phrase.Shorten(strings.Join(s.Browsers, ", "), maxDetailLength))
	}
	if s.Commit != "" {
		facts = append(facts, fmt.Sprintf("commit %.12s", s.Commit))
	}
	return append(facts, s.FinishedAt.UTC().Format("2006-01-02 15:04:05 UTC"))
}

// transition returns "passed → failed". It holds no text but our own.
func (c Change) transition() string {
	words := c.Old.word() + " → " + c.New.word()
	if len(c.Claim) > 0 {
		words += ", with another claim"
	}
	return words
}

func (s *State) word() string {
	switch {
	case s == nil:
		return "absent"
	case s.NeverBegun:
		return "never begun"
	case s.Flaky:
		return "flaky pass"
	case s.Score != nil && s.passed() == (s.Score.Passed == s.Score.Attempts):
		return fmt.Sprintf("%d of %d passed", s.Score.Passed, s.Score.Attempts)
	case s.Verdict == schema.VerdictPassed, s.Verdict == schema.VerdictFailed, s.Verdict == schema.VerdictSkipped:
		return string(s.Verdict)
	}
	return "could not be checked"
}

// detailsOf returns the lines under a spec's name.
func (s section) detailsOf(c Change) []string {
	lines := s.details(c)
	if c.OldLabel != "" {
		lines = slices.Insert(lines, 0, "was "+c.OldLabel)
	}
	for i, line := range lines {
		line, _, _ = strings.Cut(line, "\n")
		lines[i] = phrase.Shorten(line, maxDetailLength)
	}
	return lines
}

func noDetails(Change) []string { return nil }

func newReasons(c Change) (lines []string) {
	if c.New == nil {
		return nil
	}
	if c.New.Verdict == schema.VerdictSkipped {
		return []string{"skipped: " + c.New.Skip}
	}
	for _, reason := range c.New.Reasons {
		lines = append(lines, phrase.AtLine(reason)+reason.Message)
	}
	return cut(lines, c.New.MoreReasons)
}

func claimDetails(c Change) (lines []string) {
	for _, d := range c.Claim {
		if d.Old != nil {
			lines = append(lines, "- "+d.Place+": "+compact(d.Old))
		}
		if d.New != nil {
			lines = append(lines, "+ "+d.Place+": "+compact(d.New))
		}
	}
	return cut(lines, 0)
}

// cut keeps the first lines, and counts the rest with the more that were cut before.
func cut(lines []string, more int) []string {
	kept := lines[:min(len(lines), maxDetails)]
	if more += len(lines) - len(kept); more > 0 {
		return append(kept, fmt.Sprintf("and %d more", more))
	}
	return kept
}
