package capture

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
)

// A role is one user of a [Session], with cookies, storage and tabs of their own. The session's lock guards its fields.
type role struct {
	context engine.Context
	// origins are those at which it may have stored something.
	origins []string
	// state is what it started from, or nil. signedOut is true if it has signed out since.
	state     *State
	signedOut bool
	// left is its current tab while another role acts.
	left *Tab
	// parked and parkedAt are its state and its address while another role has its context.
	parked   *State
	parkedAt string
}

// SwitchRole makes steps and assertions go on as the role with a name. The first role's is
// [SessionOptions.Role]. A new role has nothing but a blank tab, and any other is as it was left.
// All roles share the session's diagnostics, requests, timeline and secrets.
func (s *Session) SwitchRole(ctx context.Context, name string) error {
	next, known := s.roles[name]
	if next == s.role {
		return nil
	} else if !known {
		next = &role{}
	}
	if s.browser.address != "" {
		s.roles[name] = next
		return s.swapRole(ctx, next)
	}
	last, left := s.role, s.Tab()
	last.left = left
	if known {
		s.enter(next, next.left)
		return nil
	}
	if err := s.openRole(ctx, next); err != nil {
		s.enter(last, left)
		s.closeRole(next)
		return err
	}
	s.roles[name] = next
	return nil
}

func (s *Session) enter(r *role, t *Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.role, s.context, s.current = r, r.context, t
}

// openRole gives a role a context with a blank tab, and turns to it.
func (s *Session) openRole(ctx context.Context, r *role) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	opened, first, err := s.browser.engine.NewContext(ctx, s.settings, func(event engine.Event) { s.onRoleEvent(r, event) })
	if r.context = opened; err != nil {
		return err
	}
	t := s.tabOf(first)
	if t == nil {
		return engine.ErrTabClosed
	}
	s.enter(r, t)
	return nil
}

// swapRole is for a browser that is to be lent. It has one context, and its agent must find no other role's.
func (s *Session) swapRole(ctx context.Context, next *role) (err error) {
	last := s.role
	last.parkedAt = s.Tab().URL()
	if last.parked, err = s.State(ctx); err != nil {
		return err
	}
	s.options.Secrets.AddSifted(last.parked.secrets)
	if err := s.replaceTabs(ctx); err != nil {
		return err
	}
	t := s.Tab()
	s.mu.Lock()
	next.context, s.role, t.role = last.context, next, next
	s.mu.Unlock()
	if next.parked == nil {
		next.parked = &State{}
	}
	if err := next.parked.write(ctx, t, s.originsOf(last)); err != nil || engine.IsBlank(next.parkedAt) {
		return err
	}
	return t.Open(ctx, next.parkedAt, s.timeout)
}

// Restore gives the current role a copy of a state, and a blank tab. If the role has
// had a state before, all that it held goes, with its tabs' requests and errors.
func (s *Session) Restore(ctx context.Context, state *State) error {
	s.options.Secrets.AddSifted(state.secrets)
	r := s.role
	var stale []string
	if r.state != nil {
		for _, t := range s.tabsForSteps() {
			t.muted.Store(true)
			t.Forget()
		}
		if err := s.replaceTabs(ctx); err != nil {
			return err
		}
		stale = s.originsOf(r)
	}
	s.mu.Lock()
	r.state, r.signedOut = state, false
	for origin := range state.origins {
		r.noteOrigin(origin)
	}
	s.mu.Unlock()
	ctx, cancel := s.Tab().page.Bound(ctx, startTimeout)
	defer cancel()
	return state.write(ctx, s.Tab(), stale)
}

// replaceTabs closes the current role's tabs, and gives it a blank one.
func (s *Session) replaceTabs(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	old := s.tabsForSteps()
	opened, err := s.context.OpenTab(ctx)
	if err != nil {
		return err
	}
	t := s.tabOf(opened)
	if t == nil {
		return engine.PageFaultf("the page has opened %d tabs, which is the limit", limits.Tabs)
	}
	s.enter(s.role, t)
	for _, t := range old {
		t.Close()
		// Until it has gone, its scripts may still write to storage.
		select {
		case <-t.page.Life.Done():
		case <-time.After(time.Second):
		}
	}
	return nil
}

