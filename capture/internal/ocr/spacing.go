package ocr

import (
	"math"
	"math/cmplx"
	"slices"
	"unicode"
)

// Gaps between characters, as shares of the height of a capital.
const (
	// A gap below leastSpace is no space, and one above plainSpace is. Between them, the recognizer has a say.
	leastSpace = 0.3
	plainSpace = 0.58
	// labelGap is wider than any space but that of a font with a fixed pitch.
	labelGap = 0.95
)

// A gap says how a character follows the one before it.
type gap int

const (
	joined gap = iota
	perhapsSpaced
	spaced
	apart
)

func spacing(a, b cell, capital, pitch float64) gap {
	if a.Empty() || b.Empty() {
		return joined
	}
	width := float64(b.Min.X-a.Max.X) / capital
	if isSymbol := func(c cell) bool { return c.r == 0 && float64(c.Dx()) > 1.6*capital }; width > leastSpace && (isSymbol(a) || isSymbol(b)) {
		return apart
	}
	if pitch > 0 {
		return []gap{joined, joined, spaced, apart}[min(3, max(0, round((b.middle().x-a.middle().x)/pitch)))]
	}
	if width > labelGap {
		return apart
	}
	// A figure 1 is as wide as any other, but has less ink.
	for _, c := range []cell{a, b} {
		if c.r == '1' {
			width -= max(0, 0.62-float64(c.Dx())/capital) / 2
		}
	}
	inNumber := unicode.IsDigit(a.r) && unicode.IsDigit(b.r)
	switch {
	case unicode.Is(unicode.Han, a.r) || unicode.Is(unicode.Han, b.r):
		if b.spaced && width > leastSpace {
			return spaced
		}
	case width > plainSpace, width > leastSpace && b.spaced, width > 0.38 && !inNumber:
		return spaced
	case width > 0.4 && inNumber:
		return perhapsSpaced
	}
	return joined
}

// fixedPitch returns the distance from one character to the next if it is the same for all, as in a terminal, or else 0.
// Figures alone prove nothing, since they have one width in most fonts.
func fixedPitch(cells []cell, capital float64) (pitch float64) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.Empty() || c.r == 0 })
	if len(cells) < 4 || !slices.ContainsFunc(cells, func(c cell) bool { return !unicode.IsDigit(c.r) }) {
		return 0
	}
	// The longer the line, the less likely a fair fit is chance.
	best := min(0.88, max(0.7, 1-0.015*float64(len(cells))))
	for p := 0.68 * capital; p < 1.05*capital; p += 0.1 / float64(len(cells)) * capital / 4 {
		var sum complex128
		for _, c := range cells {
			sum += cmplx.Rect(1, 2*math.Pi*c.middle().x/p)
		}
		if fit := cmplx.Abs(sum) / float64(len(cells)); fit > best {
			best, pitch = fit, p
		}
	}
	// A short word in any font may fit by chance, but its letters are then wider than their places.
	if count := len(cells); 12*len(slices.DeleteFunc(cells, func(c cell) bool { return float64(c.Dx()) <= 1.25*pitch })) > count {
		return 0
	}
	return pitch
}

// keepsStep reports whether each character follows the one before by a whole number of pitches, within what their shapes explain.
func keepsStep(cells []cell, pitch float64) bool {
	for i := 1; i < len(cells); i++ {
		if steps := (cells[i].middle().x - cells[i-1].middle().x) / pitch; math.Abs(steps-math.Round(steps)) > 0.14 {
			return false
		}
	}
	return true
}
