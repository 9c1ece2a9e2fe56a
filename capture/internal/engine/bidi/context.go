package bidi

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
	"browserproof/internal/leaf/access"
)

// A browserContext is what the protocol calls a user context: a set of tabs that share cookies and storage.
type browserContext struct {
	browser  *Browser
	instance *instance
	conn     *wire.Conn
	id       string
	settings engine.Settings
	emit     func(engine.Event)
	// gateway is set if the project has access settings.
	gateway *access.Gateway
	// life ends when the context is closed.
	life    context.Context
	end     context.CancelFunc
	closing sync.Once

	// Only the goroutine that hands out events uses these.
	downloads downloads
	// early are the latest events about frames that are not known.
	early []earlyEvent
	// permitted has the origins that have been given the spec's permissions.
	permitted map[string]bool
	// hasWorker is true once a service worker or a shared worker has started.
	hasWorker bool

	mu sync.Mutex
	// frames has the frames of all tabs by id, each tab's own among them.
	frames map[string]*frame
	// hiddenFor is set while Playwright opens a tab for its own purposes, which is no tab of the session's.
	hiddenFor *relay
}

func newContext(b *Browser, in *instance, settings engine.Settings, listen func(engine.Event)) *browserContext {
	c := &browserContext{
		browser: b, instance: in, conn: in.conn, settings: settings, emit: listen,
		frames: map[string]*frame{}, permitted: map[string]bool{},
	}
	c.life, c.end = context.WithCancel(b.life)
	return c
}

func (c *browserContext) create(ctx context.Context) (err error) {
	params := wire.Params{}
	if !c.settings.Access.IsZero() {
		if c.gateway, err = access.StartVerifyingGateway(c.settings.Access); err != nil {
			return err
		}
		// Firefox sends every request to an "sslProxy", and speaks TLS to it.
		params["proxy"] = wire.Params{"proxyType": "manual", "sslProxy": strings.TrimPrefix(c.gateway.Address(), "https://")}
		params["acceptInsecureCerts"] = true
	}
	var created struct{ UserContext string }
	if err := c.conn.Call(ctx, "browser.createUserContext", params, &created); err != nil {
		return err
	}
	c.id = created.UserContext
	c.instance.current.Store(c)
	folder, err := os.MkdirTemp(c.instance.process.Dir, "downloads")
	if err != nil {
		return err
	}
	saving := c.command("browser.setDownloadBehavior", wire.Params{"downloadBehavior": wire.Params{"type": "allowed", "destinationFolder": folder}})
	return c.conn.Batch(ctx, append(c.emulation(), saving)...)
}

// command returns a command that applies to the whole context.
func (c *browserContext) command(method string, params wire.Params) wire.Command {
	params["userContexts"] = []string{c.id}
	return wire.Command{Method: method, Params: params}
}

// openFirstTab uses the window that is there already, since a new one takes as long as loading a page.
func (c *browserContext) openFirstTab(ctx context.Context) (engine.Tab, error) {
	return c.open(ctx, wire.Params{"type": "tab", "referenceContext": c.instance.home})
}

// OpenTab opens a window, since a tab behind another is not drawn. The focus stays where it is.
func (c *browserContext) OpenTab(ctx context.Context) (engine.Tab, error) {
	return c.open(ctx, wire.Params{"type": "window", "background": true})
}

func (c *browserContext) open(ctx context.Context, params wire.Params) (engine.Tab, error) {
	params["userContext"] = c.id
	var created frameInfo
	if err := c.conn.Call(ctx, "browsingContext.create", params, &created); err != nil {
		return nil, err
	}
	f := c.frame(created.Context)
	if f == nil {
		return nil, engine.ErrTabClosed
	}
	f.tab.update(func() { f.tab.url = "about:blank" })
	return f.tab, nil
}

// Close also ends a Firefox that is stuck, which leaves the others as they are.
func (c *browserContext) Close(ctx context.Context) (err error) {
	c.closing.Do(func() {
		defer c.gateway.Close()
		defer c.end()
		if c.id != "" {
			err = c.conn.Call(ctx, "browser.removeUserContext", wire.Params{"userContext": c.id}, nil)
		}
		if c.instance.current.Store(nil); err == nil && c.instance.isFit(ctx) {
			c.browser.release(c.instance)
		} else if !errors.Is(err, engine.ErrClosed) {
			c.browser.retire(c.instance)
			err = nil
		}
	})
	return err
}
