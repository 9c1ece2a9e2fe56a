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
		"next": func(i int) int { return i + 1 },
	}).Parse(indexSource))
})

// An indexRow is a spec and its last attempt.
type indexRow struct {
	schema.Entry
	Last schema.Attempt
}

// rank puts what needs attention first.
func (r indexRow) rank() int {
	return slices.Index([]bool{r.Verdict == schema.VerdictFailed, r.Verdict == schema.VerdictError, r.Flaky, len(r.Last.Warnings) > 0, true}, true)
}

// Index writes a suite's index.html, which links to the reports and pictures beside it.
func Index(w io.Writer, s *schema.Summary) error {
	rows := make([]indexRow, len(s.Specs))
	for i, entry := range s.Specs {
		if rows[i].Entry = entry; len(entry.Attempts) > 0 {
			rows[i].Last = entry.Attempts[len(entry.Attempts)-1]
		}
	}
	slices.SortStableFunc(rows, func(a, b indexRow) int { return a.rank() - b.rank() })
	out := bufio.NewWriter(w)
	if err := indexTemplate().Execute(out, map[string]any{"Summary": s, "Rows": rows}); err != nil {
		return err
	}
	return out.Flush()
}
