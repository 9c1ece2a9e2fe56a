package htmlreport

import (
	"bytes"
	"fmt"
	"slices"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A replay is a timeline to step through.
type replay struct {
	Frames  []*frame
	Entries []*entry
}

// A frame is a picture of the window during the run. If the report already has the
// same picture, Twin points to it, and it is not embedded again.
type frame struct {
	*figure
	Number int
	Twin   *figure
}

// An entry is one event of the replay, with the latest frame at that time. Frame is
// nil before the first one.
type entry struct {
	schema.Event
	Frame *frame
	// Step is the spec's step, if the event is one.
	Step *step
}

// Trouble reports whether the entry is something that went wrong.
func (e *entry) Trouble() bool {
	return e.Kind == "error" || e.Step != nil && e.Step.Status == schema.StatusFailed
}

// newReplay returns nil if there is no timeline. shown are the figures that the page has elsewhere.
func (p *page) newReplay(figures map[string]*figure, shown []*figure) *replay {
	r := &replay{}
	var last *entry
	var current *frame
	for _, event := range p.Timeline {
		e := &entry{Event: event, Step: p.stepOf(event)}
		if event.Kind == "frame" {
			f := figures[event.Picture]
			if f == nil || f.Kind != "frame" {
				continue
			}
			current, e.Text = r.addFrame(f, event.AtMs, shown), "The window at this moment"
			shown = append(shown, f)
			// A step is timed from just before its frame, which shows the page that it acts on.
			if last != nil && last.Step != nil && event.AtMs <= last.AtMs+last.Step.DurationMs {
				last.Frame, last = current, nil
				continue
			}
		}
		e.Frame, last = current, e
		r.Entries = append(r.Entries, e)
	}
	if len(r.Entries) == 0 {
		return nil
	}
	if end := r.Entries[len(r.Entries)-1]; end.Kind == "frame" {
		end.Text = "The last picture of the run"
	}
	return r
}

func (r *replay) addFrame(f *figure, atMs int, shown []*figure) *frame {
	added := &frame{figure: f, Number: len(r.Frames) + 1}
	if i := slices.IndexFunc(shown, func(other *figure) bool { return bytes.Equal(other.data, f.data) }); i >= 0 {
		added.Twin = shown[i]
	}
	f.Title = fmt.Sprintf("Frame %d, at %s", added.Number, phrase.Duration(atMs))
	r.Frames = append(r.Frames, added)
	return added
}

func (p *page) stepOf(e schema.Event) *step {
	for _, s := range p.StepRows {
		if e.Kind == "action" && s.AtMs == e.AtMs && s.Summary == e.Text {
			return s
		}
	}
	return nil
}
