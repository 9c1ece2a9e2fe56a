package runner

import (
	"context"
	"fmt"
	"sync"

	"browserproof/capture"
	"browserproof/internal/leaf/browsername"
)

// Browsers provides the browsers for one run or many. Each starts on first use, and again if it is lost.
// The runs also share their sign-ins.
type Browsers struct {
	// Start starts or reaches the browser of a name, which is "chromium" or "firefox".
	Start func(ctx context.Context, name string) (*capture.Browser, error)
	// Once says that there is only one run, whose context need not be closed before the browser.
	Once bool

	mu      sync.Mutex
	running map[string]*capture.Browser
	signIns signIns
}

// get returns the browser that a spec's "browser" asks for.
func (b *Browsers) get(ctx context.Context, name string) (*capture.Browser, error) {
	name = browsername.OrDefault(name)
	b.mu.Lock()
	defer b.mu.Unlock()
	if browser := b.running[name]; browser != nil && browser.Err() == nil {
		return browser, nil
	} else if browser != nil {
		browser.Close()
		delete(b.running, name)
	}
	browser, err := b.Start(ctx, name)
	if err != nil {
		return nil, err
	}
	if browsername.OrDefault(browsername.OfVersion(browser.Version())) != name {
		defer browser.Close()
		return nil, fmt.Errorf("the spec is for %s, and the browser is %s", browsername.Title(name), browser.Version())
	}
	if b.running == nil {
		b.running = map[string]*capture.Browser{}
	}
	b.running[name] = browser
	return browser, nil
}

// release closes a session that a run has done with. Either may be nil, for a run that borrowed its session or never had one.
func (b *Browsers) release(session *capture.Session) {
	if b != nil && session != nil && !b.Once {
		session.Close()
	}
}

// Close ends the browsers that were started.
func (b *Browsers) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, browser := range b.running {
		browser.Close()
	}
	clear(b.running)
}
