package ocr

import (
	"image"
	"math"
)

// A plane has a value for each pixel of a rectangle, and 0 outside it.
type plane struct {
	image.Rectangle
	values []float32
}

func newPlane(r image.Rectangle) plane { return plane{r, make([]float32, r.Dx()*r.Dy())} }

func (p plane) index(x, y int) int { return (y-p.Min.Y)*p.Dx() + x - p.Min.X }

func (p plane) at(x, y int) float64 {
	if !image.Pt(x, y).In(p.Rectangle) {
		return 0
	}
	return float64(p.values[p.index(x, y)])
}

func (p plane) set(x, y int, v float64) { p.values[p.index(x, y)] = float32(v) }

// between returns the value at any point, by Catmull-Rom interpolation, which keeps thin strokes sharp.
func (p plane) between(at point) (sum float64) {
	x, y := math.Floor(at.x-0.5), math.Floor(at.y-0.5)
	across, down := cubicWeights(at.x-0.5-x), cubicWeights(at.y-0.5-y)
	left, top := int(x)-1, int(y)-1
	inside := left >= p.Min.X && top >= p.Min.Y && left+4 <= p.Max.X && top+4 <= p.Max.Y
	for j, wy := range down {
		if inside {
			row := p.values[p.index(left, top+j):][:4]
			sum += wy * (across[0]*float64(row[0]) + across[1]*float64(row[1]) + across[2]*float64(row[2]) + across[3]*float64(row[3]))
			continue
		}
		for i, wx := range across {
			sum += wx * wy * p.at(left+i, top+j)
		}
	}
	return max(0, sum)
}

func cubicWeights(t float64) [4]float64 {
	return [4]float64{((2-t)*t - 1) * t / 2, ((3*t-5)*t*t + 2) / 2, ((4-3*t)*t + 1) * t / 2, (t - 1) * t * t / 2}
}

// resampled returns what lies in a box, upright and at a size.
func (p plane) resampled(b box, size image.Point) plane {
	out := newPlane(image.Rectangle{Max: size})
	// Where the picture shrinks, several samples make one pixel, or thin strokes would fall between them.
	samples := max(1, round(b.height/float64(size.Y)))
	sin, cos := math.Sincos(b.angle)
	origin, stepX, stepY := b.at(-b.length/2, -b.height/2), b.length/float64(size.X*samples), b.height/float64(size.Y*samples)
	for y := range size.Y * samples {
		for x := range size.X * samples {
			along, down := (float64(x)+0.5)*stepX, (float64(y)+0.5)*stepY
			v := p.between(point{origin.x + along*cos - down*sin, origin.y + along*sin + down*cos})
			out.values[out.index(x/samples, y/samples)] += float32(v / float64(samples*samples))
		}
	}
	return out
}

// A blob is a set of pixels that touch each other.
type blob struct {
	image.Rectangle
	pixels []image.Point
}

func (b *blob) add(p image.Point) {
	b.Rectangle, b.pixels = b.Union(image.Rect(p.X, p.Y, p.X+1, p.Y+1)), append(b.pixels, p)
}

func (b *blob) middle() point {
	return point{float64(b.Min.X+b.Max.X) / 2, float64(b.Min.Y+b.Max.Y) / 2}
}

func (b *blob) points() []point {
	points := make([]point, len(b.pixels))
	for i, p := range b.pixels {
		points[i] = point{float64(p.X) + 0.5, float64(p.Y) + 0.5}
	}
	return points
}

// blobs returns the blobs of the pixels whose value is above a level, from left to right.
func (p plane) blobs(level float64) (all []*blob) {
	taken := make([]bool, len(p.values))
	take := func(b *blob, x, y int) {
		if p.at(x, y) > level && !taken[p.index(x, y)] {
			taken[p.index(x, y)] = true
			b.add(image.Pt(x, y))
		}
	}
	b := &blob{}
	for x := p.Min.X; x < p.Max.X; x++ {
		for y := p.Min.Y; y < p.Max.Y; y++ {
			take(b, x, y)
			for i := 0; i < len(b.pixels); i++ {
				for k := range 9 {
					take(b, b.pixels[i].X+k%3-1, b.pixels[i].Y+k/3-1)
				}
			}
			if len(b.pixels) > 0 {
				all, b = append(all, b), &blob{}
			}
		}
	}
	return all
}
