package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// SessionOptions say how a session starts.
type SessionOptions struct {
	// StorageState is the path of a Playwright storage state to start from.
	StorageState string
	// Axe is the path of axe-core's script, for accessibility assertions.
	Axe string
	// Secrets gets the secrets that the session meets, and no picture shows any that it holds.
	Secrets *secret.Set
	// Rehearse makes each step wait until it could be done before it is begun,
	// so that one that is cancelled while it waits cannot take effect later.
	Rehearse bool
}

// A Session is a fresh browser context, with its tabs and all that they did.
type Session struct {
	browser   *Browser
	context   playwright.BrowserContext
	traffic   traffic
	errors    diagnostics
	downloads downloads
	events    events
	axe       string
	// emulated is the spec whose settings each tab has to be given by itself, if any.
	emulated   *schema.Spec
	secrets    *secret.Set
	mask       []string
	rehearse   bool
	references references

	mu sync.Mutex
	// pages are the open tabs, oldest first, but for those opened by [Session.OpenBeside].
	pages []playwright.Page
	tabs  map[playwright.Page]*Tab
	tab   *Tab
	// besides are the tabs opened by [Session.OpenBeside], closed ones too.
	besides []playwright.Page
	// step is the latest step, which says how to answer a dialog.
	step schema.Step
	// typedSecret is true if that step typed into a password field.
	typedSecret bool
	// handsOff is true while someone else holds the browser, and unanswered are the dialogs left to them.
	handsOff   bool
	unanswered []playwright.Dialog
	// answered is when we last answered a dialog.
	answered time.Time
}

// NewSession opens a context set up as spec says, with one blank tab; for an
// attached browser, it is the live tab as it stands. The caller must close it.
func (b *Browser) NewSession(ctx context.Context, spec *schema.Spec, o SessionOptions) (_ *Session, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errUnresponsive)
	defer cancel()
	s := &Session{browser: b, tabs: map[playwright.Page]*Tab{}, secrets: cmp.Or(o.Secrets, new(secret.Set)), mask: spec.Mask, axe: o.Axe, rehearse: o.Rehearse}
	s.CountFrom(time.Now())
	if b.conn == nil {
		s.downloads.copies = b.dir.Path
	}
	switch b.tenure {
	case attached:
		err = s.adoptLiveTab(ctx)
	case lent:
		err = s.useDefaultContext(ctx, spec, o.StorageState)
	default:
		err = s.useNewContext(ctx, spec, o.StorageState)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("could not open a tab: %w", tidy(err))
	}
	return s, nil
}

func (s *Session) useNewContext(ctx context.Context, spec *schema.Spec, storageState string) (err error) {
	s.context, err = await(ctx, s.browser.life, func() (playwright.BrowserContext, error) {
		return s.browser.actor.NewContext(playwright.BrowserNewContextOptions{
			Viewport:         &playwright.Size{Width: spec.Viewport.Width, Height: spec.Viewport.Height},
			ColorScheme:      optional(playwright.ColorScheme(spec.ColorScheme)),
			Locale:           optional(spec.Locale),
			TimezoneId:       optional(spec.Timezone),
			StorageStatePath: optional(storageState),
			ServiceWorkers:   playwright.ServiceWorkerPolicyBlock,
		})
	})
	if err != nil {
		return err
	}
	s.listen()
	if s.tab, err = s.newTab(ctx); err != nil {
		return err
	}
	return s.tab.connect(ctx)
}

func optional[T comparable](v T) *T {
	if v == *new(T) {
		return nil
	}
	return &v
}

// listen subscribes to the context's events. Handlers only record: one that called the driver would deadlock.
func (s *Session) listen() {
	s.context.OnPage(s.adopt)
	s.context.OnRequest(func(r playwright.Request) {
		s.traffic.began(r)
		s.learnRequest(r)
	})
	s.context.OnResponse(func(r playwright.Response) {
		s.traffic.answered(r)
		s.errors.response(r)
	})
	s.context.OnRequestFinished(func(r playwright.Request) { s.traffic.ended(r, nil) })
	s.context.OnRequestFailed(func(r playwright.Request) {
		s.traffic.ended(r, r.Failure())
		s.errors.failure(r)
	})
	s.context.OnConsole(s.errors.console)
	s.context.OnWebError(s.errors.exception)
	s.context.OnDialog(func(d playwright.Dialog) { go s.answer(d) })
}

