package bidi

import (
	"encoding/json"
	"slices"
	"strings"

	"browserproof/capture/internal/engine/bidi/wire"
)

// ignoredCommands start the names of those with which Playwright sets up a browser its own way.
// The engine has done that already, so they are answered without reaching the browser.
var ignoredCommands = []string{
	"session.", "browser.", "emulation.", "network.addDataCollector", "network.setCacheBehavior",
	"browsingContext.setViewport", "browsingContext.activate",
}

// withheldEvents start the names of those that are kept from Playwright. It would dismiss
// dialogs, which are the session's to answer, and a page can log faster than Playwright can read.
var withheldEvents = []string{"browsingContext.userPrompt", "log."}

func startsWithAny(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (r *relay) fromClient(m wire.Message) error {
	switch {
	case m.Method == "session.new":
		r.answer(m, wire.Params{"capabilities": wire.Params{"browserVersion": r.tab.context.instance.version}})
	case m.Method == "browsingContext.create" && !r.presented:
		r.presented = true
		r.conn.InTurn(func() { r.present(m) })
	case m.Method == "browsingContext.create":
		return r.openHiddenTab(m)
	case startsWithAny(m.Method, ignoredCommands),
		m.Method == "browsingContext.close" && wire.ParamsOf[frameInfo](m).Context == r.tab.id,
		m.Method == "network.addIntercept" && wire.ParamsOf[struct{ Contexts []string }](m).Contexts == nil:
		r.answer(m, nil)
	case strings.HasPrefix(m.Method, "storage."):
		return r.forward(with(m, "partition", r.tab.context.jar()), func() {})
	default:
		return r.forward(m, func() {})
	}
	return nil
}

// with returns a command with one parameter replaced.
func with(m wire.Message, name string, value any) wire.Message {
	params := wire.Params{}
	_ = json.Unmarshal(m.Params, &params)
	params[name] = value
	m.Params = wire.Encode(params)
	return m
}

// present answers the client's request for a first tab with ours, after the events that would have told it of all that is in there.
func (r *relay) present(request wire.Message) {
	var announce func(f *frame, parent any)
	announce = func(f *frame, parent any) {
		r.toClient(wire.Message{Type: "event", Method: "browsingContext.contextCreated", Params: wire.Encode(wire.Params{"context": f.id, "parent": parent, "url": f.url})})
		if f.realm.Method != "" {
			r.toClient(f.realm)
		}
		for _, child := range f.children {
			announce(child, f.id)
		}
	}
	announce(r.tab.main, nil)
	r.tab.relay.Store(r)
	r.answer(request, wire.Params{"context": r.tab.id})
}

// openHiddenTab opens the tab in which Playwright writes a context's storage.
func (r *relay) openHiddenTab(request wire.Message) error {
	c := r.tab.context
	hideFor := func(r *relay) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.hiddenFor = r
	}
	hideFor(r)
	request.Params = wire.Encode(wire.Params{"type": "tab", "background": true, "userContext": c.id})
	return r.forward(request, func() { hideFor(nil) })
}

// pass gives the client an event of a tab's, if it has a use for that. A nil relay has no client.
func (r *relay) pass(t *tab, m wire.Message, e subject) {
	switch {
	case r == nil, e.Channel == messageChannel, startsWithAny(m.Method, withheldEvents):
	case strings.HasPrefix(m.Method, "network.") && !t.hidden: // it answers the requests of its own tab, and of no other
	case m.Method == "script.realmCreated" && e.Sandbox != "":
	default:
		r.toClient(m)
	}
}
