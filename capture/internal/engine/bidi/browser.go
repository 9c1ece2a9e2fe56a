// Package bidi is the engine for Firefox, which it drives over WebDriver BiDi.
//
// Each context has a Firefox to itself for as long as it lives. Only one window of a Firefox has
// the focus, so contexts that shared one would close each other's menus, and the colour scheme
// is a setting of the whole process. A Firefox whose context has been closed serves the next.
package bidi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/firefox"
)

// A Browser is as many Firefoxes as there have been contexts at one time.
type Browser struct {
	options firefox.Options
	version string
	// life ends when the browser is closed, or any of its Firefoxes has ended.
	life context.Context
	end  context.CancelFunc

	mu        sync.Mutex
	all, idle []*instance
}

// Launch starts the first Firefox.
func Launch(ctx context.Context, o firefox.Options) (*Browser, error) {
	b := &Browser{options: o}
	b.life, b.end = context.WithCancel(context.Background())
	first, err := b.start(ctx, o.Traits)
	if err != nil {
		b.end()
		return nil, err
	}
	b.version = "Firefox/" + first.version
	b.release(first)
	return b, nil
}

func (b *Browser) start(ctx context.Context, traits firefox.Traits) (*instance, error) {
	o := b.options
	o.Traits = traits
	in, err := startInstance(ctx, o)
	if err != nil {
		return nil, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.life.Err() != nil {
		in.process.Kill()
		return nil, engine.ErrClosed
	}
	b.all = append(b.all, in)
	go func() {
		if <-in.conn.Closed(); slices.Contains(b.instances(), in) {
			b.end()
		}
	}()
	return in, nil
}

// acquire returns a Firefox that has no context, and starts one if need be.
func (b *Browser) acquire(ctx context.Context, traits firefox.Traits) (*instance, error) {
	b.mu.Lock()
	at := slices.IndexFunc(b.idle, func(in *instance) bool { return in.traits == traits })
	if at < 0 {
		b.mu.Unlock()
		return b.start(ctx, traits)
	}
	defer b.mu.Unlock()
	in := b.idle[at]
	b.idle = slices.Delete(b.idle, at, at+1)
	return in, nil
}

func (b *Browser) release(in *instance) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, in)
}

// retire ends a Firefox that has no context, which is no loss of the browser.
func (b *Browser) retire(in *instance) {
	b.mu.Lock()
	b.all = slices.DeleteFunc(b.all, func(other *instance) bool { return other == in })
	b.mu.Unlock()
	in.process.Kill()
}

func (b *Browser) instances() []*instance {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.all)
}

// NewContext returns a fresh context with a blank tab.
func (b *Browser) NewContext(ctx context.Context, settings engine.Settings, listen func(engine.Event)) (engine.Context, engine.Tab, error) {
	if settings.Watcher != "" || settings.Intercept != nil {
		return nil, nil, fmt.Errorf("in Firefox, pages cannot be watched and requests cannot be held: %w", errors.ErrUnsupported)
	}
	in, err := b.acquire(ctx, firefox.Traits{Dark: settings.ColorScheme == "dark", ProxiesLoopback: !settings.Access.IsZero()})
	if err != nil {
		return nil, nil, err
	}
	c := newContext(b, in, settings, listen)
	var first engine.Tab
	if err = c.create(ctx); err == nil {
		first, err = c.openFirstTab(ctx)
	}
	if err != nil {
		_ = c.Close(ctx)
		return nil, nil, err
	}
	return c, first, nil
}

// Version is such as "Firefox/153.0".
func (b *Browser) Version() string { return b.version }

// Ping returns once every Firefox has answered.
func (b *Browser) Ping(ctx context.Context) error {
	for _, in := range b.instances() {
		if err := in.conn.Call(ctx, "session.status", nil, nil); err != nil {
			return err
		}
	}
	return nil
}

// Closed is closed once the connection to any Firefox is gone.
func (b *Browser) Closed() <-chan struct{} { return b.life.Done() }

// Close ends every Firefox.
func (b *Browser) Close() {
	b.end()
	for _, in := range b.instances() {
		in.process.Kill()
	}
}
