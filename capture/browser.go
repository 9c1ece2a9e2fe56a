// Package capture drives a browser and records what it shows, as plain data and
// pictures. Playwright acts; an observer looks, through the DevTools protocol
// and from an isolated world that the page's scripts cannot reach.
package capture

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/sync/errgroup"

	"browserproof/capture/internal/chromium"
	"browserproof/capture/internal/devtools"
	"browserproof/internal/leaf/scratch"
	"browserproof/schema"
)

// startTimeout bounds starting the browser and the driver, and opening a context or a tab.
const startTimeout = 30 * time.Second

// LaunchOptions name the programs to start.
type LaunchOptions struct {
	// Node runs the Playwright driver that is in the folder Driver.
	Node, Driver string
	// Browser is the path of a Chromium.
	Browser string
	Headed  bool
	// NoSandbox turns Chromium's sandbox off. For root it is always off.
	NoSandbox bool
	// Lend, if set, makes a browser for an agent to use, with windows of that size. It serves one session.
	Lend *schema.Viewport
}

// A tenure says whose browser it is.
type tenure int

const (
	launched tenure = iota
	lent
	attached
)

// A Browser is a running Chromium. Several goroutines may use it, each with its own [Session].
type Browser struct {
	tenure tenure
	// process is nil for a browser that someone else runs.
	process *chromium.Process
	// conn is nil for a Playwright server's browser.
	conn    *devtools.Conn
	version string
	relay   *devtools.Relay
	driver  *driver
	actor   playwright.Browser
	dir     *scratch.Folder
	// channel names the event by which selectors hand elements to the observer.
	channel string

	// life ends, with the cause, when the browser can no longer be used.
	life    context.Context
	end     context.CancelCauseFunc
	closing sync.Once
}

func newBrowser(tenure tenure) (*Browser, error) {
	dir, err := scratch.New()
	if err != nil {
		return nil, err
	}
	b := &Browser{tenure: tenure, dir: dir, channel: rand.Text()}
	b.life, b.end = context.WithCancelCause(context.Background())
	return b, nil
}

// Launch starts a browser. The caller must close it.
func Launch(ctx context.Context, o LaunchOptions) (*Browser, error) {
	b, err := newBrowser(launched)
	if err != nil {
		return nil, err
	}
	options := chromium.Options{Path: o.Browser, Headed: o.Headed, NoSandbox: o.NoSandbox, Dir: b.dir.Path}
	if o.Lend != nil {
		b.tenure, options.Port, options.Window = lent, true, fmt.Sprintf("%d,%d", o.Lend.Width, o.Lend.Height)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %v", startTimeout))
	defer cancel()
	starts, both := errgroup.WithContext(ctx)
	starts.Go(func() (err error) {
		b.driver, err = startDriver(both, o.Node, o.Driver, b.channel)
		return err
	})
	starts.Go(func() (err error) {
		b.process, err = chromium.Start(both, options)
		return err
	})
	if err = starts.Wait(); err == nil {
		b.conn, b.version = b.process.Conn, b.process.Version
		err = b.connect(ctx, func(*devtools.Relay) {})
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// connect gives the driver the browser, through a relay that prepare may set up.
func (b *Browser) connect(ctx context.Context, prepare func(*devtools.Relay)) (err error) {
	conn := b.conn
	go func() {
		<-conn.Closed()
		b.end(devtools.ErrClosed)
	}()
	if b.relay, err = conn.Relay(ctx); err != nil {
		return err
	}
	prepare(b.relay)
	b.actor, err = await(ctx, b.life, func() (playwright.Browser, error) {
		return b.driver.Chromium.ConnectOverCDP(b.relay.Address, playwright.BrowserTypeConnectOverCDPOptions{
			IsLocal: new(true), NoDefaults: new(b.tenure == attached), ArtifactsDir: new(filepath.Join(b.dir.Path, "downloads")),
		})
	})
	if err != nil {
		return fmt.Errorf("the Playwright driver did not reach the browser: %w", err)
	}
	go func() {
		select {
		case <-b.relay.Left():
			b.end(errors.New("the Playwright driver ended"))
		case <-b.life.Done():
		}
	}()
	return nil
}

// Version is the browser's name and version.
func (b *Browser) Version() string { return b.version }

// Err returns why the browser can no longer be used, or nil.
func (b *Browser) Err() error { return context.Cause(b.life) }

// Close ends the driver, and the browser if it is ours, and removes their files.
func (b *Browser) Close() {
	b.closing.Do(func() {
		patience := time.Second
		if b.Err() != nil { // the driver may be what is stuck
			patience = 0
		}
		b.end(devtools.ErrClosed)
		var ends sync.WaitGroup
		// The relay goes first, so that nothing that the driver says on leaving reaches the browser.
		if b.relay != nil {
			b.relay.Close()
		}
		if b.driver != nil {
			ends.Go(func() { b.driver.stop(patience) })
		}
		if b.process != nil {
			b.process.Kill()
		} else if b.conn != nil {
			b.conn.Close()
		}
		ends.Wait()
		b.dir.Remove()
	})
}

// answers reports whether the browser's own process responds.
func (b *Browser) answers() bool {
	ctx, cancel := context.WithTimeout(b.life, time.Second)
	defer cancel()
	return b.conn == nil || b.conn.Call(ctx, "Browser.getVersion", nil, nil) == nil
}
