package cdp

import (
	"context"
	"sync"
	"sync/atomic"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
	"browserproof/capture/internal/engine/cdp/relay"
	"browserproof/schema"
)

// A tab is one page. Its id is also that of its main frame.
type tab struct {
	context *browserContext
	session devtools.Session
	id      string
	// live is true for someone else's tab, which we must leave exactly as it is.
	live bool
	// emulated is true for a tab of a shared context that has the spec's size and preferences.
	emulated atomic.Bool
	// witnesses has each [world] of a lent tab in which a witness has started.
	witnesses sync.Map

	mu sync.Mutex
	// changed is closed, and replaced, whenever one of the fields below changes.
	changed  chan struct{}
	isSetUp  bool
	setUpErr error
	ended    error
	// frameURLs has the address of each frame, and frameSessions the sessions of those in other processes.
	frameURLs     map[string]string
	frameSessions map[string]devtools.Session
	realms        map[string]*realm.Realm
	loading       loading
	// popupSize is the size that the page asked for in its latest window.open, if any.
	popupSize schema.Viewport
}

func (c *browserContext) adoptTab(session devtools.Session, info targetInfo, opener *tab) {
	t := &tab{
		context: c, session: session, id: info.TargetID, live: c.browser.live != nil && c.browser.live.TargetID == info.TargetID,
		changed: make(chan struct{}), frameURLs: map[string]string{}, frameSessions: map[string]devtools.Session{}, realms: map[string]*realm.Realm{},
		loading: loading{parsed: true},
	}
	// A new window that is on its way to an address has no document worth the name yet.
	if t.live || info.URL == "about:blank" {
		t.frameURLs[t.id] = info.URL
	}
	c.mu.Lock()
	c.tabs[t.id] = t
	c.mu.Unlock()
	c.emit(engine.TabOpened{Tab: t})
	c.listenTo(&target{context: c, tab: t, session: session, info: info, size: opener.sizeOfPopup(c.settings.Viewport)}, func() {
		c.mu.Lock()
		delete(c.tabs, t.id)
		c.mu.Unlock()
		t.end(engine.ErrTabClosed)
	})
}

func (t *tab) end(cause error) {
	t.update(func() { t.ended = cause })
	t.context.emit(engine.TabEnded{Tab: t, Cause: cause})
}

// update changes the tab's state, and wakes whoever waits for it.
func (t *tab) update(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	close(t.changed)
	t.changed = make(chan struct{})
}

// await returns once reached, which runs with the tab's state locked, is true.
func (t *tab) await(ctx context.Context, reached func() bool) error {
	for {
		t.mu.Lock()
		done, ended, changed := reached(), t.ended, t.changed
		t.mu.Unlock()
		if done || ended != nil {
			return ended
		}
		select {
		case <-changed:
		case <-t.session.Conn.Closed():
			return engine.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (t *tab) URL() string { return t.frameURL(t.id) }

func (t *tab) frameURL(frameID string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.frameURLs[frameID]
}

func (t *tab) BringToFront(ctx context.Context) error {
	return t.session.Call(ctx, "Page.bringToFront", nil, nil)
}

// Screenshot asks for no clip and nothing beyond the viewport, since either would resize the page for an instant.
func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	var taken struct{ Data []byte }
	err := t.session.Call(ctx, "Page.captureScreenshot", devtools.Params{"format": "png", "optimizeForSpeed": true}, &taken)
	return taken.Data, devtools.AsChange(err)
}

func (t *tab) Cookies(ctx context.Context, addresses ...string) ([]engine.Cookie, error) {
	var jar struct{ Cookies []engine.Cookie }
	err := t.session.Call(ctx, "Network.getCookies", devtools.Params{"urls": addresses}, &jar)
	return jar.Cookies, devtools.AsChange(err)
}

func (t *tab) Share(ctx context.Context) (engine.Link, error) {
	c := t.context
	return relay.Open(ctx, relay.Tab{
		ID: t.id, Browser: c.browser.root, Live: t.live, Mobile: c.device().Mobile, Local: c.browser.host == nil,
		InContext: c.named, HideNewTabs: c.hideNewTabs,
	})
}

func (t *tab) Ping(ctx context.Context) error {
	return t.session.Call(ctx, "Page.getLayoutMetrics", nil, nil)
}

func (t *tab) Close(ctx context.Context) error {
	if t.live {
		return nil
	}
	return t.context.browser.root.Call(ctx, "Target.closeTarget", devtools.Params{"targetId": t.id}, nil)
}
