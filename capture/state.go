package capture

import (
	"context"
	_ "embed" // for the script that copies storage
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
)

//go:embed storage.js
var storageScript string

// A StoredCookie is a cookie with all that the browser knows of it.
type StoredCookie = engine.StoredCookie

// A State is what sites keep in a browser, which is what makes someone signed in. It
// exists only in memory. Several sessions may start from one at the same time.
type State struct {
	cookies []StoredCookie
	// origins has the storage of each origin that has any.
	origins map[string]originStorage
	secrets []string
	// signedOut is set once a session that started from this state has signed out.
	signedOut atomic.Bool
}

// originStorage is the Stored of storage.js.
type originStorage struct {
	Origin    string            `json:"origin"`
	Local     [][2]string       `json:"local"`
	Session   [][2]string       `json:"session"`
	Databases []json.RawMessage `json:"databases"`
	Lost      int               `json:"lost"`
}

// items returns each entry and each database as a text of its own.
func (o originStorage) items() (items []string) {
	for _, entry := range slices.Concat(o.Local, o.Session) {
		items = append(items, entry[0]+"="+entry[1])
	}
	for _, database := range o.Databases {
		items = append(items, string(database))
	}
	return items
}

// StoredCookies returns the cookies of the current role. It needs no answer from any page.
func (s *Session) StoredCookies(ctx context.Context) ([]StoredCookie, error) {
	return s.context.StoredCookies(ctx)
}

// SetCookies gives cookies to the current role, and to the secrets. One that has expired deletes its namesake.
func (s *Session) SetCookies(ctx context.Context, cookies []StoredCookie) error {
	for _, cookie := range cookies {
		s.options.Secrets.AddLikely(cookie.Value)
	}
	return s.context.SetCookies(ctx, cookies)
}

// PageState returns the current role's cookies, and the storage of the page that it is on.
func (s *Session) PageState(ctx context.Context) (*State, error) {
	t := s.Tab()
	ctx, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	state := &State{origins: map[string]originStorage{}}
	var err error
	if originOf(t.URL()) != "" {
		// A page that is being replaced, or that may not use storage, has none to give.
		if err = state.readOrigin(ctx, t); engine.Recoverable(err) {
			err = nil
		}
	}
	if err == nil {
		state.cookies, err = s.context.StoredCookies(ctx)
	}
	return state, t.diagnose(err)
}

// State is [Session.PageState] with the storage of every origin that the role has been to. The tab may lose its page.
func (s *Session) State(ctx context.Context) (*State, error) {
	state, err := s.PageState(ctx)
	if err != nil {
		return nil, err
	}
	t := s.Tab()
	others := slices.DeleteFunc(s.originsOf(s.role), func(origin string) bool { _, read := state.origins[origin]; return read })
	if err := t.visit(ctx, others, func(ctx context.Context, _ string) error { return state.readOrigin(ctx, t) }); err != nil {
		return nil, err
	}
	maps.DeleteFunc(state.origins, func(_ string, o originStorage) bool { return len(o.items()) == 0 })
	if size := len(strings.Join(state.items(), "")); size > limits.SessionBytes {
		return nil, engine.PageFaultf("the site keeps %d MiB in the browser, and a session carries at most %d", size>>20, limits.SessionBytes>>20)
	}
	state.findSecrets()
	return state, nil
}

func (state *State) readOrigin(ctx context.Context, t *Tab) error {
	var stored originStorage
	err := t.engine.Evaluate(ctx, &stored, storageScript, nil)
	if err == nil {
		state.origins[stored.Origin] = stored
	}
	return err
}

// write gives the state to a blank tab and its context, and empties the storage of the origins in stale.
func (state *State) write(ctx context.Context, t *Tab, stale []string) error {
	origins := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(stale), maps.Keys(state.origins)))))
	err := t.visit(ctx, origins, func(ctx context.Context, origin string) error {
		return t.engine.Evaluate(ctx, nil, storageScript, state.origins[origin], slices.Contains(stale, origin))
	})
	if err == nil && len(stale) > 0 {
		err = t.session.context.ClearCookies(ctx)
	}
	if err != nil {
		return err
	}
	return t.session.SetCookies(ctx, state.cookies)
}

