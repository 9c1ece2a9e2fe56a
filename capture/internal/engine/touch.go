package engine

import "context"

// A Touchscreen is a [Tab] that can be touched. Playwright cannot do that for
// us, since it does not know that the tab which it has joined emulates a phone.
type Touchscreen interface {
	// Tap puts a finger on a point of the layout viewport, in CSS pixels, and lifts it.
	Tap(ctx context.Context, x, y float64) error
}
