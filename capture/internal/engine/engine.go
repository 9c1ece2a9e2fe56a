// Package engine is the interface between browserproof and a browser. An engine
// navigates, reports events, runs our scripts where the page cannot reach them,
// and takes pictures. It makes no judgement, and does no step but navigation.
//
// Every call may hang for as long as the browser does, so callers give each one
// a context with a deadline. An engine returns [errors.ErrUnsupported] for what
// its browser cannot do.
package engine

import (
	"context"

	"browserproof/schema"
)

// A Browser is a running browser. Several goroutines may use it at once.
type Browser interface {
	// Version is the browser's name and version.
	Version() string
	// NewContext returns a context and its first tab. listen gets the context's
	// events in order, and must return at once without calling the engine.
	NewContext(ctx context.Context, settings Settings, listen func(Event)) (Context, Tab, error)
	// Ping returns once the browser's own process has answered.
	Ping(ctx context.Context) error
	// Closed is closed once the connection to the browser is gone.
	Closed() <-chan struct{}
	// Close ends a browser that we started, and only lets go of anyone else's.
	Close()
}

// Settings say how the tabs of a context present themselves to a site.
type Settings struct {
	Viewport                      schema.Viewport
	ColorScheme, Locale, Timezone string
	Emulation                     schema.Emulation
	Access                        schema.Access
	// Watcher, if set, is a JavaScript function that runs in every document, isolated
	// from the page. Each text that it passes to its one argument becomes a [WatcherMessage].
	Watcher string
	// Intercept, if set, rules on the requests of all the context's tabs, frames and workers.
	Intercept Interceptor
}

// A Context is a set of tabs that share cookies and storage.
type Context interface {
	CookieJar
	// OpenTab opens another blank tab.
	OpenTab(ctx context.Context) (Tab, error)
	// Cookies returns the cookies of every address. It needs no answer from any page.
	Cookies(ctx context.Context) ([]Cookie, error)
	// Close drops the context and all its state, unless it is someone else's.
	Close(ctx context.Context) error
}

// A Cookie is a cookie's name and value.
type Cookie struct{ Name, Value string }

// A Tab is one page of a context. Values of this type can be compared.
type Tab interface {
	History
	StorageAccess
	// URL is the address as last reported. It is empty until a new tab has its first document.
	URL() string
	// Navigate and Reload return once the new document has begun to arrive. An address that
	// is a download or has no content is no error, and leaves the tab's document as it is.
	Navigate(ctx context.Context, address string) error
	Reload(ctx context.Context) error
	// SeedSessionStorage gives entries to the tab's new documents of an origin, before their scripts run, until stop is called.
	SeedSessionStorage(ctx context.Context, origin string, entries [][2]string) (stop func(context.Context), err error)
	// AwaitParsed returns once the current document has fired DOMContentLoaded.
	AwaitParsed(ctx context.Context) error
	StopLoading(ctx context.Context) error
	Resize(ctx context.Context, size schema.Viewport) error
	BringToFront(ctx context.Context) error

	// Isolate evaluates script, once for each document, where the page can neither see nor
	// change it. The script's value must be an object. A tab is only ever given one script.
	Isolate(ctx context.Context, script string) (Realm, error)
	// Screenshot returns a PNG of the window, without resizing or scrolling it.
	Screenshot(ctx context.Context) ([]byte, error)
	// Cookies returns the cookies that would be sent to addresses, the most specific first.
	Cookies(ctx context.Context, addresses ...string) ([]Cookie, error)

	// Share lets Playwright drive this tab, which it will take for the whole browser.
	Share(ctx context.Context) (Link, error)
	// Ping returns once the page has answered.
	Ping(ctx context.Context) error
	Close(ctx context.Context) error
}

// A Realm is our script in one document. The same document gives the same value
// each time. Once the document is gone, every call returns [ErrChanged].
type Realm interface {
	// Call calls a method of the script's object, waits for it, and decodes its value
	// into result unless that is nil. An exception is returned as a [*ScriptError].
	Call(ctx context.Context, result any, method string, args ...any) error
	// Frame calls a method that returns a frame's element, and isolates the same
	// script in that frame's document. It returns nil if the element holds none.
	Frame(ctx context.Context, method string, args ...any) (Realm, error)
	// Load runs a library beside the script, once, whatever the page's content policy says.
	Load(ctx context.Context, name string, source func() (string, error)) error

	// FindClosedRoots passes each closed shadow root to a method, since no script can find one.
	FindClosedRoots(ctx context.Context, method string) error
	// FindGeneratedText passes to a method each element that has a ::before or an ::after,
	// with the pseudo-element's name and its text as laid out, counters and quotes included.
	FindGeneratedText(ctx context.Context, method string) error
}

// A Link is an address at which one Playwright client can reach one tab.
type Link interface {
	Address() string
	// Protocol is what is spoken there: "cdp" or "bidi".
	Protocol() string
	// SharesFiles reports whether the browser can read this machine's files by their paths.
	SharesFiles() bool
	// Left is closed once the client has come and gone.
	Left() <-chan struct{}
	Close()
}

// A Transport carries whole protocol messages to and from a browser.
type Transport interface {
	Read() ([]byte, error)
	Write([]byte) error
	Close() error
}

// WriteAll writes the messages of an outbox until done is closed, and closes a transport that fails.
// It needs a goroutine of its own, since a frozen peer blocks the writer.
func WriteAll[M interface{ Bytes() []byte }](t Transport, outbox <-chan M, done <-chan struct{}) {
	for {
		select {
		case m := <-outbox:
			if t.Write(m.Bytes()) != nil {
				_ = t.Close()
				return
			}
		case <-done:
			return
		}
	}
}

// A Host runs a browser on another machine. Only the host can hand over the
// files that are downloaded there, so it has to make the contexts.
type Host interface {
	Transport
	// NewContext makes a context, and returns the browser's id for it and the function that drops it.
	NewContext(ctx context.Context, settings Settings, listen func(Event)) (id string, drop func(context.Context) error, err error)
}
