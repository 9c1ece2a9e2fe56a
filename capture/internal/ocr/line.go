package ocr

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"browserproof/internal/leaf/limits"
)

// Unknown stands for ink that was not read as any character.
const Unknown = unicode.ReplacementChar

// Doubtful is the highest confidence of a character that something speaks against.
const Doubtful = 0.5

// A Char is one character of a line.
type Char struct {
	Rune rune
	// Confidence is from 0 to 1.
	Confidence float64
	// Box is where it is in the picture. A space has none.
	Box image.Rectangle

	cell cell
}

// IsSure reports whether a verdict may rest on c.
func (c Char) IsSure() bool { return c.Confidence >= limits.DrawnConfidence }

// A Line is one label, or a run of words with no more than a space between them.
type Line struct {
	Chars []Char

	place box
	// strip is nil once there is nothing more to read in it.
	strip *strip
	// gauge is that of the whole strip that the line was cut from.
	gauge
}

// Text returns what the line says.
func (l *Line) Text() string { return Text(l.Chars) }

// Text returns what some characters say.
func Text(chars []Char) string {
	runes := make([]rune, len(chars))
	for i, c := range chars {
		runes[i] = c.Rune
	}
	return string(runes)
}

// AreSure reports whether a verdict may rest on all of some characters.
func AreSure(chars []Char) bool {
	return !slices.ContainsFunc(chars, func(c Char) bool { return !c.IsSure() })
}

// Bounds returns where some characters are in the picture.
func Bounds(chars []Char) (r image.Rectangle) {
	for _, c := range chars {
		r = r.Union(c.Box)
	}
	return r
}

// Doubted returns a copy of some characters, in which those that which picks are not sure.
func Doubted(chars []Char, which func(Char) bool) []Char {
	chars = slices.Clone(chars)
	for i, c := range chars {
		if which(c) {
			chars[i].Confidence = min(c.Confidence, Doubtful)
		}
	}
	return chars
}

// unreadLine stands for a box that may hold text, and was not read.
func unreadLine(b box) *Line {
	return &Line{Chars: slices.Repeat([]Char{{Rune: Unknown, Box: b.bounds()}}, max(1, round(b.length/b.height))), place: b}
}

// covers reports whether a box holds nothing but this line.
func (l *Line) covers(b box) bool {
	if b.length > 1.5*b.height && math.Abs(math.Sin(b.angle-l.place.angle)) > 0.3 {
		return false
	}
	along, down := l.place.place(b.centre)
	return math.Abs(down) < 0.75*l.place.height && math.Abs(along)+(b.length-b.height)/2 < (l.place.length+l.place.height)/2
}

// overlaps reports whether two lines are readings of some of the same ink.
func (l *Line) overlaps(other *Line) bool {
	within := func(a, b *Line) bool {
		return slices.ContainsFunc(a.Chars, func(c Char) bool { return !c.Box.Empty() && b.place.holds(boxOf(c.Box).centre) })
	}
	return within(l, other) || within(other, l)
}

// tally counts the characters of some lines that are sure, and all of them. Spaces are left out.
func tally(lines ...*Line) (sure, all int) {
	for _, l := range lines {
		for _, c := range l.Chars {
			if c.Rune != ' ' {
				all++
			}
			if c.Rune != ' ' && c.IsSure() {
				sure++
			}
		}
	}
	return sure, all
}

// merit is higher for the better of two readings of the same ink.
func merit(lines ...*Line) int {
	sure, all := tally(lines...)
	return 3*sure - (all - sure)
}

func isMostlySure(lines ...*Line) bool {
	sure, all := tally(lines...)
	return 10*sure > 7*all
}

// lines checks the letters of a strip against its ink, and parts them into labels.
func (s *strip) lines(letters []letter) (lines []*Line) {
	cells := s.cells(letters)
	g, start := s.gaugeFor(cells), 0
	for end := 1; end <= len(cells); end++ {
		if end < len(cells) && spacing(cells[end-1], cells[end], g.capital, g.pitch) != apart {
			continue
		}
		if l := (&Line{strip: s.under(cells[start:end]), gauge: g}); len(l.strip.glyphs) > 0 {
			l.place, l.Chars = s.inPicture(l.strip.extent()), l.spell(cells[start:end], nil)
			lines = append(lines, l)
		}
		start = end
	}
	return lines
}

