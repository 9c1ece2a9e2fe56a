package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/run/ask"
	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// openSignedIn opens the current role's first page. If the site takes the role for a stranger, it signs in
// again and opens the page once more. What that shows is judged as it is, since it may be what the spec is about.
func (r *run) openSignedIn(ctx context.Context, address string, timeout time.Duration) error {
	for {
		err := r.session.Tab().Open(ctx, address, timeout)
		current := r.roles.entered[r.roles.current]
		// The browser shows no page for a 401 without a body.
		if current == nil || err != nil && r.session.Tab().DocumentStatus() != http.StatusUnauthorized {
			return err
		}
		sign := r.signOfLapse(ctx, current.signIn, address)
		if sign == "" {
			return err
		}
		// Even a fresh sign-in may have been signed out by a spec that runs beside this one.
		if current.renewed || current.fresh && current.state.Lapse(time.Now()) == "" {
			r.note(fmt.Sprintf("The session %q had just signed in, and still %s.", current.name, sign))
			return err
		}
		r.note(fmt.Sprintf("The session %q signed in again, since %s.", current.name, sign))
		if _, err := r.enter(ctx, current.name, current.signIn); err != nil {
			return err
		}
	}
}

// signOfLapse says what shows that the site does not know the user at an address that was just opened, or "".
func (r *run) signOfLapse(ctx context.Context, in *signIn, address string) string {
	// An application may ask its server first, and only then turn to the sign-in page.
	t := r.session.Tab()
	t.AwaitIdle(ctx)
	r.awaitQuiet(ctx, patience)
	switch at := t.URL(); {
	case r.session.SignedOut(): // the address itself signs out
	case t.DocumentStatus() == http.StatusUnauthorized:
		return address + " answered 401"
	case !in.isForm(at):
	case pageOf(at) == pageOf(in.landing):
		// This address has the form for a stranger, and the application for anyone else.
		if in.hidesForm && !ask.SignInPath.MatchString(pageOf(address)) && r.showsPasswordField(ctx) {
			return address + " asked for a password"
		}
	case !in.isForm(address):
		return address + " led to the sign-in page"
	}
	return ""
}

// awaitQuiet gives the current tab's requests some time to end.
func (r *run) awaitQuiet(ctx context.Context, limit time.Duration) {
	awaitQuietIn(ctx, r.session.Tab(), limit)
}

func awaitQuietIn(ctx context.Context, tab *capture.Tab, limit time.Duration) {
	end := time.Now().Add(limit)
	for tab.Busy(end) && time.Now().Before(end) {
		if judge.Pause(ctx, 10*time.Millisecond) != nil {
			return
		}
	}
}

func (r *run) showsPasswordField(ctx context.Context) bool {
	field := schema.Assertion{Type: "visible", Target: schema.Target{Selector: "input[type=password]"}}
	look, err := r.session.Tab().Look(ctx, []schema.Assertion{field}, capture.LookOptions{Deadline: time.Now().Add(patience)})
	return err == nil && assert.Judge(field, look.Observations[0]).Passed
}

func (in *signIn) isForm(address string) bool {
	return slices.ContainsFunc(in.forms, func(form string) bool { return pageOf(form) == pageOf(address) })
}

// pageOf returns the parts of an address that name a page: the host, the path, and a route in the fragment.
func pageOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	path, _, _ := strings.Cut(u.Path, ";")
	page := strings.ToLower(u.Host) + strings.TrimSuffix(path, "/")
	if route, _, _ := strings.Cut(strings.TrimPrefix(u.Fragment, "!"), "?"); strings.HasPrefix(route, "/") {
		page += strings.TrimSuffix(route, "/")
	}
	return page
}

// noteExpiredCookies names the cookies of --storage-state that the browser drops without a word.
func (r *run) noteExpiredCookies() {
	if r.StorageState == "" {
		return
	}
	var state struct {
		Cookies []struct {
			Name, Domain string
			Expires      *float64
		}
	}
	data, _ := os.ReadFile(r.StorageState)
	_ = json.Unmarshal(data, &state) // opening the browser reports a bad file
	for _, c := range state.Cookies {
		if c.Expires != nil && *c.Expires >= 0 && *c.Expires <= float64(r.started.Unix()) {
			expired := time.Unix(int64(*c.Expires), 0).UTC().Format("2006-01-02 15:04 UTC")
			r.note(fmt.Sprintf("The cookie %q for %s in --storage-state expired on %s, and was left out.", c.Name, c.Domain, expired))
		}
	}
}
