package challenge

import (
	"fmt"
	"io"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
)

const detailIndent = "      "

var signs = map[Outcome]string{Caught: "✓", Missed: "✗", Unchecked: "?"}

// Print writes one spec's result for a person. It never says PASS, which is a proof's word.
func Print(w io.Writer, r Result) {
	fmt.Fprintln(w, r.headline(), plain.Line(phrase.WithVariant(r.File, r.Variant)))
	if r.Error != "" {
		fmt.Fprintln(w, "  "+plain.Lines(r.Error, "  "))
	}
	detail := func(text string) { fmt.Fprintln(w, detailIndent+plain.Lines(text, detailIndent)) }
	for _, f := range r.Faults {
		fmt.Fprintf(w, "  %s %s: %s\n", signs[f.Outcome], f.Outcome, plain.Line(f.Fault))
		switch {
		case f.Outcome == Caught:
			detail("by " + f.Reason)
		case f.Outcome == Unchecked:
			detail(f.Reason)
		case f.paste != "":
			detail("this assertion catches it:\n" + f.paste)
		default:
			detail("no assertion was found that catches it")
		}
		for _, hint := range f.Hints {
			detail(hint)
		}
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, "  note:", plain.Line(note))
	}
}

func (r Result) headline() string {
	switch {
	case r.count(Missed) > 0:
		return "MISSED"
	case r.Error != "" || r.count(Unchecked) > 0:
		return "UNCHECKED"
	case len(r.Faults) == 0:
		return "NO FAULTS"
	}
	return "CAUGHT"
}

// PrintTotals writes the last line.
func PrintTotals(w io.Writer, s Summary) {
	parts := []string{fmt.Sprintf("%s: %d caught", phrase.Count(s.Caught+s.Missed+s.Unchecked, "fault"), s.Caught), fmt.Sprint(s.Missed, " missed")}
	if s.Unchecked > 0 {
		parts = append(parts, fmt.Sprint(s.Unchecked, " unchecked"))
	}
	errors := ""
	if s.Errors > 0 {
		errors = "; " + phrase.Count(s.Errors, "spec") + " could not be challenged"
	}
	fmt.Fprintln(w, strings.Join(parts, ", ")+errors)
}
