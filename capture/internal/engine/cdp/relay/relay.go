// Package relay lets one client, Playwright, use our connection to Chromium as if it were the browser's
// own address, and shows it one tab. The browser then needs no debugging port that other users could reach.
//
// This file carries the messages; rules.go says which are held back or answered by us.
package relay

import (
	"cmp"
	"context"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/socket"
)

// A Tab is what a relay has to know of the tab that it shows.
type Tab struct {
	ID string
	// Browser is the connection's own session.
	Browser devtools.Session
	// Live is true for someone else's tab, Mobile for a phone's, and Local for one on this machine.
	Live, Mobile, Local bool
	// InContext adds the name of the tab's context to the parameters of a call.
	InContext func(devtools.Params) devtools.Params
	// HideNewTabs says whether the tabs that open from now on are the client's own, and none of the session's.
	HideNewTabs func(bool)
}

type relay struct {
	tab     Tab
	address string
	// root is the session that stands for the browser itself to the client.
	root devtools.Session
	// outbox keeps a slow client from holding up the goroutine that reads the connection.
	outbox chan devtools.Message
	// life ends when the client leaves or the relay is closed.
	life context.Context
	end  context.CancelFunc

	mu sync.Mutex
	// sessions are the client's, and world is the name of its isolated world.
	sessions map[string]bool
	world    string
	// tabSession is the client's session with the tab itself.
	tabSession string

	// pan is where the screen was when the client last asked for a box. Only the goroutine that reads the client uses it.
	pan Pan
}

// Open starts to wait for the client.
func Open(ctx context.Context, t Tab) (engine.Link, error) {
	root, err := t.Browser.Open(ctx, "Target.attachToBrowserTarget", nil)
	if err != nil {
		return nil, err
	}
	r := &relay{tab: t, root: root, outbox: make(chan devtools.Message, 1<<13), sessions: map[string]bool{}}
	r.life, r.end = context.WithCancel(context.Background())
	r.route(root.ID, true)
	if r.address, err = socket.ServeOne(r.life, r.serve, r.end); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *relay) Protocol() string      { return "cdp" }
func (r *relay) Address() string       { return r.address }
func (r *relay) Left() <-chan struct{} { return r.life.Done() }
func (r *relay) SharesFiles() bool     { return r.tab.Local }

func (r *relay) Close() {
	r.end()
	r.mu.Lock()
	defer r.mu.Unlock()
	for id := range r.sessions {
		r.root.Conn.Session(id).Listen(nil)
	}
	engine.InBackground(func(ctx context.Context) {
		_ = r.tab.Browser.Call(ctx, "Target.detachFromTarget", devtools.Params{"sessionId": r.root.ID}, nil)
	})
}

// route starts or stops passing a session's messages to the client.
func (r *relay) route(sessionID string, on bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if on && r.life.Err() == nil {
		r.sessions[sessionID] = true
		r.root.Conn.Session(sessionID).Listen(r.fromBrowser)
	} else {
		delete(r.sessions, sessionID)
		r.root.Conn.Session(sessionID).Listen(nil)
	}
}

func (r *relay) serve(client engine.Transport) {
	go engine.WriteAll(client, r.outbox, r.life.Done())
	// Nothing that the client says on leaving may reach the browser.
	for data, err := client.Read(); err == nil && r.life.Err() == nil; data, err = client.Read() {
		if m, err := devtools.Parse(data); err != nil || r.fromClient(m) != nil {
			return
		}
	}
}

func (r *relay) fromClient(m devtools.Message) error {
	if r.answerOurselves(&m) {
		return nil
	}
	m.SessionID = cmp.Or(m.SessionID, r.root.ID)
	return r.root.Conn.Send(r.life, m)
}

func (r *relay) fromBrowser(m devtools.Message) {
	if attached := m.Method == "Target.attachedToTarget"; attached || m.Method == "Target.detachedFromTarget" {
		a := devtools.ParamsOf[struct {
			SessionID  string
			TargetInfo struct{ TargetID string }
		}](m)
		if r.route(a.SessionID, attached); attached && a.TargetInfo.TargetID == r.tab.ID {
			r.mu.Lock()
			r.tabSession = cmp.Or(r.tabSession, a.SessionID)
			r.mu.Unlock()
		}
	}
	if r.passes(m) {
		r.toClient(m)
	}
}

func (r *relay) toClient(m devtools.Message) {
	if m.SessionID == r.root.ID {
		m.SessionID = ""
	}
	select {
	case r.outbox <- m:
	case <-r.life.Done():
	}
}
