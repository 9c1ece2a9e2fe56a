package ocr

import (
	"image"
	"slices"
)

// A strip's ink with more or less of what is around the line, so that one reading is not misled as another is.

// alone returns the strip's ink without what is not of the line.
func (s *strip) alone() plane {
	const fringe = 2
	out := newPlane(s.ink.Rectangle)
	for _, g := range s.glyphs {
		for _, p := range g.pixels {
			near := image.Rect(p.X-fringe, p.Y-fringe, p.X+fringe+1, p.Y+fringe+1).Intersect(out.Rectangle)
			for y := near.Min.Y; y < near.Max.Y; y++ {
				from, to := out.index(near.Min.X, y), out.index(near.Max.X, y)
				copy(out.values[from:to], s.ink.values[from:to])
			}
		}
	}
	return out
}

// withoutOtherLines returns the strip's ink without the blobs that lie above or below the line and are not of it.
func (s *strip) withoutOtherLines(blobs []*blob) plane {
	const fringe = 2
	out := plane{s.ink.Rectangle, slices.Clone(s.ink.values)}
	for _, b := range blobs {
		if !leavesStrip(b) && float64(b.Max.Y) < float64(s.baseline)+0.55*s.size() && b.middle().y > float64(s.top)-0.5*s.size() {
			continue
		}
		for _, p := range b.pixels {
			near := image.Rect(p.X-fringe, p.Y-fringe, p.X+fringe+1, p.Y+fringe+1).Intersect(out.Rectangle)
			for y := near.Min.Y; y < near.Max.Y; y++ {
				if y < s.top || y > s.baseline {
					clear(out.values[out.index(near.Min.X, y):out.index(near.Max.X, y)])
				}
			}
		}
	}
	return out
}

// withSurroundings returns the strip's ink with all that lies above and below the line, but nothing beyond its ends.
func (s *strip) withSurroundings() plane {
	extent := s.extent()
	out := newPlane(image.Rect(extent.Min.X-3, 0, extent.Max.X+3, stripRows))
	for y := range stripRows {
		for x := out.Min.X; x < out.Max.X; x++ {
			out.set(x, y, s.ink.at(x, y))
		}
	}
	return out
}
