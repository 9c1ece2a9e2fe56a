package htmlreport

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

const (
	// An excerpt has at most excerptLines. A line that is longer than excerptWidth holds much else, as minified JSON does.
	excerptLines = 10
	excerptWidth = 300
	// A file of more than foldedLines is folded at first.
	foldedLines = 40
)

// A listing is some numbered lines of the spec or of a flow.
type listing struct {
	File  string
	Lines []line
}

type line struct {
	// Number is 0 in a text that is not a file's. ID is "" in an excerpt.
	Number   int
	ID, Text string
	Failed   bool
}

// Folded reports whether the listing is too long to stand open.
func (l *listing) Folded() bool { return len(l.Lines) > foldedLines }

// A source says where a check or a step was written.
type source struct {
	// Text is as in "pay.yaml:3, used at checkout.json:5". ID is that of its line in a listing, if the page has one.
	Text, ID string
	// Excerpt has the lines themselves.
	Excerpt *listing
}

func listingsOf(r *schema.Report) (all []*listing) {
	for i, file := range r.Sources {
		l := &listing{File: file.File}
		for k, text := range file.Lines {
			l.Lines = append(l.Lines, line{Number: k + 1, ID: fmt.Sprintf("line-%d-%d", i+1, k+1), Text: strings.ReplaceAll(text, "\t", "    ")})
		}
		all = append(all, l)
	}
	return all
}

// sourceOf finds what was written at a line of the spec or of its flows, and marks it in the listing if it failed.
func (o *outcome) sourceOf(number int, flow []schema.Location, written json.RawMessage, status schema.Status) source {
	s, at := source{Text: phrase.FlowSource(o.Report, number, flow)}, schema.Location{File: o.SpecFile, Line: number}
	if len(flow) > 0 {
		at = flow[len(flow)-1]
	}
	var compact bytes.Buffer
	if json.Compact(&compact, written) == nil {
		s.Excerpt = &listing{Lines: []line{{Text: phrase.Shorten(compact.String(), excerptWidth)}}}
	}
	i := slices.IndexFunc(o.Listings, func(l *listing) bool { return l.File == at.File })
	if i < 0 || at.Line < 1 || at.Line > len(o.Listings[i].Lines) {
		return s
	}
	entry := entryAt(o.Listings[i].Lines[at.Line-1:])
	if s.ID = entry[0].ID; !slices.ContainsFunc(entry, func(l line) bool { return len(l.Text) > excerptWidth }) {
		s.Excerpt = excerptOf(entry)
	}
	for k := range entry {
		entry[k].Failed = entry[k].Failed || status == schema.StatusFailed
	}
	return s
}

// entryAt returns the first of lines and those that belong to it, which are indented further or close its bracket.
func entryAt(lines []line) []line {
	end, first := 1, strings.TrimSpace(lines[0].Text)
	for end < len(lines) && indentOf(lines[end].Text) > indentOf(lines[0].Text) {
		end++
	}
	if end < len(lines) && strings.Count(first, "{") > strings.Count(first, "}") && strings.HasPrefix(strings.TrimSpace(lines[end].Text), "}") {
		end++
	}
	return lines[:end]
}

func excerptOf(entry []line) *listing {
	excerpt, margin := &listing{}, indentOf(entry[0].Text)
	for _, l := range entry[:min(len(entry), excerptLines)] {
		excerpt.Lines = append(excerpt.Lines, line{Number: l.Number, Text: l.Text[min(margin, indentOf(l.Text)):]})
	}
	if len(entry) > excerptLines {
		excerpt.Lines = append(excerpt.Lines, line{Text: "…"})
	}
	return excerpt
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// about is what a spec says of itself.
type about struct {
	Description, Story, Task string
	Tags                     []string
}

func aboutOf(r *schema.Report) (a about) {
	_ = json.Unmarshal(r.Spec, &a) // What cannot be read is not shown.
	a.Description = strings.TrimSpace(a.Description)
	return a
}
