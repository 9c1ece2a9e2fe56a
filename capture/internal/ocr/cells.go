package ocr

import (
	"math"
	"strings"
	"unicode"
)

// A recognizer says only roughly where its letters are, and nothing of the ones that it drops. This file
// gives each letter its own ink, so that its shape can be checked, and so that ink with no letter shows.

// A cell is the ink of one character. It lacks either if the other could not be accounted for.
type cell struct {
	letter
	blob
	foreign bool
}

// A sliver is a part of a glyph between two columns at which letters may touch.
type sliver struct {
	of       *glyph
	from, to int
	// cut is the cost of parting it from the sliver before.
	cut float64
}

func (s *strip) slivers() (all []sliver) {
	for _, g := range s.glyphs {
		thickness := make([]float64, g.Dx())
		for _, p := range g.pixels {
			thickness[p.X-g.Min.X] += s.ink.at(p.X, p.Y) / s.size()
		}
		next := sliver{of: g, from: g.Min.X}
		for x := 2; x < len(thickness)-2; x++ {
			if thickness[x] <= thickness[x-1] && thickness[x] < thickness[x+1] && g.Min.X+x-next.from >= 2 {
				next.to = g.Min.X + x
				all, next = append(all, next), sliver{of: g, from: next.to, cut: 0.1 + 2*thickness[x]}
			}
		}
		next.to = g.Max.X
		all = append(all, next)
	}
	return all
}

// The costs of a sliver that is given no letter, and of a letter that is given no ink.
const (
	strayInkCost = 1.0
	noInkCost    = 2.0
)

// cells shares out the strip's ink among letters in the way that costs least.
func (s *strip) cells(letters []letter) []cell {
	slivers := s.slivers()
	// best[i][j] is the best way for the first i letters and the first j slivers. Its last cell starts at letter and sliver.
	type way struct {
		cost           float64
		letter, sliver int
	}
	best := make([][]way, len(letters)+1)
	for i := range best {
		best[i] = make([]way, len(slivers)+1)
		for j := range best[i] {
			if i+j > 0 {
				best[i][j].cost = math.Inf(1)
			}
			try := func(letter, sliver int, cost float64) {
				if cost += best[letter][sliver].cost; cost < best[i][j].cost {
					best[i][j] = way{cost, letter, sliver}
				}
			}
			if i > 0 {
				try(i-1, j, noInkCost)
			}
			for k := j - 1; k >= 0 && (k == j-1 || float64(slivers[j-1].to-slivers[k].from) < 2*s.size()); k-- {
				if slivers[k].of == slivers[j-1].of {
					try(i, k, strayInkCost+slivers[k].cut)
				}
				if i > 0 {
					try(i-1, k, s.misfit(letters[i-1], slivers[k:j]))
				}
			}
		}
	}
	var cells []cell
	for i, j := len(letters), len(slivers); i+j > 0; {
		w := best[i][j]
		c := cellOf(slivers[w.sliver:j])
		if w.letter < i {
			c.letter = letters[w.letter]
		}
		cells, i, j = append([]cell{c}, cells...), w.letter, w.sliver
	}
	return cells
}

func cellOf(slivers []sliver) (c cell) {
	for _, part := range slivers {
		c.foreign = c.foreign || part.of.foreign
		for _, p := range part.of.pixels {
			if part.from <= p.X && p.X < part.to {
				c.add(p)
			}
		}
	}
	return c
}

// misfit returns the cost of giving a letter some slivers.
func (s *strip) misfit(l letter, slivers []sliver) float64 {
	size := s.size()
	from, to := float64(slivers[0].from), float64(slivers[len(slivers)-1].to)
	off, wide := ((from+to)/2-l.x)/size, (to-from)/size
	least, most := widthsOf(l.r)
	cost := slivers[0].cut + off*off + 4*max(0, least-wide, wide-most)
	for i := 1; i < len(slivers) && !hasParts(l.r); i++ {
		if slivers[i].of != slivers[i-1].of {
			// A thin stroke may break, but then the parts nearly touch.
			cost += min(1.5, max(0.3, 0.5+8*float64(slivers[i].from-slivers[i-1].to)/size))
		}
	}
	if isLow := float64(slivers[0].of.Dy()) < 0.5*size; isLow && isAlphanumeric(l.r) && len(slivers) == 1 {
		cost++
	}
	return cost
}

// widthsOf returns how wide a character is in ordinary fonts, as a share of the line's size.
func widthsOf(r rune) (least, most float64) {
	switch {
	case strings.ContainsRune(".,:;!|'", r):
		return 0.05, 0.4
	case strings.ContainsRune("iljI1()[]tfr-/\\\"°*J", r):
		return 0.05, 0.9
	case strings.ContainsRune("mwMW%@", r), r > unicode.MaxLatin1:
		return 0.6, 1.8
	case unicode.IsDigit(r):
		return 0.55, 0.95
	}
	return 0.4, 1.2
}

// hasParts reports whether a character may be made of blobs that stand side by side.
func hasParts(r rune) bool { return r == '"' || r == '%' || r > unicode.MaxLatin1 }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
