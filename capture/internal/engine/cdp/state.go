package cdp

import (
	"context"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// wireCookie has the fields that the protocol's Cookie and CookieParam share.
type wireCookie struct {
	Name     string `json:"name"`
	Value    string `json:"value"`
	Domain   string `json:"domain"`
	Path     string `json:"path"`
	Secure   bool   `json:"secure"`
	HTTPOnly bool   `json:"httpOnly"`
	SameSite string `json:"sameSite,omitempty"`
	// Expires is in seconds since 1970. It is read as -1, and written as 0, for a session cookie.
	Expires      float64       `json:"expires,omitempty"`
	PartitionKey *partitionKey `json:"partitionKey,omitempty"`
}

type partitionKey struct {
	TopLevelSite         string `json:"topLevelSite"`
	HasCrossSiteAncestor bool   `json:"hasCrossSiteAncestor"`
}

func (c *browserContext) StoredCookies(ctx context.Context) (cookies []engine.StoredCookie, err error) {
	var jar struct{ Cookies []wireCookie }
	err = c.browser.root.Call(ctx, "Storage.getCookies", c.named(devtools.Params{}), &jar)
	for _, w := range jar.Cookies {
		cookie := engine.StoredCookie{Name: w.Name, Value: w.Value, Domain: w.Domain, Path: w.Path, Secure: w.Secure, HTTPOnly: w.HTTPOnly, SameSite: w.SameSite}
		if w.Expires > 0 {
			cookie.Expires = time.UnixMilli(int64(w.Expires * 1000))
		}
		if key := w.PartitionKey; key != nil {
			cookie.Partition, cookie.CrossSite = key.TopLevelSite, key.HasCrossSiteAncestor
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

func (c *browserContext) SetCookies(ctx context.Context, cookies []engine.StoredCookie) error {
	if len(cookies) == 0 {
		return nil
	}
	var list []wireCookie
	for _, k := range cookies {
		w := wireCookie{Name: k.Name, Value: k.Value, Domain: k.Domain, Path: k.Path, Secure: k.Secure, HTTPOnly: k.HTTPOnly, SameSite: k.SameSite}
		if !k.Expires.IsZero() {
			// Servers delete a cookie with the start of 1970, which the protocol would take for no date.
			w.Expires = max(1, float64(k.Expires.UnixMilli())/1000)
		}
		if k.Partition != "" {
			w.PartitionKey = &partitionKey{k.Partition, k.CrossSite}
		}
		list = append(list, w)
	}
	return c.browser.root.Call(ctx, "Storage.setCookies", c.named(devtools.Params{"cookies": list}), nil)
}

func (c *browserContext) ClearCookies(ctx context.Context) error {
	return c.browser.root.Call(ctx, "Storage.clearCookies", c.named(devtools.Params{}), nil)
}

// Visit answers the tab's requests from a protocol session of its own, so that the tab's other settings stay as they are.
func (t *tab) Visit(ctx context.Context, origins []string, there func(origin string) error) error {
	root := t.context.browser.root
	parent, err := root.Open(ctx, "Target.attachToBrowserTarget", nil)
	if err != nil {
		return err
	}
	defer func() { _ = root.Call(ctx, "Target.detachFromTarget", devtools.Params{"sessionId": parent.ID}, nil) }()
	session, err := parent.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": t.id, "flatten": true})
	if err != nil {
		return err
	}
	defer session.Listen(nil)
	err = session.Batch(ctx,
		devtools.Call{Method: "Network.enable"},
		devtools.Call{Method: "Network.setBypassServiceWorker", Params: devtools.Params{"bypass": true}},
		devtools.Call{Method: "Fetch.enable"})
	if err != nil {
		return err
	}
	for _, origin := range origins {
		session.Listen(answerWithEmptyPage(session, origin))
		if err := t.Navigate(ctx, origin+"/"); err != nil {
			return err
		}
		if err := there(origin); err != nil {
			return err
		}
	}
	if err := t.Navigate(ctx, "about:blank"); err != nil {
		return err
	}
	for try := 0; try < 250 && ctx.Err() == nil && !emptyHistory(ctx, session); try++ {
		time.Sleep(20 * time.Millisecond)
	}
	return session.Batch(ctx,
		devtools.Call{Method: "Network.setBypassServiceWorker", Params: devtools.Params{"bypass": false}},
		devtools.Call{Method: "Fetch.disable"})
}

// emptyHistory reports whether it has left only the blank page in a tab's history. For a
// moment after a navigation, the browser may refuse that, or keep the page before it.
func emptyHistory(ctx context.Context, session devtools.Session) bool {
	var history struct{ Entries []struct{ URL string } }
	return session.Call(ctx, "Page.resetNavigationHistory", nil, nil) == nil &&
		session.Call(ctx, "Page.getNavigationHistory", nil, &history) == nil &&
		len(history.Entries) == 1 && engine.IsBlank(history.Entries[0].URL)
}

// answerWithEmptyPage refuses what goes to any other origin. So a browser that tries https first comes back to http.
func answerWithEmptyPage(session devtools.Session, origin string) func(devtools.Message) {
	return func(m devtools.Message) {
		if m.Method != "Fetch.requestPaused" {
			return
		}
		paused := devtools.ParamsOf[struct {
			RequestID string
			Request   struct{ URL string }
		}](m)
		method, params := "Fetch.failRequest", devtools.Params{"errorReason": "ConnectionRefused"}
		if strings.HasPrefix(paused.Request.URL, origin+"/") {
			method, params = "Fetch.fulfillRequest", devtools.Params{"responseCode": 200, "body": []byte("<!doctype html>"), "responseHeaders": []devtools.Params{
				{"name": "Content-Type", "value": "text/html"}, {"name": "Cache-Control", "value": "no-store"},
			}}
		}
		params["requestId"] = paused.RequestID
		engine.InBackground(func(ctx context.Context) { _ = session.Call(ctx, method, params, nil) })
	}
}