// under returns the part of the strip that holds some cells.
func (s *strip) under(cells []cell) *strip {
	var extent image.Rectangle
	for _, c := range cells {
		extent = extent.Union(c.Rectangle)
	}
	part := *s
	part.glyphs = slices.DeleteFunc(slices.Clone(s.glyphs), func(g *glyph) bool { return !g.Overlaps(extent) })
	return &part
}

// spell returns the characters of some cells, with their spaces. others, if there are any, are another reading of the same ink.
func (l *Line) spell(cells, others []cell) (chars []Char) {
	for i, c := range cells {
		var before rune
		if last := len(chars) - 1; i > 0 && l.isRestOf(chars[last], c) {
			whole := chars[last].cell
			whole.Rectangle, whole.pixels = whole.Union(c.Rectangle), slices.Concat(whole.pixels, c.pixels)
			if char := l.charOf(whole, others, 0); char.Rune == chars[last].Rune {
				chars[last] = char
				continue
			}
		}
		if i > 0 {
			switch spacing(cells[i-1], c, l.capital, l.pitch) {
			case joined:
				before = chars[len(chars)-1].Rune
			case perhapsSpaced:
				chars = append(chars, Char{Rune: ' ', Confidence: Doubtful})
			case spaced, apart:
				chars = append(chars, Char{Rune: ' ', Confidence: 1})
			}
		}
		char := l.charOf(c, others, before)
		chars = append(chars, char)
		if char.Rune == Unknown {
			chars = append(chars, slices.Repeat([]Char{char}, max(0, round(float64(c.Dx())/l.capital)-1))...)
		}
	}
	return chars
}

// isRestOf reports whether a cell is only the last stroke of the accented letter before it. A recognizer that lacks ñ reads it as two letters.
func (l *Line) isRestOf(before Char, c cell) bool {
	isAccented := before.Rune != plainForm(before.Rune) && strings.ContainsRune("aenou", plainForm(before.Rune))
	return isAccented && !c.Empty() && !c.foreign && c.Min.X <= before.cell.Max.X && float64(c.Max.X-before.cell.Min.X) < 0.9*l.capital
}

func (l *Line) charOf(c cell, others []cell, before rune) Char {
	if c.Empty() {
		return Char{Rune: c.r, cell: c}
	}
	letters, rivals := []letter{c.letter}, 0
	for _, other := range others {
		if 2*other.Intersect(c.Rectangle).Dx() > min(c.Dx(), other.Dx()) {
			letters, rivals = append(letters[:1], other.letter), rivals+1
		}
	}
	if others != nil && rivals != 1 {
		letters = append(letters[:1], letter{})
	}
	char := Char{Box: l.strip.inPicture(c.Rectangle).bounds(), cell: c}
	char.Rune, char.Confidence = identify(l.chancesOf(c), letters, before)
	if c.foreign || l.isOfWrongSize(c, char.Rune) || l.lacksZerosMark(c, char.Rune) {
		char.Confidence = min(char.Confidence, Doubtful)
	}
	if c.r == 0 && !char.IsSure() {
		char.Rune, char.Confidence = Unknown, 0
	}
	return char
}

// compareWith spells the line again by both its own reading and another. The one that parts the ink better leads.
func (l *Line) compareWith(others []cell) {
	var own []cell
	for i, c := range l.Chars {
		if c.Rune != ' ' && (i == 0 || c.cell.Empty() || c.cell.Rectangle != l.Chars[i-1].cell.Rectangle) {
			own = append(own, c.cell)
		}
	}
	l.Chars = l.spell(own, others)
	if sure, all := tally(l); sure < all {
		other := &Line{Chars: l.spell(others, own)}
		if otherSure, otherAll := tally(other); otherAll-otherSure < all-sure {
			l.Chars = other.Chars
		}
	}
	l.strip = nil
}