// Forget drops the tab's requests and errors so far, which then count for no assertion.
func (t *Tab) Forget() { t.session.log.Forget(t.engine) }

// DocumentStatus returns the HTTP status of the tab's latest document, or 0.
func (t *Tab) DocumentStatus() int { return t.session.log.DocumentStatus(t.engine) }

// AwaitIdle waits, for a moment at most, until the page's scripts have nothing left to do.
func (t *Tab) AwaitIdle(ctx context.Context) {
	ctx, cancel := t.page.Bound(ctx, time.Second)
	defer cancel()
	_ = t.engine.Evaluate(ctx, nil, "() => new Promise((done) => requestIdleCallback(() => done(null), {timeout: 300}))")
}

// Documents counts the documents that the tab has shown.
func (t *Tab) Documents() int { return int(t.documents.Load()) }

// SignedOut reports whether the current role has asked its site to sign it out.
func (s *Session) SignedOut() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.role.signedOut
}

// onRoleEvent notes what an event says about its role, and passes it on unless its tab is muted.
func (s *Session) onRoleEvent(r *role, event engine.Event) {
	if s.browser.address != "" {
		s.mu.Lock()
		r = s.role
		s.mu.Unlock()
	}
	switch e := event.(type) {
	case engine.TabOpened:
		s.adopt(e.Tab, r)
	case engine.RequestBegan:
		if s.isMuted(e.Tab) {
			return
		}
		s.noteRequest(r, e)
	case engine.Navigated:
		if s.isMuted(e.Tab) {
			return
		}
	case engine.ErrorLogged:
		if s.isMuted(e.Tab) {
			return
		}
	case engine.DocumentParsed:
		if t := s.tabOf(e.Tab); t != nil {
			t.documents.Add(1)
		}
	}
	s.onEvent(event)
}

func (s *Session) isMuted(tab engine.Tab) bool {
	t := s.tabOf(tab)
	return t != nil && t.muted.Load()
}

var signOutAddress = regexp.MustCompile(`(?i)^[^?#]*/(log|sign)[_-]?(out|off)(\.\w+)?/?($|[?#])`)

func (s *Session) noteRequest(r *role, e engine.RequestBegan) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.Kind == "document" {
		r.noteOrigin(originOf(e.URL))
	}
	if r.state != nil && (e.Kind == "document" || e.Method != http.MethodGet) && signOutAddress.MatchString(e.URL) {
		r.signedOut = true
		r.state.signedOut.Store(true)
	}
}

func (r *role) noteOrigin(origin string) {
	if origin != "" && len(r.origins) < limits.SessionOrigins && !slices.Contains(r.origins, origin) {
		r.origins = append(r.origins, origin)
	}
}

func (s *Session) originsOf(r *role) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(r.origins)
}

// originOf returns the origin of an http or https address as the browser gave it, and "" for any other.
func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + "://" + u.Host
}

// closeRole drops a role's context. A browser that cannot is ended.
func (s *Session) closeRole(r *role) {
	if r.context == nil {
		return
	}
	ctx, cancel := context.WithTimeoutCause(s.browser.life, 5*time.Second, engine.ErrUnresponsive)
	defer cancel()
	if r.state != nil && r.parked == nil {
		r.noticeSignOut(ctx)
	}
	if errors.Is(r.context.Close(ctx), engine.ErrUnresponsive) {
		s.browser.end(errBrowserStuck)
	}
}

// noticeSignOut marks the role's state if a cookie that signed it in is gone, and only the server can have removed it.
func (r *role) noticeSignOut(ctx context.Context) {
	now, err := r.context.StoredCookies(ctx)
	for _, given := range r.state.signInCookies() {
		kept := slices.ContainsFunc(now, func(c StoredCookie) bool { return c.Name == given.Name && c.Value != "" })
		if err == nil && given.HTTPOnly && given.Value != "" && !kept && r.state.Lapse(time.Now()) == "" {
			r.state.signedOut.Store(true)
		}
	}
}

// HasBeenElsewhere reports whether the current role has been to more than one origin, so that [Session.PageState] may not be all.
func (s *Session) HasBeenElsewhere() bool { return len(s.originsOf(s.role)) > 1 }
