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
	took := phrase.Duration(int(r.FinishedAt.Sub(r.StartedAt).Milliseconds()))
	if phrase.NeedsFirefoxLabel(r.Browser.Version, r.Variant) {
		took += " in Firefox"
	}
	fmt.Fprintf(w, "%s %s (%s)\n", verdictWords[r.Verdict], plain.Line(phrase.WithVariant(r.SpecFile, r.Variant)), took)
	printFindings(w, r, dir)
}

func printFindings(w io.Writer, r *schema.Report, dir string) {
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

// PrintHeldUp writes one proof of a suite that could not begin, because session did not sign in.
// [PrintSummary] gives the cause.
func PrintHeldUp(w io.Writer, r *schema.Report, session string) {
	fmt.Fprintf(w, "%s %s\n", verdictWords[r.Verdict], plain.Line(fmt.Sprintf("%s (held up by the session %q)", phrase.WithVariant(r.SpecFile, r.Variant), session)))
}

// PrintSummary writes the end of a suite whose evidence is in dir.
func PrintSummary(w io.Writer, s *schema.Summary, dir string) {
	line := verdictWords[s.Verdict] + " " + phrase.Totals(s.Totals)
	if s.Shard != nil {
		line += fmt.Sprintf(" (shard %d/%d)", s.Shard.Index, s.Shard.Total)
	}
	fmt.Fprintln(w, line)
	if browsers := phrase.UnusualBrowsers(s); browsers != "" {
		fmt.Fprintln(w, "  browser:", plain.Line(browsers))
	}
	if s.LastFailed {
		fmt.Fprintln(w, "  ! this is", phrase.LastFailed(s))
	}
	for _, signIn := range phrase.FailedSignIns(s) {
		printSignIn(w, signIn, dir)
	}
	for _, entry := range s.Specs {
		switch name := plain.Line(entry.Label()); {
		case entry.Score != nil:
			printTask(w, entry)
		case entry.Flaky:
			fmt.Fprintln(w, "  ! flaky:", name)
		case entry.Verdict == schema.VerdictSkipped:
			fmt.Fprintf(w, "  – skipped: %s: %s\n", name, plain.Line(strings.TrimSpace(entry.Skip)))
		case entry.Verdict != schema.VerdictPassed && len(entry.Attempts) > 0 && entry.Deciding().FailedSignIn == "":
			fmt.Fprintln(w, "  ✗", name)
		}
	}
	for fault := range strings.Lines(s.Error) {
		fmt.Fprintln(w, "  ✗", plain.Line(strings.TrimSpace(fault)))
	}
	if s.Score != nil {
		printScore(w, s)
	}
	fmt.Fprintln(w, "proof:", plain.Line(filepath.Join(dir, "index.html")))
}

func printSignIn(w io.Writer, signIn phrase.FailedSignIn, dir string) {
	var s sheet
	cause, hint, _ := strings.Cut(signIn.Cause, "\n")
	s.entry(indent, marks[schema.StatusFailed], cause, "")
	s.quote(indent, hint)
	s.detail(indent, signIn.HeldUp())
	if signIn.First.Dir != "" {
		s.detail(indent, "report: "+filepath.Join(dir, signIn.First.Dir, "report.html"))
	}
	_, _ = io.WriteString(w, s.String()) // A closed pipe must not change the verdict.
}
