package runner

import (
	"context"
	"sync"

	"browserproof/capture"
)

// Browsers provides the browser for one run or many. It starts on first use, and again if it is lost.
// The runs also share its sign-ins.
type Browsers struct {
	// Start starts or reaches a browser.
	Start func(context.Context) (*capture.Browser, error)
	// Once says that there is only one run, whose context need not be closed before the browser.
	Once bool

	mu      sync.Mutex
	current *capture.Browser
	signIns signIns
}

func (b *Browsers) get(ctx context.Context) (browser *capture.Browser, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil && b.current.Err() != nil {
		b.current.Close()
		b.current = nil
	}
	if b.current == nil {
		b.current, err = b.Start(ctx)
	}
	return b.current, err
}

// release closes a session that a run has done with. Either may be nil, for a run that borrowed its session or never had one.
func (b *Browsers) release(session *capture.Session) {
	if b != nil && session != nil && !b.Once {
		session.Close()
	}
}

// Close ends the browser, if one was started.
func (b *Browsers) Close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current != nil {
		b.current.Close()
		b.current = nil
	}
}
