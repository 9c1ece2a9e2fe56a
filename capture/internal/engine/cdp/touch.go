package cdp

import (
	"context"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// Tap sends both events at once, since a slow page would make a long press of them otherwise.
func (t *tab) Tap(ctx context.Context, x, y float64) error {
	// On a page that is wider than the phone, input counts from the screen's corner; see [pan].
	var viewports struct{ CSSVisualViewport pan }
	if err := t.session.Call(ctx, "Page.getLayoutMetrics", nil, &viewports); err != nil {
		return err
	}
	x, y = x-viewports.CSSVisualViewport.OffsetX, y-viewports.CSSVisualViewport.OffsetY
	touch := func(kind string, points ...devtools.Params) devtools.Call {
		return devtools.Call{Method: "Input.dispatchTouchEvent", Params: devtools.Params{"type": kind, "touchPoints": append([]devtools.Params{}, points...)}}
	}
	return t.session.Batch(ctx, touch("touchStart", devtools.Params{"x": x, "y": y}), touch("touchEnd"))
}
