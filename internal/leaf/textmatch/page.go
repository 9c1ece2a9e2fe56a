package textmatch

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"
)

// A Join says how a segment follows the one before it.
type Join uint8

// The joins. Break parts two blocks.
const (
	Joined Join = iota
	Space
	Break
)

// A Segment is a run of a page's text, such as one text node.
type Segment struct {
	Text string
	// Shown is Text in the letter case on the screen, if that is another.
	Shown  string
	Hidden bool
	// InMarkup is the join to the segment before. InSource and OnScreen are
	// the join to the last one that is not hidden, by the markup and by where
	// the two are drawn.
	InMarkup, InSource, OnScreen Join
}

// A Span is a part of a segment, in UTF-16 units.
type Span struct {
	Segment int `json:"segment"`
	Start   int `json:"start"`
	End     int `json:"end"`
}

// An Occurrence is a place where a pattern matches.
type Occurrence struct {
	// Text is what matched, and Before and After its surroundings in its block.
	Text, Before, After string
	Spans               []Span
	// Previous and Next are the characters that touch it on each side, if they are of other segments.
	Previous, Next []Span
}

// A Page is a list of segments, ready to be searched. A person may write a
// spec from the screen or from the source, so a page has several readings.
type Page struct {
	segments []Segment
	readings []reading
}

// A reading is one way to join a page's segments into a single text: as drawn or as
// in the source, with or without hidden text, and in the shown or the written case.
type reading struct {
	text  string
	parts []part
	shown bool
}

// A part records where a segment's folded text starts in a reading. skipped counts the
// bytes of leading space that were dropped from it.
type part struct{ segment, at, skipped int }

// NewPage prepares segments for searching.
func NewPage(segments []Segment) *Page {
	p := &Page{segments: segments}
	has := func(f func(Segment) bool) bool { return slices.ContainsFunc(segments, f) }
	joins := []func(Segment) (Join, bool){func(s Segment) (Join, bool) { return s.OnScreen, !s.Hidden }}
	if has(func(s Segment) bool { return s.InSource != s.OnScreen }) {
		joins = append(joins, func(s Segment) (Join, bool) { return s.InSource, !s.Hidden })
	}
	if has(func(s Segment) bool { return s.Hidden }) {
		joins = append(joins, func(s Segment) (Join, bool) { return max(s.InMarkup, s.InSource), true })
	}
	recased := has(func(s Segment) bool { return s.Shown != "" })
	for _, join := range joins {
		if recased {
			p.readings = append(p.readings, read(segments, true, join))
		}
		p.readings = append(p.readings, read(segments, false, join))
	}
	return p
}

func (s Segment) text(shown bool) string {
	if shown && s.Shown != "" {
		return s.Shown
	}
	return s.Text
}

func read(segments []Segment, shown bool, joinOf func(Segment) (Join, bool)) reading {
	var text []byte
	var parts []part
	for i, s := range segments {
		join, wanted := joinOf(s)
		if !wanted {
			continue
		}
		spaced := len(text) == 0 || text[len(text)-1] == ' ' || text[len(text)-1] == '\n'
		switch {
		case join == Break && spaced && len(text) > 0:
			text[len(text)-1] = '\n'
		case join != Joined && !spaced:
			text = append(text, " \n"[join-1])
		}
		folded, skipped := fold(s.text(shown), nil), 0
		if (spaced || join != Joined) && strings.HasPrefix(folded, " ") {
			skipped = 1
		}
		parts = append(parts, part{i, len(text), skipped})
		text = append(text, folded[skipped:]...)
	}
	return reading{strings.TrimRight(string(text), " \n"), parts, shown}
}

// Find returns up to limit places where pattern matches, and whether there are
// more. With whole, the page is one text: Equals, ^ and $ refer to all of it
// and not to one block.
func (p *Page) Find(pattern Pattern, whole bool, limit int) (found []Occurrence, more bool) {
	re, err := pattern.Folded().compileForPage()
	if err != nil {
		return nil, false
	}
	return p.FindWith(func(text string) [][]int { return re.FindAllStringIndex(text, limit+1) }, whole, limit)
}

// FindWith is [Page.Find] for what no pattern describes. places returns the start and end of each one in a text.
func (p *Page) FindWith(places func(text string) [][]int, whole bool, limit int) (found []Occurrence, more bool) {
	known := map[[2]Span]bool{}
	origins := map[origin][]textRange{}
	for _, r := range p.readings {
		text := r.text
		if whole {
			text = strings.ReplaceAll(text, "\n", " ")
		}
		for _, at := range places(text) {
			spans := p.spans(r, at[0], at[1], origins)
			if len(spans) == 0 || known[[2]Span{spans[0], spans[len(spans)-1]}] {
				continue
			}
			if len(found) == limit {
				return found, true
			}
			known[[2]Span{spans[0], spans[len(spans)-1]}] = true
			before, after := Around(r.text, at[0], at[1])
			found = append(found, Occurrence{
				Text: strings.ReplaceAll(text[at[0]:at[1]], "\n", " "), Before: before, After: after, Spans: spans,
				Previous: p.neighbour(r, at[0]-1, spans[0], origins), Next: p.neighbour(r, at[1], spans[len(spans)-1], origins),
			})
		}
	}
	return found, false
}

// neighbour returns the character at a byte of a reading, unless that is a space or of the same segment as beside.
func (p *Page) neighbour(r reading, at int, beside Span, cache map[origin][]textRange) []Span {
	if at < 0 || at >= len(r.text) {
		return nil
	}
	return slices.DeleteFunc(p.spans(r, at, at+1, cache), func(s Span) bool { return s.Segment == beside.Segment })
}

type origin struct {
	segment int
	shown   bool
}

// spans maps a match in a reading back to its segments, leaving out bare spaces.
func (p *Page) spans(r reading, start, end int, cache map[origin][]textRange) (spans []Span) {
	first := max(0, sort.Search(len(r.parts), func(i int) bool { return r.parts[i].at > start })-1)
	for _, part := range r.parts[first:] {
		if part.at >= end {
			break
		}
		segment, key := p.segments[part.segment], origin{part.segment, r.shown}
		origins, ok := cache[key]
		if !ok {
			fold(segment.text(r.shown), &origins)
			cache[key] = origins
		}
		origins = origins[part.skipped:]
		from, to := max(start-part.at, 0), min(end-part.at, len(origins))
		if from >= to || strings.TrimSpace(r.text[part.at+from:part.at+to]) == "" {
			continue
		}
		span := Span{part.segment, origins[from].start, origins[to-1].end}
		if r.shown && segment.Shown != "" {
			// Capitals can be longer (ß, SS); then the span is widened to be sure of holding the match.
			length := utf16Len(segment.Text)
			growth := utf16Len(segment.Shown) - length
			span.Start, span.End = max(span.Start-max(growth, 0), 0), min(span.End-min(growth, 0), length)
		}
		spans = append(spans, span)
	}
	return spans
}

// Around returns a little of the text on each side of a part, within its line.
func Around(text string, start, end int) (before, after string) {
	const reach = 40
	from, to := max(start-reach, 0), min(end+reach, len(text))
	for from < start && !utf8.RuneStart(text[from]) {
		from++
	}
	for to > end && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	before = text[from:start]
	after, _, _ = strings.Cut(text[end:to], "\n")
	return before[strings.LastIndexByte(before, '\n')+1:], after
}

// Text returns the page as it reads on the screen, with a line for each block.
func (p *Page) Text() string { return p.readings[0].text }
