package htmlreport

import (
	"bufio"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

//go:embed suite/index.html
var indexSource string

var indexTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("index").Funcs(template.FuncMap{
		"text": plain.Text, "duration": phrase.Duration, "totals": phrase.Totals,
		"count": phrase.Count, "lastFailed": phrase.LastFailed,
		"percent": phrase.Percent, "interval": phrase.Interval, "scoreDetails": phrase.ScoreDetails, "passRate": phrase.PassRate,
		"taskScore": phrase.TaskScore, "outcome": phrase.Outcome, "scoredAgent": phrase.ScoredAgent,
		"next": func(i int) int { return i + 1 },
	}).Parse(indexSource))
})

// rank puts what needs attention first.
func rank(e schema.Entry) int {
	return slices.Index([]bool{
		e.Verdict == schema.VerdictFailed, e.Verdict == schema.VerdictError, e.Flaky,
		len(e.Deciding().Warnings) > 0, e.Verdict == schema.VerdictSkipped, true,
	}, true)
}

// Index writes a suite's index.html, which links to the reports and pictures beside it.
func Index(w io.Writer, s *schema.Summary) error {
	// The specs that a sign-in held up are listed under their one cause.
	rows := slices.DeleteFunc(slices.Clone(s.Specs), func(e schema.Entry) bool { return e.Deciding().FailedSignIn != "" && e.Score == nil })
	slices.SortStableFunc(rows, func(a, b schema.Entry) int { return rank(a) - rank(b) })
	out := bufio.NewWriter(w)
	if err := indexTemplate().Execute(out, map[string]any{"Summary": s, "SignIns": phrase.FailedSignIns(s), "Rows": rows}); err != nil {
		return err
	}
	return out.Flush()
}
