package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/capture/internal/engine/cdp/realm"
)

// loading is how far a tab has come with its documents.
type loading struct {
	// commits counts the documents that the tab has had, and failures the requests for one that failed.
	commits, failures int
	// moves counts the new addresses of all its frames, with a new document or without.
	moves int
	// request is the id of the latest request for a document, and failure the latest failure's code.
	request, failure string
	// status is that of the answer to the latest request.
	status int
	parsed bool
}

func (t *tab) Navigate(ctx context.Context, address string) error {
	before := t.loadingNow()
	var result struct {
		LoaderID, ErrorText string
		IsDownload          bool
	}
	switch err := t.session.Call(ctx, "Page.navigate", devtools.Params{"url": address}, &result); {
	case err != nil:
		return err
	case result.IsDownload, result.ErrorText == engine.Aborted && t.hadNoContent(ctx, before):
		return nil
	case result.ErrorText != "":
		return t.navigationError(result.ErrorText)
	case result.LoaderID == "": // only the fragment has changed
		return t.Ping(ctx)
	}
	return t.await(ctx, func() bool { return t.loading.commits > before.commits })
}

// hadNoContent reports whether the navigation that was given up had an answer with nothing to show.
func (t *tab) hadNoContent(ctx context.Context, before loading) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = t.await(ctx, func() bool { return t.loading.failures > before.failures })
	status := t.loadingNow().status
	return status == http.StatusNoContent || status == http.StatusResetContent
}

func (t *tab) SeedSessionStorage(ctx context.Context, origin string, entries [][2]string) (func(context.Context), error) {
	const seed = `(origin, entries) => {
		if (window === top && location.origin === origin) for (const [key, value] of entries) sessionStorage.setItem(key, value);
	}`
	arguments, _ := json.Marshal([]any{origin, entries})
	var added struct{ Identifier string }
	err := t.session.Call(ctx, "Page.addScriptToEvaluateOnNewDocument", devtools.Params{"source": fmt.Sprintf("(%s)(...%s)", seed, arguments), "worldName": realm.World}, &added)
	return func(ctx context.Context) {
		_ = t.session.Call(ctx, "Page.removeScriptToEvaluateOnNewDocument", devtools.Params{"identifier": added.Identifier}, nil)
	}, err
}

func (t *tab) Reload(ctx context.Context) error {
	before := t.loadingNow()
	if err := t.session.Call(ctx, "Page.reload", nil, nil); err != nil {
		return err
	}
	var failure error
	err := t.await(ctx, func() bool {
		if t.loading.failures > before.failures {
			failure = engine.NetworkError(t.loading.failure)
		}
		return failure != nil || t.loading.commits > before.commits
	})
	return cmp.Or(err, failure)
}

func (t *tab) Traverse(ctx context.Context, delta int) error {
	var history struct {
		CurrentIndex int
		Entries      []struct {
			ID  int
			URL string
		}
	}
	// The browser refuses to tell while one document takes over from another.
	for t.session.Call(ctx, "Page.getNavigationHistory", nil, &history) != nil {
		if err := cmp.Or(context.Cause(ctx), t.await(ctx, func() bool { return true })); err != nil {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	// The blank page with which every tab starts is none that a person has been to.
	to := history.CurrentIndex + delta
	if to < 0 || to >= len(history.Entries) || to == 0 && engine.IsBlank(history.Entries[0].URL) {
		return engine.ErrNoHistory
	}
	before := t.loadingNow()
	if err := t.session.Call(ctx, "Page.navigateToHistoryEntry", devtools.Params{"entryId": history.Entries[to].ID}, nil); err != nil {
		return err
	}
	var failure error
	err := t.await(ctx, func() bool {
		now := t.loading
		if now.failures > before.failures {
			failure = engine.NetworkError(now.failure)
		}
		// An entry of the same document, or of a frame, needs no request of the tab's own.
		return failure != nil || now.commits > before.commits || now.moves > before.moves && now.request == before.request
	})
	if err = cmp.Or(err, failure); err == nil {
		t.noteIfParsed(ctx)
	}
	return err
}

// noteIfParsed is for a document from the back/forward cache, which does not fire DOMContentLoaded again.
func (t *tab) noteIfParsed(ctx context.Context) {
	asked := t.loadingNow()
	var state realm.Evaluation
	err := t.session.Call(ctx, "Runtime.evaluate", devtools.Params{"expression": "document.readyState"}, &state)
	if err == nil && state.Result.Value == "complete" {
		t.update(func() { t.loading.parsed = t.loading.parsed || t.loading.commits == asked.commits })
	}
}

func (t *tab) AwaitParsed(ctx context.Context) error {
	return t.await(ctx, func() bool { return t.loading.parsed })
}

func (t *tab) StopLoading(ctx context.Context) error {
	return t.session.Call(ctx, "Page.stopLoading", nil, nil)
}

func (t *tab) loadingNow() loading {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.loading
}

// navigated records a frame's new address. newDocument is false for a change of the fragment or by the History API.
func (t *tab) navigated(frameID, address string, newDocument bool) {
	t.update(func() {
		t.frameURLs[frameID] = address
		t.loading.moves++
		if frameID == t.id && newDocument {
			t.loading.commits, t.loading.parsed, t.loading.request = t.loading.commits+1, false, ""
			t.frameURLs, t.realms = map[string]string{t.id: address}, map[string]*realm.Realm{}
		}
	})
	if frameID == t.id {
		t.context.emit(engine.Navigated{Tab: t, URL: address})
	}
}
