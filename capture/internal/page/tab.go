// Package page reads a tab's documents through the observer, our script in each
// of them. The observer's source is in the folder js, whose files share one scope:
// observer.js has every call that Go makes, read/ reads the document, see/ locates and
// marks things for their pictures, and scroll/ moves the page for them.
//
// Three terms are used here and in the packages above:
//   - A reading is one pass of the observer over a document: its text, its frames and its shadow roots.
//   - A segment is a run of text in a reading, such as a text node or the label of a control.
//   - A piece is something whose pixels can be examined: an element, or some characters of one segment.
package page

import (
	"context"
	"embed"
	"io/fs"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
)

// Grace is how long past its timeout a call may take before the page is held to be stuck.
const Grace = 3 * time.Second

//go:embed js
var scripts embed.FS

// PanelScript is the part of the observer that finds the page's main scroller.
//
//go:embed js/scroll/panel.js
var PanelScript string

// observerScript is an expression whose value is a document's one observer.
var observerScript = sync.OnceValue(func() string {
	var source strings.Builder
	_ = fs.WalkDir(scripts, "js", func(name string, _ fs.DirEntry, _ error) error {
		text, _ := scripts.ReadFile(name) // a folder gives none
		source.Write(text)
		return nil
	})
	// Under a symbol, no element can stand in for it as a named property of the window.
	return `globalThis[Symbol.for("browserproof")] ??= (() => {"use strict";` + source.String() + "\nreturn new Observer()})()"
})

// A Tab is a tab to be read. One goroutine uses it at a time.
type Tab struct {
	Engine     engine.Tab
	Playwright *act.Tab
	// Channel names the DOM event with which Playwright's selectors hand elements to the observer.
	Channel string
	// Life ends, with the cause, when the tab can no longer be used.
	Life context.Context
	// Secrets gets the passwords and tokens that readings come across.
	Secrets *secret.Set
	// HasDrawnSecrets is true once a secret has been read in a picture. The observers then know where.
	HasDrawnSecrets bool
	// LastURL is the address at the latest reading.
	LastURL string
	// BlankStatus is the status of an answer that left the tab blank, as a download does.
	BlankStatus int

	// Timeout is the spec's. One that was raised also gives more grace to the calls that follow it.
	Timeout time.Duration

	// latest is the latest reading.
	latest *Frame
	// serial numbers readings and tokens.
	serial int
	// slowest is the longest that reading the page has taken.
	slowest time.Duration
	// frames is how many the latest reading found.
	frames int
}

// Bound returns a context that ends with the tab, or after timeout with [engine.ErrUnresponsive].
func (t *Tab) Bound(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	unlink := context.AfterFunc(t.Life, func() { cancel(context.Cause(t.Life)) })
	ctx, stop := context.WithTimeoutCause(ctx, timeout, engine.ErrUnresponsive)
	return ctx, func() {
		unlink()
		stop()
		cancel(nil)
	}
}

// Grace is [Grace], and longer for a page that has shown itself to be large and slow, but not stuck.
// A frame that is out of sight may take a quarter of a second over each call that waits for it to be drawn.
func (t *Tab) Grace() time.Duration {
	return Grace + 3*t.slowest + time.Duration(min(t.frames, limits.Frames))*time.Second/4 + t.extraPatience()
}

// extraPatience is what makes "raise timeoutMs" good advice for a page that is slow at every call.
func (t *Tab) extraPatience() time.Duration {
	const usualTimeout = 10 * time.Second
	return max(0, t.Timeout-usualTimeout) / 4
}

// Observer returns the observer of the tab's own document.
func (t *Tab) Observer(ctx context.Context) (engine.Realm, error) {
	return t.Engine.Isolate(ctx, observerScript())
}

func (t *Tab) nextSerial() int {
	t.serial++
	return t.serial
}
