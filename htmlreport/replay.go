package htmlreport

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A replay is a timeline to step through.
type replay struct {
	Frames  []*frame
	Entries []*entry
	// Pictured is true if some entry has a picture.
	Pictured bool
}

// A frame is a picture of the window during the run. If the report already has the
// same picture, Twin points to it, and it is not embedded again.
type frame struct {
	*figure
	Twin *figure
}

// An entry is one event of the replay.
type entry struct {
	schema.Event
	// Name is as in "Step 2" or "Navigation".
	Name string
	// Step is the spec's step, if the event is one.
	Step *step
	// Result shows what it came to, and Start the page that a step acted on. Either may be nil.
	Result, Start *scene
	// Problem says why it did not pass. Opens is true for the entry at which the replay opens.
	Problem string
	Opens   bool
}

// A scene is a picture as one entry shows it.
type scene struct {
	Figure *figure
	// Source is the figure that holds the picture's bytes.
	Source  *figure
	Caption string
	// Outlines are the ids of those that belong to the entry, with spaces between them.
	Outlines string
}

// Trouble reports whether the entry is something that went wrong.
func (e *entry) Trouble() bool { return e.Kind == "error" || e.Problem != "" }

// newReplay returns nil if there is no timeline.
func (p *page) newReplay(d outliner) *replay {
	r := &replay{}
	// A timeline that gives its events no pictures has only its frames to step through.
	bare := !slices.ContainsFunc(p.Timeline, func(e schema.Event) bool { return e.After != "" })
	var last schema.Event
	for _, event := range p.Timeline {
		if f := d.figures[event.Picture]; event.Kind == "frame" && f != nil && f.Kind == "frame" {
			r.addFrame(f, event.AtMs, p.Pages)
			last = event
		}
	}
	for _, event := range p.Timeline {
		if event.Kind != "frame" {
			r.Entries = append(r.Entries, r.newEntry(d, event, p.stepOf(event)))
		} else if bare && event != last && d.figures[event.Picture] != nil {
			event.Text, event.After = "The window at this moment", event.Picture
			r.Entries = append(r.Entries, r.newEntry(d, event, nil))
		}
	}
	if len(r.Entries) == 0 && len(r.Frames) == 0 {
		return nil
	}
	r.Entries = append(r.Entries, p.lastEntry(r, d, last))
	r.Pictured = slices.ContainsFunc(r.Entries, func(e *entry) bool { return e.Result != nil })
	opens := slices.IndexFunc(r.Entries, func(e *entry) bool { return e.Problem != "" })
	if opens < 0 {
		opens = slices.IndexFunc(r.Entries, func(e *entry) bool { return e.Result != nil })
	}
	r.Entries[max(opens, 0)].Opens = true
	return r
}

func (r *replay) addFrame(f *figure, atMs int, shown []*figure) {
	added := &frame{figure: f}
	shown = slices.Clone(shown)
	for _, earlier := range r.Frames {
		shown = append(shown, earlier.figure)
	}
	if i := slices.IndexFunc(shown, func(other *figure) bool { return bytes.Equal(other.data, f.data) }); i >= 0 {
		added.Twin = shown[i]
	}
	r.Frames = append(r.Frames, added)
	f.Frame, f.Title = len(r.Frames), fmt.Sprintf("Frame %d, at %s", len(r.Frames), phrase.Duration(atMs))
}

// sceneOf returns nil if the report has no such picture.
func (r *replay) sceneOf(f *figure, caption string) *scene {
	if f == nil {
		return nil
	}
	s := &scene{Figure: f, Source: f, Caption: caption}
	if i := slices.IndexFunc(r.Frames, func(other *frame) bool { return other.figure == f }); i >= 0 {
		s.Source = cmp.Or(r.Frames[i].Twin, f)
	}
	return s
}

func (r *replay) newEntry(d outliner, event schema.Event, s *step) *entry {
	e := &entry{Event: event, Name: word(event.Kind), Step: s}
	if event.Kind == "navigation" && phrase.IsErrorPage(event.Text) {
		e.Text = "the browser's own page for an address that it cannot open"
	}
	subject, number := "this "+strings.ToLower(e.Name), ""
	if s != nil {
		e.Name, s.Value, subject, number = s.Name, event.Value, strings.ToLower(s.Name), s.Number
		if s.Status != schema.StatusPassed {
			e.Problem = cmp.Or(s.Error, firstProblem(s.Checks), word(s.Status))
		}
	}
	caption := "After " + subject
	switch {
	case event.Kind == "frame":
		caption = event.Text
	case event.Late:
		caption += " and some that followed it"
	case e.Problem != "":
		caption = "Where " + subject + " stopped"
	}
	e.Result, e.Start = r.sceneOf(d.figures[event.After], caption), r.sceneOf(d.figures[event.Before], "Before "+subject)
	e.Result.outlineTarget(d, event.TargetAfter, number)
	e.Start.outlineTarget(d, event.TargetBefore, number)
	if s != nil && len(s.Checks) > 0 {
		e.Result.showChecks()
	}
	return e
}

// lastEntry is the end of the run, where the spec's own checks were made.
func (p *page) lastEntry(r *replay, d outliner, last schema.Event) *entry {
	e := &entry{Name: "End", Event: schema.Event{AtMs: p.Timeline[len(p.Timeline)-1].AtMs, Text: "The last picture of the run"}}
	e.AtMs = max(e.AtMs, int(p.FinishedAt.Sub(p.StartedAt).Milliseconds()))
	if e.Result = r.sceneOf(d.figures[last.Picture], "At the end of the run"); e.Result == nil {
		e.Text = "The end of the run"
	}
	if !slices.ContainsFunc(r.Entries, func(e *entry) bool { return e.Problem != "" }) && p.Written == 0 {
		e.Problem = cmp.Or(p.Error, firstProblem(p.Checks))
	}
	if e.Result != nil && e.Result.Source.Kind == "page" {
		e.Result.showChecks()
	}
	return e
}

func firstProblem(checks []*check) string {
	if checks = worstFirst(checks); len(checks) == 0 || checks[0].Status == schema.StatusPassed {
		return ""
	}
	c := checks[0]
	return fmt.Sprintf("Check %s, %s: %s", c.Number, c.Expected, cmp.Or(c.Why(), c.Actual))
}

func (s *scene) outlineTarget(d outliner, place *schema.Place, number string) {
	if s == nil || !d.isPictured(place) {
		return
	}
	o := d.outlineAt(*place)
	if s.Outlines = o.ID; number != "" && s.Figure.Kind == "frame" {
		o.add(tag{number, "target"}, true)
	}
}

// showChecks gives the scene the outlines of the checks that were made in its picture.
func (s *scene) showChecks() {
	if s == nil {
		return
	}
	for _, o := range s.Source.Outlines {
		if o.Class() != "target" {
			s.Outlines += " " + o.ID
		}
	}
}

func (p *page) stepOf(e schema.Event) *step {
	for _, s := range p.StepRows {
		if e.Kind == "action" && s.AtMs == e.AtMs && s.Summary == e.Text {
			return s
		}
	}
	return nil
}
