package seen

import (
	"slices"

	"browserproof/capture/internal/page"
)

// maxBatches bounds the pairs of marked pictures at one position. What is left over gets a turn of its own.
const maxBatches = 6

// batch groups spots so that none in a group overlaps another, whose marks could pass for its own.
func batch(spots []*spot) (batches [][]*spot) {
	var taken [][]footprint
	for _, s := range spots {
		own := footprintOf(s)
		at := slices.IndexFunc(taken, func(others []footprint) bool { return !slices.ContainsFunc(others, own.clashesWith) })
		if at < 0 && len(batches) < maxBatches {
			at, batches, taken = len(batches), append(batches, nil), append(taken, nil)
		}
		if at >= 0 {
			batches[at], taken[at] = append(batches[at], s), append(taken[at], own)
		}
	}
	return batches
}

// A footprint is the part of the window that a spot needs for itself.
type footprint struct {
	// core leaves out the edges, at which neighbours touch and lines of text overlap.
	core  page.Rect
	isBox bool
	// spill is empty unless hiding the spot changes the picture around it too.
	spill page.Rect
}

func footprintOf(s *spot) footprint {
	b := s.bounds()
	edge := b[3] / 8
	if s.isBox() {
		edge = min(edge, 1)
	}
	f := footprint{core: b.Inset(1, edge), isBox: s.isBox()}
	if s.Spill > 0 {
		f.spill = b.Inset(-s.Spill, -s.Spill)
	}
	return f
}

func (f footprint) clashesWith(other footprint) bool {
	return !f.core.Intersect(other.core).Empty() || f.spillsOn(other) || other.spillsOn(f)
}

// spillsOn leaves text out: an element is known by any change in its place, but a text by the colours of its marks.
func (f footprint) spillsOn(other footprint) bool {
	return other.isBox && !f.spill.Intersect(other.core).Empty()
}
