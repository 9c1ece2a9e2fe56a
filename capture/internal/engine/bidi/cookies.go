package bidi

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"slices"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// sameSites has our word for each of the protocol's. Its "default" is our "".
var sameSites = map[string]string{"strict": "Strict", "lax": "Lax", "none": "None"}

// jar names the context's cookies in a command.
func (c *browserContext) jar() wire.Params {
	return wire.Params{"type": "storageKey", "userContext": c.id}
}

// StoredCookies leaves Partition empty, since Firefox does not tell under which site it keeps a cookie.
func (c *browserContext) StoredCookies(ctx context.Context) (cookies []engine.StoredCookie, err error) {
	var jar struct {
		Cookies []struct {
			Name, Domain, Path, SameSite string
			Value                        bytesValue
			Secure, HTTPOnly             bool
			Expiry                       int64
		}
	}
	err = c.conn.Call(ctx, "storage.getCookies", wire.Params{"partition": c.jar()}, &jar)
	for _, k := range jar.Cookies {
		cookie := engine.StoredCookie{Name: k.Name, Value: k.Value.String(), Domain: k.Domain, Path: k.Path, Secure: k.Secure, HTTPOnly: k.HTTPOnly, SameSite: sameSites[k.SameSite]}
		if k.Expiry > 0 {
			cookie.Expires = time.Unix(k.Expiry, 0)
		}
		if !hasExpired(cookie) { // Firefox keeps those until it next tidies up
			cookies = append(cookies, cookie)
		}
	}
	return cookies, err
}

func hasExpired(k engine.StoredCookie) bool {
	return !k.Expires.IsZero() && k.Expires.Before(time.Now())
}

func (c *browserContext) SetCookies(ctx context.Context, cookies []engine.StoredCookie) error {
	for _, k := range cookies {
		method, params := "storage.deleteCookies", wire.Params{"filter": wire.Params{"name": k.Name, "domain": k.Domain, "path": k.Path}}
		if !hasExpired(k) {
			method, params = "storage.setCookie", wire.Params{"cookie": cookieParams(k)}
		}
		params["partition"] = c.jar()
		if err := c.conn.Call(ctx, method, params, nil); err != nil {
			return err
		}
	}
	return nil
}

func cookieParams(k engine.StoredCookie) wire.Params {
	params := wire.Params{
		"name": k.Name, "value": wire.Params{"type": "string", "value": k.Value}, "domain": k.Domain, "path": k.Path,
		"secure": k.Secure, "httpOnly": k.HTTPOnly, "sameSite": cmp.Or(strings.ToLower(k.SameSite), "default"),
	}
	if !k.Expires.IsZero() {
		params["expiry"] = k.Expires.Unix()
	}
	return params
}

func (c *browserContext) ClearCookies(ctx context.Context) error {
	return c.conn.Call(ctx, "storage.deleteCookies", wire.Params{"partition": c.jar()}, nil)
}

func (c *browserContext) Cookies(ctx context.Context) ([]engine.Cookie, error) {
	stored, err := c.StoredCookies(ctx)
	return namesAndValues(stored), err
}

func (t *tab) Cookies(ctx context.Context, addresses ...string) ([]engine.Cookie, error) {
	stored, err := t.context.StoredCookies(ctx)
	return namesAndValues(sentTo(stored, addresses)), err
}

func namesAndValues(stored []engine.StoredCookie) (cookies []engine.Cookie) {
	for _, k := range stored {
		cookies = append(cookies, engine.Cookie{Name: k.Name, Value: k.Value})
	}
	return cookies
}

// sentTo returns the cookies that go to any of addresses, the longest path first, as RFC 6265 has it.
func sentTo(cookies []engine.StoredCookie, addresses []string) []engine.StoredCookie {
	cookies = slices.DeleteFunc(slices.Clone(cookies), func(k engine.StoredCookie) bool {
		return !slices.ContainsFunc(addresses, func(address string) bool { return goesTo(k, address) })
	})
	slices.SortStableFunc(cookies, func(a, b engine.StoredCookie) int { return len(b.Path) - len(a.Path) })
	return cookies
}

func goesTo(k engine.StoredCookie, address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	host, path := u.Hostname(), cmp.Or(u.EscapedPath(), "/")
	inDomain := host == k.Domain || strings.HasPrefix(k.Domain, ".") && strings.HasSuffix("."+host, k.Domain)
	inPath := path == k.Path || strings.HasPrefix(path, strings.TrimSuffix(k.Path, "/")+"/")
	trusted := u.Scheme == "https" || strings.HasSuffix("."+host, ".localhost") || net.ParseIP(host).IsLoopback()
	return inDomain && inPath && (trusted || !k.Secure)
}
