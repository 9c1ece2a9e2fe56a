package pictures

import (
	"image"
	"image/color"
	"image/draw"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pixels"
)

// A FullPage is the whole page, as a stack of layers that are parts of views. The views stay
// compressed until their part is drawn, so a tall page costs little memory.
type FullPage struct {
	// Bounds is empty if the window shows the whole page.
	Bounds image.Rectangle
	// Notes say what was cut short.
	Notes []string

	// layers are drawn in order, on white.
	layers []layer
	// origin is the page's top left corner in CSS pixels, and window the size of the window without scroll bars.
	origin, window [2]float64
	// panel is the part of the window that scrolls, in pixels. It is empty if the window itself does.
	panel image.Rectangle
	// overflow says how the page does not fit a phone, if it does not.
	overflow string
	// reacted is true if the page changed because it was scrolled.
	reacted bool
}

// A layer covers an area of the full page with a view that has been moved by offset, or with a colour if it has no view.
type layer struct {
	area   image.Rectangle
	view   *View
	offset image.Point
	colour color.RGBA
}

// Offset is where a view lies in the full page.
func (s *FullPage) Offset(v *View) image.Point {
	return page.Rect{v.scroll[0] - s.origin[0], v.scroll[1] - s.origin[1]}.Pixels(v.Scale).Min
}

// add lays the part of a view that scrolls over the others.
func (s *FullPage) add(v *View) {
	inside := page.Rect{0, 0, s.window[0], s.window[1]}.Pixels(v.Scale)
	if !s.panel.Empty() {
		inside = s.panel
	}
	s.layers = append(s.layers, layer{area: inside.Add(s.Offset(v)), view: v, offset: s.Offset(v)})
}

// trim cuts off a last row or column that no view covers. A zoomed page's size is rounded up, and it cannot be scrolled quite that far.
func (s *FullPage) trim() {
	var covered image.Rectangle
	for _, l := range s.layers {
		covered = covered.Union(l.area.Intersect(image.Rectangle{Max: l.view.Size}.Add(l.offset)))
	}
	if short := s.Bounds.Max.Sub(covered.Max); short.X <= 3 && short.Y <= 3 {
		s.Bounds.Max = image.Pt(min(s.Bounds.Max.X, covered.Max.X), min(s.Bounds.Max.Y, covered.Max.Y))
	}
}

// Draw returns a part of the full page.
func (s *FullPage) Draw(part image.Rectangle) (*image.RGBA, error) {
	img := image.NewRGBA(part)
	return img, s.drawInto(img, func(layer) bool { return true })
}

// drawInto forgets the decoded picture of each layer's view that done says is no longer needed.
func (s *FullPage) drawInto(img *image.RGBA, done func(layer) bool) error {
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	for _, l := range s.layers {
		if !l.area.Overlaps(img.Rect) {
			continue
		} else if l.view == nil {
			draw.Draw(img, l.area, image.NewUniform(l.colour), image.Point{}, draw.Src)
			continue
		}
		from, err := l.view.Masked()
		if err != nil {
			return err
		}
		if draw.Draw(img, l.area, from, l.area.Min.Sub(l.offset), draw.Src); done(l) {
			l.view.forget()
		}
	}
	return nil
}

// encode returns some rows of the full page as a PNG.
func (s *FullPage) encode(top, bottom int) ([]byte, error) {
	const bandHeight = 128
	encoder, band := pixels.NewEncoder(s.Bounds.Dx()), image.NewRGBA(image.Rect(0, 0, s.Bounds.Dx(), bandHeight))
	for y := top; y < bottom; y += bandHeight {
		band.Rect.Min.Y, band.Rect.Max.Y = y, min(y+bandHeight, bottom)
		if err := s.drawInto(band, func(l layer) bool { return l.area.Max.Y <= band.Rect.Max.Y }); err != nil {
			return nil, err
		}
		encoder.Add(band)
	}
	return encoder.Finish(), nil
}

// shows reports whether the full page shows, moved by offset, what a sight does.
func (s *FullPage) shows(sight Sight, offset image.Point) (bool, error) {
	moved := sight.Rect.Add(offset)
	for i := len(s.layers) - 1; i >= 0; i-- {
		if l := s.layers[i]; l.view == sight.View && l.offset == offset && moved.In(l.area) {
			return true, nil
		} else if l.area.Overlaps(moved) {
			break
		}
	}
	own, err := sight.View.Masked()
	if err != nil {
		return false, err
	}
	part := image.NewRGBA(moved)
	err = s.drawInto(part, func(layer) bool { return false })
	return pixels.Alike(own, sight.Rect, part, offset), err
}

// forgetAllBut drops the decoded pictures of the layers that are not near an area.
func (s *FullPage) forgetAllBut(near image.Rectangle) {
	for _, l := range s.layers {
		if l.view != nil && !l.area.Overlaps(near) {
			l.view.forget()
		}
	}
}
