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
	for fault := range strings.Lines(s.Error) {
		fmt.Fprintf(&text, "- **error** %s\n", code(fault))
	}
	for _, entry := range s.Specs {
		switch {
		case entry.Verdict == schema.VerdictPassed && !entry.Flaky || len(entry.Attempts) == 0:
		case text.Len() > summaryBytes:
			return text.String() + "- and more, which index.html lists\n"
		case entry.Flaky:
			fmt.Fprintf(&text, "- **flaky** %s\n", code(entry.File))
		default:
			fmt.Fprintf(&text, "- **%s** %s\n", entry.Verdict, code(entry.File))
			for _, reason := range reasonsOf(entry.Attempts[len(entry.Attempts)-1]) {
				fmt.Fprintf(&text, "  - %s%s\n", atLine(reason), code(reason.Message))
			}
		}
	}
	return text.String()
}

// code returns text as one Markdown code span, inside which nothing is markup, a
// link or a mention. A backtick, which would end it, becomes an apostrophe.
func code(text string) string {
	return "` " + strings.NewReplacer("`", "'", "\n", " ").Replace(plain.Text(strings.TrimSpace(text))) + " `"
}
