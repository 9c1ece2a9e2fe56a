// Package capture drives a browser and records what it shows, as plain data and pictures.
//
// A [Browser] is launched, attached to or connected to. Whichever it is, it gives the same
// kind of [Session]: an engine navigates, listens and looks, from where the page's scripts
// cannot reach it, and Playwright joins a tab when a step or a selector first needs it.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi"
	"browserproof/capture/internal/engine/bidi/firefox"
	"browserproof/capture/internal/engine/cdp"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/internal/leaf/scratch"
	"browserproof/schema"
)

// startTimeout bounds starting the browser, and opening a context or a tab.
const startTimeout = 30 * time.Second

var errBrowserStuck = errors.New("the browser is not responding")

// LaunchOptions name the programs to start.
type LaunchOptions struct {
	// Node runs the Playwright driver that is in the folder Driver.
	Node, Driver string
	// Browser is the path of a Chromium or, with Firefox, of a Firefox.
	Browser string
	Firefox bool
	Headed  bool
	// NoSandbox turns Chromium's sandbox off. For root it is always off.
	NoSandbox bool
	// Lend, if set, makes a browser for an agent to use, with windows of that size. It serves one session.
	Lend *schema.Viewport
	// Access, if set, is that of the one session of a browser to be lent. Other sessions take theirs from their specs.
	Access *schema.Access
	// EarlyDriver starts the driver beside the browser, and not when it is first needed. See [NeedsDriver].
	EarlyDriver bool
}

// AttachOptions name a live tab, and the driver that serves selectors for it.
type AttachOptions struct {
	Node, Driver string
	// Endpoint is a debugging port, an http or ws address, or a profile folder.
	Endpoint string
	// Tab picks the tab by a part of its address or title, in which * is any
	// text, or by its id. Without it the active tab is taken.
	Tab string
	// Timeout bounds reaching the browser and the tab's first answer.
	Timeout time.Duration
}

// PipeOptions name a live tab whose browser has no port, and the driver that serves selectors for it.
type PipeOptions struct {
	Node, Driver string
	// In and Out carry the browser's DevTools protocol, as messages that end in a zero byte.
	In  io.ReadCloser
	Out io.WriteCloser
	// TargetID is the browser's id for the tab.
	TargetID string
}

// ConnectOptions name a Playwright server, and the driver that talks to it.
type ConnectOptions struct {
	Node, Driver string
	// Endpoint is the server's ws or wss address.
	Endpoint string
}

// A Browser is a running Chromium or Firefox. Several goroutines may use it, each with its own [Session].
type Browser struct {
	engine engine.Browser
	driver *act.Driver
	dir    *scratch.Folder
	// address is set for a browser that is to be lent, and attached for someone else's.
	address  string
	attached bool
	reader   readerState

	// life ends, with the cause, when the browser can no longer be used.
	life    context.Context
	end     context.CancelCauseFunc
	closing sync.Once
}

// Launch starts a browser. The caller must close it.
func Launch(ctx context.Context, o LaunchOptions) (*Browser, error) {
	return open(ctx, o.Node, o.Driver, func(ctx context.Context, b *Browser) (engine.Browser, error) {
		if o.EarlyDriver {
			b.driver.Start()
		}
		if o.Firefox && o.Lend != nil {
			return nil, fmt.Errorf("only Chromium can be lent to an agent: %w", errors.ErrUnsupported)
		} else if o.Firefox {
			return bidi.Launch(ctx, firefox.Options{Path: o.Browser, Headed: o.Headed, Dir: b.dir.Path})
		}
		options := chromium.Options{Path: o.Browser, Headed: o.Headed, NoSandbox: o.NoSandbox, Dir: b.dir.Path}
		if o.Lend == nil {
			return cdp.Launch(ctx, options)
		}
		options.Window = fmt.Sprintf("%d,%d", o.Lend.Width, o.Lend.Height)
		launched, err := cdp.LaunchToLend(ctx, options, *cmp.Or(o.Access, new(schema.Access)))
		if err == nil {
			b.address = launched.Address()
		}
		return launched, err
	})
}

// Attach reaches one tab of a browser that someone else runs. A [Session] of
// the result is that tab as it stands. Closing leaves the browser running.
func Attach(ctx context.Context, o AttachOptions) (*Browser, error) {
	return open(ctx, o.Node, o.Driver, func(ctx context.Context, b *Browser) (engine.Browser, error) {
		b.attached = true
		return cdp.Attach(ctx, o.Endpoint, o.Tab, o.Timeout)
	})
}

// AttachPipe is [Attach] through the browser's owner. Closing closes the pipe.
func AttachPipe(ctx context.Context, o PipeOptions) (*Browser, error) {
	return open(ctx, o.Node, o.Driver, func(ctx context.Context, b *Browser) (engine.Browser, error) {
		b.attached = true
		return cdp.AttachPipe(ctx, o.In, o.Out, o.TargetID)
	})
}

// Connect uses the Chromium of a Playwright server as [Launch] uses a local one.
func Connect(ctx context.Context, o ConnectOptions) (*Browser, error) {
	return open(ctx, o.Node, o.Driver, func(ctx context.Context, b *Browser) (engine.Browser, error) {
		host, err := b.driver.Connect(ctx, o.Endpoint)
		if err != nil {
			return nil, err
		}
		return cdp.Connect(ctx, host)
	})
}

// NeedsDriver reports whether a spec is likely to need Playwright. One with no steps and only plain CSS targets does not.
func NeedsDriver(spec *schema.Spec) bool { return act.IsNeededFor(spec) }

// CheckEndpoint returns an error if endpoint is not a port, an http or ws address, or a folder.
func CheckEndpoint(endpoint string) error { return cdp.CheckEndpoint(endpoint) }

// open makes a Browser around the engine that start returns.
func open(ctx context.Context, node, driver string, start func(context.Context, *Browser) (engine.Browser, error)) (*Browser, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	b := &Browser{dir: dir}
	b.life, b.end = context.WithCancelCause(context.Background())
	b.driver = act.NewDriver(node, driver, dir.Path, b.end)
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %v", startTimeout))
	defer cancel()
	started, err := start(ctx, b)
	if err != nil {
		b.Close()
		return nil, err
	}
	b.engine = started
	go func() {
		<-started.Closed()
		b.end(engine.ErrClosed)
	}()
	return b, nil
}

// Address is the http address at which an agent reaches a browser that was launched to be lent.
func (b *Browser) Address() string { return b.address }

// Version is the browser's name and version.
func (b *Browser) Version() string { return b.engine.Version() }

// Err returns why the browser can no longer be used, or nil.
func (b *Browser) Err() error { return context.Cause(b.life) }

// Close ends the driver, and the browser if it is ours, and removes their files.
func (b *Browser) Close() {
	b.closing.Do(func() {
		patience := time.Second
		if b.Err() != nil { // the driver may be what is stuck
			patience = 0
		}
		b.end(engine.ErrClosed)
		var ends sync.WaitGroup
		ends.Go(func() { b.driver.Stop(patience) })
		ends.Go(b.reader.close)
		if b.engine != nil {
			b.engine.Close()
		}
		ends.Wait()
		b.dir.Remove()
	})
}

// IsPageFault reports whether the cause of an error lies in the site or its
// tabs, which whoever works on the site can mend, and not in the browser or its set-up.
func IsPageFault(err error) bool {
	_, is := errors.AsType[*engine.PageFault](err)
	return is
}
