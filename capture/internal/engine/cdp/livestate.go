package cdp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// This file deals with the tabs that a browser has put aside: hidden, frozen or discarded.

// A tabState is the page's own visibilityState, or the reason why it gave none.
type tabState string

const (
	tabVisible tabState = "visible"
	tabHidden  tabState = "hidden"
	// tabUnloaded has no process behind it, and tabSilent has one that does not answer.
	tabUnloaded tabState = "unloaded"
	tabSilent   tabState = ""
)

func (b *Browser) statesOf(ctx context.Context, tabs []targetInfo, patience time.Duration) map[targetInfo]*tabState {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var asking sync.WaitGroup
	states := map[targetInfo]*tabState{}
	for _, t := range tabs {
		state := new(tabState)
		states[t] = state
		asking.Go(func() { *state = b.stateOf(ctx, t.TargetID) })
	}
	asking.Wait()
	return states
}

func (b *Browser) stateOf(ctx context.Context, targetID string) tabState {
	session, err := b.root.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": targetID, "flatten": true})
	if err != nil {
		return tabSilent
	}
	// A call to a tab with no process is never answered. The browser answers this one itself, and first says if there is none.
	var unloaded atomic.Bool
	session.Listen(func(m devtools.Message) {
		if m.Method == "Inspector.targetCrashed" {
			unloaded.Store(true)
		}
	})
	defer session.Listen(nil)
	if _ = session.Call(ctx, "Inspector.enable", nil, nil); unloaded.Load() {
		return tabUnloaded
	}
	return tabState(askTab(ctx, session, targetID, "document.visibilityState"))
}

// These scripts queue a task in the page, and ask whether it has run. A message is not throttled
// in a hidden tab, as a timer is. A document that may run no scripts would not hear it.
const (
	queueTask = `globalThis.probe = new MessageChannel();
		probe.ran = matchMedia("(scripting: none)").matches;
		probe.port1.onmessage = () => probe.ran = true;
		probe.port2.postMessage(0)`
	hasTaskRun = `String(probe.ran)`
)

// isFrozen reports whether a tab goes on answering us but runs none of its own tasks. What such a
// page shows may be long out of date, and drawing it would wake it for good.
func (b *Browser) isFrozen(ctx context.Context, targetID string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	session, err := b.root.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": targetID, "flatten": true})
	if err != nil {
		return false
	}
	askTab(ctx, session, targetID, queueTask)
	// Counting answers, and not time, keeps a page that is only busy from being taken for frozen.
	for range 25 {
		if askTab(ctx, session, targetID, hasTaskRun) != "false" {
			return false
		}
		time.Sleep(20 * time.Millisecond)
	}
	return true
}

// IsHidden reports whether the tab is behind another, or its window is minimised or covered.
func (t *tab) IsHidden(ctx context.Context) bool {
	return tabState(askTab(ctx, t.session, t.id, "document.visibilityState")) == tabHidden
}

// drawWhileHidden has a live tab drawn whenever it is out of sight, for as long as we are attached.
// The tab stays where it is, and its page is told nothing.
//
// A screenshot of a hidden tab can hang unless a screencast is running. Even then the page gets its
// animation frames, scroll events and lazy content only when a screenshot is taken, so we keep taking them.
func (t *tab) drawWhileHidden() {
	ctx := context.Background() // every call ends with the connection
	for casting := false; ; {
		pause := 250 * time.Millisecond
		if t.IsHidden(ctx) {
			casting = casting || t.session.Call(ctx, "Page.startScreencast", devtools.Params{"maxWidth": 16, "maxHeight": 16}, nil) == nil
			t.drawOnce(ctx)
			pause = 10 * time.Millisecond
		}
		select {
		case <-t.session.Conn.Closed():
			return
		case <-time.After(pause):
		}
	}
}

// drawOnce gives up after a while, since a navigation can swallow the answer.
func (t *tab) drawOnce(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = t.session.Call(ctx, "Page.captureScreenshot", devtools.Params{"format": "jpeg", "quality": 0, "optimizeForSpeed": true}, nil)
}
