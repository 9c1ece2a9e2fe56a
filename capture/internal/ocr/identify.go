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
	// widestFigure is the width of the widest digit but 0 and 4, which may be O or stand out.
	widestFigure float64
	// surelyFixed is false for a pitch that a short line may have by chance.
	surelyFixed bool
}

func (s *strip) gaugeFor(cells []cell) gauge {
	g := gauge{capital: s.capitalOf(cells)}
	g.pitch = fixedPitch(cells, g.capital)
	g.surelyFixed = g.pitch > 0 && (len(cells) >= 10 || keepsStep(cells, g.pitch))
	var figures float64
	for _, c := range cells {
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
	patch[glyphs.FixedPitch] = level(g.pitch)
	if g.figure > 0 {
		excess := s.widthOf(c)/g.figure - 1.15
		patch[glyphs.Wider], patch[glyphs.Narrower], patch[glyphs.AsWide] = level(3*excess), level(-2*excess), level(1-6*math.Abs(excess))
	}
	return patch
}

// chancesOf returns the glyph network's chances for a cell. They are the geometric mean of several views, since its measures are rough.
func (l *Line) chancesOf(c cell) []float64 {
	// A terminal's O has the shape of other fonts' zero, but most terminals put a dot or a stroke in their zeros.
	const plainZeroShare = 0.03
	views := []struct{ size, shift float64 }{{1, 0}, {0.95, 0}, {1.05, 0}, {1, -0.03}, {1, 0.03}}
	mean, sum := slices.Repeat([]float64{1}, len(glyphs.Alphabet)), 0.0
	for _, view := range views {
		g, moved := l.gauge, c
		if g.capital *= view.size; !g.surelyFixed {
			g.pitch = 0
		}
		moved.Rectangle = c.Add(image.Pt(round(view.shift*g.capital), 0))
		patch := l.strip.patchOf(moved, g)
		for i, chance := range glyphs.Trained().Chances(&patch) {
			mean[i] *= chance
		}
	}
	for i := range mean {
		mean[i] = math.Pow(mean[i], 1/float64(len(views)))
		sum += mean[i]
	}
	for i := range mean {
		mean[i] /= sum
	}
	if l.surelyFixed && l.strip.ink.between(c.middle()) < inkLevel {
		mean[slices.Index(glyphs.Alphabet, '0')] *= plainZeroShare
	}
	return mean
}

// isOfWrongSize reports whether a cell is so tall that the plain letter r may have an accent, or
// whether its width beside the line's figures speaks for O in the place of 0, or the reverse.
func (l *Line) isOfWrongSize(c cell, r rune) bool {
	height, hasFigures := float64(l.strip.baseline-c.Min.Y)/l.capital, l.widestFigure > 0 && !l.surelyFixed
	switch {
	case r == '0':
		return hasFigures && float64(c.Dx()) > 1.17*l.widestFigure
	case r == 'O' && hasFigures && float64(c.Dx()) < 1.12*l.widestFigure:
		return true
	}
	return strings.ContainsRune("ACEINOSUZ", r) && height > 1.18 || strings.ContainsRune("acenosuz", r) && height > 0.99
}

// lookAlikes are the characters between which a recognizer chooses by what is around them, more than by their ink.
var lookAlikes = []string{"0Oo", "1lI|", ".,", ":;", "-_", "cC", "kK", "pP", "sS", "uU", "vV", "wW", "xX", "zZ"}

// How much a character counts that no recognizer read, against 1 for the one that all did.
const (
	lookAlikeWeight = 0.2
	// unknownWeight is for a character that the recognizers lack, and so must have read as something else.
	unknownWeight = 0.02
	otherWeight   = 0.0001
	// leastChance keeps the glyph network, which is the smaller, from overruling the recognizers alone.
	leastChance = 0.0002
)

// identify returns the likeliest character for some ink, and its chance, given the glyph network's chances and the recognizers' letters.
func identify(ofInk []float64, letters []letter, before rune) (r rune, confidence float64) {
	if first := letters[0].r; first != 0 && !slices.Contains(glyphs.Alphabet, first) && !isMistakenSign(first) {
		return first, jointChance(letters, first)
	}
	scores, sum := map[rune]float64{}, 0.0
	for i, candidate := range glyphs.Alphabet {
		scores[candidate] = (ofInk[i] + leastChance) * weightOf(candidate, letters)
		if sum += scores[candidate]; scores[candidate] > scores[r] {
			r = candidate
		}
	}
	if r == 'l' || r == 'I' {
		// In many fonts the two are the same stroke, and a person too goes by the word.
		if unicode.IsLower(before) && 20*scores['l'] > scores['I'] {
			r = 'l'
		}
		scores[r] = scores['l'] + scores['I']
	}
	confidence = scores[r] / sum
	if isASCII := r <= unicode.MaxASCII; isASCII && slices.ContainsFunc(letters, func(l letter) bool { return l.chanceOf(alikeTo(r)) < 0.4 }) {
		return r, min(confidence, Doubtful)
	}
	return r, confidence
}

// isMistakenSign reports whether r is what the general recognizer makes of a Latin sign that it lacks.
func isMistakenSign(r rune) bool { return strings.ContainsRune("βμ∈εΦθ", r) }

func alikeTo(r rune) string {
	if at := slices.IndexFunc(lookAlikes, func(group string) bool { return strings.ContainsRune(group, r) }); at >= 0 {
		return lookAlikes[at]
	}
	return string(r)
}

// weightOf returns how well the recognizers' letters bear out a character.
func weightOf(r rune, letters []letter) float64 {
	plain, least := plainForm(r), otherWeight
	if r > unicode.MaxASCII && r != '°' && r != '±' {
		least = unknownWeight
	}
	alike := 1.0
	for _, l := range letters {
		alike *= l.chanceOf(alikeTo(plain))
	}
	return max(jointChance(letters, plain), lookAlikeWeight*alike, least)
}

func jointChance(letters []letter, r rune) float64 {
	chance := 1.0
	for _, l := range letters {
		chance *= l.chances[r]
	}
	return chance
}

func (l letter) chanceOf(oneOf string) (chance float64) {
	for _, r := range oneOf {
		chance += l.chances[r]
	}
	return min(1, chance)
}
