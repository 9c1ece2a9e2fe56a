package cdp

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/access"
)

// A browserContext is a set of tabs that share cookies and storage.
type browserContext struct {
	browser *Browser
	// id is "" for the default context, which the protocol cannot name.
	id       string
	settings engine.Settings
	emit     func(engine.Event)
	// shared is true if someone else also opens tabs here. We do not emulate anything in theirs.
	shared bool
	// drop disposes of the context, and is nil if it is not ours to dispose of.
	drop      func(context.Context) error
	downloads downloads
	// gateway is set if the project has access settings. addresses then has those of unfinished and failed requests, by id.
	gateway   *access.Gateway
	addresses sync.Map
	// loan is set once the context has been lent.
	loan         atomic.Pointer[loan]
	interception interception

	mu   sync.Mutex
	tabs map[string]*tab
	// hiding is true while Playwright opens a tab for its own purposes, which is no tab of the session's.
	hiding bool
}

// NewContext returns a fresh context with a blank tab. In a browser that is to be lent it
// is the default context, and in someone else's it is the live tab's, with that tab.
func (b *Browser) NewContext(ctx context.Context, settings engine.Settings, listen func(engine.Event)) (engine.Context, engine.Tab, error) {
	c := &browserContext{browser: b, settings: settings, emit: listen, tabs: map[string]*tab{}, downloads: downloads{}, shared: b.live != nil || b.Address() != ""}
	err := c.openGateway()
	switch {
	case err != nil:
	case b.live != nil:
		return c.adoptLiveTab(ctx)
	case b.host != nil:
		c.id, c.drop, err = b.host.NewContext(ctx, settings, listen)
	default:
		err = c.create(ctx)
	}
	if err == nil {
		err = c.grantPermissions(ctx)
	}
	if err != nil {
		_ = c.Close(ctx)
		return nil, nil, err
	}
	c.register(c.id)
	first, err := c.OpenTab(ctx)
	return c, first, err
}

// create gives the context a session of its own with the browser, since nothing else tells whose a download is.
func (c *browserContext) create(ctx context.Context) error {
	b := c.browser
	session, err := b.root.Open(ctx, "Target.attachToBrowserTarget", nil)
	if err != nil {
		return err
	}
	b.follow(session, c.onDownload, c.downloads.abandon)
	if !c.shared {
		var created struct{ BrowserContextID string }
		params := devtools.Params{"disposeOnDetach": true}
		if c.gateway != nil {
			params["proxyServer"], params["proxyBypassList"] = c.gateway.Address(), chromium.BypassNothing
		}
		if err := session.Call(ctx, "Target.createBrowserContext", params, &created); err != nil {
			return err
		}
		c.id = created.BrowserContextID
		c.drop = func(ctx context.Context) error {
			return b.root.Batch(ctx,
				devtools.Call{Method: "Target.disposeBrowserContext", Params: c.named(devtools.Params{})},
				devtools.Call{Method: "Target.detachFromTarget", Params: devtools.Params{"sessionId": session.ID}})
		}
	}
	return session.Call(ctx, "Browser.setDownloadBehavior", c.named(devtools.Params{"behavior": "allowAndName", "downloadPath": b.downloads, "eventsEnabled": true}), nil)
}

func (c *browserContext) register(id string) {
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	c.browser.contexts[id] = c
}

// named adds the context's id to the parameters of a call.
func (c *browserContext) named(params devtools.Params) devtools.Params {
	if c.id != "" {
		params["browserContextId"] = c.id
	}
	return params
}

func (c *browserContext) hideNewTabs(hiding bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hiding = hiding
}

// adopt starts to listen to a tab or a worker of the context, and reports whether it does.
func (c *browserContext) adopt(a attachment) bool {
	session := c.browser.root.Conn.Session(a.SessionID)
	switch a.TargetInfo.Type {
	case "service_worker", "shared_worker":
		c.listenTo(&target{context: c, session: session, info: a.TargetInfo}, nil)
		return true
	case "page":
		c.mu.Lock()
		hiding, opener := c.hiding, c.tabs[a.TargetInfo.OpenerID]
		c.mu.Unlock()
		if !hiding {
			c.adoptTab(session, a.TargetInfo, opener)
		}
		return !hiding
	}
	return false
}

func (c *browserContext) OpenTab(ctx context.Context) (engine.Tab, error) {
	params := devtools.Params{"url": "about:blank"}
	if c.browser.live != nil {
		params["background"] = true // the live tab keeps the focus
	} else if !c.shared {
		size := c.browser.windowAround(c.settings.Viewport)
		params["newWindow"], params["width"], params["height"] = true, size.Width, size.Height
	}
	var created struct{ TargetID string }
	if err := c.browser.root.Call(ctx, "Target.createTarget", c.named(params), &created); err != nil {
		return nil, err
	}
	t, err := c.readyTab(ctx, created.TargetID)
	if err == nil && c.shared {
		t.emulated.Store(true)
		err = c.emulateInSharedTab(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// readyTab returns the tab with an id once we listen to it.
func (c *browserContext) readyTab(ctx context.Context, id string) (*tab, error) {
	// The browser attaches to new tabs by itself unless it is someone else's.
	if c.browser.live != nil {
		if _, err := c.browser.root.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": id, "flatten": true}); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	t := c.tabs[id]
	c.mu.Unlock()
	if t == nil {
		return nil, engine.ErrTabClosed
	}
	var setUpErr error
	err := t.await(ctx, func() bool {
		setUpErr = t.setUpErr
		return t.isSetUp
	})
	return t, errors.Join(err, setUpErr)
}

func (c *browserContext) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	var jar struct{ Cookies []engine.Cookie }
	err := c.browser.root.Call(ctx, "Storage.getCookies", c.named(devtools.Params{}), &jar)
	return jar.Cookies, err
}

func (c *browserContext) Close(ctx context.Context) error {
	defer c.closeGateway()
	if c.drop == nil {
		return nil
	}
	err := c.drop(ctx)
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	delete(c.browser.contexts, c.id)
	return err
}

// closeOwnTabs closes whichever tabs we opened beside a live one and left open.
func (c *browserContext) closeOwnTabs() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	for _, t := range c.openTabs() {
		_ = t.Close(ctx)
	}
}
