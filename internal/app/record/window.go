package record

import (
	"context"
	_ "embed" // for the panel's script
	"time"

	"browserproof/capture"
	"browserproof/schema"
)

//go:embed panel.js
var panelScript string

var panelSize = schema.Viewport{Width: 380, Height: 600}

// A sitting is the time in which a person has the two windows.
type sitting struct {
	*take
	recorder *capture.Recorder
	panel    *capture.Window
	// keep is called after each change.
	keep func()
	// address is that of the page as of the latest gesture.
	address string
}

// follow returns when the person finishes, closes a window or interrupts.
func (s *sitting) follow(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	buttons := s.buttons(ctx)
	defer s.hearAll()
	// The panel is also drawn again now and then, since it may have been reloaded.
	for tick := time.Tick(time.Second); s.recorder.URL() != ""; {
		s.show(ctx)
		wasPicking := s.picking != ""
		select {
		case <-s.recorder.Changed():
			s.hearAll()
		case button, open := <-buttons:
			if s.hearAll(); !open || button == "finish" {
				return
			}
			s.press(button, s.recorder.URL())
			s.keep()
		case <-tick:
			s.hearAll()
			continue
		case <-s.recorder.Lost():
			return
		case <-ctx.Done():
			return
		}
		if picking := s.picking != ""; picking != wasPicking {
			if err := s.recorder.Pick(ctx, picking); err != nil && picking {
				s.picking, s.remark = "", "The page does not answer. If it shows a dialog, answer that first."
			}
		}
	}
}

func (s *sitting) hearAll() {
	gestures := s.recorder.Take()
	for _, g := range gestures {
		s.hear(g, s.address)
	}
	if s.address = s.recorder.URL(); len(gestures) > 0 {
		s.keep()
	}
}

// buttons has each button that is pressed, and is closed when the panel is.
func (s *sitting) buttons(ctx context.Context) <-chan string {
	pressed := make(chan string)
	go func() {
		defer close(pressed)
		for button := ""; s.panel.Call(ctx, &button, "next") == nil; {
			select {
			case pressed <- button:
			case <-ctx.Done():
			}
		}
	}()
	return pressed
}

func (s *sitting) show(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	// If the panel has gone, its buttons say so.
	_ = s.panel.Call(ctx, nil, "show", map[string]any{
		"lines": s.Lines(), "picking": s.picking, "message": s.message(), "canFinish": s.EndsWithCheck(), "runId": s.RunID,
	})
}
