package ci

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// summaryBytes stays well under the 1 MiB that one step's summary may have.
const summaryBytes = 500 << 10

// AddStepSummary appends the verdict, and each spec that did not simply pass, to the step's summary.
func AddStepSummary(s *schema.Summary) error {
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(markdown(s))
	return errors.Join(err, file.Close())
}

func markdown(s *schema.Summary) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\n### browserproof: %s", s.Verdict)
	if s.Shard != nil {
		fmt.Fprintf(&text, " (shard %d/%d)", s.Shard.Index, s.Shard.Total)
	}
	fmt.Fprintf(&text, "\n\n%s\n\n", phrase.Totals(s.Totals))
	if s.Score != nil {
		fmt.Fprintf(&text, "Score: **%s**; %s.\n\n", phrase.PassRate(s.Score), strings.Join(phrase.ScoreDetails(s), "; "))
	}
	if s.LastFailed {
		fmt.Fprintf(&text, "This is %s.\n\n", phrase.LastFailed(s))
	}
	for _, signIn := range phrase.FailedSignIns(s) {
		fmt.Fprintf(&text, "- **error** %s\n  - %s\n", plain.Code(signIn.Cause), plain.Code(signIn.HeldUp()))
	}
	for fault := range strings.Lines(s.Error) {
		fmt.Fprintf(&text, "- **error** %s\n", plain.Code(fault))
	}
	for _, entry := range s.Specs {
		switch name := plain.Code(entry.Label()); {
		case entry.Verdict == schema.VerdictPassed && !entry.Flaky, entry.Deciding().FailedSignIn != "":
		case len(entry.Attempts) == 0 && entry.Verdict != schema.VerdictSkipped:
		case text.Len() > summaryBytes:
			return text.String() + "- and more, which index.html lists\n"
		case entry.Verdict == schema.VerdictSkipped:
			fmt.Fprintf(&text, "- **skipped** %s: %s\n", name, plain.Code(phrase.Shorten(entry.Skip, 1000)))
		case entry.Flaky:
			fmt.Fprintf(&text, "- **flaky** %s\n", name)
		default:
			if entry.Score != nil {
				name += ": " + phrase.TaskScore(entry.Score)
			}
			fmt.Fprintf(&text, "- **%s** %s\n", entry.Verdict, name)
			for _, reason := range reasonsOf(entry.Deciding()) {
				fmt.Fprintf(&text, "  - %s\n", reasonItem(reason))
			}
		}
	}
	return text.String()
}

// reasonItem keeps the name of a flow's file inside the code span, since a spec chose it.
func reasonItem(reason schema.Reason) string {
	if reason.Flow.File != "" {
		return plain.Code(phrase.AtLine(reason) + reason.Message)
	}
	return phrase.AtLine(reason) + plain.Code(reason.Message)
}
