package cdp

import (
	"context"
	"fmt"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
	"browserproof/schema"
)

// watcherBinding names the function through which the context's watcher script reaches us.
const watcherBinding = "browserproofWatcher"

// A target is anything that has a session of its own: a tab, a frame in another process, or a worker.
type target struct {
	context *browserContext
	// tab is nil for a service worker and a shared worker, which belong to no tab.
	tab     *tab
	session devtools.Session
	info    targetInfo
	// size is the size of a tab's window.
	size schema.Viewport
	// children are the sessions of its frames and workers, which end with it.
	children map[string]bool
	steering steering
}

func (t *target) isTab() bool  { return t.info.Type == "page" }
func (t *target) isLive() bool { return t.tab != nil && t.tab.live }

// listenTo turns on a target's events, and only then lets it run, so that none is missed.
func (c *browserContext) listenTo(t *target, ended func()) {
	t.children = map[string]bool{}
	c.browser.follow(t.session, t.onEvent, func() {
		for id := range t.children {
			c.browser.endSession(id)
		}
		if ended != nil {
			ended()
		}
	})
	engine.InBackground(func(ctx context.Context) {
		err := t.session.Batch(ctx, append(t.setUp(), resume)...)
		if t.isTab() {
			t.tab.update(func() { t.tab.isSetUp, t.tab.setUpErr = true, err })
		}
	})
}

func (t *target) setUp() []devtools.Call {
	calls := append([]devtools.Call{{Method: "Runtime.enable"}, {Method: "Network.enable"}}, t.interceptCalls()...)
	if !t.isTab() && t.info.Type != "iframe" {
		calls = append(calls, t.workerEmulation()...)
		return append(calls, autoAttach("worker"))
	}
	calls = append(calls, devtools.Call{Method: "Log.enable"}, autoAttach("iframe", "worker"))
	// The headless shell dismisses an open dialog when a client that has the Page domain on leaves.
	if t.isLive() {
		return calls
	}
	calls = append(calls, devtools.Call{Method: "Page.enable"})
	if watcher := t.context.settings.Watcher; watcher != "" {
		calls = append(calls,
			devtools.Call{Method: "Runtime.addBinding", Params: devtools.Params{"name": watcherBinding, "executionContextName": realm.World}},
			devtools.Call{Method: "Page.addScriptToEvaluateOnNewDocument", Params: devtools.Params{
				"source": fmt.Sprintf("(%s)((text) => %s(text))", watcher, watcherBinding), "worldName": realm.World, "runImmediately": true,
			}})
	}
	return append(append(calls, t.context.witnessCalls()...), t.emulation()...)
}

func (t *target) onEvent(m devtools.Message) {
	t.onIntercepted(m)
	switch m.Method {
	case "Target.attachedToTarget":
		t.adoptChild(devtools.ParamsOf[attachment](m))
	case "Target.detachedFromTarget":
		id := devtools.ParamsOf[attachment](m).SessionID
		delete(t.children, id)
		t.context.browser.endSession(id)
	case "Network.requestWillBeSent", "Network.responseReceived", "Network.loadingFinished", "Network.loadingFailed":
		t.onNetwork(m)
	case "Network.webSocketFrameReceived", "Network.eventSourceMessageReceived":
		t.context.emit(engine.MessageReceived{Tab: t.eventTab()})
	case "Runtime.consoleAPICalled", "Runtime.exceptionThrown", "Log.entryAdded":
		t.onLog(m)
	case "Runtime.bindingCalled":
		t.onBinding(m)
	default:
		if t.tab != nil {
			t.onPerson(m)
			t.onPage(m)
		}
	}
}

func (t *target) adoptChild(a attachment) {
	child := &target{context: t.context, tab: t.tab, session: t.session.Conn.Session(a.SessionID), info: a.TargetInfo}
	t.children[a.SessionID] = true
	if a.TargetInfo.Type != "iframe" {
		t.context.listenTo(child, nil)
		return
	}
	tab, frameID := t.tab, a.TargetInfo.TargetID
	tab.update(func() { tab.frameSessions[frameID] = child.session })
	t.context.listenTo(child, func() {
		tab.forgetWitnesses(child.session)
		tab.update(func() {
			if tab.frameSessions[frameID] == child.session {
				delete(tab.frameSessions, frameID)
			}
		})
	})
}

func (t *target) onPage(m devtools.Message) {
	tab := t.tab
	switch m.Method {
	case "Page.frameNavigated":
		frame := devtools.ParamsOf[struct {
			Frame struct{ ID, URL, URLFragment string }
		}](m).Frame
		tab.navigated(frame.ID, frame.URL+frame.URLFragment, true)
	case "Runtime.executionContextsCleared":
		tab.forgetWitnesses(t.session)
	case "Page.navigatedWithinDocument":
		e := devtools.ParamsOf[struct{ FrameID, URL string }](m)
		tab.navigated(e.FrameID, e.URL, false)
	case "Page.domContentEventFired":
		if t.isTab() {
			tab.update(func() { tab.loading.parsed = true })
			t.context.emit(engine.DocumentParsed{Tab: tab})
		}
	case "Page.windowOpen":
		tab.notePopup(devtools.ParamsOf[struct{ WindowFeatures []string }](m).WindowFeatures)
	case "Page.javascriptDialogOpening":
		e := devtools.ParamsOf[struct{ Type, Message, DefaultPrompt string }](m)
		t.context.emit(engine.DialogOpened{Tab: tab, Kind: e.Type, Message: e.Message, Default: e.DefaultPrompt, Answer: func(accept bool, text string) {
			engine.InBackground(func(ctx context.Context) {
				_ = t.session.Call(ctx, "Page.handleJavaScriptDialog", devtools.Params{"accept": accept, "promptText": text}, nil)
			})
		}})
	case "Inspector.targetCrashed":
		if t.isTab() {
			tab.end(engine.ErrCrashed)
		}
	}
}

// eventTab is the target's tab as events carry it. A nil pointer must not be wrapped in the interface.
func (t *target) eventTab() engine.Tab {
	if t.tab == nil {
		return nil
	}
	return t.tab
}
