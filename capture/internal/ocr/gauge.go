package ocr

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"browserproof/capture/internal/ocr/glyphs"
)

// capitalOf returns the height of capitals and figures, from the letters that tell it best. An accent can only add to a height.
func (s *strip) capitalOf(cells []cell) float64 {
	heights := func(of string) (all []float64) {
		for _, c := range cells {
			if !c.Empty() && !c.foreign && strings.ContainsRune(of, c.r) {
				all = append(all, float64(max(8, s.baseline-c.Min.Y)))
			}
		}
		slices.Sort(all)
		return all
	}
	if tall := heights("BDFHKLMPQTbdhkl12345789"); len(tall) > 0 {
		return tall[(len(tall)-1)/2]
	}
	if capitals := heights("ACEGIJNORSUVWXYZ06f"); len(capitals) > 0 {
		return capitals[0]
	}
	if short := heights("acegmnopqrsuvwxyz"); len(short) > 0 {
		return short[0] / 0.75
	}
	return max(8, s.size())
}

// A gauge has the measures of a strip's font, in its pixels.
type gauge struct {
	capital float64
	// pitch is 0 unless it is fixed, and figure, the width of a digit, if the strip has none to go by.
	pitch, figure float64
	// widestFigure is the width of the widest digit but 0, which may be O, and 1 and 4, whose widths are their own.
	widestFigure float64
	// surelyFixed is false for a pitch that a short line may have by chance.
	surelyFixed bool
	// hasWord is true if the strip has several letters. Only then is its pitch that of the font, and not only of its figures.
	hasWord bool
	// marksZeros is true if one of the strip's zeros has a dot or a stroke in it, since then all of them must.
	marksZeros bool
}

func (s *strip) gaugeFor(cells []cell) gauge {
	g := gauge{capital: s.capitalOf(cells)}
	g.pitch = fixedPitch(cells, g.capital)
	g.surelyFixed = g.pitch > 0 && (len(cells) >= 10 || keepsStep(cells, g.pitch))
	g.hasWord = len(slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !unicode.IsLetter(c.r) })) > 1
	var figures float64
	for _, c := range cells {
		g.marksZeros = g.marksZeros || c.r == '0' && !c.Empty() && s.ink.between(c.middle()) > inkLevel
		if !c.Empty() && strings.ContainsRune("2356789", c.r) {
			figures, g.widestFigure = figures+1, max(g.widestFigure, float64(c.Dx()))
			g.figure += (s.widthOf(c) - g.figure) / figures
		}
	}
	return g
}

// widthOf returns a cell's width from how its ink is spread, which is finer than whole pixels.
func (s *strip) widthOf(c cell) float64 {
	var mass, sum, squares float64
	for _, p := range c.pixels {
		ink, x := s.ink.at(p.X, p.Y), float64(p.X-c.Min.X)
		mass, sum, squares = mass+ink, sum+ink*x, squares+ink*x*x
	}
	return math.Sqrt(12 * max(0, squares/mass-sum*sum/(mass*mass)))
}

// patchOf returns the ink of a cell and a little to its sides, from over its accent to under its tail.
func (s *strip) patchOf(c cell, g gauge) (patch glyphs.Patch) {
	const above, below, side = 1.45, 0.35, 0.14
	capital := g.capital
	height := (above + below) * capital
	width := max(height*glyphs.Columns/glyphs.Rows, float64(c.Dx()))
	area := box{point{c.middle().x, float64(s.baseline) + (below-above)/2*capital}, 0, width, height}
	// The tails of the line above are no accents. Over a capital, one of them may be joined to its accent.
	ink := s.uncrowded
	if unicode.IsUpper(c.r) {
		ink = s.ink
	}
	for i, v := range ink.resampled(area, image.Pt(glyphs.Columns, glyphs.Rows)).values {
		off := (float64(i%glyphs.Columns) + 0.5 - glyphs.Columns/2) * width / glyphs.Columns
		if max(off, -off) < max(float64(c.Dx())/2+side*capital, 0.3*capital) && v > 0.06 {
			patch[i] = byte(200 * min(v, 1.25))
		}
	}
	level := func(v float64) byte { return byte(255 * max(0, min(1, v))) }
	if g.surelyFixed {
		patch[glyphs.FixedPitch] = level(1)
	}
	if g.figure > 0 {
		excess := s.widthOf(c)/g.figure - 1.15
		patch[glyphs.Wider], patch[glyphs.Narrower], patch[glyphs.AsWide] = level(3*excess), level(-2*excess), level(1-6*math.Abs(excess))
	}
	return patch
}
