package capture

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/gesture"
	"browserproof/schema"
)

type (
	// A Gesture is one thing that a person did in a window, in the terms of a step.
	Gesture = gesture.Gesture
	// A PickedElement is what could be asserted of an element that a person pointed at.
	PickedElement = gesture.Element
)

// The actions of the gestures that are no steps: an element was pointed at, pointing was given
// up, the latest step's dialog was accepted, or something was done that no step can repeat.
const (
	GesturePicked        = gesture.Picked
	GesturePickCancelled = gesture.PickCancelled
	GestureAccepted      = gesture.Accepted
	GestureMissed        = gesture.Missed
)

// A Recorder follows a person who uses the windows of one session. See [SessionOptions.Recorder].
type Recorder struct {
	session *Session
	// changed has a value when there are new gestures, or a tab has closed.
	changed chan struct{}

	mu       sync.Mutex
	started  bool
	gestures []Gesture
	// tabs are those that a run would have open, oldest first, and current is the one that it would act on.
	tabs    []engine.Tab
	current engine.Tab
	// frames has the selectors of each document's frames.
	frames map[document][]string
	// traversal is what the page has said of the move through the history that is under way.
	traversal *int
	// dialog is the kind of the latest dialog.
	dialog string
}

// A document is known by its tab, and by its place among the frames there.
type document struct {
	tab  engine.Tab
	path string
}

// NewRecorder returns a recorder that has yet to be given to a session.
func NewRecorder() *Recorder {
	return &Recorder{changed: make(chan struct{}, 1), frames: map[document][]string{}}
}

// join returns the script that the session's documents must run.
func (r *Recorder) join(s *Session) (string, error) {
	r.session = s
	selectorEngine, err := s.browser.driver.SelectorEngine()
	return gesture.Watcher(selectorEngine), err
}

// Start hands the session to the person: dialogs are theirs to answer, and what they do counts from now on.
func (r *Recorder) Start() {
	s := r.session
	current := s.Tab().engine
	s.mu.Lock()
	s.dialogs = dialogs{leftToOthers: true}
	s.mu.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.started, r.current = true, current
}

// Stop takes the session back, for steps of our own.
func (r *Recorder) Stop() {
	r.session.mu.Lock()
	defer r.session.mu.Unlock()
	r.session.dialogs = dialogs{}
}

// Changed has a value when [Recorder.Take] has something new, or [Recorder.URL] may have become empty.
func (r *Recorder) Changed() <-chan struct{} { return r.changed }

// Lost is closed once the session or its browser has gone.
func (r *Recorder) Lost() <-chan struct{} { return r.session.life.Done() }

// Take returns the gestures since it was last called.
func (r *Recorder) Take() (gestures []Gesture) {
	r.mu.Lock()
	defer r.mu.Unlock()
	gestures, r.gestures = r.gestures, nil
	return gestures
}

// URL returns the address of the tab that a run would now be on, or "" if all tabs are closed.
func (r *Recorder) URL() string {
	r.mu.Lock()
	current := r.current
	r.mu.Unlock()
	if current == nil {
		return ""
	}
	return current.URL()
}

// Pick turns the browser's element picker on or off in every tab. While it is on, the page gets no clicks.
func (r *Recorder) Pick(ctx context.Context, on bool) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 5*time.Second, engine.ErrUnresponsive)
	defer cancel()
	for _, t := range r.session.tabsForSteps() {
		picker, ok := t.engine.(engine.Picker)
		if !ok {
			return errors.ErrUnsupported
		}
		err = errors.Join(err, picker.Pick(ctx, on))
	}
	return err
}

func (r *Recorder) onEvent(event engine.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch e := event.(type) {
	case engine.TabOpened:
		r.tabs = append(r.tabs, e.Tab)
	case engine.TabEnded:
		r.forget(e.Tab)
	case engine.WatcherMessage:
		r.onMessage(e)
	case engine.Steered:
		r.onSteered(e)
	case engine.PickCancelled:
		r.add(Gesture{Action: gesture.PickCancelled})
	case engine.DialogOpened:
		r.dialog = e.Kind
	case engine.DialogClosed:
		if e.Accepted && (r.dialog == "confirm" || r.dialog == "prompt") {
			r.add(Gesture{Action: gesture.Accepted, Value: e.Text})
		}
	}
}

