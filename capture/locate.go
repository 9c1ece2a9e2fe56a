package capture

import (
	"context"
	"time"

	"browserproof/capture/internal/observe"
	"browserproof/schema"
)

// A Spot says where a step's target is in a picture of the window.
type Spot = observe.Spot

// locateWait is the longest that a run waits for something that only the replay needs.
const locateWait = 2 * time.Second

// Locate finds each target in a picture of the window, width pixels wide, that was just taken.
// What cannot be found at once gets the zero Spot, and that does the tab no harm.
func (t *Tab) Locate(ctx context.Context, width int, targets ...schema.Target) []Spot {
	if len(targets) == 0 || t.AwaitsDocument() {
		return make([]Spot, len(targets))
	}
	ctx, cancel := t.page.Bound(ctx, locateWait)
	defer cancel()
	return observe.Locate(ctx, t.page, width, targets)
}

// ScrollTo brings a target into view, and reports whether that could be done at once.
func (t *Tab) ScrollTo(ctx context.Context, target schema.Target) bool {
	ctx, cancel := t.page.Bound(ctx, locateWait)
	defer cancel()
	return t.page.Playwright.ScrollTo(ctx, target, locateWait/2) == nil
}
