package console

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

var verdictWords = map[schema.Verdict]string{schema.VerdictPassed: "PASS", schema.VerdictFailed: "FAIL", schema.VerdictError: "ERROR"}

// PrintMember writes one proof of a suite: its verdict and spec, and then why it did not pass, or its warnings.
func PrintMember(w io.Writer, r *schema.Report, dir string) {
	fmt.Fprintf(w, "%s %s (%s)\n", verdictWords[r.Verdict], plain.Line(r.SpecFile), phrase.Duration(int(r.FinishedAt.Sub(r.StartedAt).Milliseconds())))
	if r.Passed {
		for _, warning := range r.Warnings {
			fmt.Fprintf(w, "  ! warning %s: %s\n", warning.Code, plain.Line(warning.Message))
		}
		return
	}
	fmt.Fprintln(w, Failures(r))
	if dir != "" {
		fmt.Fprintln(w, "  report:", plain.Line(filepath.Join(dir, "report.html")))
	}
}

// PrintSummary writes the end of a suite whose evidence is in dir.
func PrintSummary(w io.Writer, s *schema.Summary, dir string) {
	line := verdictWords[s.Verdict] + " " + phrase.Totals(s.Totals)
	if s.Shard != nil {
		line += fmt.Sprintf(" (shard %d/%d)", s.Shard.Index, s.Shard.Total)
	}
	fmt.Fprintln(w, line)
	for _, entry := range s.Specs {
		if entry.Flaky {
			fmt.Fprintln(w, "  ! flaky:", plain.Line(entry.File))
		} else if entry.Verdict != schema.VerdictPassed && len(entry.Attempts) > 0 {
			fmt.Fprintln(w, "  ✗", plain.Line(entry.File))
		}
	}
	for fault := range strings.Lines(s.Error) {
		fmt.Fprintln(w, "  ✗", plain.Line(strings.TrimSpace(fault)))
	}
	fmt.Fprintln(w, "proof:", plain.Line(filepath.Join(dir, "index.html")))
}
