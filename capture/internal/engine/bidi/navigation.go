package bidi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// loading is how far a tab has come with its documents.
type loading struct {
	// commits counts the documents that the tab has had, and failures the requests for one that failed.
	commits, failures int
	// moves counts the new addresses of all its frames, with a new document or without.
	moves int
	// diverted counts the navigations that came to nothing, and left the document as it was.
	diverted int
	// request is the id of the latest request for a document, and failure the latest failure's code.
	request, failure string
	parsed           bool
}

// errorPage stands for the address of the page that Firefox shows in place of one that it cannot reach.
// Firefox itself gives the address that was asked for, which would pass for the page that was wanted.
const errorPage = "about:neterror"

func (f *frame) onNavigation(m wire.Message) {
	e := wire.ParamsOf[struct{ URL, Navigation string }](m)
	switch m.Method {
	case "browsingContext.navigationCommitted":
		// The two events take different ways through the browser, and either may come first.
		if f.moved(e.URL, true); e.Navigation != "" && e.Navigation == f.parsed {
			f.noteParsed()
		}
	case "browsingContext.fragmentNavigated", "browsingContext.historyUpdated":
		f.moved(e.URL, false)
	case "browsingContext.domContentLoaded":
		f.parsed = e.Navigation
		f.noteParsed()
	}
}

func (f *frame) noteParsed() {
	if t := f.tab; f.parent == nil {
		t.update(func() { t.loading.parsed = true })
		t.context.emit(engine.DocumentParsed{Tab: t})
	}
}

// blankPatience is how long a new window has to set out for an address, before its blank document counts as its first.
const blankPatience = time.Second / 2

// settleOnBlank is for a window that a page has opened with no address, to write into it.
func (t *tab) settleOnBlank() {
	t.update(func() {
		if t.url == "" && t.loading.request == "" {
			t.url = "about:blank"
		}
	})
}

// moved records a frame's new address. newDocument is false for a change of the fragment or by the History API.
func (f *frame) moved(address string, newDocument bool) {
	t := f.tab
	// Firefox keeps the tab of a process that has died, and shows a page of its own in it.
	if f.parent == nil && strings.HasPrefix(address, "about:tabcrashed") {
		t.finish(engine.ErrCrashed)
		return
	}
	if strings.HasPrefix(address, "about:neterror") || strings.HasPrefix(address, "about:certerror") {
		address = errorPage
	}
	f.url = address
	t.update(func() {
		if t.loading.moves++; f.parent != nil {
			return
		}
		if t.url = address; newDocument {
			t.loading.commits, t.loading.parsed = t.loading.commits+1, false
		}
	})
	if f.parent == nil {
		t.context.emit(engine.Navigated{Tab: t, URL: address})
	}
}

func (t *tab) loadingNow() loading {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.loading
}

// divert notes the answer to a request for the tab's document, if that leaves nothing to show.
func (t *tab) divert(status int) {
	if status == http.StatusNoContent || status == http.StatusResetContent {
		t.update(func() { t.loading.diverted++ })
	}
}

func (t *tab) Navigate(ctx context.Context, address string) error {
	return t.load(ctx, "browsingContext.navigate", wire.Params{"url": address})
}

func (t *tab) Reload(ctx context.Context) error {
	return t.load(ctx, "browsingContext.reload", wire.Params{})
}

// load sends a command that Firefox answers once the navigation is committed, or has come to nothing.
func (t *tab) load(ctx context.Context, method string, params wire.Params) error {
	params["context"], params["wait"] = t.id, "none"
	before := t.loadingNow()
	err := t.call(ctx, method, params, nil)
	refusal := wire.Refusal(err)
	if refusal != nil {
		// The event that says why may come a moment after the refusal.
		patience, cancel := context.WithTimeout(ctx, time.Second/2)
		defer cancel()
		_ = t.await(patience, func() bool { return t.loading.failures > before.failures || t.loading.diverted > before.diverted })
	}
	switch now := t.loadingNow(); {
	case now.diverted > before.diverted:
		return nil
	case now.failures > before.failures && (refusal != nil || now.failure != engine.Aborted):
		return engine.NetworkError(now.failure)
	case refusal != nil:
		return engine.NetworkError(codeOf(strings.TrimPrefix(refusal.Text, "Error: ")))
	}
	return err
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	before := t.loadingNow()
	err := t.call(ctx, "browsingContext.traverseHistory", wire.Params{"context": t.id, "delta": delta}, nil)
	if refusal := wire.Refusal(err); refusal != nil && refusal.Code == "no such history entry" {
		return engine.ErrNoHistory
	} else if err != nil && refusal == nil {
		return err
	}
	var failure error
	err = t.await(ctx, func() bool {
		now := t.loading
		switch {
		case now.failures > before.failures:
			failure = engine.NetworkError(now.failure)
		case now.commits > before.commits && engine.IsBlank(t.url):
			failure = engine.ErrNoHistory // the blank page with which a tab starts is none that a person has been to
		}
		// An entry of the same document, or of a frame, needs no request of the tab's own.
		return failure != nil || now.commits > before.commits || now.moves > before.moves && now.request == before.request
	})
	return cmp.Or(err, failure)
}

func (t *tab) SeedSessionStorage(ctx context.Context, origin string, entries [][2]string) (func(context.Context), error) {
	const seed = `(origin, entries) => {
		if (window === top && location.origin === origin) for (const [key, value] of entries) sessionStorage.setItem(key, value);
	}`
	arguments, _ := json.Marshal([]any{origin, entries})
	var added struct{ Script string }
	err := t.call(ctx, "script.addPreloadScript", wire.Params{
		"functionDeclaration": fmt.Sprintf("() => (%s)(...%s)", seed, arguments), "sandbox": sandboxName, "contexts": []string{t.id},
	}, &added)
	return func(ctx context.Context) {
		_ = t.Ping(ctx) // the document's own process may hear of it later than we do
		_ = t.call(ctx, "script.removePreloadScript", wire.Params{"script": added.Script}, nil)
	}, err
}

func (t *tab) AwaitParsed(ctx context.Context) error {
	return t.await(ctx, func() bool { return t.loading.parsed })
}

func (t *tab) StopLoading(ctx context.Context) error {
	_, err := t.callFunction(ctx, isolatedIn(t.id), "() => window.stop()", nil)
	return err
}
