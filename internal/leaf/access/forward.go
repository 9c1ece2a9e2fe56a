package access

import (
	"net/http"
	"net/http/httputil"
	"slices"
	"strings"
)

// forward sends one of the browser's requests on, and streams the answer back.
func (g *Gateway) forward(w http.ResponseWriter, r *http.Request) {
	_ = http.NewResponseController(w).EnableFullDuplex()
	// Without these, Go would make up the headers that the server left out.
	w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
	proxy := httputil.ReverseProxy{
		Transport: g.transport, Rewrite: g.rewrite, FlushInterval: -1, ErrorLog: silent,
		ModifyResponse: func(answer *http.Response) error {
			g.record(r.URL, nil)
			if g.transport.settings.IsSite(r.URL) {
				g.siteAnswered.Store(true)
			}
			return g.dropChallenge(r, answer)
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, err error) {
			g.record(r.URL, err)
			panic(http.ErrAbortHandler)
		},
	}
	proxy.ServeHTTP(w, r)
}

// rewrite undoes the tidying that a reverse proxy does, so that the server gets what the browser sent.
func (g *Gateway) rewrite(r *httputil.ProxyRequest) {
	in, out := r.In, r.Out
	out.URL.RawQuery = in.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, has := in.Header[name]; has {
			out.Header[name] = values
		}
	}
	if s := g.transport.settings; s.IsSite(in.URL) {
		// The project's headers outrank the browser's, but not the page's own sign-in.
		for name, values := range s.header() {
			if name != "Authorization" && name != "Cookie" {
				out.Header[name] = values
			}
		}
	}
}

// dropChallenge keeps the browser from asking a person for a password that the project has
// given. A page's own request gets its 401. A navigation fails, since no page is there to judge.
func (g *Gateway) dropChallenge(r *http.Request, answer *http.Response) error {
	s := g.transport.settings
	if answer.StatusCode != http.StatusUnauthorized || !s.hasPassword() || !s.IsSite(r.URL) {
		return nil
	}
	challenges := answer.Header["Www-Authenticate"]
	others := slices.DeleteFunc(slices.Clone(challenges), func(challenge string) bool { return strings.HasPrefix(strings.ToLower(challenge), "basic") })
	answer.Header["Www-Authenticate"] = others
	// Browsers send this header with navigations only, and also to sites that get no Sec-Fetch-Mode.
	if len(others) < len(challenges) && r.Header.Get("Upgrade-Insecure-Requests") != "" {
		return ErrPassword
	}
	return nil
}
