package observe

import (
	"context"
	"image"

	"browserproof/capture/internal/page"
	"browserproof/schema"
)

// A Spot says where a step's target is in a picture of the window. No verdict rests on it.
type Spot struct {
	// Rect is empty if the window does not show the target's place.
	Rect image.Rectangle
	// ScrolledAway is true if the target is drawn somewhere out of view, and Covered if something lies over its middle.
	ScrolledAway, Covered bool
}

// Locate finds each target in a picture of the window that is width pixels wide. It does
// not wait, and a target that has no match, or several, gets the zero Spot.
func Locate(ctx context.Context, tab *page.Tab, width int, targets []schema.Target) []Spot {
	spots := make([]Spot, len(targets))
	root, err := tab.Read(ctx, nil, false)
	if err != nil {
		return spots
	}
	for i, target := range targets {
		if found, count, err := root.Find(ctx, target, page.Question{Type: "visible", AsDrawn: true}); err == nil && count == 1 && len(found) == 1 {
			spots[i] = spotOf(ctx, root, found[0], width)
		}
	}
	return spots
}

func spotOf(ctx context.Context, root *page.Frame, p page.Piece, width int) Spot {
	var place struct {
		Box              page.Rect
		Clipped, Covered bool
	}
	windows, err := page.Windows(ctx, p.Frame)
	if err != nil || p.Frame.Ask(ctx, &place, "placeOf", p.ID) != nil || place.Box.Empty() {
		return Spot{}
	}
	box := windows[p.Frame].Place(place.Box).Intersect(windows[p.Frame].Clip)
	if box.Empty() || place.Clipped {
		return Spot{ScrolledAway: true}
	}
	return Spot{Rect: box.Pixels(windows[root].PixelScale(width)), Covered: place.Covered}
}
