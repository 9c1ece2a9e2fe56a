package ocr

import (
	"image"
	"image/color"
	"math"
	"slices"
)

// leastContrast is how far, out of 255, a text's colour must be from its background for a person to read it.
const leastContrast = 28

// samplesIn returns the colours of some thousand pixels of a box.
func samplesIn(img *image.RGBA, b box) (colours []color.RGBA) {
	step := max(1, math.Sqrt(b.length*b.height/4000))
	for down := -b.height / 2; down < b.height/2; down += step {
		for along := -b.length / 2; along < b.length/2; along += step {
			at := b.at(along, down)
			if p := image.Pt(int(at.x), int(at.y)); p.In(img.Rect) {
				colours = append(colours, img.RGBAAt(p.X, p.Y))
			}
		}
	}
	return colours
}

// background returns the colour of middling brightness in a box, since letters cover less than half of it.
func background(img *image.RGBA, b box) color.RGBA {
	colours := samplesIn(img, b)
	if len(colours) == 0 {
		return color.RGBA{}
	}
	slices.SortFunc(colours, func(c, d color.RGBA) int { return brightness(c) - brightness(d) })
	return colours[len(colours)/2]
}

func brightness(c color.RGBA) int { return int(c.R) + int(c.G) + int(c.B) }

// A paper is the background of a line, and whether the letters are lighter than that (1) or darker (-1).
type paper struct {
	colour color.RGBA
	sign   int
	// contrast is the ink of the letters' solid parts.
	contrast float64
}

// ink returns how far a colour is from the paper towards the letters, up to 255.
func (p paper) ink(c color.RGBA) float64 {
	r, g, b := max(0, p.sign*(int(c.R)-int(p.colour.R))), max(0, p.sign*(int(c.G)-int(p.colour.G))), max(0, p.sign*(int(c.B)-int(p.colour.B)))
	return math.Sqrt(float64(r*r+g*g+b*b) / 3)
}

// paperOf finds the paper of the line in a box. The letters are what stands out most in its middle.
func paperOf(img *image.RGBA, b box) (best paper) {
	middle := box{b.centre, b.angle, max(b.length-b.height/2, b.length/2), b.height / 2}
	colour, colours := background(img, b), samplesIn(img, middle)
	for _, sign := range []int{-1, 1} {
		p, inks := paper{colour: colour, sign: sign}, []float64{0}
		for _, c := range colours {
			inks = append(inks, p.ink(c))
		}
		slices.Sort(inks)
		if p.contrast = inks[len(inks)*97/100]; p.contrast > best.contrast {
			best = p
		}
	}
	return best
}

// inkIn returns the ink in a box, upright and zoomed, from 0 for the paper to about 1 for the letters.
func (p paper) inkIn(img *image.RGBA, b box, zoom float64) plane {
	source := newPlane(b.bounds().Inset(-2).Intersect(img.Rect))
	for y := source.Min.Y; y < source.Max.Y; y++ {
		for x := source.Min.X; x < source.Max.X; x++ {
			source.set(x, y, p.ink(img.RGBAAt(x, y))/p.contrast)
		}
	}
	ink := source.resampled(b, image.Pt(round(b.length*zoom), round(b.height*zoom)))
	evenOut(ink)
	return ink
}

// evenOut strengthens the words of a line that are in a fainter colour, but not so much that a chart's grid becomes ink.
func evenOut(ink plane) {
	strongest := make([]float64, ink.Dx())
	for x := range strongest {
		for y := ink.Dy() / 3; y < 2*ink.Dy()/3; y++ {
			strongest[x] = max(strongest[x], ink.at(x, y))
		}
	}
	for x := range strongest {
		reach := ink.Dy() / 3
		near := min(1, max(0.7, slices.Max(strongest[max(0, x-reach):min(len(strongest), x+reach+1)])))
		for y := range ink.Dy() {
			ink.set(x, y, ink.at(x, y)/near)
		}
	}
}
