package cdp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/devices"
	"browserproof/schema"
)

// emulation returns the calls that make a new tab or frame look the same on every machine, and as the settings say.
func (t *target) emulation() (calls []devtools.Call) {
	c := t.context
	if t.isTab() {
		// A page that thinks it has the focus is also drawn in the background.
		calls = append(calls, devtools.Call{Method: "Emulation.setFocusEmulationEnabled", Params: devtools.Params{"enabled": true}})
	}
	if c.browser.live != nil {
		return calls
	}
	if c.browser.isHeadless() {
		calls = append(calls, devtools.Call{Method: "Page.setFontFamilies", Params: devtools.Params{"fontFamilies": c.browser.desktopFonts()}, Optional: true})
	}
	// An agent's own tabs keep their size and their preferences, unless the spec names a device.
	device := c.device()
	if c.shared && device.Name == "" {
		return slices.Concat(calls, preferences(engine.Settings{}), t.timeAndPlace())
	}
	if t.isTab() && device.Mobile {
		calls = append(calls, metrics(c.settings.Viewport, device)) // a phone opens no small windows
	} else if t.isTab() {
		calls = append(calls, metrics(t.size, device))
	}
	if device.Touch {
		calls = append(calls, devtools.Call{Method: "Emulation.setTouchEmulationEnabled", Params: devtools.Params{"enabled": true, "maxTouchPoints": 5}})
	}
	return slices.Concat(calls, preferences(c.settings), t.timeAndPlace())
}

// emulateInSharedTab sets up a tab that we opened in a context that someone else uses too.
func (c *browserContext) emulateInSharedTab(ctx context.Context, t *tab) error {
	if c.browser.live != nil {
		return c.copyLiveTabSize(ctx, t)
	}
	if err := t.Resize(ctx, c.settings.Viewport); err != nil {
		return err
	}
	return t.session.Batch(ctx, preferences(c.settings)...)
}

func preferences(s engine.Settings) []devtools.Call {
	calls := []devtools.Call{{Method: "Emulation.setEmulatedMedia", Params: devtools.Params{"features": []devtools.Params{
		{"name": "prefers-color-scheme", "value": cmp.Or(s.ColorScheme, "light")},
		{"name": "prefers-reduced-motion", "value": "no-preference"},
		{"name": "prefers-contrast", "value": "no-preference"},
		{"name": "forced-colors", "value": "none"},
	}}}}
	if s.Timezone != "" {
		calls = append(calls, devtools.Call{Method: "Emulation.setTimezoneOverride", Params: devtools.Params{"timezoneId": s.Timezone}})
	}
	if s.Locale != "" {
		// A tab that shares its process with another has the locale already, and refuses it.
		calls = append(calls, devtools.Call{Method: "Emulation.setLocaleOverride", Params: devtools.Params{"locale": s.Locale}, Optional: true})
	}
	if s.Locale != "" || s.Emulation.Device != "" {
		calls = append(calls, devtools.Call{Method: "Emulation.setUserAgentOverride", Params: identity(s)})
	}
	return calls
}

// metrics gives a tab a size. The zero device is a desktop whose screen the window fills.
func metrics(size schema.Viewport, device devices.Device) devtools.Call {
	screen := device.ScreenAround(devices.Size(size))
	orientation := devtools.Params{"type": "landscapePrimary", "angle": 0}
	if device.Mobile && size.Width > size.Height {
		orientation["angle"] = 90
	} else if device.Mobile {
		orientation["type"] = "portraitPrimary"
	}
	return devtools.Call{Method: "Emulation.setDeviceMetricsOverride", Params: devtools.Params{
		"width": size.Width, "height": size.Height, "screenWidth": screen.Width, "screenHeight": screen.Height,
		"deviceScaleFactor": cmp.Or(device.PixelRatio, 1), "mobile": device.Mobile, "screenOrientation": orientation,
	}}
}

// desktopFonts are the generic families as a browser with a window has them. The headless shell's own differ.
func (b *Browser) desktopFonts() devtools.Params {
	serif, sans, fixed, cursive, fantasy := "Times New Roman", "Arial", "Monospace", "Comic Sans MS", "Impact"
	if strings.Contains(b.userAgent, "Macintosh") {
		serif, sans, fixed, cursive, fantasy = "Times", "Helvetica", "Courier", "Apple Chancery", "Papyrus"
	} else if strings.Contains(b.userAgent, "Windows") {
		fixed = "Consolas"
	}
	return devtools.Params{"standard": serif, "serif": serif, "sansSerif": sans, "fixed": fixed, "cursive": cursive, "fantasy": fantasy}
}

// windowAround returns the size of a window that has room for a page of a size, and for the browser's own bars.
func (b *Browser) windowAround(page schema.Viewport) schema.Viewport {
	if b.isHeadless() {
		return page
	}
	return schema.Viewport{Width: page.Width + 16, Height: page.Height + 88}
}

func (t *tab) Resize(ctx context.Context, size schema.Viewport) error {
	var window struct{ WindowID int }
	if err := t.session.Call(ctx, "Browser.getWindowForTarget", nil, &window); err != nil {
		return err
	}
	bounds := devtools.Params{"windowId": window.WindowID, "bounds": t.context.browser.windowAround(size)}
	return t.session.Batch(ctx, devtools.Call{Method: "Browser.setWindowBounds", Params: bounds, Optional: true}, metrics(size, t.context.device()))
}

// notePopup keeps the size that window.open asks for, in features such as "width=400".
func (t *tab) notePopup(features []string) {
	var size schema.Viewport
	for _, feature := range features {
		_, _ = fmt.Sscanf(feature, "width=%d", &size.Width)
		_, _ = fmt.Sscanf(feature, "height=%d", &size.Height)
	}
	t.update(func() { t.popupSize = size })
}

// sizeOfPopup returns the size of the window that t has just opened. t is nil for a tab with no opener.
func (t *tab) sizeOfPopup(usual schema.Viewport) (size schema.Viewport) {
	if t != nil {
		t.update(func() { size, t.popupSize = t.popupSize, schema.Viewport{} })
	}
	if size.Width <= 0 || size.Height <= 0 {
		return usual
	}
	return size
}
