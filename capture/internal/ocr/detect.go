package ocr

import (
	"context"
	"image"
	"image/draw"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"

	"browserproof/internal/leaf/ocrfiles"
)

// detectorGrid is what the sides of the detector's input must be a multiple of.
const detectorGrid = 32

// detect returns a box around each line of text that the detector finds. It looks at the picture shrunk by scale.
func (m *models) detect(ctx context.Context, img *image.RGBA, scale float64) (boxes []box, err error) {
	in, origin := detectorInput(img, scale)
	edges, err := m.detected.run(ctx, m.realm, "detect", ocrfiles.Detector.Path, in)
	if err != nil {
		return nil, err
	}
	cores := newPlane(image.Rect(0, 0, in.width, in.height))
	for run := range slices.Chunk(edges, 2) {
		for i := run[0]; i < run[1]; i++ {
			cores.values[i] = 1
		}
	}
	for _, core := range cores.blobs(0.5) {
		if len(core.pixels) < 6 {
			continue
		}
		b := boxOfCore(core)
		boxes = append(boxes, box{point{origin.x + b.centre.x*scale, origin.y + b.centre.y*scale}, b.angle, b.length * scale, b.height * scale})
	}
	return boxes, nil
}

// detectorInput returns the picture in the middle of a margin, and where the margin's corner lies in the picture.
func detectorInput(img *image.RGBA, scale float64) (input, point) {
	size := image.Pt(max(1, round(float64(img.Rect.Dx())/scale)), max(1, round(float64(img.Rect.Dy())/scale)))
	whole := size.Add(image.Pt(detectorGrid+8, detectorGrid+8)).Div(detectorGrid).Mul(detectorGrid)
	inner := image.Rectangle{Max: size}.Add(whole.Sub(size).Div(2))
	padded := image.NewRGBA(image.Rectangle{Max: whole})
	draw.Draw(padded, padded.Rect, image.NewUniform(background(img, boxOf(img.Rect))), image.Point{}, draw.Src)
	xdraw.BiLinear.Scale(padded, inner, img, img.Rect, draw.Src, nil)
	planes := make([]byte, 0, 3*whole.X*whole.Y)
	for channel := 2; channel >= 0; channel-- {
		for i := channel; i < len(padded.Pix); i += 4 {
			planes = append(planes, padded.Pix[i])
		}
	}
	return input{planes, whole.X, whole.Y}, point{float64(img.Rect.Min.X) - float64(inner.Min.X)*scale, float64(img.Rect.Min.Y) - float64(inner.Min.Y)*scale}
}

func boxOf(r image.Rectangle) box {
	return box{point{float64(r.Min.X+r.Max.X) / 2, float64(r.Min.Y+r.Max.Y) / 2}, 0, float64(r.Dx()), float64(r.Dy())}
}

// boxOfCore returns the box of a line from its core. The detector was taught to shrink each line by an amount that follows from its shape.
func boxOfCore(core *blob) box {
	points := core.points()
	b := boxAround(points, direction(points)).grown(0.5)
	return b.grown(1.5 * b.length * b.height / (2 * (b.length + b.height)))
}

// direction returns the angle along which points are spread. Most text is level or upright, and so is taken to be if it nearly is.
func direction(points []point) float64 {
	var mean point
	for _, p := range points {
		mean.x, mean.y = mean.x+p.x/float64(len(points)), mean.y+p.y/float64(len(points))
	}
	var xx, xy, yy float64
	for _, p := range points {
		x, y := p.x-mean.x, p.y-mean.y
		xx, xy, yy = xx+x*x, xy+x*y, yy+y*y
	}
	spread := math.Hypot(xx-yy, 2*xy)
	angle, elongation := math.Atan2(2*xy, xx-yy)/2, math.Sqrt((xx+yy+spread)/max(xx+yy-spread, 1e-9))
	slack := degrees(1 + 20/elongation)
	switch {
	case elongation < 1.8, math.Abs(angle) < slack:
		return 0
	case math.Abs(angle) > math.Pi/2-slack:
		return -math.Pi / 2
	}
	return angle
}
