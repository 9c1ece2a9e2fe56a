package capture

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
)

// A Tab is one page of a [Session]. One goroutine uses it at a time.
type Tab struct {
	session *Session
	engine  engine.Tab
	page    *page.Tab
	// end ends the page's life, with the reason why the tab can no longer be used.
	end context.CancelCauseFunc
	// live is true for someone else's tab, of whose navigations we are not told.
	live bool
	// previous is the tab that steps acted on until they switched to this one.
	previous *Tab
}

func newTab(s *Session, tab engine.Tab) *Tab {
	life, end := context.WithCancelCause(s.life)
	driver := s.browser.driver
	return &Tab{session: s, engine: tab, end: end, page: &page.Tab{
		Engine: tab, Playwright: driver.Tab(life, tab), Channel: driver.Channel, Life: life, Secrets: s.options.Secrets,
	}}
}

// URL returns the tab's address as last reported, without asking the page.
func (t *Tab) URL() string {
	if t.live {
		return cmp.Or(t.page.LastURL, t.engine.URL())
	}
	return t.engine.URL()
}

// Resolve returns the address that a step or an "at" means on this tab.
func (t *Tab) Resolve(reference string) string {
	if reference == "." {
		return t.URL()
	}
	base, errBase := url.Parse(t.URL())
	ref, errRef := url.Parse(reference)
	if errBase != nil || errRef != nil {
		return reference
	}
	return base.ResolveReference(ref).String()
}

// Open loads address. A document that is shown but never ends is not an error here.
func (t *Tab) Open(ctx context.Context, address string, timeout time.Duration) error {
	if err := t.load(ctx, timeout, func(ctx context.Context) error { return t.engine.Navigate(ctx, address) }); err != nil {
		return engine.PageFaultf("could not open %s: %w", address, err)
	}
	return nil
}

// load calls begin, which brings a document to the tab, and waits until that is parsed.
func (t *Tab) load(ctx context.Context, timeout time.Duration, begin func(context.Context) error) error {
	ctx, cancel := t.page.Bound(ctx, timeout+page.Grace)
	defer cancel()
	late := engine.PageFaultf("no answer in %v", timeout)
	inTime, cancel := context.WithTimeoutCause(ctx, timeout, late)
	defer cancel()
	err := begin(inTime)
	if errors.Is(err, late) {
		// Until it stops loading, the tab answers nothing else.
		if err := t.engine.StopLoading(ctx); errors.Is(err, engine.ErrUnresponsive) {
			return t.diagnose(err)
		}
	}
	if err == nil {
		if err = t.engine.AwaitParsed(inTime); errors.Is(err, late) {
			err = t.engine.Ping(ctx)
		}
	}
	return t.diagnose(err)
}

// Busy reports whether the tab is not settled: it waits for a document, for a
// write that a step began, or for a read that has not had its time. Other than
// documents, requests that began after cutoff do not count, so that a page
// that is never quiet is judged all the same.
func (t *Tab) Busy(cutoff time.Time) bool {
	return t.session.log.Busy(t.engine, !t.session.isBeside(t.engine), cutoff)
}

// Writing reports whether a write that a step began has not been answered yet.
func (t *Tab) Writing() bool { return t.session.log.Writing() }

// Close closes the tab.
func (t *Tab) Close() { closeSoon(t.engine) }

func closeSoon(tab engine.Tab) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = tab.Close(ctx)
}
