package visual

import (
	"image"
	"image/draw"
	"slices"
	"testing"
)

func TestPicturesOfTwoSizesShowWhatChanged(t *testing.T) {
	baseline, actual := plain(120, 60), plain(100, 90)
	draw.Draw(actual, image.Rect(10, 10, 20, 20), image.Black, image.Point{}, draw.Src)
	picture, regions := ShowResized(baseline, actual, DefaultThreshold)
	if want := []image.Rectangle{image.Rect(10, 10, 20, 20), image.Rect(0, 60, 100, 90)}; !slices.Equal(regions, want) || picture.Rect.Max != image.Pt(120, 90) {
		t.Errorf("got %v in a picture of %v, want %v", regions, picture.Rect, want)
	}
	for at, want := range map[image.Point]bool{{15, 15}: true, {110, 30}: true, {50, 80}: true, {50, 30}: false} {
		if c := picture.RGBAAt(at.X, at.Y); (c.R > c.G) != want {
			t.Errorf("at %v the picture is %v", at, c)
		}
	}
	if vast, _ := ShowResized(plain(9000, 2), plain(2, 9000), DefaultThreshold); vast.Rect.Dy() > 8 {
		t.Errorf("a wide and a tall strip gave a picture of %v", vast.Rect)
	}
}
