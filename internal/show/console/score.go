package console

import (
	"fmt"
	"io"
	"path/filepath"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// PrintAttempt is [PrintMember] for an agent's attempt of a number. heldUpBy is the session that did not sign in, if any.
func PrintAttempt(w io.Writer, r *schema.Report, dir string, number int, heldUpBy string) {
	line := fmt.Sprintf("%s, attempt %d", phrase.WithVariant(r.SpecFile, r.Variant), number)
	agent := r.Browser.Agent
	if !r.Passed {
		line += ": " + phrase.Outcome(r.Outcome())
	}
	switch {
	case heldUpBy != "":
		line += fmt.Sprintf(" (held up by the session %q)", heldUpBy)
	case agent != nil && agent.ExitCode != nil && *agent.ExitCode != 0:
		line += fmt.Sprintf(" (%s, exit code %d)", phrase.Duration(agent.DurationMs), *agent.ExitCode)
	case agent != nil:
		line += " (" + phrase.Duration(agent.DurationMs) + ")"
	}
	if fmt.Fprintln(w, verdictWords[r.Verdict], plain.Line(line)); heldUpBy != "" {
		return
	}
	printFindings(w, r, dir)
	if !r.Passed && dir != "" && agent != nil && agent.OutputPath != "" {
		fmt.Fprintln(w, "  output:", plain.Line(filepath.Join(dir, agent.OutputPath)))
	}
}

func printTask(w io.Writer, entry schema.Entry) {
	sign := "✗"
	if entry.Verdict == schema.VerdictPassed {
		sign = "✓"
	}
	fmt.Fprintf(w, "  %s %s: %s\n", sign, plain.Line(entry.Label()), phrase.TaskScore(entry.Score))
}

func printScore(w io.Writer, s *schema.Summary) {
	fmt.Fprintln(w, "score:", phrase.PassRate(s.Score))
	for _, line := range phrase.ScoreDetails(s) {
		fmt.Fprintln(w, " ", line)
	}
}
