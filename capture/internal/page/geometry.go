package page

import (
	"context"
	"image"
	"math"
)

// A Rect is x, y, width and height in CSS pixels.
type Rect [4]float64

// Intersect returns the part that two rectangles share.
func (r Rect) Intersect(s Rect) Rect {
	x, y := max(r[0], s[0]), max(r[1], s[1])
	return Rect{x, y, max(0, min(r[0]+r[2], s[0]+s[2])-x), max(0, min(r[1]+r[3], s[1]+s[3])-y)}
}

// Empty reports whether r has no area.
func (r Rect) Empty() bool { return r[2] <= 0 || r[3] <= 0 }

// Inset returns r without x at its left and right, and y at its top and bottom. Less than 0 makes it larger.
func (r Rect) Inset(x, y float64) Rect { return Rect{r[0] + x, r[1] + y, r[2] - 2*x, r[3] - 2*y} }

// Near reports whether two rectangles are the same to within a pixel.
func (r Rect) Near(s Rect) bool {
	return math.Abs(r[0]-s[0]) <= 1 && math.Abs(r[1]-s[1]) <= 1 && math.Abs(r[2]-s[2]) <= 2 && math.Abs(r[3]-s[3]) <= 2
}

// Pixels returns r in a picture that has scale pixels to each CSS pixel.
func (r Rect) Pixels(scale float64) image.Rectangle {
	round := func(v float64) int { return int(math.Round(max(-1e8, min(1e8, v*scale)))) }
	return image.Rect(round(r[0]), round(r[1]), round(r[0]+r[2]), round(r[1]+r[3]))
}

// PixelsAround is like [Rect.Pixels], but takes in every pixel that r touches.
func (r Rect) PixelsAround(scale float64) image.Rectangle {
	margin := 0.499 / scale
	return r.Inset(-margin, -margin).Pixels(scale)
}

// Effects are what an element's ancestors do to the way that it looks.
type Effects struct {
	Opacity float64
	// Tinted is true if a filter or a blend changes its colours.
	Tinted bool
	// BlurredBy describes the ancestor that blurs it, if one does.
	BlurredBy string
	// Floating is true for what is fixed to the window, as toasts are.
	Floating bool
}

// Within adds the effects on the frame that the element is in.
func (e Effects) Within(outer Effects) Effects {
	e.Opacity *= outer.Opacity
	e.Tinted = e.Tinted || outer.Tinted
	e.BlurredBy += outer.BlurredBy
	return e
}

// A Window says where a document's own window lies in the tab's, and how it is scrolled.
type Window struct {
	// Box is the window in the tab's coordinates, and Scale how much a transform has enlarged it.
	Box   Rect
	Scale float64
	// Clip is the part of the tab's window through which the document can show.
	Clip Rect
	// Locked is true for a frame that a person cannot scroll.
	Locked bool
	Effects
	layout
}

// layout is what a document says of its own window, and of the frames in it.
type layout struct {
	Size, Scroll [2]float64
	// Pan is where the window lies in the layout viewport, from whose corner the document measures.
	// Only a page that is zoomed in, or wider than a phone, has one.
	Pan [2]float64
	// Zoom is below 1 if a phone has shrunk the page to fit. PixelRatio leaves it out.
	Zoom, PixelRatio float64
	// InnerScrolled is true while we have scrolled a box inside the document.
	InnerScrolled bool
	Frames        []struct {
		Rect   Rect
		Scale  float64
		Locked bool
		Effects
	}
}

// Place returns a rectangle of the document's window in the tab's.
func (w Window) Place(r Rect) Rect {
	return Rect{w.Box[0] + r[0]*w.Scale, w.Box[1] + r[1]*w.Scale, r[2] * w.Scale, r[3] * w.Scale}
}

// PixelScale returns the number of pixels to a CSS pixel in a picture of the window that has a width.
func (w Window) PixelScale(width int) float64 {
	// The picture's width is rounded, and the error would add up over a tall page.
	if exact := w.PixelRatio * w.Zoom; math.Abs(exact*w.Size[0]-float64(width)) < 1 {
		return exact
	}
	return float64(width) / w.Size[0]
}

// Windows measures the windows of frames, and of all the frames around them.
func Windows(ctx context.Context, frames ...*Frame) (map[*Frame]Window, error) {
	windows := map[*Frame]Window{}
	for _, f := range frames {
		if err := measure(ctx, f, windows); err != nil {
			return nil, err
		}
	}
	return windows, nil
}

func measure(ctx context.Context, f *Frame, windows map[*Frame]Window) error {
	if _, done := windows[f]; done {
		return nil
	}
	w := Window{Scale: 1, Effects: Effects{Opacity: 1}}
	if err := f.Ask(ctx, &w.layout, "layout"); err != nil {
		return err
	}
	w.Box, w.Clip = Rect{-w.Pan[0], -w.Pan[1]}, Rect{0, 0, w.Size[0], w.Size[1]}
	if f.Parent != nil {
		if err := measure(ctx, f.Parent, windows); err != nil {
			return err
		}
		outer := windows[f.Parent]
		own := outer.Frames[f.Index]
		w.Box, w.Scale, w.Locked = outer.Place(own.Rect), outer.Scale*own.Scale, own.Locked
		w.Clip, w.Effects = w.Box.Intersect(outer.Clip), own.Within(outer.Effects)
	}
	windows[f] = w
	return nil
}
