package runner

import (
	"testing"

	"browserproof/capture"
	"browserproof/schema"
)

func TestAnAgentsEventsGetThePictureOfTheirResult(t *testing.T) {
	var f film
	var pictures []capture.Picture
	for _, s := range []struct {
		name     string
		from, to int
	}{{"start", 20, 30}, {"stale", 95, 110}, {"early", 200, 210}, {"settled", 400, 410}, {"both", 600, 610}, {"landed", 900, 910}} {
		f.add(capture.Picture{Picture: schema.Picture{SHA256: s.name}}, s.from, s.to)
		pictures = append(pictures, capture.Picture{Picture: schema.Picture{Path: s.name, SHA256: s.name, Kind: "frame"}})
	}
	want := []schema.Event{
		{AtMs: 10, Kind: "navigation", After: "start"}, {AtMs: 100, Kind: "action", After: "settled"},
		{AtMs: 500, Kind: "action", After: "both", Late: true}, {AtMs: 550, Kind: "action", After: "both"},
		{AtMs: 700, Kind: "action", After: "landed"}, {AtMs: 710, Kind: "navigation"}, {AtMs: 720, Kind: "navigation", After: "landed"},
	}
	var events []schema.Event
	for _, e := range want {
		events = append(events, schema.Event{AtMs: e.AtMs, Kind: e.Kind})
	}
	f.illustrate(events, pictures)
	for i, e := range events {
		if e != want[i] {
			t.Errorf("got %+v, want %+v", e, want[i])
		}
	}
}
