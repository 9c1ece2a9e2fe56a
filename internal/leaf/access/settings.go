// Package access holds what it takes to reach a site that is not open to everyone.
package access

import (
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// Settings are a project's "access". Credentials go only to Origin.
type Settings struct {
	// Origin is the site's own, as in https://staging.shop.test.
	Origin string
	// Username and Password are for basic authentication.
	Username, Password string
	Headers            map[string]string
	// CACertificate is the PEM of the certificate authorities to trust besides the system's.
	CACertificate []byte
	// ClientCertificate and ClientKey are PEM.
	ClientCertificate, ClientKey []byte
	Proxy                        Proxy
	IgnoreHTTPSErrors            bool
}

// A Proxy carries all of the browser's requests, if it has a Server.
type Proxy struct {
	Server, Username, Password string
	// Bypass lists the hosts that are reached directly, with commas between them.
	Bypass string
}

// IsZero reports whether the settings ask for nothing. An origin alone asks for nothing.
func (s Settings) IsZero() bool {
	return !s.HasCredentials() && len(s.CACertificate) == 0 && s.Proxy.Server == "" && !s.IgnoreHTTPSErrors
}

// HasCredentials reports whether there is anything that only the site may be given.
func (s Settings) HasCredentials() bool {
	return s.hasPassword() || len(s.Headers) > 0 || len(s.ClientCertificate) > 0
}

func (s Settings) hasPassword() bool { return s.Username != "" || s.Password != "" }

// IsSite reports whether an address has the site's scheme, host and port. A WebSocket's address
// counts as the HTTP address that its handshake goes to.
func (s Settings) IsSite(u *url.URL) bool {
	site, err := url.Parse(s.Origin)
	return err == nil && site.Host != "" && isSecure(site) == isSecure(u) && hostPort(site) == hostPort(u)
}

// Secrets lists what must stay out of evidence and output, in every form that is sent.
func (s Settings) Secrets() []string {
	secrets := []string{s.Password, s.Proxy.Password}
	if s.hasPassword() {
		secrets = append(secrets, basicToken(s.Username, s.Password))
	}
	if proxy, err := s.Proxy.address(); err == nil && proxy.User != nil {
		password, _ := proxy.User.Password()
		secrets = append(secrets, password, basicToken(proxy.User.Username(), password))
	}
	slices.Sort(secrets)
	return slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}

// header returns what is added to a request to the site.
func (s Settings) header() http.Header {
	header := http.Header{}
	if s.hasPassword() {
		header.Set("Authorization", "Basic "+basicToken(s.Username, s.Password))
	}
	for name, value := range s.Headers {
		header.Set(name, strings.TrimSpace(value))
	}
	return header
}

func basicToken(username, password string) string {
	return base64.StdEncoding.EncodeToString([]byte(username + ":" + password))
}

func isSecure(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "wss" }

// hostPort returns an address's host and port in the one form that a browser would use.
func hostPort(u *url.URL) string {
	port := strings.TrimLeft(u.Port(), "0")
	switch {
	case port != "":
	case isSecure(u):
		port = "443"
	default:
		port = "80"
	}
	return net.JoinHostPort(canonicalHost(u.Hostname()), port)
}

func canonicalHost(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.String()
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return strings.ToLower(host)
}
