package compare

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
)

// Print writes c for a terminal, with the verdict last.
func (c *Comparison) Print(w io.Writer) error {
	var text strings.Builder
	line := func(indent, words string) { text.WriteString(indent + plain.Line(words) + "\n") }
	line("old: ", c.Old.Path+": "+strings.Join(c.Old.facts(), " · "))
	line("new: ", c.New.Path+": "+strings.Join(c.New.facts(), " · "))
	for _, s := range c.sections() {
		line("\n", s.title)
		for _, change := range s.changes {
			line("  "+s.mark+" ", change.Label+" ("+change.transition()+")")
			for _, detail := range s.detailsOf(change) {
				line("      ", detail)
			}
			if change.New.ran() && !change.New.passed() && change.New.Report != "" {
				line("      report: ", c.New.locate(change.New.Report))
			}
		}
	}
	text.WriteString("\n")
	for _, remark := range slices.Concat(c.Notes, c.Doubts) {
		text.WriteString("! " + plain.Lines(remark, "  ") + "\n")
	}
	verdict, counts := c.headline()
	line("", verdict+": "+counts)
	_, err := io.WriteString(w, text.String())
	return err
}

// locate says where a file of the suite is.
func (s *Suite) locate(name string) string {
	if info, err := os.Stat(s.Path); err == nil && info.IsDir() {
		return filepath.Join(s.Path, name)
	}
	return name + " in the new suite"
}

// markdownBytes keeps a comparison within the 65,536 characters of a comment on GitHub.
const markdownBytes = 60_000

// Markdown writes c for a comment or a job's summary, with the verdict first.
func (c *Comparison) Markdown(w io.Writer) error {
	var text strings.Builder
	verdict, counts := c.headline()
	fmt.Fprintf(&text, "### browserproof: %s\n\n%s.\n\n", verdict, counts)
	fmt.Fprintf(&text, "- **Old:** %s\n- **New:** %s\n", plain.Code(strings.Join(c.Old.facts(), " · ")), plain.Code(strings.Join(c.New.facts(), " · ")))
	for _, remark := range slices.Concat(c.Doubts, c.Notes) {
		fmt.Fprintf(&text, "- **Note:** %s\n", plain.Code(phrase.Shorten(remark, maxDetailLength)))
	}
	for _, s := range c.sections() {
		fmt.Fprintf(&text, "\n#### %s (%d)\n\n", s.title, len(s.changes))
		for i, change := range s.changes {
			if text.Len() > markdownBytes {
				fmt.Fprintf(&text, "- and %d more\n", len(s.changes)-i)
				break
			}
			fmt.Fprintf(&text, "- %s: %s\n", plain.Code(phrase.Shorten(change.Label, maxDetailLength)), change.transition())
			for _, detail := range s.detailsOf(change) {
				fmt.Fprintf(&text, "  - %s\n", plain.Code(detail))
			}
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