// visit takes the tab to an empty document at each origin. The session records nothing of that.
func (t *Tab) visit(ctx context.Context, origins []string, there func(context.Context, string) error) error {
	if len(origins) == 0 {
		return nil
	}
	ctx, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	t.muted.Store(true)
	defer t.muted.Store(false)
	return t.diagnose(t.engine.Visit(ctx, origins, func(origin string) error { return there(ctx, origin) }))
}

func (state *State) findSecrets() {
	var sifter secret.Sifter
	for _, cookie := range state.cookies {
		sifter.Sift(cookie.Name, cookie.Value)
	}
	for _, origin := range slices.Sorted(maps.Keys(state.origins)) {
		stored := state.origins[origin]
		for _, entry := range slices.Concat(stored.Local, stored.Session) {
			sifter.Sift(entry[0], entry[1])
		}
		for _, raw := range stored.Databases {
			var database struct {
				Stores []struct {
					Name    string
					Records []struct{ Key, Value any }
				}
			}
			_ = json.Unmarshal(raw, &database)
			for _, store := range database.Stores {
				for _, record := range store.Records {
					if key, ok := record.Key.(string); ok {
						sifter.Sift(key, record.Value)
					} else {
						sifter.Sift(store.Name, record.Value)
					}
				}
			}
		}
	}
	state.secrets = sifter.Found
}

func (state *State) items() (items []string) {
	for _, cookie := range state.cookies {
		items = append(items, cookie.Name+"="+cookie.Value)
	}
	for _, stored := range state.origins {
		items = append(items, stored.items()...)
	}
	return items
}

// AddsTo reports whether the state has a cookie or a stored value that an earlier one lacks.
func (state *State) AddsTo(earlier *State) bool {
	had := earlier.items()
	return slices.ContainsFunc(state.items(), func(item string) bool { return !slices.Contains(had, item) })
}

// LostRecords counts the records of IndexedDB that could not be copied, such as keys that may not be exported.
func (state *State) LostRecords() (count int) {
	for _, stored := range state.origins {
		count += stored.Lost
	}
	return count
}

var (
	signInCookie = regexp.MustCompile(`(?i)sess|auth|token|sid$|jwt|login|logged|identity`)
	// passingCookie matches those that are meant to be gone soon, whoever is signed in.
	passingCookie = regexp.MustCompile(`(?i)[cx]srf|flash|message|nonce|state|pkce|verifier|^_(ga|gid|hj|pk|dd|uet)|^__cf`)
)

// signInCookies returns the cookies that most likely say who is signed in.
func (state *State) signInCookies() []StoredCookie {
	cookies := slices.DeleteFunc(slices.Clone(state.cookies), func(c StoredCookie) bool {
		// Beside a token in storage, a cookie with no sign of being a credential is none.
		return passingCookie.MatchString(c.Name) || len(state.origins) > 0 && !c.HTTPOnly && !signInCookie.MatchString(c.Name)
	})
	cookies = engine.Prefer(cookies, func(c StoredCookie) bool { return signInCookie.MatchString(c.Name) })
	return engine.Prefer(cookies, func(c StoredCookie) bool { return c.HTTPOnly })
}

// Lapse says why the state no longer signs anyone in, as far as can be told without the site. It is "" if it may.
func (state *State) Lapse(now time.Time) string {
	if state.signedOut.Load() {
		return "it was signed out"
	}
	for _, cookie := range state.signInCookies() {
		if !cookie.Expires.IsZero() && !cookie.Expires.After(now) {
			return fmt.Sprintf("its cookie %q expired", cookie.Name)
		}
	}
	return ""
}
