// Package access holds what it takes to reach a site that is not open to everyone.
package access

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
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
func (s Settings) IsZero() bool { return len(s.keys()) == 0 }

// keys returns the project file's names for what the settings ask for.
func (s Settings) keys() (keys []string) {
	for key, isSet := range map[string]bool{
		"httpCredentials": s.hasPassword(), "headers": len(s.Headers) > 0, "caCertificate": len(s.CACertificate) > 0,
		"clientCertificate": len(s.ClientCertificate) > 0, "proxy": s.Proxy.Server != "", "ignoreHTTPSErrors": s.IgnoreHTTPSErrors,
	} {
		if isSet {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// RefuseWith returns an error if the settings ask for anything. flag is the one that chose a browser that we do not start.
func (s Settings) RefuseWith(flag string) error {
	if s.IsZero() {
		return nil
	}
	return fmt.Errorf("the project's access (%s) does not go with %s, whose browser someone else has started\nleave out %[2]s, or choose an environment without access", strings.Join(s.keys(), ", "), flag)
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
	for name, value := range s.Headers {
		if value = strings.TrimSpace(value); isCredential(name, value) {
			secrets = append(secrets, value)
			// A page may echo the token of "Bearer TOKEN" by itself.
			if _, token, _ := strings.Cut(value, " "); len(token) >= 8 && strings.HasSuffix(strings.ToLower(name), "authorization") {
				secrets = append(secrets, token)
			}
		}
	}
	slices.Sort(secrets)
	return slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}

var (
	credentialName = regexp.MustCompile(`(?i)auth|token|secret|key|pass|cookie`)
	ordinaryName   = regexp.MustCompile(`(?i)^(accept.*|user-agent|referer|origin|cache-control|content-type|x-forwarded-.*)$`)
)

// isCredential spares a short value under a harmless name, since hiding "staging" would hide the site's own address.
func isCredential(header, value string) bool {
	return credentialName.MatchString(header) && len(value) >= 6 || !ordinaryName.MatchString(header) && len(value) >= 12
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
