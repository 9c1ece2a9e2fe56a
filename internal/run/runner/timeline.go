package runner

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math"
	"slices"

	"browserproof/capture"
	"browserproof/schema"
)

// addTimeline puts frames, actions, navigations and errors in order, if anyone acted.
func (r *run) addTimeline(ctx context.Context) {
	f := &r.film
	if f.ended = true; len(f.frames) == 0 && !r.acted {
		return
	}
	if r.window != nil {
		f.takes = slices.Clone(f.takes) // a driven browser goes on with its own
		r.addResult(ctx, capture.NewPicture("", "frame", "", r.window), r.elapsed(), schema.Target{})
	}
	if f.dropped > 0 {
		r.note(fmt.Sprintf("The timeline leaves out %d frames.", f.dropped))
	}
	events := r.gatherEvents()
	for i, frame := range f.frames {
		frame.Path = fmt.Sprintf("pictures/frame-%d.png", i+1)
		r.pictures = append(r.pictures, frame.Picture)
		events = append(events, schema.Event{AtMs: frame.atMs, Kind: "frame", Picture: frame.Path})
	}
	events = slices.DeleteFunc(events, func(e schema.Event) bool { return e.AtMs < f.fromMs })
	slices.SortStableFunc(events, func(a, b schema.Event) int { return cmp.Compare(a.AtMs, b.AtMs) })
	f.illustrate(events, r.pictures)
	r.report.Timeline = events
}

func (r *run) gatherEvents() []schema.Event {
	seen, count := r.session.Events()
	if count > len(seen) {
		r.note(fmt.Sprintf("The timeline has the first %d of %d actions and navigations.", len(seen), count))
	}
	// A step comes before what it causes in the same millisecond.
	events := slices.Clone(r.events)
	for _, step := range r.report.Steps {
		if step.Status != schema.StatusSkipped && step.AtMs > 0 {
			events = append(events, schema.Event{AtMs: step.AtMs, Kind: "action", Text: step.Summary})
		}
	}
	events = append(events, seen...)
	for _, d := range r.report.Diagnostics.Records {
		kind := "error"
		if d.Kind == "dialog" {
			kind = d.Kind
		}
		events = append(events, schema.Event{AtMs: d.AtMs, Kind: kind, Text: d.Message})
	}
	return events
}

// illustrate tells each of the events, which are in order, which of the pictures show it.
func (f *film) illustrate(events []schema.Event, pictures []capture.Picture) {
	takes, isStep := slices.Clone(f.takes), map[int]bool{}
	for i := range events {
		e := &events[i]
		if at := slices.IndexFunc(takes, func(t take) bool { return t.atMs == e.AtMs }); at >= 0 && e.Kind == "action" {
			e.Before, e.TargetBefore = takes[at].before.in(pictures)
			e.After, e.TargetAfter = takes[at].after.in(pictures)
			e.Value, isStep[i] = takes[at].value, true
			takes = slices.Delete(takes, at, at+1)
		}
	}
	for i := range events {
		e := &events[i]
		if isStep[i] || e.Kind == "frame" {
			continue
		}
		// A step's own picture is taken after it has begun and before it acts, so only an agent's action can come between.
		action, navigation := math.MaxInt, math.MaxInt
		for k := len(events) - 1; k > i; k-- {
			if events[k].Kind == "action" && !isStep[k] {
				action = events[k].AtMs
			} else if events[k].Kind == "navigation" && e.Kind == "navigation" {
				navigation = events[k].AtMs
			}
		}
		// A page takes time to answer an agent, so a later frame shows more of that. An error is best seen at once.
		latest := (e.Kind == "action" || e.Kind == "navigation") && !f.hasStepAfter(e.AtMs)
		if s := f.resultOf(e.AtMs, min(action, navigation), latest); s.fromMs <= navigation {
			e.After, _ = view{shot: s}.in(pictures)
			e.Late = e.After != "" && s.toMs > action
		}
	}
}

func (f *film) hasStepAfter(atMs int) bool {
	return slices.ContainsFunc(f.takes, func(t take) bool { return t.atMs >= atMs })
}

// resultOf returns the first shot that was begun after atMs or, with latest, the last that was done by untilMs.
func (f *film) resultOf(atMs, untilMs int, latest bool) (found shot) {
	for _, s := range f.shots {
		if s.fromMs >= atMs && (found.sha256 == "" || latest && s.toMs <= untilMs) {
			found = s
		}
	}
	return found
}

// in returns the path of the view's picture, or "" if that was dropped, and the place of its target.
func (v view) in(pictures []capture.Picture) (path string, target *schema.Place) {
	at := slices.IndexFunc(pictures, func(p capture.Picture) bool {
		return p.SHA256 == v.sha256 && (p.Path == v.path || v.path == "" && p.Kind == "frame")
	})
	if at < 0 {
		return "", nil
	}
	if r := v.target.Rect; !r.Empty() {
		target = &schema.Place{Picture: pictures[at].Path, X: r.Min.X, Y: r.Min.Y, Width: r.Dx(), Height: r.Dy()}
	}
	return pictures[at].Path, target
}

func rectOf(p *schema.Place) image.Rectangle { return image.Rect(p.X, p.Y, p.X+p.Width, p.Y+p.Height) }
