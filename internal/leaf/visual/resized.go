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
			picture.SetRGBA(x, y, stripes[(x+y)/6%2])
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

var stripes = [2]color.RGBA{{230, 0, 0, 255}, {255, 200, 200, 255}}

// unionLimit cuts the picture of a wide and a tall one, which could be vast, to twice the pixels of the two.
func unionLimit(a, b image.Rectangle) image.Rectangle {
	width := max(a.Dx(), b.Dx(), 1)
	return image.Rect(0, 0, width, 2*(a.Dx()*a.Dy()+b.Dx()*b.Dy())/width)
}
