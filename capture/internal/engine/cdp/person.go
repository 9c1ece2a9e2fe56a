package cdp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
)

// steering tells the navigations that a page asked for from the rest. Only a target's event handler uses it.
type steering struct {
	// asked is the address that the page last asked for, and askedAt is when.
	asked   string
	askedAt time.Time
	// begun is the navigation that is under way, if any, and begunAt is when it began.
	begun   *engine.Steered
	begunAt time.Time
}

// onPerson takes the events that show what a person does with the browser's own controls.
func (t *target) onPerson(m devtools.Message) {
	type frameEvent struct{ FrameID, URL, Disposition, NavigationType string }
	s := &t.steering
	switch m.Method {
	case "Page.frameRequestedNavigation":
		if e := devtools.ParamsOf[frameEvent](m); e.FrameID == t.tab.id && e.Disposition == "currentTab" {
			s.asked, s.askedAt = e.URL, time.Now()
		}
	case "Page.frameStartedNavigating":
		if e := devtools.ParamsOf[frameEvent](m); e.FrameID == t.tab.id {
			s.begun, s.begunAt = &engine.Steered{
				Tab: t.tab, From: t.tab.URL(), To: e.URL,
				Reloaded: strings.HasPrefix(e.NavigationType, "reload"), Traversed: strings.HasPrefix(e.NavigationType, "history"),
			}, time.Now()
		}
	case "Page.frameNavigated":
		t.noteArrival(devtools.ParamsOf[struct{ Frame struct{ ID string } }](m).Frame.ID)
	case "Page.navigatedWithinDocument":
		// A page may rewrite its address while another document is on its way.
		if e := devtools.ParamsOf[frameEvent](m); s.begun != nil && s.begun.To == e.URL && !s.begun.Reloaded {
			t.noteArrival(e.FrameID)
		}
	case "Page.javascriptDialogClosed":
		e := devtools.ParamsOf[struct {
			Result    bool
			UserInput string
		}](m)
		t.context.emit(engine.DialogClosed{Accepted: e.Result, Text: e.UserInput})
	case "Overlay.inspectModeCanceled":
		t.context.emit(engine.PickCancelled{})
	case "Overlay.inspectNodeRequested":
		node := devtools.ParamsOf[struct{ BackendNodeID int }](m).BackendNodeID
		engine.InBackground(func(ctx context.Context) { t.passPicked(ctx, node) })
	}
}

// noteArrival decides only now who began a navigation, since the page's word and the browser's come in either order.
func (t *target) noteArrival(frameID string) {
	if frameID != t.tab.id {
		return
	}
	s := t.steering
	t.steering = steering{}
	if s.begun != nil && s.begun.To != s.asked && s.begunAt.Sub(s.askedAt).Abs() > time.Second/2 {
		t.context.emit(*s.begun)
	}
}

// passPicked offers a node to the watcher of each frame, since the browser does not say whose it is.
func (t *target) passPicked(ctx context.Context, node int) {
	const offer = `function () { if (this.ownerDocument === document) onPicked(this) }`
	t.tab.mu.Lock()
	frames := slices.Collect(maps.Keys(t.tab.frameURLs))
	t.tab.mu.Unlock()
	if !slices.Contains(frames, t.info.TargetID) {
		frames = append(frames, t.info.TargetID)
	}
	for _, frameID := range frames {
		var world struct{ ExecutionContextID int }
		var resolved struct{ Object struct{ ObjectID string } }
		// A frame of another session, or one that has gone, refuses.
		if t.session.Call(ctx, "Page.createIsolatedWorld", devtools.Params{"frameId": frameID, "worldName": realm.World}, &world) == nil &&
			t.session.Call(ctx, "DOM.resolveNode", devtools.Params{"backendNodeId": node, "executionContextId": world.ExecutionContextID}, &resolved) == nil {
			_ = t.session.Call(ctx, "Runtime.callFunctionOn", devtools.Params{"objectId": resolved.Object.ObjectID, "functionDeclaration": offer}, nil)
		}
	}
}

func (t *tab) Pick(ctx context.Context, on bool) error {
	mode := "none"
	if on {
		mode = "searchForNode"
	}
	calls := []devtools.Call{{Method: "DOM.enable"}, {Method: "Overlay.enable"}, {Method: "Overlay.setInspectMode", Params: devtools.Params{
		"mode": mode, "highlightConfig": devtools.Params{"contentColor": devtools.Params{"r": 37, "g": 99, "b": 235, "a": 0.3}},
	}}}
	t.mu.Lock()
	frames := slices.Collect(maps.Values(t.frameSessions))
	t.mu.Unlock()
	for _, frame := range frames {
		_ = frame.Batch(ctx, calls...) // it may just have gone
	}
	return t.session.Batch(ctx, calls...)
}
