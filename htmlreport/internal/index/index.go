// Package index writes a suite's index.html: what was proved, where and by whom, and each spec under its story.
package index

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

//go:embed index.html row.html index.css
var assets embed.FS

//go:embed filter.js
var filterSource string

var templates = sync.OnceValue(func() *template.Template {
	// A browser hashes the script after it has turned each line ending into a line feed.
	script := strings.ReplaceAll(filterSource, "\r\n", "\n")
	sum := sha256.Sum256([]byte(script))
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text": plain.Text, "duration": phrase.Duration, "totals": phrase.Totals, "count": phrase.Count, "lastFailed": phrase.LastFailed,
		"percent": phrase.Percent, "interval": phrase.Interval, "scoreDetails": phrase.ScoreDetails, "passRate": phrase.PassRate,
		"taskScore": phrase.TaskScore, "outcome": phrase.Outcome, "scoredAgent": phrase.ScoredAgent, "shorten": phrase.Shorten,
		"reasons": phrase.Reasons, "atLine": phrase.AtLine, "sites": phrase.Sites, "environments": phrase.Environments,
		"browsers": phrase.Browsers, "origin": phrase.Origin, "isErrorPage": phrase.IsErrorPage,
		"next":       func(i int) int { return i + 1 },
		"script":     func() template.JS { return template.JS(script) },
		"scriptHash": func() string { return base64.StdEncoding.EncodeToString(sum[:]) },
	}).ParseFS(assets, "*"))
})

// A page is all that index.html shows.
type page struct {
	*schema.Summary
	Causes  []*cause
	Stories []*story
	// Filters has one entry for each status that some spec has.
	Filters []filter
	Tags    []string
	// Unpictured counts the specs that have a picture, but no thumbnail here.
	Unpictured int
}

// A filter shows only the Count specs that have a status.
type filter struct {
	status
	Count int
}

// Write writes the index of s.
func Write(w io.Writer, s *schema.Summary) error {
	rows := rowsOf(s)
	p := &page{Summary: s, Causes: causesOf(s, rows), Stories: storiesOf(rows), Filters: filtersOf(rows), Tags: tagsOf(rows)}
	p.Unpictured = chooseThumbnails(rows)
	out := bufio.NewWriter(w)
	if err := templates().ExecuteTemplate(out, "index.html", p); err != nil {
		return err
	}
	return out.Flush()
}

// TookMs counts from the start of the first shard to the end of the last.
func (p *page) TookMs() int { return int(p.FinishedAt.Sub(p.StartedAt).Milliseconds()) }

// Member is the word for what the suite is made of.
func (p *page) Member() string {
	switch {
	case p.Totals.OfTests:
		return "test"
	case p.Scoring != nil:
		return "task"
	}
	return "spec"
}

// HasStories reports whether any spec names one.
func (p *page) HasStories() bool {
	return slices.ContainsFunc(p.Stories, func(s *story) bool { return s.Name != "" })
}

func filtersOf(rows []*row) (filters []filter) {
	for _, s := range statuses {
		f := filter{status: s}
		for _, r := range rows {
			if s.fits(r.Entry) {
				f.Count++
			}
		}
		if f.Count > 0 {
			filters = append(filters, f)
		}
	}
	return filters
}

func tagsOf(rows []*row) []string {
	tags := map[string]bool{}
	for _, r := range rows {
		for _, tag := range r.Tags {
			tags[tag] = true
		}
	}
	return slices.Sorted(maps.Keys(tags))
}
