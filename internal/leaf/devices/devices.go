// Package devices knows Playwright's devices and permissions by name, so that a spec
// that names one can be checked, run and verified without the driver.
package devices

import (
	_ "embed" // for the table
	"fmt"
	"strings"
	"sync"
)

// table has a line for each device of the driver. TestDeviceTableIsTheDrivers, in e2e, rewrites it when given -update-devices.
//
//go:embed devices.tsv
var table string

// A Size is a width and a height in CSS pixels.
type Size struct{ Width, Height int }

// A Device is how a phone, a tablet or a desktop presents itself to a page.
type Device struct {
	Name           string
	Window, Screen Size
	// PixelRatio is the number of the screen's pixels to a CSS pixel.
	PixelRatio float64
	// Mobile means that the page's meta viewport decides its width and its zoom.
	Mobile, Touch bool
	UserAgent     string
}

// All returns every device. The caller must not change the list.
var All = sync.OnceValue(func() (all []Device) {
	for line := range strings.Lines(table) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		d := Device{Name: fields[0], UserAgent: fields[2]}
		// A test holds the table to the driver, so every line can be read.
		_, _ = fmt.Sscanf(fields[1], "%dx%d %dx%d %g %t %t", &d.Window.Width, &d.Window.Height, &d.Screen.Width, &d.Screen.Height, &d.PixelRatio, &d.Mobile, &d.Touch)
		all = append(all, d)
	}
	return all
})

// Find returns the device with exactly this name.
func Find(name string) (Device, bool) {
	if name != "" {
		for _, d := range All() {
			if d.Name == name {
				return d, true
			}
		}
	}
	return Device{}, false
}

// ScreenAround returns the device's screen, turned if only so it holds a window. A window that fits neither way is its own screen.
func (d Device) ScreenAround(window Size) Size {
	for _, screen := range []Size{d.Screen, {d.Screen.Height, d.Screen.Width}} {
		if window.Width <= screen.Width && window.Height <= screen.Height {
			return screen
		}
	}
	return window
}
