package devices

import (
	"fmt"
	"testing"
)

func TestEveryDeviceIsComplete(t *testing.T) {
	for _, d := range All() {
		if d.Window.Width*d.Window.Height*d.Screen.Width*d.Screen.Height == 0 || d.PixelRatio < 1 || d.UserAgent == "" {
			t.Errorf("incomplete: %+v", d)
		}
	}
}

func TestHintsAgreeWithTheUserAgent(t *testing.T) {
	for name, want := range map[string]string{
		"Pixel 7":         `Android 14 "Pixel 7" mobile:true brands:2`,
		"Galaxy Tab S4":   `Android 8.1.0 "SM-T837A" mobile:false brands:2`,
		"iPhone 15":       `iOS 17.5 "" mobile:true brands:0`,
		"Desktop Chrome":  `Windows 10.0 "" mobile:false brands:2`,
		"Desktop Firefox": `Windows 10.0 "" mobile:false brands:0`,
	} {
		d, _ := Find(name)
		h := d.Hints()
		if got := fmt.Sprintf("%s %s %q mobile:%t brands:%d", h.Platform, h.PlatformVersion, h.Model, h.Mobile, len(h.Brands)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestScreenHoldsTheWindow(t *testing.T) {
	phone := Device{Screen: Size{400, 900}}
	for window, want := range map[Size]Size{{360, 600}: {400, 900}, {800, 400}: {900, 400}, {1280, 720}: {1280, 720}} {
		if got := phone.ScreenAround(window); got != want {
			t.Errorf("%v: got %v, want %v", window, got, want)
		}
	}
}
