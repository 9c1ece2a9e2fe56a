package bidi

import (
	"context"
	"sync"
	"sync/atomic"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
	"browserproof/schema"
)

// A tab is one page. Its id is also that of its main frame.
type tab struct {
	context *browserContext
	main    *frame
	id      string
	// hidden is true for a tab that Playwright opened for itself.
	hidden bool
	// relay is set once Playwright has been shown the tab.
	relay atomic.Pointer[relay]
	// life ends, with the cause, when the tab does. Firefox never answers a call to a page that has gone meanwhile.
	life context.Context
	end  context.CancelCauseFunc
	// visiting is true while every request is to get an empty page.
	visiting atomic.Bool

	mu sync.Mutex
	// changed is closed, and replaced, whenever one of the fields below changes.
	changed chan struct{}
	url     string
	realms  map[string]*realm
	loading loading
}

func newTab(c *browserContext, main *frame, hiddenFor *relay) *tab {
	t := &tab{context: c, main: main, id: main.id, hidden: hiddenFor != nil, changed: make(chan struct{}), realms: map[string]*realm{}, loading: loading{parsed: true}}
	t.life, t.end = context.WithCancelCause(context.Background())
	t.relay.Store(hiddenFor)
	return t
}

func (t *tab) finish(cause error) {
	if t.life.Err() != nil { // one that has crashed is closed later
		return
	}
	if t.end(cause); !t.hidden {
		t.context.emit(engine.TabEnded{Tab: t, Cause: cause})
	}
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
		done, changed := reached(), t.changed
		t.mu.Unlock()
		if done {
			return context.Cause(t.life)
		}
		select {
		case <-changed:
		case <-t.life.Done():
			return context.Cause(t.life)
		case <-t.context.conn.Closed():
			return engine.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// call sends a command about the tab or one of its frames, and gives up when the tab ends.
func (t *tab) call(ctx context.Context, method string, params wire.Params, result any) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(t.life, func() { cancel(context.Cause(t.life)) })()
	return t.context.conn.Call(ctx, method, params, result)
}

func (t *tab) URL() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.url
}

func (t *tab) BringToFront(ctx context.Context) error {
	return t.call(ctx, "browsingContext.activate", wire.Params{"context": t.id}, nil)
}

func (t *tab) Resize(ctx context.Context, size schema.Viewport) error {
	return t.context.conn.Batch(ctx,
		wire.Command{Method: "browsingContext.setViewport", Params: wire.Params{"context": t.id, "viewport": dimensions(size)}},
		wire.Command{Method: "emulation.setScreenSettingsOverride", Params: wire.Params{"contexts": []string{t.id}, "screenArea": t.context.screenAround(size)}})
}

func (t *tab) Screenshot(ctx context.Context) ([]byte, error) {
	var taken struct{ Data []byte }
	err := t.call(ctx, "browsingContext.captureScreenshot", wire.Params{"context": t.id}, &taken)
	return taken.Data, asChange(err)
}

// Ping takes a refusal for an answer, since that comes of a document that has just been replaced.
func (t *tab) Ping(ctx context.Context) error {
	if _, err := t.callFunction(ctx, isolatedIn(t.id), "() => {}", nil); !engine.Recoverable(err) {
		return err
	}
	return nil
}

func (t *tab) Close(ctx context.Context) error {
	return t.context.conn.Call(ctx, "browsingContext.close", wire.Params{"context": t.id}, nil)
}

func (f *frame) onDialog(m wire.Message) {
	t, e := f.tab, wire.ParamsOf[struct{ Type, Message, DefaultValue string }](m)
	t.context.emit(engine.DialogOpened{Tab: t, Kind: e.Type, Message: e.Message, Default: e.DefaultValue, Answer: func(accept bool, text string) {
		engine.InBackground(func(ctx context.Context) {
			_ = t.call(ctx, "browsingContext.handleUserPrompt", wire.Params{"context": f.id, "accept": accept, "userText": text}, nil)
		})
	}})
}
