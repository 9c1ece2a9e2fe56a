package capture

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"sync/atomic"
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
	// justOpened is true if the tab has a new address, at which no step has acted yet.
	justOpened atomic.Bool
	// role is whose tab it is, and documents how many it has shown.
	role      *role
	documents atomic.Int32
	// muted is true while what the tab does is no part of the proof.
	muted atomic.Bool
}

func newTab(s *Session, tab engine.Tab, r *role) *Tab {
	life, end := context.WithCancelCause(s.life)
	driver := s.browser.driver
	return &Tab{session: s, engine: tab, role: r, end: end, page: &page.Tab{
		Engine: tab, Playwright: driver.Tab(life, tab, page.PanelScript), Channel: driver.Channel, Life: life, Secrets: s.options.Secrets, Timeout: s.timeout,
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
	base, errBase := url.Parse(t.session.baseFor(t.URL()))
	ref, errRef := url.Parse(reference)
	if errBase != nil || errRef != nil {
		return reference
	}
	return base.ResolveReference(ref).String()
}

// Open loads address. A document that is shown but never ends is not an error here,
// and nor is a download or an answer with no content, which leave the page as it is.
func (t *Tab) Open(ctx context.Context, address string, timeout time.Duration) error {
	return t.openWith(ctx, address, timeout, storage{})
}

// storage is the session storage of one origin.
type storage struct {
	origin  string
	entries [][2]string
}

// sessionStorage is empty for a page that has none, or does not answer.
func (t *Tab) sessionStorage(ctx context.Context) (s storage) {
	ctx, cancel := t.page.Bound(ctx, t.page.Grace())
	defer cancel()
	address, errAddress := url.Parse(t.URL())
	if observer, err := t.page.Observer(ctx); err == nil && errAddress == nil {
		s.origin = address.Scheme + "://" + address.Host
		_ = observer.Call(ctx, &s.entries, "sessionEntries")
	}
	return s
}

func (t *Tab) openWith(ctx context.Context, address string, timeout time.Duration, s storage) error {
	err := t.load(ctx, timeout, func(ctx context.Context) error {
		if len(s.entries) > 0 {
			stop, err := t.engine.SeedSessionStorage(ctx, s.origin, s.entries)
			if err != nil {
				return err
			}
			defer stop(ctx)
		}
		return t.engine.Navigate(ctx, address)
	})
	if err != nil {
		return engine.PageFaultf("could not open %s: %w", address, err)
	}
	t.page.BlankStatus = t.session.log.DocumentStatus(t.engine)
	return nil
}

// load calls begin, which brings a document to the tab, and waits until that is parsed.
func (t *Tab) load(ctx context.Context, timeout time.Duration, begin func(context.Context) error) error {
	ctx, cancel := t.page.Bound(ctx, timeout+t.page.Grace())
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

// Committing is [Tab.Busy] for documents and writes alone.
func (t *Tab) Committing(cutoff time.Time) bool {
	return t.session.log.Committing(t.engine, !t.session.isBeside(t.engine), cutoff)
}

// HeardSince reports whether the tab has had an answer or a message since a time, which
// would explain a change in it. Without polls, reads that keep being repeated are left out.
func (t *Tab) HeardSince(since time.Time, polls bool) bool {
	return t.session.log.HeardSince(t.engine, since, polls)
}

// Text returns the text of the tab and its frames that no style hides. It takes no picture, so the text may not be seen.
func (t *Tab) Text(ctx context.Context) (string, error) {
	ctx, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	root, err := t.page.Read(ctx, nil, true)
	if engine.Recoverable(err) {
		return "", nil
	} else if err != nil {
		return "", t.diagnose(err)
	}
	var words []string
	for f := range root.Documents() {
		for _, segment := range f.Segments {
			if !segment.Hidden && f.Hidden == nil {
				words = append(words, strings.Fields(segment.Text)...)
			}
		}
	}
	return strings.Join(words, " "), nil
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

// AwaitsDocument reports whether the tab is waiting for the answer to a navigation.
func (t *Tab) AwaitsDocument() bool { return t.session.log.AwaitedDocument(t.engine) != "" }