func (r *Recorder) add(g Gesture) {
	if r.started {
		r.gestures = append(r.gestures, g)
		r.wake()
	}
}

func (r *Recorder) wake() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// forget drops a tab that has closed. A run goes back from a window that closes itself, but
// not from one that a person closed, so the step that turns to another tab is always given.
func (r *Recorder) forget(closed engine.Tab) {
	r.tabs = slices.DeleteFunc(r.tabs, func(t engine.Tab) bool { return t == closed })
	if r.current == closed {
		if r.current = nil; len(r.tabs) > 0 {
			r.turnTo(r.tabs[0])
		}
	}
	r.wake()
}

func (r *Recorder) turnTo(tab engine.Tab) {
	if at := slices.Index(r.tabs, tab); tab != r.current && at >= 0 {
		r.current = tab
		r.add(Gesture{Action: "switchTab", Index: at})
	}
}

func (r *Recorder) onMessage(e engine.WatcherMessage) {
	var m gesture.Message
	if json.Unmarshal([]byte(e.Text), &m) != nil {
		return
	}
	switch frame, known := r.frameAt(e.Tab, m.Path); {
	case m.Frames != nil:
		r.frames[document{e.Tab, fmt.Sprint(m.Path)}] = m.Frames
	case m.Traversal != nil:
		r.traversal = m.Traversal
	case !known:
		r.add(Gesture{Action: gesture.Missed, Value: "something in a frame that no selector reaches"})
	default:
		r.turnTo(e.Tab)
		r.add(inFrame(m.Gesture, frame))
	}
}

// frameAt returns the "frame" of the targets in a document.
func (r *Recorder) frameAt(tab engine.Tab, path []int) (frame string, known bool) {
	var selectors []string
	for depth, at := range path {
		frames := r.frames[document{tab, fmt.Sprint(path[:depth])}]
		if at < 0 || at >= len(frames) || frames[at] == "" {
			return "", false
		}
		selectors = append(selectors, frames[at])
	}
	return strings.Join(selectors, " >>> "), true
}

func inFrame(g Gesture, frame string) Gesture {
	targets := []*schema.Target{&g.Target}
	if g.To != nil {
		targets = append(targets, &g.To.Target)
	}
	if g.Element != nil {
		targets = append(targets, &g.Element.Control, &g.Element.Within)
	}
	for _, t := range targets {
		if t.IsSet() {
			t.Frame = frame
		}
	}
	return g
}

func (r *Recorder) onSteered(e engine.Steered) {
	traversal := r.traversal
	r.traversal = nil
	// A window that the page opened is on its way to its first address.
	if e.From == "" || e.From == "about:blank" || originOf(e.To) == "" && !strings.HasPrefix(e.To, "file:") {
		return
	}
	// No step opens a tab, so one that the person opened takes the place of the current one.
	if engine.IsBlank(e.From) && e.Tab != r.current && r.current != nil {
		r.tabs = slices.DeleteFunc(r.tabs, func(t engine.Tab) bool { return t == e.Tab })
		r.tabs[slices.Index(r.tabs, r.current)], r.current = e.Tab, e.Tab
	}
	if e.Traversed && traversal != nil && *traversal == 0 {
		return
	}
	r.turnTo(e.Tab)
	switch {
	case e.Reloaded:
		r.add(Gesture{Action: "reload"})
	case e.Traversed && traversal != nil && *traversal == -1:
		r.add(Gesture{Action: "back"})
	case e.Traversed && traversal != nil && *traversal == 1:
		r.add(Gesture{Action: "forward"})
	default:
		r.add(Gesture{Action: "navigate", URL: e.To})
	}
}
