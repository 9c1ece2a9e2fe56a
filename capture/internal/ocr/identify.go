package ocr

import (
	"image"
	"math"
	"slices"
	"strings"
	"unicode"

	"browserproof/capture/internal/ocr/glyphs"
)

// chancesOf returns the glyph network's chances for a cell. They are the geometric mean of several views, since its measures are rough.
func (l *Line) chancesOf(c cell) []float64 {
	// A terminal's O has the shape of other fonts' zero, but most terminals put a dot or a stroke in their zeros.
	const plainZeroShare = 0.03
	views := []struct{ size, shift float64 }{{1, 0}, {0.95, 0}, {1.05, 0}, {1, -0.03}, {1, 0.03}}
	mean, sum := slices.Repeat([]float64{1}, len(glyphs.Alphabet)), 0.0
	for _, view := range views {
		g, moved := l.gauge, c
		g.capital *= view.size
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

// lacksZerosMark reports whether r is a zero with nothing in it where one would have a dot or a stroke: beside
// another that has, or in a font with a fixed pitch. Those few of them that mark no zero, such as Courier, make it narrow.
func (l *Line) lacksZerosMark(c cell, r rune) bool {
	fillsItsPlace := l.surelyFixed && l.hasWord && float64(c.Dx()) > 0.85*l.pitch
	return r == '0' && (l.marksZeros || fillsItsPlace) && l.strip.ink.between(c.middle()) < inkLevel/2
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
	// Some fonts have a zero as round as an O, so ink alone never puts a sure O into a number.
	if r == 'O' && unicode.IsDigit(before) && slices.ContainsFunc(letters, func(l letter) bool { return l.r == '0' }) {
		return r, min(confidence, Doubtful)
	}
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
