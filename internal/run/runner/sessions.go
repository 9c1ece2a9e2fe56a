package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"strings"
	"time"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/ask"
	"browserproof/schema"
)

// roles are the project's sessions as one run uses them. The runs of a [Driven] share theirs.
type roles struct {
	// browsers has the sign-ins, and specs says how each session signs in.
	browsers *Browsers
	specs    map[string]*schema.Spec
	// site is the address at which the run began.
	site string
	// first and current are names of sessions. "" is a visitor who has not signed in.
	first, current string
	entered        map[string]*role
}

// A role is a session that a run has entered.
type role struct {
	name string
	*signIn
	// fresh is true if the run waited for the sign-in, and renewed if it asked for it in the place of one that had lapsed.
	fresh, renewed bool
	// waiting is true while it is on the page that switchSession opened for it, and has done nothing there.
	waiting bool
}

func newRoles(spec *schema.Spec) *roles {
	specs := map[string]*schema.Spec{}
	maps.Copy(specs, spec.Sessions)
	return &roles{specs: specs, site: spec.URL, first: spec.Session, current: spec.Session, entered: map[string]*role{}}
}

// openFirstPage opens the spec's address, in the spec's session if it has one.
func (r *run) openFirstPage(ctx context.Context) error {
	r.noteExpiredCookies()
	if name := r.roles.first; name != "" {
		if _, err := r.enter(ctx, name, nil); err != nil {
			return err
		}
	}
	r.Progress("opening " + r.spec.URL)
	return r.openSignedIn(ctx, r.spec.URL, r.timeout())
}

// signInFor returns a session's sign-in. It signs in if nobody has yet, or if the latest sign-in is stale or has lapsed.
func (r *run) signInFor(ctx context.Context, name string, stale *signIn) (*signIn, error) {
	spec := r.roles.specs[name]
	if spec == nil || r.Mode.takesTabAsItIs {
		return nil, fmt.Errorf("the session %q cannot be used here\nit must be one of the project's sessions, in a browser that browserproof opens", name)
	}
	asked := time.Now()
	isLapsed := func(latest *signIn) bool {
		why := latest.state.Lapse(time.Now())
		// One that was made while this run waited is as new as it can be.
		if why == "" || latest.ended.After(asked) {
			return latest == stale
		}
		if latest != stale {
			r.note(fmt.Sprintf("The session %q signed in again, since %s.", name, why))
		}
		return true
	}
	// A site may tie a session to the browser, and signing in is part of what is proved in each.
	key := strings.Join([]string{name, browsername.OrDefault(r.spec.Browser), spec.URL, string(spec.Written)}, "\n")
	attempt := func() (*signIn, error) { return r.signInTo(ctx, name, spec) }
	var in *signIn
	var err error
	if r.report.Browser.Reached == "lent" && r.CardBrowsers != nil {
		// Each attempt of an agent signs in anew, so that it finds nothing that another left in the site's session.
		in, err = r.CardBrowsers.signIns.getNew(ctx, key, attempt)
	} else {
		in, err = r.roles.browsers.signIns.get(ctx, key, isLapsed, attempt)
	}
	if err != nil {
		return nil, err
	}
	if r.secrets.Add(in.passwords...); in.failure != nil {
		return nil, in.failure
	}
	return in, nil
}

// enter turns to a session, with a blank tab and a copy of a sign-in other than stale.
func (r *run) enter(ctx context.Context, name string, stale *signIn) (*role, error) {
	asked := time.Now()
	in, err := r.signInFor(ctx, name, stale)
	if err != nil {
		return nil, err
	}
	if err := r.turnTo(ctx, name); err != nil {
		return nil, err
	}
	if err := r.session.Restore(ctx, in.state); err != nil {
		return nil, fmt.Errorf("the session %q could not be given to the browser: %w", name, err)
	}
	if lost := in.state.LostRecords(); lost > 0 && stale == nil {
		r.note(fmt.Sprintf("The session %q lacks %d of its IndexedDB records, which cannot be copied.", name, lost))
	}
	entered := &role{name: name, signIn: in, fresh: in.ended.After(asked), renewed: stale != nil}
	r.roles.entered[name] = entered
	return entered, nil
}

func (r *run) turnTo(ctx context.Context, name string) error {
	err := r.session.SwitchRole(ctx, name)
	if err == nil {
		r.roles.current = name
	}
	return err
}

// switchSession makes the run go on in another of the project's sessions: on the page that it left, or else on its first.
func (r *run) switchSession(ctx context.Context, step schema.Step) error {
	timeout := time.Duration(step.TimeoutMs) * time.Millisecond
	// The next role must find what this one has saved.
	if err := r.awaitWrites(ctx, timeout); err != nil {
		return err
	}
	if r.roles.entered[step.Session] != nil {
		return r.turnTo(ctx, step.Session)
	}
	return r.start(ctx, step.Session, nil, timeout)
}

// start enters a session, and opens a page of the site in it.
func (r *run) start(ctx context.Context, name string, stale *signIn, timeout time.Duration) error {
	entered, err := r.enter(ctx, name, stale)
	if err != nil {
		return err
	}
	if err := r.openSignedIn(ctx, entered.homeOn(r.roles.site), timeout); err != nil {
		return err
	}
	r.roles.entered[name].waiting = true
	return nil
}

// homeOn returns the page that the sign-in led to, if that is one of a site's and can be opened again, and else the site's root.
func (in *signIn) homeOn(site string) string {
	root, errSite := url.Parse(site)
	landing, errLanding := url.Parse(in.landing)
	if errSite != nil || root.Host == "" {
		return in.landing
	}
	if errLanding == nil && landing.Host == root.Host && !ask.SignInPath.MatchString(pageOf(in.landing)) {
		// A query or a fragment may hold a code that works only once.
		root.Path, root.RawPath = landing.Path, landing.RawPath
	} else {
		root.Path, root.RawPath = "/", ""
	}
	root.RawQuery, root.Fragment = "", ""
	return root.String()
}

// doInSession does a step in the browser. If a new role begins with navigate, that
// is its first page: the one before it does not count, and a lapse is noticed there.
func (r *run) doInSession(ctx context.Context, step schema.Step) error {
	current := r.roles.entered[r.roles.current]
	isFirst := current != nil && current.waiting
	if isFirst {
		current.waiting = false
	}
	if !isFirst || step.Action != "navigate" {
		return r.session.DoWith(ctx, step, func() { r.filmBefore(ctx, step) })
	}
	t := r.session.Tab()
	t.Forget()
	return r.openSignedIn(ctx, t.Resolve(step.URL), time.Duration(step.TimeoutMs)*time.Millisecond)
}

// returnToFirstSession turns back to the session that the spec started in, and signs in again if the spec has signed that out.
func (r *run) returnToFirstSession(ctx context.Context) error {
	if r.session == nil {
		return nil
	}
	name := r.roles.first
	if err := r.turnTo(ctx, name); err != nil || name == "" {
		return err
	}
	switch first := r.roles.entered[name]; {
	case first == nil:
		return r.start(ctx, name, nil, r.timeout())
	case r.session.SignedOut():
		return r.start(ctx, name, first.signIn, r.timeout())
	}
	return nil
}

// failedSession returns the name of the session whose sign-in ended the run, and whether that was the site's doing.
func (r *run) failedSession() (name string, pageFault bool) {
	if e, failed := errors.AsType[*signInError](r.failure); failed {
		return e.session, e.pageFault
	}
	return "", false
}
