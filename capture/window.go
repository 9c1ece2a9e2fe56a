package capture

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// A Window is a small window for controls of our own. It has a browser context to itself, so no page can reach it.
type Window struct {
	tab    *Tab
	script string
	// isolating keeps two calls from each starting the script.
	isolating sync.Mutex
}

// OpenWindow opens a blank window of a size, to the right of one that is beside pixels wide if the screen has room.
// script draws its content, and its value is the object whose methods [Window.Call] calls. It closes with the browser.
func (b *Browser) OpenWindow(ctx context.Context, script string, size schema.Viewport, beside int) (*Window, error) {
	s, err := b.NewSession(ctx, &schema.Spec{Viewport: size}, SessionOptions{})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	// Only a window that a script opens comes without tabs and toolbars, and at a place of our choice.
	opener := s.Tab()
	features := fmt.Sprintf("popup,width=%d,height=%d,top=0,left=%d", size.Width, size.Height, beside+32)
	if err := opener.engine.Evaluate(ctx, nil, `(features) => void open("about:blank", "", features)`, features); err != nil {
		return nil, err
	}
	for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
		if tabs := s.tabsForSteps(); len(tabs) > 1 {
			opener.Close()
			return &Window{tab: tabs[1], script: script}, nil
		}
	}
	return nil, context.Cause(ctx)
}

// Call calls a method of the window's script, waits for it, and decodes its value into result unless
// that is nil. If the window is reloaded, the script starts again. An error means that the window has gone.
func (w *Window) Call(ctx context.Context, result any, method string, args ...any) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.tab.page.Life, cancel)()
	for {
		w.isolating.Lock()
		realm, err := w.tab.engine.Isolate(ctx, w.script)
		w.isolating.Unlock()
		if err == nil {
			err = realm.Call(ctx, result, method, args...)
		}
		if !errors.Is(err, engine.ErrChanged) || ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
