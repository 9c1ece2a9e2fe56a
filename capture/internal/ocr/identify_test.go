package ocr

import (
	"image"
	"slices"
	"testing"

	"browserproof/capture/internal/ocr/glyphs"
)

func TestIdentify(t *testing.T) {
	for name, c := range map[string]struct {
		ink map[rune]float64
		// read has one letter for each recognizer.
		read string
		want rune
		sure bool
	}{
		"all agree":                          {map[rune]float64{'5': 1}, "55", '5', true},
		"the ink is unclear":                 {map[rune]float64{'5': 0.3, 'S': 0.7}, "55", '5', true},
		"the recognizers differ":             {map[rune]float64{'5': 1}, "56", '5', false},
		"one of them read nothing":           {map[rune]float64{'-': 1}, "-\x00", '-', false},
		"they dropped an accent":             {map[rune]float64{'ö': 1}, "oo", 'ö', true},
		"there may be an accent":             {map[rune]float64{'i': 0.8, 'í': 0.2}, "ii", 'i', false},
		"they took O for 0 among digits":     {map[rune]float64{'O': 1}, "00", 'O', true},
		"it may be O among digits":           {map[rune]float64{'O': 0.6, '0': 0.4}, "00", '0', false},
		"they lack the sign":                 {map[rune]float64{'€': 1}, "E6", '€', true},
		"the glyph network lacks the script": {map[rune]float64{'#': 1}, "中中", '中', true},
	} {
		ofInk := make([]float64, len(glyphs.Alphabet))
		for r, chance := range c.ink {
			ofInk[slices.Index(glyphs.Alphabet, r)] = chance
		}
		var letters []letter
		for _, r := range c.read {
			letters = append(letters, letter{r: r, chances: map[rune]float64{r: 0.99}})
		}
		if r, confidence := identify(ofInk, letters, 0); r != c.want || (Char{Confidence: confidence}).IsSure() != c.sure {
			t.Errorf("%s: %q with confidence %.3f", name, r, confidence)
		}
	}
}

func TestInkAloneMakesNoSureOInANumber(t *testing.T) {
	ofInk, zero := make([]float64, len(glyphs.Alphabet)), letter{r: '0', chances: map[rune]float64{'0': 0.99}}
	ofInk[slices.Index(glyphs.Alphabet, 'O')] = 1
	for before, sure := range map[rune]bool{'4': false, 'P': true} {
		if r, confidence := identify(ofInk, []letter{zero, zero}, before); r != 'O' || (Char{Confidence: confidence}).IsSure() != sure {
			t.Errorf("after %c: %q with confidence %.3f", before, r, confidence)
		}
	}
}

func TestARingIsNoZeroWhereZerosAreMarked(t *testing.T) {
	terminal := gauge{pitch: 20, surelyFixed: true, hasWord: true}
	for name, c := range map[string]struct {
		gauge
		width         int
		dotted, lacks bool
	}{
		"beside a dotted zero":    {gauge{marksZeros: true}, 14, false, true},
		"the dotted zero itself":  {gauge{marksZeros: true}, 14, true, false},
		"a terminal's O":          {terminal, 19, false, true},
		"a terminal's zero":       {terminal, 19, true, false},
		"Courier's narrow zero":   {terminal, 15, false, false},
		"figures of equal widths": {gauge{pitch: 20, surelyFixed: true}, 19, false, false},
	} {
		l, ring := &Line{strip: &strip{ink: newPlane(image.Rect(0, 0, 60, stripRows))}, gauge: c.gauge}, cell{}
		ring.Rectangle = image.Rect(10, 20, 10+c.width, 50)
		for i := 0; c.dotted && i < 36; i++ {
			l.strip.ink.set(7+c.width/2+i%6, 32+i/6, 1)
		}
		if l.lacksZerosMark(ring, '0') != c.lacks {
			t.Errorf("%s: want %v", name, c.lacks)
		}
	}
}

func TestALetterThatWasReadAsTwo(t *testing.T) {
	at := func(from, to int) (c cell) {
		c.Rectangle = image.Rect(from, 20, to, 50)
		return c
	}
	for name, c := range map[string]struct {
		before Char
		next   cell
		isRest bool
	}{
		"the last stroke of ñ": {Char{Rune: 'ñ', cell: at(10, 24)}, at(24, 32), true},
		"an i that touches ñ":  {Char{Rune: 'ñ', cell: at(10, 32)}, at(32, 40), false},
		"an i that stands off": {Char{Rune: 'ñ', cell: at(10, 26)}, at(29, 34), false},
		"the i of fi":          {Char{Rune: 'f', cell: at(10, 24)}, at(24, 32), false},
		"an l after í":         {Char{Rune: 'í', cell: at(10, 20)}, at(20, 26), false},
	} {
		if (&Line{gauge: gauge{capital: 30}}).isRestOf(c.before, c.next) != c.isRest {
			t.Errorf("%s: want %v", name, c.isRest)
		}
	}
}

func TestInkThatNoLetterAccountsForGetsACell(t *testing.T) {
	s := &strip{ink: newPlane(image.Rect(0, 0, 200, stripRows)), top: 20, baseline: 50}
	// A minus sign, a figure, a point and a figure, of which only the figures were read.
	for _, r := range []image.Rectangle{image.Rect(10, 35, 22, 39), image.Rect(26, 20, 46, 50), image.Rect(51, 45, 56, 50), image.Rect(61, 20, 81, 50)} {
		g := &glyph{}
		for i := range r.Dx() * r.Dy() {
			p := r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))
			g.add(p)
			s.ink.set(p.X, p.Y, 1)
		}
		s.glyphs = append(s.glyphs, g)
	}
	var got []rune
	for _, c := range s.cells([]letter{{r: '4', x: 33}, {r: '5', x: 68}}) {
		got = append(got, c.r)
	}
	if !slices.Equal(got, []rune{0, '4', 0, '5'}) {
		t.Errorf("the cells have the letters %q", got)
	}
}
