package pictures

import (
	"image"
	"image/color"
)

// Where a panel scrolls in the place of the window, the full page is the window with that panel
// unrolled. What is above the panel stays at the top, and what is below it goes to the bottom.

// offsetOf returns where a rectangle of a view lies in the full page. It reports false if the rectangle is not there in one piece.
func (s *FullPage) offsetOf(v *View, r image.Rectangle) (image.Point, bool) {
	if s.panel.Empty() {
		return s.Offset(v), true
	}
	above, beside, below := image.Point{}, s.Offset(v), image.Pt(0, s.Bounds.Dy()-v.Size.Y)
	switch {
	case r.Max.Y <= s.panel.Min.Y:
		return above, true
	case r.Min.Y >= s.panel.Max.Y:
		return below, true
	}
	whole := (r.Min.Y >= s.panel.Min.Y || beside == above) && (r.Max.Y <= s.panel.Max.Y || beside == below)
	return beside, whole && min(r.Max.Y, s.panel.Max.Y)+beside.Y <= s.panel.Max.Y+below.Y
}

// addAroundPanel adds the window as it was judged: the rows above the panel, those of the panel, and those below.
func (s *FullPage) addAroundPanel(home *View) error {
	img, err := home.Masked()
	if err != nil {
		return err
	}
	width, top, bottom := home.Size.X, s.panel.Min.Y, s.panel.Max.Y
	for _, side := range []image.Rectangle{image.Rect(0, top, s.panel.Min.X, bottom), image.Rect(s.panel.Max.X, top, width, bottom)} {
		column := image.Rect(side.Min.X, 0, side.Max.X, s.Bounds.Max.Y)
		s.layers = append(s.layers, layer{area: column, colour: commonColour(img, side)})
	}
	for _, rows := range []image.Rectangle{image.Rect(0, top, width, bottom), image.Rect(0, 0, width, top), image.Rect(0, bottom, width, home.Size.Y)} {
		offset, _ := s.offsetOf(home, rows)
		s.layers = append(s.layers, layer{area: rows.Add(offset), view: home, offset: offset})
	}
	return nil
}

// commonColour returns the colour that most of a rectangle has, which is its background.
func commonColour(img *image.RGBA, r image.Rectangle) (common color.RGBA) {
	counts := map[color.RGBA]int{}
	for y := r.Min.Y; y < r.Max.Y; y += 7 {
		for x := r.Min.X; x < r.Max.X; x += 7 {
			c := img.RGBAAt(x, y)
			if counts[c]++; counts[c] > counts[common] {
				common = c
			}
		}
	}
	return common
}
