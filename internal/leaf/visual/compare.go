package visual

import (
	"bytes"
	"image"
	"runtime"
	"sync"
)

// DefaultThreshold is the share of the colour range by which two pixels may differ.
const DefaultThreshold = 0.1

// A Difference is where two pictures of one size differ.
type Difference struct {
	// Pixels counts the pixels that differ. AllMasked is true if none was compared.
	Pixels    int
	AllMasked bool

	size    image.Point
	changed []bool
}

// Compare finds the pixels that differ by more than threshold, and that no
// shift of up to a pixel explains. Both pictures have the same bounds, from the origin.
//
// Looking for shifts is most of the work. It stops in a stripe that by itself has far more
// than allowed pixels that differ, so the count is exact wherever it can decide a verdict.
func Compare(a, b *image.RGBA, threshold float64, allowed int) *Difference {
	d := &Difference{size: a.Rect.Size(), AllMasked: true}
	d.changed = make([]bool, d.size.X*d.size.Y)
	workers := make([]worker, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for i := range workers {
		workers[i] = worker{a: a, b: b, changed: d.changed, tolerance: int(threshold * 255), searchLimit: min(allowed, len(d.changed)) + 200}
		// The workers take interleaved stripes, so that changes in one area keep all of them busy.
		wg.Go(func() {
			for top := i * stripeHeight; top < d.size.Y; top += len(workers) * stripeHeight {
				workers[i].scan(top, min(top+stripeHeight, d.size.Y))
			}
		})
	}
	wg.Wait()
	for _, b := range workers {
		d.Pixels, d.AllMasked = d.Pixels+b.pixels, d.AllMasked && !b.compared
	}
	return d
}

const stripeHeight = 64

// A worker compares one goroutine's share of the rows.
type worker struct {
	a, b      *image.RGBA
	changed   []bool
	tolerance int
	// searchLimit is how many pixels of one stripe may differ before we stop looking for shifts there.
	searchLimit int
	pixels      int
	compared    bool
	// lastShift is the shift that last explained a pixel, which most likely explains the next.
	lastShift image.Point
}

func isMask(p []uint8) bool {
	return p[0] == MaskColour.R && p[1] == MaskColour.G && p[2] == MaskColour.B
}

func distance(p, q []uint8) int {
	r, g, b := int(p[0])-int(q[0]), int(p[1])-int(q[1]), int(p[2])-int(q[2])
	return max(r, -r, g, -g, b, -b)
}

func (b *worker) scan(top, bottom int) {
	width, enough := b.a.Rect.Dx(), b.pixels+b.searchLimit
	for y := top; y < bottom; y++ {
		first, second := b.a.Pix[y*b.a.Stride:][:4*width], b.b.Pix[y*b.b.Stride:][:4*width]
		if b.compared && bytes.Equal(first, second) {
			continue
		}
		for x := range width {
			p, q := first[4*x:4*x+3], second[4*x:4*x+3]
			if isMask(p) || isMask(q) {
				continue
			}
			b.compared = true
			if gap := distance(p, q); gap > b.tolerance/4 && b.differs(x, y, gap, b.pixels >= enough) {
				b.changed[y*width+x] = true
				b.pixels++
			}
		}
	}
}

// differs reports whether a pixel counts as changed. gap is the distance between its
// two colours.
func (b *worker) differs(x, y, gap int, skipShifts bool) bool {
	if skipShifts && gap > b.tolerance {
		return true
	}
	// A flat area has no edge that anti-aliasing could blur, so even a small change there is real.
	if isFlat(b.a, x, y) && isFlat(b.b, x, y) {
		return b.tolerance < 255
	}
	if gap <= b.tolerance {
		return false
	}
	if !b.couldBeShifted(b.a, b.b, x, y) || !b.couldBeShifted(b.b, b.a, x, y) {
		return true
	}
	snapped := b.movedOnePixel(b.a, b.b, x, y, 1) && b.movedOnePixel(b.b, b.a, x, y, -1)
	return !snapped && !b.movedFraction(x, y)
}

// at returns the colour of a pixel, or of the nearest one if x and y are outside the
// picture.
func at(img *image.RGBA, x, y int) []uint8 {
	x, y = min(max(x, 0), img.Rect.Max.X-1), min(max(y, 0), img.Rect.Max.Y-1)
	return img.Pix[y*img.Stride+4*x:][:3]
}

// isFlat reports whether a pixel lies in an area of one colour.
func isFlat(img *image.RGBA, x, y int) bool {
	p := at(img, x, y)
	for _, d := range [4]image.Point{{-1, -1}, {1, 1}, {1, -1}, {-1, 1}} {
		if distance(p, at(img, x+d.X, y+d.Y)) > 1 {
			return false
		}
	}
	return true
}

// couldBeShifted is a quick test before the search for a shift: the pixel's colour
// must be near those of its neighbours in the other picture. The margin is wide,
// because a thin line that is spread over two pixels may keep only a third of its
// contrast.
func (b *worker) couldBeShifted(from, to *image.RGBA, x, y int) bool {
	p := at(from, x, y)
	low, high := [3]int{255, 255, 255}, [3]int{}
	for dy := -1; dy <= 1; dy++ {
		for dx := -1; dx <= 1; dx++ {
			for c, v := range at(to, x+dx, y+dy) {
				low[c], high[c] = min(low[c], int(v)), max(high[c], int(v))
			}
		}
	}
	for c, v := range p {
		slack := b.tolerance + 3*(high[c]-low[c])
		if int(v) < low[c]-slack || int(v) > high[c]+slack {
			return false
		}
	}
	return true
}

var shifts = []image.Point{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}

// movedOnePixel reports whether a strip through the pixel, as tall as a letter, is
// found one pixel away in the other picture. The browser rounds each glyph and box to
// whole pixels separately, so neighbours may move differently.
func (b *worker) movedOnePixel(from, to *image.RGBA, x, y, sign int) bool {
	fits := func(shift image.Point) bool {
		for _, top := range [3]int{y - 5, y - 10, y} {
			for _, left := range [2]int{x - 1, x} {
				if b.stripFits(from, to, left, top, shift.Mul(sign)) {
					return true
				}
			}
		}
		return false
	}
	if b.lastShift != (image.Point{}) && fits(b.lastShift) {
		return true
	}
	for _, shift := range shifts {
		if distance(at(from, x, y), at(to, x+shift.X*sign, y+shift.Y*sign)) <= b.tolerance && fits(shift) {
			b.lastShift = shift
			return true
		}
	}
	return false
}

func (b *worker) stripFits(from, to *image.RGBA, left, top int, shift image.Point) bool {
	for y := top; y <= top+10; y++ {
		for x := left; x <= left+1; x++ {
			if p, q := at(from, x, y), at(to, x+shift.X, y+shift.Y); distance(p, q) > b.tolerance && !isMask(p) && !isMask(q) {
				return false
			}
		}
	}
	return true
}