func (s *Session) adopt(page playwright.Page) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tabs) >= limits.Tabs {
		go func() { _ = page.Close() }()
		return
	}
	t := newTab(s, page)
	s.pages, s.tabs[page] = append(s.pages, page), t
	if address := page.URL(); !emptyTab.MatchString(address) {
		s.events.add(page, "navigation", address)
	}
	page.OnFrameNavigated(func(f playwright.Frame) {
		if f.ParentFrame() == nil && !s.wasBeside(page) {
			s.events.add(page, "navigation", f.URL())
		}
	})
	page.OnDownload(s.downloads.add)
	page.OnDOMContentLoaded(s.traffic.documentReplaced)
	page.OnCrash(func(playwright.Page) { t.end(errors.New("the page crashed")) })
	page.OnClose(func(playwright.Page) {
		t.end(errTabClosed)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unlist(page)
		delete(s.tabs, page)
	})
}

func (s *Session) unlist(page playwright.Page) {
	s.pages = slices.DeleteFunc(s.pages, func(p playwright.Page) bool { return p == page })
}

func (s *Session) newTab(ctx context.Context) (*Tab, error) {
	page, err := await(ctx, s.browser.life, s.context.NewPage)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tabs[page] == nil {
		return nil, fmt.Errorf("the page has opened %d tabs, which is the limit", limits.Tabs)
	}
	return s.tabs[page], nil
}

// answer dismisses a dialog unless the latest step says to accept it. Leaving a page is accepted.
func (s *Session) answer(d playwright.Dialog) {
	s.mu.Lock()
	step, t := s.step, s.tabs[d.Page()]
	theirs := s.handsOff && (t == nil || !t.beside)
	if theirs {
		s.unanswered = append(s.unanswered[max(0, len(s.unanswered)-limits.Tabs):], d)
	} else {
		s.answered = time.Now()
	}
	s.mu.Unlock()
	if theirs {
		s.errors.dialog(d, "opened")
		return
	}
	if step.Dialog == "accept" || step.Dialog == "" && d.Type() == "beforeunload" {
		s.errors.dialog(d, "accepted")
		text := d.DefaultValue()
		if step.PromptText != "" {
			text = step.PromptText
		}
		_ = d.Accept(text)
		return
	}
	s.errors.dialog(d, "dismissed")
	_ = d.Dismiss()
}

func (s *Session) justAnsweredADialog() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.answered) < time.Second
}

// Tab returns the tab that steps act on. If that has closed itself, as a
// sign-in window does, the one that they acted on before takes its place.
func (s *Session) Tab() *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	for errors.Is(context.Cause(s.tab.life), errTabClosed) && s.tab.before != nil {
		closed := s.tab
		s.tab, closed.before = closed.before, nil
	}
	return s.tab
}

// OpenBeside opens address in a new tab that steps do not see. The caller must close it.
func (s *Session) OpenBeside(ctx context.Context, address string, timeout time.Duration) (*Tab, error) {
	opening, cancel := context.WithTimeoutCause(ctx, startTimeout, errUnresponsive)
	defer cancel()
	t, err := s.newTab(opening)
	if err != nil {
		return nil, tidy(err)
	}
	s.mu.Lock()
	s.unlist(t.page)
	t.beside, s.besides = true, append(s.besides, t.page)
	s.mu.Unlock()
	if s.browser.tenure == attached {
		err = t.mirror(opening, s.Tab())
	} else if s.emulated != nil {
		err = t.emulate(opening, s.emulated)
	}
	if err == nil {
		err = t.Open(ctx, address, timeout)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

func (s *Session) driverAnswers() bool {
	ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond)
	defer cancel()
	_, err := await(ctx, s.browser.life, func() ([]playwright.Cookie, error) { return s.context.Cookies("http://unused.invalid") })
	return err == nil
}

func (s *Session) wasBeside(page playwright.Page) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.besides, page)
}

// CountFrom sets the time that diagnostics and events count from. At first it is when the session was opened.
func (s *Session) CountFrom(started time.Time) {
	s.errors.mu.Lock()
	defer s.errors.mu.Unlock()
	s.events.mu.Lock()
	defer s.events.mu.Unlock()
	s.errors.started, s.events.started = started, started
}

// Mask replaces the selectors of what pictures paint over.
func (s *Session) Mask(selectors []string) { s.mask = selectors }

// Diagnostics returns what has gone wrong in the session's pages so far.
func (s *Session) Diagnostics() schema.Diagnostics { return s.errors.all() }

// Close drops the context and all its state. A browser that cannot is ended.
func (s *Session) Close() {
	if s.context == nil || s.browser.tenure != launched {
		return
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), 5*time.Second, errUnresponsive)
	defer cancel()
	if err := awaitDone(ctx, s.browser.life, func() error { return s.context.Close() }); errors.Is(err, errUnresponsive) {
		s.browser.end(errors.New("the browser is not responding"))
	}
}
