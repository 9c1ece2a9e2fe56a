package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A film is the frames of a timeline. When it grows past its caps, it drops the frames that tell least.
type film struct {
	frames  []still
	bytes   int
	dropped int
	// fromMs is when the timeline starts. Earlier events belong to an agent's earlier tasks.
	fromMs int
}

type still struct {
	capture.Picture
	atMs int
}

func (f *film) add(picture capture.Picture, atMs int) {
	if len(f.frames) > 0 && f.frames[len(f.frames)-1].SHA256 == picture.SHA256 {
		return
	}
	f.frames, f.bytes = append(f.frames, still{picture, atMs}), f.bytes+len(picture.PNG)
	for len(f.frames) > 2 && (len(f.frames) > limits.TimelineFrames || f.bytes > limits.TimelineBytes) {
		// The first and the last stay; of the others, the one whose neighbours are closest goes.
		least := 1
		for i := 2; i < len(f.frames)-1; i++ {
			if f.frames[i+1].atMs-f.frames[i-1].atMs < f.frames[least+1].atMs-f.frames[least-1].atMs {
				least = i
			}
		}
		f.bytes -= len(f.frames[least].PNG)
		f.frames, f.dropped = slices.Delete(f.frames, least, least+1), f.dropped+1
	}
}

func (r *run) elapsed() int { return int(time.Since(r.started).Milliseconds()) }

// shootFrame adds the current tab to the timeline, if it can be pictured at once.
func (r *run) shootFrame(ctx context.Context) {
	if picture := r.session.Tab().Still(ctx); picture != nil {
		r.film.add(*picture, r.elapsed())
	}
}

// addTimeline puts frames, actions, navigations and errors in order, if anyone acted.
func (r *run) addTimeline() {
	if len(r.film.frames) == 0 && !r.acted {
		return
	}
	if r.window != nil {
		r.film.add(capture.NewPicture("", "frame", "", r.window), r.elapsed())
	}
	events, count := r.session.Events()
	if count > len(events) {
		r.note(fmt.Sprintf("The timeline has the first %d of %d actions and navigations.", len(events), count))
	}
	if r.film.dropped > 0 {
		r.note(fmt.Sprintf("The timeline leaves out %d frames.", r.film.dropped))
	}
	events = append(events, r.events...)
	for _, step := range r.report.Steps {
		if step.Status != schema.StatusSkipped && step.AtMs > 0 {
			events = append(events, schema.Event{AtMs: step.AtMs, Kind: "action", Text: step.Summary})
		}
	}
	for _, d := range r.report.Diagnostics.Records {
		kind := "error"
		if d.Kind == "dialog" {
			kind = d.Kind
		}
		events = append(events, schema.Event{AtMs: d.AtMs, Kind: kind, Text: d.Message})
	}
	for i, frame := range r.film.frames {
		frame.Path = fmt.Sprintf("pictures/frame-%d.png", i+1)
		r.pictures = append(r.pictures, frame.Picture)
		events = append(events, schema.Event{AtMs: frame.atMs, Kind: "frame", Picture: frame.Path})
	}
	events = slices.DeleteFunc(events, func(e schema.Event) bool { return e.AtMs < r.film.fromMs })
	slices.SortStableFunc(events, func(a, b schema.Event) int { return cmp.Compare(a.AtMs, b.AtMs) })
	r.report.Timeline = events
}
