package drawn

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"browserproof/capture/internal/ocr"
)

// A wanted is a text that lines are measured against.
type wanted struct {
	text string
	// whole is true if it must be all of a line.
	whole, ignoreCase bool
	// wary takes for the same all that a sure reading confuses now and then: accents, O and 0, a point and a comma.
	wary bool
	// literally takes each character as it was read, however unsurely.
	literally bool
	// knows, if set, reports whether a character can be read at all.
	knows func(rune) bool
}

func (w wanted) fold(r rune) rune {
	if w.wary {
		r = []rune(norm.NFD.String(string(r)))[0]
		for _, alike := range []string{"0Oo", "l1I|", ".,", ":;"} {
			if strings.ContainsRune(alike, r) {
				r = rune(alike[0])
			}
		}
	}
	switch {
	case r == 'I', w.ignoreCase && (r == 'i' || r == 'L'):
		return 'l'
	case w.ignoreCase:
		return unicode.ToLower(r)
	}
	return ocr.PlainSign(r)
}

// distance returns the fewest sure characters that would have to change for a part of a line to be the wanted text,
// and which part that is. Spaces do not count. An unsure character may stand for none, one or two.
func (w wanted) distance(chars []ocr.Char) (distance, from, to int) {
	text := slices.DeleteFunc([]rune(strings.ReplaceAll(w.text, "…", "...")), unicode.IsSpace)
	// A way is the best one to a place in the line and a place in the text. It began at the line's character from.
	type way struct{ cost, from int }
	better := func(a, b way, cost int) way {
		if b.cost += cost; b.cost < a.cost {
			return b
		}
		return a
	}
	row, next := make([]way, len(text)+1), make([]way, len(text)+1)
	for k := range row {
		row[k].cost = k
	}
	distance, inked := math.MaxInt, 0
	for i, c := range chars {
		if c.Rune == ' ' {
			continue
		}
		inked++
		isWild, read := !c.IsSure() && !w.literally, w.fold(c.Rune)
		skip := costUnless(isWild)
		if !w.whole {
			row[0] = way{0, i}
		}
		next[0] = way{row[0].cost + skip, row[0].from}
		for k := 1; k <= len(text); k++ {
			fits := isWild || read == w.fold(text[k-1]) || w.knows != nil && !w.knows(text[k-1])
			next[k] = better(better(way{row[k-1].cost + costUnless(fits), row[k-1].from}, row[k], skip), next[k-1], 1)
			if isWild && k >= 2 {
				next[k] = better(next[k], row[k-2], 0)
			}
		}
		if row, next = next, row; w.whole || row[len(text)].cost < distance {
			distance, from, to = row[len(text)].cost, row[len(text)].from, i+1
		}
	}
	// However badly it was read, a line has no room for a text much longer than itself.
	return min(max(distance, len(text)-inked-max(1, inked/3)), len(text)+inked), from, to
}

// mayBe reports whether characters at some distance from the text may be it. Where a reading is
// unsure it has often parted the ink wrongly, and a sure character nearby is then wrong too.
func (w wanted) mayBe(chars []ocr.Char, distance int) bool {
	sure := len(slices.DeleteFunc(slices.Clone(chars), func(c ocr.Char) bool { return !c.IsSure() }))
	return distance == 0 || sure < len(chars) && sure >= 3 && distance <= 1+utf8.RuneCountInString(w.text)/8
}

func costUnless(free bool) int {
	if free {
		return 0
	}
	return 1
}
