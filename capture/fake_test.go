package capture

import (
	"context"
	"encoding/json"
	"testing"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// A fakeEngine is a browser with one context. What a test does not need is left to the nil interfaces.
type fakeEngine struct {
	engine.Context
	emit   func(engine.Event)
	frozen bool
	closed chan struct{}
}

type fakeBrowser struct{ *fakeEngine }

func (b fakeBrowser) Version() string         { return "Fake/1" }
func (b fakeBrowser) Closed() <-chan struct{} { return b.closed }
func (b fakeBrowser) Close()                  { close(b.closed) }

func (b fakeBrowser) Ping(ctx context.Context) error { return hangIf(ctx, b.frozen) }

func (b fakeBrowser) NewContext(_ context.Context, _ engine.Settings, listen func(engine.Event)) (engine.Context, engine.Tab, error) {
	b.emit = listen
	return b.fakeEngine, b.open("https://shop.test/"), nil
}

func (e *fakeEngine) Cookies(context.Context) ([]engine.Cookie, error) { return nil, nil }
func (e *fakeEngine) Close(context.Context) error                      { return nil }

func (e *fakeEngine) StoredCookies(context.Context) ([]StoredCookie, error) { return nil, nil }
func (e *fakeEngine) Lend(context.Context, string) error                    { return nil }
func (e *fakeEngine) Reclaim(context.Context) error                         { return nil }
func (e *fakeEngine) Reset(context.Context, engine.Tab, bool) error         { return nil }

func (e *fakeEngine) AskWitnesses(context.Context, engine.Tab, string) ([]string, error) {
	return nil, nil
}

func (e *fakeEngine) open(address string) *fakeTab {
	tab := &fakeTab{address: address}
	e.emit(engine.TabOpened{Tab: tab})
	return tab
}

func hangIf(ctx context.Context, stuck bool) error {
	if stuck {
		<-ctx.Done()
	}
	return context.Cause(ctx)
}

// A fakeTab is also its own observer, which reads an empty document.
type fakeTab struct {
	engine.Tab
	engine.Realm
	address string
	stuck   bool
	// thrown is what every call of the observer ends in.
	thrown error
}

func (t *fakeTab) URL() string                                   { return t.address }
func (t *fakeTab) Ping(ctx context.Context) error                { return hangIf(ctx, t.stuck) }
func (t *fakeTab) BringToFront(context.Context) error            { return nil }
func (t *fakeTab) AwaitParsed(context.Context) error             { return nil }
func (t *fakeTab) FindClosedRoots(context.Context, string) error { return nil }

func (t *fakeTab) Evaluate(context.Context, any, string, ...any) error { return nil }

func (t *fakeTab) Isolate(ctx context.Context, _ string) (engine.Realm, error) {
	return t, hangIf(ctx, t.stuck)
}

func (t *fakeTab) Call(_ context.Context, result any, method string, _ ...any) error {
	if t.thrown != nil || method != "read" {
		return t.thrown
	}
	return json.Unmarshal([]byte(`{"url": "`+t.address+`", "title": "Shop"}`), result)
}

func fakeSession(t *testing.T) (*Session, *fakeEngine, *fakeTab) {
	t.Helper()
	fake := &fakeEngine{closed: make(chan struct{})}
	browser, err := open(t.Context(), "", "", func(context.Context, *Browser) (engine.Browser, error) { return fakeBrowser{fake}, nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(browser.Close)
	session, err := browser.NewSession(t.Context(), &schema.Spec{}, SessionOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return session, fake, session.Tab().engine.(*fakeTab)
}
