package ocr

import (
	"image"
	"math"
)

// A point is in a picture's pixels. The middle of the first pixel is at 0.5, 0.5.
type point struct{ x, y float64 }

// A box is a rectangle that is turned by angle, in radians and clockwise. Its text runs along its length.
type box struct {
	centre                point
	angle, length, height float64
}

// at returns the point that lies some way along the box from its centre, and some way down across it.
func (b box) at(along, down float64) point {
	sin, cos := math.Sincos(b.angle)
	return point{b.centre.x + along*cos - down*sin, b.centre.y + along*sin + down*cos}
}

// place is the inverse of [box.at].
func (b box) place(p point) (along, down float64) {
	sin, cos := math.Sincos(b.angle)
	x, y := p.x-b.centre.x, p.y-b.centre.y
	return x*cos + y*sin, y*cos - x*sin
}

func (b box) holds(p point) bool {
	along, down := b.place(p)
	return math.Abs(along) <= b.length/2 && math.Abs(down) <= b.height/2
}

func (b box) corners() []point {
	l, h := b.length/2, b.height/2
	return []point{b.at(-l, -h), b.at(l, -h), b.at(l, h), b.at(-l, h)}
}

// bounds returns the pixels that the box touches.
func (b box) bounds() image.Rectangle {
	upright := boxAround(b.corners(), 0)
	from, to := upright.at(-upright.length/2, -upright.height/2), upright.at(upright.length/2, upright.height/2)
	return image.Rect(int(math.Floor(from.x)), int(math.Floor(from.y)), int(math.Ceil(to.x)), int(math.Ceil(to.y)))
}

func (b box) grown(by float64) box {
	b.length, b.height = b.length+2*by, b.height+2*by
	return b
}

// boxAround returns the smallest box at an angle that holds some points.
func boxAround(points []point, angle float64) box {
	sin, cos := math.Sincos(angle)
	left, right, top, bottom := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, p := range points {
		along, down := p.x*cos+p.y*sin, p.y*cos-p.x*sin
		left, right, top, bottom = min(left, along), max(right, along), min(top, down), max(bottom, down)
	}
	return box{box{angle: angle}.at((left+right)/2, (top+bottom)/2), angle, right - left, bottom - top}
}

func degrees(d float64) float64 { return d * math.Pi / 180 }

func round(v float64) int { return int(math.Round(v)) }
