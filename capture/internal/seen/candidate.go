package seen

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/pixels"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A Candidate is an element, or an occurrence of a text, that may be seen.
type Candidate struct {
	Match schema.Match
	// Sights are where it was seen, and Missed is where in the home view it should have been.
	Sights []pictures.Sight
	Missed *pictures.Sight

	pieces []*piece
	// decided is true once Match.Seen is known. doubt says why it cannot be.
	decided bool
	doubt   string
	// hiddenWhenRead and hiddenNow are true if a style hid it when the page was read, and when it was last located.
	hiddenWhenRead, hiddenNow bool
	// scrolls counts the tries to scroll to it since more of it was last seen.
	scrolls int
	// examinedAt is the last position at which it was examined.
	examinedAt int
	// shell is where an element was seen with none of its content showing, which another position may yet mend.
	shell *shell
	// partial is IsPartial's answer for the match between its surroundings, which lose a side that is not seen.
	// It is kept since sorting thousands of candidates asks each many times.
	partial      bool
	surroundings *[2]string
}

// A piece is a part of a candidate, with what the pictures have shown of it. It is made of units: characters,
// or rectangles of an element. A text is seen if every unit of each piece is, and an element if any unit is.
type piece struct {
	page.Piece
	seen bool
	// shown has an entry for each unit, once the piece has been in the window.
	shown []bool
	fault pixels.Fault
	// dimmed is true if less of its light reaches the screen than its own styles explain.
	dimmed bool
	// strayInk counts its characters that have other marks in their boxes.
	strayInk int
}

// NewCandidate returns the candidate that is made of pieces, which are all in one frame.
func NewCandidate(match schema.Match, pieces ...page.Piece) *Candidate {
	c := &Candidate{Match: match}
	hidden := pieces[0].Frame.Hidden
	for _, p := range pieces {
		c.pieces = append(c.pieces, &piece{Piece: p})
		c.Match.Element, c.Match.Doubt, c.Match.Flaw = cmp.Or(c.Match.Element, p.Element), cmp.Or(c.Match.Doubt, p.Doubt), cmp.Or(c.Match.Flaw, p.Flaw)
		if p.Hidden != nil && !hidden.IsFinal() {
			hidden = p.Hidden
		}
	}
	if c.Match.Rendered = hidden == nil; hidden != nil {
		c.Match.Why, c.decided, c.hiddenWhenRead, c.hiddenNow = hidden.Why, hidden.Final, true, true
	}
	return c
}

// First returns the candidate's first piece. An element has only one.
func (c *Candidate) First() page.Piece { return c.pieces[0].Piece }

func (c *Candidate) frame() *page.Frame { return c.pieces[0].Frame }

// IsDecided reports whether it is known if c is seen.
func (c *Candidate) IsDecided() bool { return c.decided }

// isOpen reports whether pictures may still decide c.
func (c *Candidate) isOpen() bool { return !c.decided && c.doubt == "" }

// IsPartial reports whether c is only a part of a longer word or number.
func (c *Candidate) IsPartial() bool {
	m := c.Match
	if now := [2]string{m.Before, m.After}; m.Value != nil && (c.surroundings == nil || *c.surroundings != now) {
		c.partial, c.surroundings = textmatch.PartOf(m.Before, *m.Value, m.After) != "", new(now)
	}
	return c.partial
}

// rank is lower for a candidate that is more likely to give a pass with no warning.
func (c *Candidate) rank() (rank int) {
	if c.hiddenWhenRead {
		rank += 2
	}
	if c.IsPartial() || c.Match.Flaw != nil {
		rank++
	}
	return rank
}

// shownCharacters returns how many of a text's characters are seen, and how many it has.
func (c *Candidate) shownCharacters() (shown, all int) {
	for _, p := range c.pieces {
		for _, ok := range p.shown {
			if ok {
				shown++
			}
		}
	}
	if c.Match.Value != nil {
		all = utf8.RuneCountInString(strings.ReplaceAll(*c.Match.Value, " ", ""))
	}
	return shown, all
}

// accept records that all of c has been seen.
func (c *Candidate) accept() {
	c.decided, c.Match.Seen, c.Match.Rendered, c.Match.Why, c.Match.Doubt, c.Match.Mostly = true, true, true, "", "", false
}

// firstUnseen returns the first piece that is not seen yet, and its first such unit.
func (c *Candidate) firstUnseen() (*piece, int) {
	p := c.pieces[max(0, slices.IndexFunc(c.pieces, func(p *piece) bool { return !p.seen }))]
	return p, max(0, slices.Index(p.shown, false))
}
