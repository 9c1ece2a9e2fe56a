package ocr

import (
	"context"
	"image"
	"slices"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

const (
	// inputRows is the height of a recognizer's input. It gives one answer for each stepColumns of the width.
	inputRows   = 48
	stepColumns = 8
)

// A guess is one class that a recognizer holds possible at one step.
type guess struct {
	Class  int
	Chance float64
}

// A letter is a character as a recognizer reads it, without any accent.
type letter struct {
	r rune
	// chances has the chance of r and of its rivals.
	chances map[rune]float64
	// x is about where it is in the strip.
	x float64
	// spaced is true if the recognizer read a space before it.
	spaced bool
}

// A framing says how a line is shown to a recognizer: how many rows its letters take, and how much they are widened.
type framing struct{ rows, stretch float64 }

// recognize reads the letters of a strip from its ink.
func (m *models) recognize(ctx context.Context, by recognizer, s *strip, ink plane, f framing) ([]letter, error) {
	shown := boxOf(s.extent())
	zoom := f.rows / shown.height
	columns := (round(shown.length*zoom*f.stretch)/stepColumns + 4) * stepColumns
	shown.centre.y += 0.04 * shown.height
	shown.length, shown.height = float64(columns)/(zoom*f.stretch), inputRows/zoom
	in := input{width: columns, height: inputRows}
	for _, v := range ink.resampled(shown, image.Pt(columns, inputRows)).values {
		in.planes = append(in.planes, byte(255-255*min(v, 1)))
	}
	steps, err := m.recognized.run(ctx, m.realm, "recognize", by.name, in)
	letters := decode(steps, by.alphabet)
	for i := range letters {
		letters[i].x = shown.centre.x + (letters[i].x/float64(len(steps))-0.5)*shown.length
	}
	return letters, err
}

// decode takes the likeliest class at each step, and makes one letter of the steps that repeat it. Their x is in steps.
func decode(steps [][]guess, alphabet []rune) (letters []letter) {
	var previous rune
	var spaced bool
	for i, guesses := range steps {
		chances, best := map[rune]float64{}, rune(0)
		for _, g := range guesses {
			r := plainForm(alphabet[g.Class])
			if chances[r] += g.Chance; chances[r] > chances[best] {
				best = r
			}
		}
		switch last := len(letters) - 1; {
		case best == 0, best == ' ':
			spaced = spaced || chances[' '] > 0.3
		case best != previous:
			letters, spaced = append(letters, letter{best, chances, float64(i) + 0.5, spaced}), false
		default:
			if letters[last].x += 0.5; chances[best] > letters[last].chances[best] {
				letters[last].chances = chances
			}
		}
		previous = best
	}
	return letters
}

// plainForm returns the character that stands for all that a recognizer cannot tell from r. Accents are read from the ink.
func plainForm(r rune) rune {
	const lastLatin = 0x24f
	if r = PlainSign(r); r <= lastLatin {
		return []rune(norm.NFD.String(string(r)))[0]
	}
	return []rune(width.Fold.String(string(r)))[0]
}

// PlainSign returns the typed sign for a typographic one, and for a Chinese one that looks the same.
func PlainSign(r rune) rune {
	if at := slices.Index([]rune("‘’′´`“”″—一–−‑。、ΟΛ∶"), r); at >= 0 {
		return rune(`'''''"""-----.,OA:`[at])
	}
	return r
}
