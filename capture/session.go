package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/traffic"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// SessionOptions say how a session starts.
type SessionOptions struct {
	// StorageState is the path of a Playwright storage state to start from.
	StorageState string
	// Role names the session's first role. See [Session.SwitchRole].
	Role string
	// Axe is the path of axe-core's script, for accessibility assertions.
	Axe string
	// OCR is needed for text assertions with Drawn.
	OCR *OCROptions
	// Secrets gets the secrets that the session meets, and no picture shows any that it holds.
	Secrets *secret.Set
	// Rehearse makes each step wait until it could be done before it is begun,
	// so that one that is cancelled while it waits cannot take effect later.
	Rehearse bool
	// Intercept, if set, may answer requests in the server's place. A proof has none.
	Intercept *Interceptor
	// Recorder, if set, follows a person who uses the session.
	Recorder *Recorder
}

// A Session is a fresh browser context, or one for each of several roles, with their tabs and all that those did.
type Session struct {
	browser *Browser
	// role is the one of roles that acts, and context is its context.
	roles    map[string]*role
	role     *role
	context  engine.Context
	settings engine.Settings
	log      *traffic.Log
	options  SessionOptions
	masks    []string
	timeout  time.Duration
	// life ends when the session is closed or its browser is lost.
	life context.Context
	end  context.CancelCauseFunc
	// snapshots counts the snapshots with references, and lastSnapshot is the tab of the latest.
	snapshots    int
	lastSnapshot *Tab

	mu sync.Mutex
	// tabs are the open ones, oldest first, and current is the one that steps act on.
	tabs    []*Tab
	current *Tab
	// besides are the tabs that [Session.OpenBeside] opened, closed ones too.
	besides map[engine.Tab]bool
	dialogs dialogs
	// loan is set once the session has been lent.
	loan *loan
	// typedSecret is true if the latest step typed into a password field.
	typedSecret bool
}

// NewSession opens a context set up as spec says, with one blank tab; for an
// attached browser, it is the live tab as it stands. The caller must close it.
func (b *Browser) NewSession(ctx context.Context, spec *schema.Spec, o SessionOptions) (*Session, error) {
	if err := b.prepareReader(spec, o.OCR); err != nil {
		return nil, err
	}
	o.Secrets = cmp.Or(o.Secrets, new(secret.Set))
	s := &Session{browser: b, log: traffic.NewLog(spec.IgnoreRequests...), options: o, masks: spec.Mask, besides: map[engine.Tab]bool{}}
	s.role = &role{}
	s.roles = map[string]*role{o.Role: s.role}
	s.life, s.end = context.WithCancelCause(b.life)
	s.dialogs.leftToOthers, s.timeout = b.attached, time.Duration(spec.TimeoutMs)*time.Millisecond
	if err := s.open(ctx, spec); err != nil {
		s.Close()
		if IsPageFault(err) {
			return nil, err
		}
		return nil, fmt.Errorf("could not open a tab: %w", err)
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, spec *schema.Spec) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	settings := engine.Settings{Viewport: spec.Viewport, ColorScheme: spec.ColorScheme, Locale: spec.Locale, Timezone: spec.Timezone, Emulation: spec.Emulation, Access: spec.Access}
	if s.browser.address != "" {
		settings.Watcher = actionsScript
	}
	if recorder := s.options.Recorder; recorder != nil {
		if settings.Watcher, err = recorder.join(s); err != nil {
			return err
		}
	}
	wanted := s.options.StorageState != "" || s.options.Rehearse || NeedsDriver(spec)
	if wanted {
		s.browser.driver.Start()
	}
	settings.Intercept = s.interceptor()
	s.settings = settings
	if err := s.openRole(ctx, s.role); err != nil {
		return err
	}
	t := s.Tab()
	if t.live = s.browser.attached; wanted {
		// The time that the driver takes to start must not come out of the page's.
		if err := s.browser.driver.Await(ctx); err != nil {
			return err
		}
		// Playwright can lose a frame of another site that comes while it joins.
		t.page.Playwright.AwaitJoin(ctx)
	}
	if s.options.StorageState == "" {
		return nil
	}
	return t.page.Playwright.SetStorageState(ctx, s.options.StorageState)
}

