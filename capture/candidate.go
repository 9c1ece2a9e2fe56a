package capture

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A candidate is an element or an occurrence of a text that may be seen.
type candidate struct {
	match  schema.Match
	frame  *frame
	pieces []*piece
	// concealed is true if a style hid it when it was read, and hidden if one did when it was last located.
	concealed, hidden bool
	// decided is true once match.Seen is known; doubt says why it cannot be.
	decided bool
	doubt   string
	// scrolls counts the tries to scroll to it since more of it was last seen.
	scrolls int
	// examined is the last position at which it was examined.
	examined int
	// sights are where it was seen; missed is where it should have been.
	sights []sight
	missed *sight
}

// A piece is a part of a candidate that the observer can mark. A text is seen
// if every unit of each piece is, and an element if any unit of its one piece is.
type piece struct {
	id   int
	seen bool
	// shown has one entry for each unit, once the piece has been in the window.
	shown  []bool
	fault  pixels.Fault
	dimmed bool
}

// A sight is a rectangle in a picture of the window.
type sight struct {
	view *view
	rect image.Rectangle
}

func newCandidate(f *frame, match schema.Match, pieces ...claimed) *candidate {
	c := &candidate{match: match, frame: f}
	hidden := f.Hidden
	for _, p := range pieces {
		c.pieces = append(c.pieces, &piece{id: p.Piece})
		c.match.Element = cmp.Or(c.match.Element, p.Element)
		if p.Hidden != nil && (hidden == nil || !hidden.Final) {
			hidden = p.Hidden
		}
	}
	c.match.Rendered = hidden == nil
	if hidden != nil {
		c.match.Why, c.decided, c.concealed, c.hidden = hidden.Why, hidden.Final, true, true
	}
	return c
}

// partial reports whether c is only a part of a longer word or number.
func (c *candidate) partial() bool {
	m := c.match
	return m.Value != nil && (textmatch.InsideWord(m.Before, *m.Value, m.After) || textmatch.InsideNumber(m.Before, *m.Value, m.After))
}

func (c *candidate) rank() (rank int) {
	if c.concealed {
		rank += 2
	}
	if c.partial() {
		rank++
	}
	return rank
}

// mostlyShown reports whether four in five of a text's characters are seen.
func (c *candidate) mostlyShown() bool {
	shown := 0
	for _, p := range c.pieces {
		for _, ok := range p.shown {
			if ok {
				shown++
			}
		}
	}
	return c.match.Value != nil && 5*shown >= 4*utf8.RuneCountInString(strings.ReplaceAll(*c.match.Value, " ", ""))
}

func (c *candidate) open() bool { return !c.decided && c.doubt == "" }

// next returns the first piece that is not seen yet, and its first such unit.
func (c *candidate) next() (*piece, int) {
	p := c.pieces[max(0, slices.IndexFunc(c.pieces, func(p *piece) bool { return !p.seen }))]
	return p, max(0, slices.Index(p.shown, false))
}

// pending returns the candidates that still have to be examined.
func (q *query) pending() []*candidate {
	var seen, clean bool
	var scrolls int
	for _, c := range q.candidates {
		seen = seen || c.match.Seen
		clean = clean || c.match.Seen && c.match.Behind == "" && !c.partial()
		scrolls += c.scrolls
	}
	// Once one is seen, a better one is worth only a few more scrolls.
	enough := !q.every && (clean || seen && (q.Not || scrolls > 6))
	return slices.DeleteFunc(slices.Clone(q.candidates), func(c *candidate) bool {
		return enough || !c.open() || !q.every && seen && c.partial()
	})
}

// recorded returns the candidates that go into the observation.
func (q *query) recorded() (list []*candidate) {
	kept := map[bool]int{}
	for _, c := range q.candidates {
		if c.decided && (q.every || kept[c.match.Seen] < 5) {
			kept[c.match.Seen]++
			list = append(list, c)
		}
	}
	return list
}

func (q *query) observation() schema.Observation {
	o := q.o
	for _, c := range q.recorded() {
		o.Matches = append(o.Matches, c.match)
	}
	answered := !q.every && slices.ContainsFunc(o.Matches, func(m schema.Match) bool { return m.Seen })
	if open := slices.IndexFunc(q.candidates, func(c *candidate) bool { return !c.decided }); open >= 0 && !answered {
		o.Incomplete = cmp.Or(o.Incomplete, q.candidates[open].doubt, "there was no time to examine every match")
		if len(o.Matches) == 0 {
			o.Unchecked = o.Incomplete
		}
	}
	return o
}

var digits = regexp.MustCompile(`\d+`)

// identities names each candidate in a way that a second reading of the same page repeats.
func (q *query) identities() map[string]*candidate {
	named, counts := map[string]*candidate{}, map[string]int{}
	for _, c := range q.candidates {
		name := c.match.Element
		if q.Type == "text" {
			name += *c.match.Value
		}
		name = digits.ReplaceAllString(name, "0")
		counts[name]++
		named[fmt.Sprint(name, counts[name])] = c
	}
	return named
}

// inherit takes over what the pictures showed of the candidates that are as they were in earlier.
func (q *query) inherit(earlier *query) {
	q.o.Visual, q.o.Scan = earlier.o.Visual, earlier.o.Scan
	before := earlier.identities()
	for name, c := range q.identities() {
		old := before[name]
		switch {
		case c.decided:
		case old != nil && old.decided && (old.concealed == c.concealed || old.match.Seen && old.concealed):
			c.decided, c.match.Seen, c.match.Rendered, c.match.Why = true, old.match.Seen, old.match.Rendered, old.match.Why
			c.match.Mostly = old.match.Mostly
		case old != nil && c.concealed:
			c.decided = true
		default:
			c.doubt = errChanged.Error()
		}
	}
}
