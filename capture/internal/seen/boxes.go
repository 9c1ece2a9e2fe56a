package seen

import (
	"context"
	"image"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pixels"
)

// A hitTest asks whether a spot's element is on top at a point of the picture.
type hitTest struct {
	spot *spot
	at   image.Point
}

// paintedBoxes returns the elements among spots whose hiding changed the picture.
func (e *Examiner) paintedBoxes(ctx context.Context, spots []*spot, trio pixels.Trio) (map[*spot]bool, error) {
	painted, tests := map[*spot]bool{}, map[*page.Frame][]hitTest{}
	for _, s := range spots {
		for i := 0; s.isBox() && s.BlurredBy == "" && !painted[s] && i < len(s.Units); i++ {
			trace := trio.Element(s.Units[i].Rect.Pixels(e.view.Scale), s.clip.Pixels(e.view.Scale))
			// A faint change may be the element through a veil, a restless one something else
			// that moves, and a sliver either its underline or all that a shut box leaves of it.
			if painted[s] = trace.Clear && !trace.Restless && !trace.Sliver; !painted[s] && (trace.Clear || trace.Slight && s.Opacity > 0.5) {
				tests[s.piece.Frame] = append(tests[s.piece.Frame], hitTest{s, trace.Point})
			}
		}
	}
	for f := range tests {
		passed, err := e.onTop(ctx, f, tests[f])
		if err != nil {
			return nil, err
		}
		for _, test := range passed {
			painted[test.spot] = true
		}
	}
	return painted, nil
}

// onTop returns the tests of one frame's elements at whose points nothing that paints lies over them, in any document.
func (e *Examiner) onTop(ctx context.Context, f *page.Frame, tests []hitTest) ([]hitTest, error) {
	type point struct {
		Index int     `json:"index"`
		X     float64 `json:"x"`
		Y     float64 `json:"y"`
	}
	windows, err := page.Windows(ctx, f)
	method, index := "onTop", func(t hitTest) int { return t.spot.piece.ID }
	for ; err == nil && f != nil && len(tests) > 0; f = f.Parent {
		var points []point
		for _, t := range tests {
			w, x, y := windows[f], (float64(t.at.X)+0.5)/e.view.Scale, (float64(t.at.Y)+0.5)/e.view.Scale
			points = append(points, point{index(t), (x - w.Box[0]) / w.Scale, (y - w.Box[1]) / w.Scale})
		}
		var answers []bool
		var passed []hitTest
		err = f.Ask(ctx, &answers, method, points)
		for i, onTop := range answers {
			if onTop {
				passed = append(passed, tests[i])
			}
		}
		// In the document around it, the frame must be on top too.
		frameIndex := f.Index
		tests, method, index = passed, "framesOnTop", func(hitTest) int { return frameIndex }
	}
	return tests, err
}