// onEvent only records, since the engine waits for it.
func (s *Session) onEvent(event engine.Event) {
	if recorder := s.options.Recorder; recorder != nil {
		recorder.onEvent(event)
	}
	switch e := event.(type) {
	case engine.TabEnded:
		s.release(e.Tab, e.Cause)
	case engine.Navigated:
		if t := s.tabOf(e.Tab); t != nil {
			t.justOpened.Store(true)
		}
		if !s.isBeside(e.Tab) && !engine.IsBlank(e.URL) {
			s.log.Note(e.Tab, "navigation", e.URL)
		}
	case engine.DialogOpened:
		s.answer(e)
	case engine.WatcherMessage:
		s.noteAction(e)
	case engine.PowerUsed, engine.Planted, engine.WitnessMessage:
		s.noteAgent(e)
	case engine.RequestBegan:
		s.options.Secrets.AddAddress(e.URL)
		for name, value := range e.Headers {
			s.options.Secrets.AddHeader(name, value)
		}
	}
	s.log.Record(event)
}

func (s *Session) adopt(tab engine.Tab, r *role) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tabs) >= limits.Tabs {
		go closeSoon(tab)
		return
	}
	s.tabs = append(s.tabs, newTab(s, tab, r))
	if address := tab.URL(); !engine.IsBlank(address) {
		s.log.Note(tab, "navigation", address)
	}
}

func (s *Session) release(tab engine.Tab, cause error) {
	t := s.tabOf(tab)
	if t == nil {
		return
	}
	if t.end(cause); errors.Is(cause, engine.ErrTabClosed) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tabs = slices.DeleteFunc(s.tabs, func(other *Tab) bool { return other == t })
	}
}

// tabOf returns the open tab around an engine's, or nil.
func (s *Session) tabOf(tab engine.Tab) *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.engine == tab }); at >= 0 {
		return s.tabs[at]
	}
	return nil
}

// tabsForSteps returns the tabs that a step or an agent can turn to, oldest first.
func (s *Session) tabsForSteps() []*Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.tabs), func(t *Tab) bool { return t.role != s.role || s.besides[t.engine] || t.engine.URL() == "" })
}

func (s *Session) isBeside(tab engine.Tab) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.besides[tab]
}

// Tab returns the tab that steps act on. If that has closed itself, as a
// sign-in window does, the one that they acted on before takes its place.
func (s *Session) Tab() *Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	for errors.Is(context.Cause(s.current.page.Life), engine.ErrTabClosed) && s.current.previous != nil {
		closed := s.current
		s.current, closed.previous = closed.previous, nil
	}
	return s.current
}

func (s *Session) switchTo(t *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t != s.current {
		t.previous, s.current = s.current, t
	}
}

// OpenBeside opens address in a new tab that steps do not see. It starts with a copy of the
// current tab's session storage, which a reload would keep. The caller must close it.
func (s *Session) OpenBeside(ctx context.Context, address string, timeout time.Duration) (*Tab, error) {
	t, err := s.openHidden(ctx)
	if err != nil {
		return nil, err
	}
	if err := t.openWith(ctx, address, timeout, s.Tab().sessionStorage(ctx)); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// openHidden opens a blank tab that steps do not see.
func (s *Session) openHidden(ctx context.Context) (*Tab, error) {
	opening, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	opened, err := s.context.OpenTab(opening)
	if err != nil {
		return nil, err
	}
	t := s.tabOf(opened)
	if t == nil {
		return nil, engine.PageFaultf("the page has opened %d tabs, which is the limit", limits.Tabs)
	}
	s.mu.Lock()
	s.besides[opened] = true
	s.mu.Unlock()
	return t, nil
}

// CountFrom sets the time that diagnostics and events count from. At first it is when the session was opened.
func (s *Session) CountFrom(started time.Time) { s.log.CountFrom(started) }

// SetupEnds notes that the requests so far are not the work of the task, so that a long poll among them is not taken for a write.
func (s *Session) SetupEnds() { s.log.SetupEnds() }

// Mask replaces the selectors of what pictures paint over.
func (s *Session) Mask(selectors []string) { s.masks = selectors }

// Diagnostics returns what has gone wrong in the session's pages so far.
func (s *Session) Diagnostics() schema.Diagnostics { return s.log.Diagnostics() }

// Events returns the first of the session's navigations and of an agent's actions, and how many there were.
func (s *Session) Events() (list []schema.Event, count int) { return s.log.Events() }

// Close drops the contexts of all roles, and all their state. A browser that cannot is ended.
func (s *Session) Close() {
	s.end(engine.ErrTabClosed)
	for _, r := range s.roles {
		s.closeRole(r)
	}
}
