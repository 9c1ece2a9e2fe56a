package pixels

import (
	"image"
	"slices"
)

// hasStrayInk reports whether the pixels of a box that are not the glyph's vary as if something else were printed there.
func (t Trio) hasStrayInk(box image.Rectangle, inkAt func(image.Point) float64) bool {
	var lightness []float64
	for p := range points(box) {
		if c := at(t.Plain, p); inkAt(p) < 0.05 {
			lightness = append(lightness, (c[0]+c[1]+c[2])/3)
		}
	}
	slices.Sort(lightness)
	// The few lightest and darkest may be the edge of a neighbour.
	spare := len(lightness) / 16
	return len(lightness) > 0 && lightness[len(lightness)-1-spare]-lightness[spare] > 2*legible
}

// HasDetail reports whether the plain picture has any edge in r, as a letter, an icon or a line of a chart has.
func (t Trio) HasDetail(r image.Rectangle) bool {
	r = r.Intersect(t.Plain.Rect)
	for p := range points(t.withNeighbours(r)) {
		if t.edgeAt(p) >= legible/2 {
			return true
		}
	}
	return false
}

// IsFilled reports whether hiding an element changes the middle of r.
func (t Trio) IsFilled(r image.Rectangle) bool {
	r = r.Intersect(t.Plain.Rect)
	return !r.Empty() && distance(t.Plain, t.Bright, r.Min.Add(r.Max).Div(2)) >= legible/2
}
