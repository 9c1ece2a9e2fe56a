package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/devices"
	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// Emulation is what a spec says about the device, the time and the place.
type Emulation struct {
	// Device is a Playwright device name, or "".
	Device string `json:"device,omitempty"`
	// Clock is the fixed time that the page sees, or zero.
	Clock       time.Time    `json:"clock,omitzero"`
	Permissions []string     `json:"permissions,omitempty"`
	Geolocation *Geolocation `json:"geolocation,omitempty"`
}

// OrNil returns nil if e changes nothing.
func (e Emulation) OrNil() *Emulation {
	if reflect.ValueOf(e).IsZero() {
		return nil
	}
	return &e
}

// A Geolocation is a place on earth, in degrees. Accuracy is in metres.
type Geolocation struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Accuracy  float64 `json:"accuracy,omitempty"`
}

// emulation reads the keys about the device, the time and the place.
func (l *loader) emulation(root *read.Node) {
	for key, load := range map[string]func(*read.Node){
		"device":      func(n *read.Node) { l.device(n, root) },
		"clock":       l.clock,
		"permissions": l.permissions,
		"geolocation": func(n *read.Node) { l.decode(n, n.Value(), &l.spec.Emulation.Geolocation) },
	} {
		if n := root.Get(key); n != nil && !n.HasFault() {
			load(n)
		}
	}
}

// refuseSetting records a problem, unless the spec is read back from evidence, which a version that knows more names may have made.
func (l *loader) refuseSetting(n *read.Node, cause, hint string) {
	if l.report == nil {
		l.Fail(n, cause, hint)
	}
}

func (l *loader) device(n, root *read.Node) {
	l.spec.Emulation.Device = n.Expanded
	device, known := devices.Find(n.Expanded)
	if !known {
		l.refuseSetting(n, read.Quote(n.Text)+" is not a device", suggestDevice(n.Expanded))
		return
	}
	if root.Get("viewport") == nil {
		l.spec.Viewport = Viewport(device.Window)
	}
	for _, owner := range slices.Concat([]*read.Node{root}, root.Get("setup").Items(), root.Get("steps").Items(), root.Get("teardown").Items()) {
		given := owner.Get("viewport")
		if given == nil {
			continue
		}
		if size := l.viewport(given); float64(size.Width*size.Height)*device.PixelRatio*device.PixelRatio > limits.WindowPixels {
			l.refuseSetting(given, fmt.Sprintf("at the pixel ratio of %s, which is %g, this window has more than %d pixels", device.Name, device.PixelRatio, limits.WindowPixels),
				"choose a smaller viewport")
		}
	}
}

// suggestDevice does not list the devices, of which there are hundreds.
func suggestDevice(typed string) string {
	var names []string
	for _, d := range devices.All() {
		names = append(names, d.Name)
	}
	if hint := validate.Suggest(typed, names); strings.HasPrefix(hint, "did you mean") {
		return hint
	}
	return `write one of Playwright's device names, such as "Pixel 7", "iPhone 15", "iPad Mini" or "Desktop Chrome"`
}

func (l *loader) permissions(list *read.Node) {
	for _, n := range list.Items() {
		if devices.Permissions[n.Expanded] == nil {
			l.refuseSetting(n, read.Quote(n.Text)+" is not a permission", validate.Suggest(n.Expanded, slices.Sorted(maps.Keys(devices.Permissions))))
		}
		l.spec.Emulation.Permissions = append(l.spec.Emulation.Permissions, n.Expanded)
	}
}

func (l *loader) clock(n *read.Node) {
	zone, err := time.LoadLocation(l.spec.Timezone)
	if err != nil {
		zone = time.UTC // the time zone has a problem of its own
	}
	at, hasOffset, ok := parseClock(n.Expanded, zone)
	if !ok {
		l.refuseSetting(n, read.Quote(n.Text)+" is not a date or a time",
			"write a day that exists, year first: 2031-03-01, 2031-03-01 09:00 or 2031-03-01T09:00:00+01:00")
		return
	}
	l.spec.Emulation.Clock = at
	// In the machine's own zone, the page would show another hour than the one that was written, or even another day.
	if !hasOffset && l.spec.Timezone == "" {
		l.spec.Timezone = "UTC"
	}
}

// parseClock reads a date, with or without a time of day. One that has no offset from UTC is in zone.
func parseClock(text string, zone *time.Location) (at time.Time, hasOffset, ok bool) {
	text = strings.Replace(strings.Join(strings.Fields(strings.ToUpper(text)), " "), " ", "T", 1)
	for _, timeOfDay := range []string{"", "T15:04", "T15:04:05"} {
		for _, offset := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC"} {
			in := zone
			if offset != "" {
				in = time.UTC
			}
			// The zero time stands for no clock.
			if at, err := time.ParseInLocation("2006-1-2"+timeOfDay+offset, text, in); err == nil && at.Year() > 1 {
				return at, offset != "", true
			}
		}
	}
	return time.Time{}, false, false
}
