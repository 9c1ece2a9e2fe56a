package access

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
)

// Transport returns what sends requests the way the settings ask. Each request is judged by its
// own address, so a redirect to another origin gets no credentials. A header that a request
// already has is kept. The result has a CloseIdleConnections method, which http.Client calls.
func Transport(s Settings) (http.RoundTripper, error) {
	return newTransport(s)
}

type transport struct {
	settings Settings
	// Only site has the client certificate.
	site, others *http.Transport
}

func newTransport(s Settings) (*transport, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	others := http.DefaultTransport.(*http.Transport).Clone()
	others.Proxy = s.Proxy.forRequest
	others.TLSClientConfig = &tls.Config{RootCAs: s.roots(), InsecureSkipVerify: s.IgnoreHTTPSErrors}
	site := others.Clone()
	if len(s.ClientCertificate) > 0 {
		pair, err := parseKeyPair(s.ClientCertificate, s.ClientKey)
		if err != nil {
			return nil, err
		}
		site.TLSClientConfig.Certificates = []tls.Certificate{pair}
	}
	return &transport{settings: s, site: site, others: others}, nil
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if !t.settings.IsSite(r.URL) {
		return t.others.RoundTrip(r)
	}
	r = r.Clone(r.Context())
	if r.Header == nil {
		r.Header = http.Header{}
	}
	for name, values := range t.settings.header() {
		if _, has := r.Header[name]; !has {
			r.Header[name] = values
		}
	}
	return t.site.RoundTrip(r)
}

func (t *transport) CloseIdleConnections() {
	t.site.CloseIdleConnections()
	t.others.CloseIdleConnections()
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
