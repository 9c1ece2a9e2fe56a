package bidi

import (
	"slices"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// This file keeps track of a context's tabs and frames, and takes each event to the one that it is about.

// A frame is what the protocol calls a browsing context: a tab's own, or one inside it.
// Only the goroutine that hands out events uses the fields that change.
type frame struct {
	tab    *tab
	id     string
	parent *frame
	// children are in the order in which they came.
	children []*frame
	url      string
	// realm is the event that announced the page's own world in the present document, for a client that joins later.
	realm wire.Message
	// requests has the ids of the unfinished ones. Firefox says no more of them once the frame is gone.
	requests map[string]bool
	// parsed is the id of the latest navigation whose document has been parsed.
	parsed string
}

// An earlyEvent waits until the frame with an id has been announced.
type earlyEvent struct {
	wire.Message
	frameID string
}

// maxEarlyEvents has room for a new window's whole first load. There has to be a limit, since
// the last events of a frame that has gone look the same, and nothing ever takes those.
const maxEarlyEvents = 4096

type frameInfo struct{ Context, Parent, UserContext, URL string }

// subject holds the fields by which events say what they are about.
type subject struct {
	frameInfo
	Source                 struct{ Context string }
	Type, Sandbox, Channel string
}

func (c *browserContext) frame(id string) *frame {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.frames[id]
}

func (c *browserContext) onEvent(m wire.Message) {
	e := wire.ParamsOf[subject](m)
	if m.Method == "browsingContext.contextCreated" {
		c.adopt(e.frameInfo)
	}
	f := c.frame(e.Context + e.Source.Context)
	switch {
	case m.Method == "script.realmDestroyed":
		for _, r := range c.relays() {
			r.toClient(m)
		}
	case m.Method == "script.realmCreated" && e.Type == "service-worker":
		c.hasWorker = true
		c.emit(engine.RequestsUnseen{Sender: "a service worker"})
	case m.Method == "network.authRequired":
		c.refusePassword(m)
	case m.Method == "browsingContext.downloadEnd":
		c.endDownload(m)
	case f != nil:
		f.onEvent(m, e)
	case m.Method == "browsingContext.contextCreated":
		c.putOff(m, e.Parent)
	default:
		c.putOff(m, e.Context+e.Source.Context)
	}
	if m.Method == "browsingContext.contextCreated" && f != nil {
		c.catchUp(f.id)
	}
}

// putOff keeps an event for a frame that is not known yet. Firefox announces
// a new window only once that is ready, which may be after its first requests.
func (c *browserContext) putOff(m wire.Message, frameID string) {
	if frameID != "" {
		c.early = append(c.early[max(0, len(c.early)+1-maxEarlyEvents):], earlyEvent{m, frameID})
	}
}

// catchUp handles the events that have waited for a frame, in their order.
func (c *browserContext) catchUp(frameID string) {
	var due []wire.Message
	c.early = slices.DeleteFunc(c.early, func(e earlyEvent) bool {
		if e.frameID == frameID {
			due = append(due, e.Message)
		}
		return e.frameID == frameID
	})
	for _, m := range due {
		c.onEvent(m)
	}
}

func (f *frame) onEvent(m wire.Message, e subject) {
	t := f.tab
	t.relay.Load().pass(t, m, e)
	switch module, _, _ := strings.Cut(m.Method, "."); {
	case m.Method == "browsingContext.contextDestroyed":
		t.context.forget(f)
	case m.Method == "script.realmCreated" && e.Sandbox == "":
		f.realm = m
	case t.hidden:
	case e.Channel == messageChannel && valueOf[string](wire.ParamsOf[struct{ Data remoteValue }](m).Data) == "shared worker":
		t.context.emit(engine.RequestsUnseen{Sender: "a shared worker", Loading: true})
	case e.Channel == messageChannel:
		t.context.emit(engine.MessageReceived{Tab: t})
	case module == "network":
		f.onNetwork(m)
	case module == "log":
		t.onLog(m)
	case m.Method == "browsingContext.userPromptOpened":
		f.onDialog(m)
	case m.Method == "browsingContext.downloadWillBegin":
		t.context.beginDownload(m)
	case module == "browsingContext":
		f.onNavigation(m)
	}
}

func (c *browserContext) adopt(info frameInfo) {
	f := &frame{id: info.Context, url: info.URL, parent: c.frame(info.Parent), requests: map[string]bool{}}
	if info.UserContext != c.id || c.frame(f.id) != nil || info.Parent != "" && f.parent == nil {
		return
	}
	c.mu.Lock()
	if f.parent != nil {
		f.tab, f.parent.children = f.parent.tab, append(f.parent.children, f)
	} else {
		f.tab = newTab(c, f, c.hiddenFor)
	}
	c.frames[f.id] = f
	c.mu.Unlock()
	if f.parent == nil && !f.tab.hidden {
		c.emit(engine.TabOpened{Tab: f.tab})
		time.AfterFunc(blankPatience, f.tab.settleOnBlank)
	}
}

// forget drops a frame with all that are inside it, of whose end Firefox says nothing.
func (c *browserContext) forget(f *frame) {
	for len(f.children) > 0 {
		c.forget(f.children[0])
	}
	for id := range f.requests {
		c.emit(engine.RequestEnded{ID: id, Failure: engine.Aborted})
	}
	c.mu.Lock()
	delete(c.frames, f.id)
	c.mu.Unlock()
	f.tab.update(func() { delete(f.tab.realms, f.id) })
	if f.parent == nil {
		f.tab.finish(engine.ErrTabClosed)
	} else {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(other *frame) bool { return other == f })
	}
}

func (c *browserContext) relays() (relays []*relay) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.frames {
		if r := f.tab.relay.Load(); r != nil && !slices.Contains(relays, r) {
			relays = append(relays, r)
		}
	}
	return relays
}

// childrenOf returns the ids of the frames directly inside one.
func (c *browserContext) childrenOf(id string) (ids []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, f := range c.frames {
		if f.parent != nil && f.parent.id == id {
			ids = append(ids, f.id)
		}
	}
	return ids
}
