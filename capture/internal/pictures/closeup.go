package pictures

import (
	"image"
	"image/draw"

	"browserproof/capture/internal/pixels"
	"browserproof/schema"
)

// The room around the subject of a close-up, and the least and the greatest size of one, in CSS pixels.
const (
	closeUpMargin               = 48
	closeUpWidth, closeUpHeight = 420, 140
	tallestCloseUp              = 420
)

// A CloseUp is a part of a view, cut out around one thing.
type CloseUp struct {
	png []byte
	// sight is where the view shows the thing, and cut the part of the view that the close-up has.
	sight Sight
	cut   image.Rectangle
}

// CloseUp cuts out a rectangle of the masked view with its surroundings. For an empty one it takes the whole view.
func (v *View) CloseUp(subject image.Rectangle) (*CloseUp, error) {
	img, err := v.Masked()
	if err != nil {
		return nil, err
	}
	c := &CloseUp{sight: Sight{v, subject.Intersect(img.Rect)}, cut: img.Rect}
	if r := c.sight.Rect; !r.Empty() {
		px := func(length int) int { return int(float64(length) * v.Scale) }
		width := min(max(r.Dx()+2*px(closeUpMargin), px(closeUpWidth)), img.Rect.Dx())
		height := min(max(r.Dy()+2*px(closeUpMargin), px(closeUpHeight)), px(tallestCloseUp), img.Rect.Dy())
		left := max(0, min((r.Min.X+r.Max.X-width)/2, img.Rect.Dx()-width))
		top := max(0, min((r.Min.Y+r.Max.Y-height)/2, r.Min.Y, img.Rect.Dy()-height))
		c.cut = image.Rect(left, top, left+width, top+height)
	}
	part := image.NewRGBA(image.Rectangle{Max: c.cut.Size()})
	draw.Draw(part, part.Rect, img, c.cut.Min, draw.Src)
	c.png = pixels.Encode(part)
	return c, nil
}

// AddCloseUp adds a close-up, and returns where it shows its subject. inPage is where the first pictures do, or nil.
func (b *Binder) AddCloseUp(path, caption string, c *CloseUp) (inCloseUp, inPage *schema.Place, err error) {
	b.Add(path, "close-up", caption, c.png)
	if c.sight.Rect.Empty() {
		return PlaceIn(path, image.Rectangle{Max: c.cut.Size()}), nil, nil
	}
	inPage, err = b.place(c.sight)
	if view := c.sight.View; view != b.camera.Home {
		view.forget()
	}
	return PlaceIn(path, c.sight.Rect.Intersect(c.cut).Sub(c.cut.Min)), inPage, err
}
