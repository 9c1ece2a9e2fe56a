package cdp

import (
	"context"
	"fmt"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/relay"
	"browserproof/internal/leaf/devices"
)

// device returns the device that the context's tabs play. It is zero if there is none, as in someone else's browser.
func (c *browserContext) device() (device devices.Device) {
	if c.browser.live == nil {
		device, _ = devices.Find(c.settings.Emulation.Device)
	}
	return device
}

// identity is the user agent, the client hints and the language. An empty user agent leaves the browser's own.
func identity(s engine.Settings) devtools.Params {
	device, known := devices.Find(s.Emulation.Device)
	params := devtools.Params{"userAgent": device.UserAgent}
	if s.Locale != "" {
		params["acceptLanguage"] = s.Locale
	}
	if known {
		params["userAgentMetadata"] = device.Hints()
	}
	return params
}

// timeAndPlace returns the calls that give a tab or a frame the spec's clock and position.
func (t *target) timeAndPlace() (calls []devtools.Call) {
	e := t.context.settings.Emulation
	if !e.Clock.IsZero() {
		calls = append(calls, devtools.Call{Method: "Page.addScriptToEvaluateOnNewDocument", Params: devtools.Params{"source": engine.FixedClock(e.Clock), "runImmediately": true}})
	}
	if at := e.Geolocation; at != nil {
		calls = append(calls, devtools.Call{Method: "Emulation.setGeolocationOverride", Optional: !t.isTab(),
			Params: devtools.Params{"latitude": at.Latitude, "longitude": at.Longitude, "accuracy": at.Accuracy}})
	}
	return calls
}

// workerEmulation returns the calls that give a worker, before it starts, the device and the clock of its pages.
func (t *target) workerEmulation() (calls []devtools.Call) {
	c := t.context
	if c.device().Name != "" {
		calls = append(calls, devtools.Call{Method: "Network.setUserAgentOverride", Params: identity(c.settings), Optional: true})
	}
	if c.browser.live == nil && !c.settings.Emulation.Clock.IsZero() {
		calls = append(calls, devtools.Call{Method: "Runtime.evaluate", Params: devtools.Params{"expression": engine.FixedClock(c.settings.Emulation.Clock)}, Optional: true})
	}
	return calls
}

// grantPermissions gives every origin of the context what the spec allows. The browser then refuses all else without asking.
func (c *browserContext) grantPermissions(ctx context.Context) error {
	e := c.settings.Emulation
	var granted []string
	if e.Geolocation != nil {
		granted = append(granted, "geolocation")
	}
	for _, name := range e.Permissions {
		granted = append(granted, devices.Permissions[name]...)
	}
	if len(granted) == 0 {
		return nil
	}
	grant := func() error {
		return c.browser.root.Call(ctx, "Browser.grantPermissions", c.named(devtools.Params{"permissions": granted}), nil)
	}
	if grant() == nil {
		return nil
	}
	// An older Chromium has one permission for the local network, and refuses the names of its two halves.
	granted = slices.DeleteFunc(granted, func(name string) bool { return name == "localNetwork" || name == "loopbackNetwork" })
	if err := grant(); err != nil {
		return fmt.Errorf("the browser did not grant the spec's permissions: %w", err)
	}
	return nil
}

// Tap sends both events at once, since a slow page would make a long press of them otherwise.
func (t *tab) Tap(ctx context.Context, x, y float64) error {
	// On a page that is wider than the phone, input counts from the screen's corner; see [relay.Pan].
	var viewports struct{ CSSVisualViewport relay.Pan }
	if err := t.session.Call(ctx, "Page.getLayoutMetrics", nil, &viewports); err != nil {
		return err
	}
	x, y = x-viewports.CSSVisualViewport.OffsetX, y-viewports.CSSVisualViewport.OffsetY
	touch := func(kind string, points ...devtools.Params) devtools.Call {
		return devtools.Call{Method: "Input.dispatchTouchEvent", Params: devtools.Params{"type": kind, "touchPoints": append([]devtools.Params{}, points...)}}
	}
	return t.session.Batch(ctx, touch("touchStart", devtools.Params{"x": x, "y": y}), touch("touchEnd"))
}
