package schema

import (
	"reflect"
	"time"

	"browserproof/schema/internal/read"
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
	e := &l.spec.Emulation
	for key, field := range map[string]any{"device": &e.Device, "clock": &e.Clock, "permissions": &e.Permissions, "geolocation": &e.Geolocation} {
		if n := root.Get(key); n != nil && !n.HasFault() {
			l.decode(n, n.Value(), field)
		}
	}
}
