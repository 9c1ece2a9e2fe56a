// Package cdp is the engine for Chromium, which it drives over the Chrome DevTools Protocol.
package cdp

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/door"
	"browserproof/internal/leaf/access"
)

// A Browser is a Chromium that we launched, attached to, or reach through a host.
type Browser struct {
	root               devtools.Session
	product, userAgent string
	// process and downloads, the folder for downloaded files, are set for a browser that we launched.
	process   *chromium.Process
	downloads string
	// host is set for a browser on another machine, and live for someone else's, of which we use one tab.
	host engine.Host
	live *targetInfo
	// gateway carries the traffic of a lent browser whose project has access settings.
	gateway *access.Gateway
	// door is the way in for the agent to whom the browser is lent.
	door *door.Door

	mu sync.Mutex
	// contexts are ours, by id. The one under "" takes every target that no other does.
	contexts map[string]*browserContext
	// detached has, for each session that the browser attached for us, what to do when it ends.
	detached map[string]func()
}

type targetInfo struct{ TargetID, BrowserContextID, OpenerID, Type, Subtype, URL, Title string }

// An attachment is the browser's word that it has opened a session with a target for us.
type attachment struct {
	SessionID          string
	TargetInfo         targetInfo
	WaitingForDebugger bool
}

// Launch starts a Chromium.
func Launch(ctx context.Context, o chromium.Options) (*Browser, error) {
	process, err := chromium.Start(ctx, o)
	if err != nil {
		return nil, err
	}
	b := &Browser{process: process, downloads: filepath.Join(o.Dir, "downloads")}
	return b, b.connect(ctx, process.Conn, true)
}

// Connect uses the Chromium of a host.
func Connect(ctx context.Context, host engine.Host) (*Browser, error) {
	b := &Browser{host: host}
	return b, b.connect(ctx, devtools.New(host), true)
}

// connect closes the browser if it fails. With watchAll, each new tab and worker waits until we listen to it.
func (b *Browser) connect(ctx context.Context, conn *devtools.Conn, watchAll bool) error {
	b.root, b.contexts, b.detached = conn.Session(""), map[string]*browserContext{}, map[string]func(){}
	b.root.Listen(b.onEvent)
	var version struct{ Product, UserAgent string }
	calls := []devtools.Call{{Method: "Browser.getVersion", Result: &version}}
	if watchAll {
		calls = append(calls, autoAttach("page", "service_worker", "shared_worker"))
	}
	err := b.root.Batch(ctx, calls...)
	if err != nil {
		b.Close()
	}
	b.product, b.userAgent = version.Product, version.UserAgent
	return err
}

func autoAttach(types ...string) devtools.Call {
	var filter []devtools.Params
	for _, kind := range types {
		filter = append(filter, devtools.Params{"type": kind})
	}
	return devtools.Call{Method: "Target.setAutoAttach", Params: devtools.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter}}
}

var resume = devtools.Call{Method: "Runtime.runIfWaitingForDebugger", Optional: true}

func (b *Browser) onEvent(m devtools.Message) {
	switch m.Method {
	case "Target.attachedToTarget":
		a := devtools.ParamsOf[attachment](m)
		if c := b.contextOf(a.TargetInfo); c != nil && c.adopt(a) {
			return
		}
		if a.WaitingForDebugger {
			engine.InBackground(func(ctx context.Context) {
				_ = b.root.Conn.Session(a.SessionID).Batch(ctx, resume)
				_ = b.root.Call(ctx, "Target.detachFromTarget", devtools.Params{"sessionId": a.SessionID}, nil)
			})
		}
	case "Target.detachedFromTarget":
		b.endSession(devtools.ParamsOf[attachment](m).SessionID)
	}
}

func (b *Browser) contextOf(target targetInfo) *browserContext {
	b.mu.Lock()
	defer b.mu.Unlock()
	if c := b.contexts[target.BrowserContextID]; c != nil {
		return c
	}
	return b.contexts[""]
}

// follow sends a session's events to listen until the session ends, and then calls ended.
func (b *Browser) follow(session devtools.Session, listen func(devtools.Message), ended func()) {
	session.Listen(listen)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.detached[session.ID] = ended
}

func (b *Browser) endSession(id string) {
	b.root.Conn.Session(id).Listen(nil)
	b.mu.Lock()
	ended := b.detached[id]
	delete(b.detached, id)
	b.mu.Unlock()
	if ended != nil {
		ended()
	}
}

func (b *Browser) isHeadless() bool { return strings.Contains(b.userAgent, "Headless") }

// Address is the http address at which an agent reaches the browser, or "" if it is not to be lent.
func (b *Browser) Address() string {
	if b.door == nil {
		return ""
	}
	return b.door.Address()
}

// Version is as the browser gives it, such as "Chrome/156.0.8078.73".
func (b *Browser) Version() string { return b.product }

// Ping returns once the browser's own process has answered.
func (b *Browser) Ping(ctx context.Context) error {
	return b.root.Call(ctx, "Browser.getVersion", nil, nil)
}

// Closed is closed once the connection to the browser is gone.
func (b *Browser) Closed() <-chan struct{} { return b.root.Conn.Closed() }

// Close ends a browser that we launched. In anyone else's, it closes only the tabs that we opened.
func (b *Browser) Close() {
	if b.process != nil {
		b.process.Kill()
		return
	}
	if c := b.contextOf(targetInfo{}); c != nil {
		c.closeOwnTabs()
	}
	b.root.Conn.Close()
}
