package ask

import (
	"cmp"
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"browserproof/capture"
)

// A Jar holds the cookies that requests share with a browser.
type Jar interface {
	StoredCookies(ctx context.Context) ([]capture.StoredCookie, error)
	SetCookies(ctx context.Context, cookies []capture.StoredCookie) error
}

// withCookies sends and stores cookies on each hop of a request. An http.CookieJar
// would not do, since net/http drops the quotes of a value that browsers send as it is.
type withCookies struct {
	next http.RoundTripper
	jar  Jar
}

func (w withCookies) RoundTrip(r *http.Request) (*http.Response, error) {
	stored, err := w.jar.StoredCookies(r.Context())
	if err != nil {
		return nil, err
	}
	if header := cookieHeader(stored, r.URL); header != "" && r.Header.Get("Cookie") == "" {
		r = r.Clone(r.Context())
		r.Header.Set("Cookie", header)
	}
	response, err := w.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if err := w.jar.SetCookies(r.Context(), cookiesOf(response, r.URL)); err != nil {
		_ = response.Body.Close()
		return nil, err
	}
	return response, nil
}

// cookieHeader follows RFC 6265, for a request that a page of the address's own site makes.
func cookieHeader(stored []capture.StoredCookie, to *url.URL) string {
	var pairs []string
	longestPathFirst := func(a, b capture.StoredCookie) int { return len(b.Path) - len(a.Path) }
	for _, c := range slices.SortedStableFunc(slices.Values(stored), longestPathFirst) {
		rest, underPath := strings.CutPrefix(cmp.Or(to.EscapedPath(), "/"), c.Path)
		underPath = underPath && (rest == "" || rest[0] == '/' || strings.HasSuffix(c.Path, "/"))
		_, partition, _ := strings.Cut(c.Partition, "://")
		inPartition := c.Partition == "" || !c.CrossSite && inDomain(to, "."+partition)
		if inDomain(to, c.Domain) && underPath && inPartition && (!c.Secure || isSecure(to)) && (c.Expires.IsZero() || time.Now().Before(c.Expires)) {
			pairs = append(pairs, strings.TrimPrefix(c.Name+"="+c.Value, "="))
		}
	}
	return strings.Join(pairs, "; ")
}

// inDomain reports whether an address's host is a domain, or under one that begins with a dot.
func inDomain(u *url.URL, domain string) bool {
	host, domain := strings.ToLower(u.Hostname()), strings.Trim(strings.ToLower(domain), "[]")
	return host == domain || strings.HasPrefix(domain, ".") && strings.HasSuffix("."+host, domain)
}

// isSecure counts this machine as secure, as browsers do.
func isSecure(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || ip.IsLoopback() || inDomain(u, ".localhost")
}

// cookiesOf returns the cookies of an answer that a browser would take.
func cookiesOf(response *http.Response, from *url.URL) (list []capture.StoredCookie) {
	sameSite := map[http.SameSite]string{http.SameSiteStrictMode: "Strict", http.SameSiteLaxMode: "Lax", http.SameSiteNoneMode: "None"}
	for _, c := range response.Cookies() {
		stored := capture.StoredCookie{
			Name: c.Name, Value: c.Value, Domain: strings.TrimSuffix(from.Host, ":"+from.Port()), Path: c.Path,
			Secure: c.Secure, HTTPOnly: c.HttpOnly, SameSite: sameSite[c.SameSite], Expires: c.Expires,
		}
		if c.Quoted {
			stored.Value = `"` + c.Value + `"`
		}
		if c.MaxAge != 0 {
			stored.Expires = time.Now().Add(time.Duration(c.MaxAge) * time.Second)
		}
		if path := from.EscapedPath(); !strings.HasPrefix(c.Path, "/") {
			stored.Path = cmp.Or(path[:max(0, strings.LastIndex(path, "/"))], "/")
		}
		// An IP address and a bare name such as localhost have no subdomains to share a cookie with.
		domain := strings.TrimPrefix(c.Domain, ".")
		if _, err := netip.ParseAddr(domain); err != nil && strings.Contains(domain, ".") {
			stored.Domain = "." + domain
		}
		if (domain == "" || inDomain(from, "."+domain)) && (c.Secure && isSecure(from) || !c.Secure && stored.SameSite != "None") {
			list = append(list, stored)
		}
	}
	return list
}
