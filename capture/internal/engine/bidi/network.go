package bidi

import (
	"cmp"
	"context"
	"encoding/base64"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// bytesValue is the protocol's form of bytes that may not be text.
type bytesValue struct{ Type, Value string }

func (b bytesValue) String() string {
	if b.Type != "base64" {
		return b.Value
	}
	decoded, _ := base64.StdEncoding.DecodeString(b.Value)
	return string(decoded)
}

// networkEvent holds the fields that we read of the events about a request.
type networkEvent struct {
	Navigation string
	IsBlocked  bool
	Request    struct {
		Request, URL, Method, Destination, InitiatorType string
		BodySize                                         int
		Headers                                          headers
	}
	Response struct {
		Status  int
		Headers headers
	}
	ErrorText string
}

func (f *frame) onNetwork(m wire.Message) {
	t, c, e := f.tab, f.tab.context, wire.ParamsOf[networkEvent](m)
	id := e.Request.Request
	ownDocument := f.parent == nil && e.kind() == "document"
	switch m.Method {
	case "network.beforeRequestSent":
		if e.IsBlocked && t.visiting.Load() {
			t.answerWithEmptyPage(id)
		}
		if ownDocument {
			t.update(func() { t.loading.request = id })
		}
		f.begin(e)
	case "network.responseStarted":
		// What a service worker answers needs no header that allows it.
		if e.isWithheld() && !c.hasWorker {
			c.emit(engine.RequestEnded{ID: id, Failure: corsFailure})
			return
		}
		if c.emit(engine.RequestAnswered{ID: id, Status: e.Response.Status}); ownDocument {
			t.divert(e.Response.Status)
		}
	case "network.responseCompleted":
		delete(f.requests, id)
		c.emit(engine.RequestEnded{ID: id, Body: func(ctx context.Context) (string, error) { return bodyOf(ctx, c.conn.Call, id, "response") }})
	case "network.fetchError":
		delete(f.requests, id)
		failure := c.failureOf(e)
		if c.emit(engine.RequestEnded{ID: id, Failure: failure}); ownDocument && t.loadingNow().request == id {
			t.update(func() { t.loading.failures, t.loading.failure = t.loading.failures+1, failure })
		}
	}
}

func (f *frame) begin(e networkEvent) {
	c := f.tab.context
	r := engine.RequestBegan{ID: e.Request.Request, Tab: f.tab, Method: e.Request.Method, URL: e.Request.URL, Kind: e.kind(), Headers: map[string]string{}}
	for _, header := range e.Request.Headers {
		r.Headers[header.Name] = header.Value.String()
	}
	// The page asked for none of these, so they say nothing about it.
	if r.Headers["Access-Control-Request-Method"] != "" || strings.HasPrefix(r.URL, "data:") || strings.HasSuffix(r.URL, "/favicon.ico") {
		return
	}
	// A request is sent to an address without its fragment.
	r.URL, _, _ = strings.Cut(r.URL, "#")
	if r.Kind == "document" {
		if c.permit(r.URL); f.parent != nil {
			r.InFrame, r.From = true, f.url
		}
	}
	if e.Request.BodySize > 0 {
		// Whether a request is a write may depend on its body, which the event lacks.
		ctx, cancel := context.WithTimeout(c.life, time.Second)
		defer cancel()
		var err error
		if r.Body, err = bodyOf(ctx, c.conn.CallAhead, r.ID, "request"); err != nil {
			r.FetchBody = func(ctx context.Context) (string, error) { return bodyOf(ctx, c.conn.Call, r.ID, "request") }
		}
	}
	f.requests[r.ID] = true
	c.emit(r)
}

// kinds has our word for each destination of the Fetch standard that is not its own.
var kinds = map[string]string{
	"frame": "document", "iframe": "document", "style": "stylesheet", "audio": "media", "video": "media", "track": "texttrack",
	"worker": "script", "sharedworker": "script", "serviceworker": "script",
}

// initiators has the kind of a request with no destination, by what began it.
var initiators = map[string]string{"fetch": "fetch", "xmlhttprequest": "xhr", "beacon": "ping", "ping": "ping"}

func (e networkEvent) kind() string {
	switch r := e.Request; {
	case e.Navigation != "":
		return "document"
	case r.Destination != "":
		return cmp.Or(kinds[r.Destination], r.Destination)
	}
	for _, header := range e.Request.Headers {
		if header.Name == "Accept" && header.Value.Value == "text/event-stream" && e.Request.InitiatorType != "fetch" {
			return "eventsource"
		}
	}
	return cmp.Or(initiators[e.Request.InitiatorType], "other")
}

// bodyOf fetches what a request sent, or what it got: side is "request" or "response".
func bodyOf(ctx context.Context, call func(context.Context, string, wire.Params, any) error, request, side string) (string, error) {
	var data struct{ Bytes bytesValue }
	err := call(ctx, "network.getData", wire.Params{"request": request, "dataType": side}, &data)
	return data.Bytes.String(), err
}

// refusePassword lets the page have the answer that asked for one. A project's credentials are the gateway's to give.
func (c *browserContext) refusePassword(m wire.Message) {
	e := wire.ParamsOf[networkEvent](m)
	if f := c.frame(wire.ParamsOf[frameInfo](m).Context); f != nil && f.parent == nil && e.kind() == "document" {
		f.tab.update(func() {
			f.tab.loading.failures, f.tab.loading.failure = f.tab.loading.failures+1, "net::ERR_INVALID_AUTH_CREDENTIALS"
		})
	}
	engine.InBackground(func(ctx context.Context) {
		_ = c.conn.Call(ctx, "network.continueWithAuth", wire.Params{"request": e.Request.Request, "action": "cancel"}, nil)
	})
}
