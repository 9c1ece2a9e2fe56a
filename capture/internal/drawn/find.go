package drawn

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"browserproof/assert"
	"browserproof/capture/internal/ocr"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A sighting is a run of characters that is the wanted text, may be it, or is like it.
type sighting struct {
	schema.Match
	line *ocr.Line
	rect image.Rectangle
	// distance is above 0 for one that surely is another text.
	distance int
}

// decides reports whether a match settles the search by itself.
func (s *Search) decides(m schema.Match) bool {
	result := assert.Judge(s.Assertion, schema.Observation{Matches: []schema.Match{m}})
	return s.Not && result.Status == schema.StatusFailed && m.Rendered || !s.Not && result.Passed && result.Warning == nil
}

// literal returns the text that is wanted letter for letter, or "" for a pattern or a quantity.
func (s *Search) literal() string {
	if text := cmp.Or(s.Equals, s.Contains); text != nil {
		return textmatch.Fold(*text)
	}
	return ""
}

// places returns where in a line's text the assertion is met.
func (s *Search) places(text string) [][]int {
	if s.IsTyped() {
		return assert.QuantitiesIn(s.Assertion)(text)
	}
	return textmatch.New(s.Equals, s.Contains, s.Matches, s.IgnoreCase).AsRead().Folded().Places(text)
}

// find returns the sightings in a sheet. Each line that bears on the verdict is read a second time first.
func (r *viewReader) find(ctx context.Context, t *tile, sheet *ocr.Sheet) (found []sighting, err error) {
	s := t.search
	want := wanted{text: s.literal(), whole: s.Equals != nil, ignoreCase: s.IgnoreCase, wary: s.Not, knows: r.reader.Knows}
	for _, l := range sheet.Lines {
		if s.bearsOn(want, l) {
			if err := r.reader.Confirm(ctx, l); err != nil {
				return nil, err
			}
		}
		found = append(found, s.sightingsIn(want, l, t.charsOf(l))...)
	}
	if s.Not && want.text != "" && !slices.ContainsFunc(found, func(f sighting) bool { return f.distance == 0 }) {
		found = append(found, acrossLines(want, sheet.Lines)...)
	}
	if at := slices.IndexFunc([]rune(want.text), func(char rune) bool { return !want.knows(char) }); at >= 0 {
		s.doubt("%q is not among the characters that can be read from pixels", []rune(want.text)[at])
	}
	return found, nil
}

// bearsOn reports whether a second reading of a line might show it to be, or not to be, what is wanted.
func (s *Search) bearsOn(want wanted, l *ocr.Line) bool {
	switch {
	case len(s.places(l.Text())) > 0:
		return true
	case want.text == "":
		return s.Not || s.EveryMatch || len(l.Chars) > 2 && !ocr.AreSure(l.Chars)
	}
	distance, _, _ := want.distance(l.Chars)
	return distance <= max(1, utf8.RuneCountInString(want.text)/4)
}

func (s *Search) sightingsIn(want wanted, l *ocr.Line, chars []ocr.Char) (found []sighting) {
	text := ocr.Text(chars)
	for _, at := range s.places(text) {
		from, to := utf8.RuneCountInString(text[:at[0]]), utf8.RuneCountInString(text[:at[1]])
		if from < to {
			found = append(found, newSighting(l, chars, from, to))
		}
	}
	switch {
	case len(chars) == 0:
	case want.text == "":
		// Nothing says what a pattern would make of characters that are not known.
		mayCount := len(chars) > 1 && (!s.IsTyped() || slices.ContainsFunc(chars, func(c ocr.Char) bool { return unicode.IsDigit(c.Rune) || c.Rune == ocr.Unknown }))
		if (s.Not || s.EveryMatch) && mayCount && !ocr.AreSure(chars) {
			found = append(found, newSighting(l, chars, 0, len(chars)))
		}
	case len(found) == 0:
		if distance, from, to := want.distance(chars); want.mayBe(chars[from:to], distance) {
			found = append(found, unsure(newSighting(l, chars, from, to)))
		} else if !s.Not && 2*distance <= utf8.RuneCountInString(want.text) {
			near := newSighting(l, chars, 0, len(chars))
			near.distance = distance
			found = append(found, near)
		}
	}
	return found
}

// newSighting takes its confidence from the whole words that it is in, since a sign or a digit there would change its meaning.
func newSighting(l *ocr.Line, chars []ocr.Char, from, to int) sighting {
	text := ocr.Text(chars)
	start, end := len(ocr.Text(chars[:from])), len(ocr.Text(chars[:to]))
	m := schema.Match{Value: new(text[start:end]), Rendered: true, Seen: true, Drawn: true, Confidence: 1}
	m.Before, m.After = textmatch.Around(text, start, end)
	rect := ocr.Bounds(chars[from:to])
	for from > 0 && chars[from].Rune != ' ' {
		from--
	}
	for to < len(chars) && chars[to-1].Rune != ' ' {
		to++
	}
	for _, c := range chars[from:to] {
		m.Confidence = min(m.Confidence, math.Floor(c.Confidence*1000)/1000)
	}
	return sighting{Match: m, line: l, rect: rect}
}

func unsure(s sighting) sighting {
	s.Confidence = min(s.Confidence, ocr.Doubtful)
	return s
}

// acrossLines returns the places where the text may run on from one line into the next. That never
// makes a pass, since they may be two labels, but it keeps a wrapped text from passing for absent.
func acrossLines(want wanted, lines []*ocr.Line) (found []sighting) {
	const longestChain = 4
	var follow func(chain []ocr.Char, last *ocr.Line, length int)
	follow = func(chain []ocr.Char, last *ocr.Line, length int) {
		for _, next := range lines {
			if len(found) > 0 || next == last || !runsOn(ocr.Bounds(last.Chars), ocr.Bounds(next.Chars)) {
				continue
			}
			joined := slices.Concat(chain, []ocr.Char{{Rune: ' ', Confidence: 1}}, next.Chars)
			if distance, from, to := want.distance(joined); distance == 0 && slices.ContainsFunc(joined[from:to], func(c ocr.Char) bool { return c.IsSure() && c.Rune != ' ' }) {
				found = append(found, unsure(newSighting(next, joined, from, to)))
			} else if length+1 < longestChain && len(next.Chars) < len(want.text) {
				follow(joined, next, length+1)
			}
		}
	}
	for _, l := range lines {
		follow(l.Chars, l, 1)
	}
	return found
}

// runsOn reports whether a line at b may be the rest of one at a: close to its right, or just under it.
func runsOn(a, b image.Rectangle) bool {
	height := min(a.Dy(), b.Dy(), a.Dx(), b.Dx())
	if b.Min.Y < a.Max.Y-height/2 {
		return b.Max.Y > a.Min.Y+height/2 && b.Min.X > a.Min.X && b.Min.X-a.Max.X < 3*height
	}
	return b.Min.Y-a.Max.Y < 3*height/2 && b.Min.X < a.Max.X && a.Min.X < b.Max.X
}
