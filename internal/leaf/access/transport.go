package access

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Transport returns what sends requests the way the settings ask. Each request is judged by its
// own address, so a redirect to another origin gets no credentials. A header that a request
// already has is kept. The result has a CloseIdleConnections method, which http.Client calls.
func Transport(s Settings) (http.RoundTripper, error) {
	t, err := newTransport(s)
	if err != nil {
		return nil, err
	}
	return t, nil
}

type transport struct {
	settings Settings
	// site and others pass a proxy in a tunnel, and only site has the client certificate.
	// plain hands its requests to the proxy whole, as a browser does with unencrypted ones.
	site, others, plain *http.Transport
	// trust says which servers to believe, and siteTLS adds the client certificate. The transports change their own copies.
	trust, siteTLS *tls.Config
}

func newTransport(s Settings) (*transport, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	t := &transport{settings: s}
	// Some servers ask for the client certificate only in a second handshake, once they know the path.
	t.trust = &tls.Config{RootCAs: s.roots(), InsecureSkipVerify: s.IgnoreHTTPSErrors, Renegotiation: tls.RenegotiateFreelyAsClient}
	t.siteTLS = t.trust.Clone()
	if len(s.ClientCertificate) > 0 {
		pair, err := parseKeyPair(s.ClientCertificate, s.ClientKey)
		if err != nil {
			return nil, err
		}
		t.siteTLS.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	}
	t.site, t.others, t.plain = t.newCarrier(t.siteTLS), t.newCarrier(t.trust), t.newCarrier(t.trust)
	t.plain.DialContext, t.plain.ForceAttemptHTTP2 = dialDirectly, false
	t.plain.Proxy = func(r *http.Request) (*url.URL, error) { return s.Proxy.routeTo(r.URL) }
	return t, nil
}

func (t *transport) newCarrier(config *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext:     func(ctx context.Context, _, address string) (net.Conn, error) { return t.dial(ctx, address) },
		TLSClientConfig: config.Clone(), ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 6, IdleConnTimeout: 90 * time.Second,
	}
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if t.settings.IsSite(r.URL) {
		r = t.withCredentials(r)
	}
	answer, err := t.carrierOf(r).RoundTrip(r)
	if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); unknown {
		return nil, fmt.Errorf("%w\nif a private authority issued it, name that in the project's access.caCertificate", err)
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "proxyconnect" {
		return nil, fmt.Errorf("%w: %w", ErrProxyUnreachable, failed.Err)
	}
	if err == nil && asksForProxyPassword(answer) && t.handsToProxy(r) {
		_ = answer.Body.Close()
		return nil, ErrProxyPassword
	}
	return answer, err
}

// asksForProxyPassword also knows the 401 with which tinyproxy answers a wrong password.
func asksForProxyPassword(answer *http.Response) bool {
	return answer.StatusCode == http.StatusProxyAuthRequired ||
		answer.StatusCode == http.StatusUnauthorized && strings.Contains(answer.Header.Get("Www-Authenticate"), `realm="Tinyproxy"`)
}

func (t *transport) withCredentials(r *http.Request) *http.Request {
	r = r.Clone(r.Context())
	if r.Header == nil {
		r.Header = http.Header{}
	}
	for name, values := range t.settings.header() {
		if own, has := r.Header[name]; !has {
			r.Header[name] = values
		} else if name == "Cookie" {
			r.Header[name] = []string{strings.Join(append(own, values...), "; ")}
		}
	}
	return r
}

func (t *transport) carrierOf(r *http.Request) *http.Transport {
	switch {
	case !isSecure(r.URL) && r.Header.Get("Upgrade") == "":
		return t.plain
	case t.settings.IsSite(r.URL):
		return t.site
	}
	return t.others
}

// tlsTo returns a copy of the TLS settings for an origin.
func (t *transport) tlsTo(origin *url.URL) *tls.Config {
	if t.settings.IsSite(origin) {
		return t.siteTLS.Clone()
	}
	return t.trust.Clone()
}

// handsToProxy reports whether an HTTP proxy reads a request, and may answer it in the server's place.
func (t *transport) handsToProxy(r *http.Request) bool {
	proxy, _ := t.settings.Proxy.routeTo(r.URL)
	return proxy != nil && strings.HasPrefix(proxy.Scheme, "http") && t.carrierOf(r) == t.plain
}

func (t *transport) CloseIdleConnections() {
	t.site.CloseIdleConnections()
	t.others.CloseIdleConnections()
	t.plain.CloseIdleConnections()
}

// roots returns the system's authorities and the project's. Nil stands for the system's alone.
func (s Settings) roots() *x509.CertPool {
	if len(s.CACertificate) == 0 {
		return nil
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	pool.AppendCertsFromPEM(withoutBOM(s.CACertificate))
	return pool
}

// vouchesFor reports whether any of a server's verified chains ends in one of the project's authorities.
func (s Settings) vouchesFor(chains [][]*x509.Certificate) bool {
	authorities, _ := parseCertificates(s.CACertificate)
	return slices.ContainsFunc(chains, func(chain []*x509.Certificate) bool {
		return slices.ContainsFunc(authorities, chain[len(chain)-1].Equal)
	})
}
