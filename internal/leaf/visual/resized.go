package visual

import (
	"image"
	"image/color"
	"image/draw"
)

// ShowResized compares two pictures of different sizes, laid on each other at their top left
// corners. It returns a picture that holds both, with the changes in red and stripes on
// what only one of them has, and the changed regions of actual. It decides no verdict.
func ShowResized(baseline, actual *image.RGBA, threshold float64) (picture *image.RGBA, regions []image.Rectangle) {
	shared := baseline.Rect.Intersect(actual.Rect)
	crop := func(img *image.RGBA) *image.RGBA {
		part := image.NewRGBA(shared)
		draw.Draw(part, shared, img, image.Point{}, draw.Src)
		return part
	}
	picture = image.NewRGBA(baseline.Rect.Union(actual.Rect).Intersect(unionLimit(baseline.Rect, actual.Rect)))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			picture.SetRGBA(x, y, striped(x, y, actual, baseline))
		}
	}
	if !shared.Empty() {
		part := crop(actual)
		d := Compare(crop(baseline), part, threshold, 0)
		draw.Draw(picture, shared, d.Picture(part), image.Point{}, draw.Src)
		regions = d.Regions()
	}
	right, below := actual.Rect, actual.Rect
	right.Min.X, right.Max.Y, below.Min.Y = shared.Max.X, shared.Max.Y, shared.Max.Y
	for _, added := range []image.Rectangle{right, below} {
		if !added.Empty() {
			regions = append(regions, added)
		}
	}
	return picture, regions
}

// striped is a point of the first picture that has it, under red stripes that leave it readable.
func striped(x, y int, pictures ...*image.RGBA) color.RGBA {
	c := color.RGBA{255, 255, 255, 255}
	for _, img := range pictures {
		if image.Pt(x, y).In(img.Rect) {
			c = img.RGBAAt(x, y)
			break
		}
	}
	red := uint8(2 + (x+y)/6%2*3) // One part in this many is red.
	return color.RGBA{c.R - c.R/red + 255/red, c.G - c.G/red, c.B - c.B/red, 255}
}

// unionLimit cuts the picture of a wide and a tall one, which could be vast, to twice the pixels of the two.
func unionLimit(a, b image.Rectangle) image.Rectangle {
	width := max(a.Dx(), b.Dx(), 1)
	return image.Rect(0, 0, width, 2*(a.Dx()*a.Dy()+b.Dx()*b.Dy())/width)
}
