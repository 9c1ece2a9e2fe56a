package pictures

import (
	"testing"

	"browserproof/capture/internal/page"
)

func TestTilesLeaveNoGapAtAnyScale(t *testing.T) {
	for _, c := range []struct{ length, scale float64 }{{720, 1}, {659, 3}, {839, 2.625}, {658, 4.5}, {1995.68, 2.625 * 412 / 980}, {3356, 0.25}} {
		stride := wholePixelStride(c.length, c.scale)
		if stride > c.length || stride < 0.9*c.length {
			t.Errorf("%v: the stride is %g", c, stride)
		}
		height := page.Rect{0, 0, 0, c.length}.Pixels(c.scale).Dy()
		top := func(tile int) int { return page.Rect{0, float64(tile) * stride}.Pixels(c.scale).Min.Y }
		for tile := range 50 {
			if top(tile)+height < top(tile+1) {
				t.Errorf("%v: there is a gap after tile %d", c, tile)
			}
		}
	}
}
