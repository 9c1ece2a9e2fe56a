package access

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// address returns the proxy's address with its user and password. A bare host:port means HTTP.
func (p Proxy) address() (*url.URL, error) {
	server := strings.TrimSpace(p.Server)
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	u, err := url.Parse(server)
	// The parser's own error would repeat a password that is part of the address.
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("the proxy's server is not an address\nwrite it as http://proxy.test:3128")
	}
	if !slices.Contains([]string{"http", "https", "socks5"}, u.Scheme) {
		return nil, errors.New("the proxy's server must start with http://, https:// or socks5://")
	}
	if p.Username != "" || p.Password != "" {
		u.User = url.UserPassword(p.Username, p.Password)
	}
	return u, nil
}

// routeTo returns the proxy through which an address is reached, or nil for none. A project without
// a proxy follows the environment's variables, as a browser does.
func (p Proxy) routeTo(u *url.URL) (*url.URL, error) {
	if p.Server == "" {
		return http.ProxyFromEnvironment(&http.Request{URL: u})
	}
	host, port, _ := net.SplitHostPort(hostPort(u))
	for rule := range strings.SplitSeq(p.Bypass, ",") {
		if bypasses(strings.TrimSpace(rule), host, port) {
			return nil, nil
		}
	}
	return p.address()
}

// bypasses reports whether one entry of a bypass list covers a host. Libraries that read such
// lists always bypass loopback, which a project's proxy must carry too.
func bypasses(rule, host, port string) bool {
	if network, err := netip.ParsePrefix(rule); err == nil {
		ip, err := netip.ParseAddr(host)
		return err == nil && network.Contains(ip)
	}
	if ruleHost, rulePort, err := net.SplitHostPort(rule); err == nil {
		if rulePort != port {
			return false
		}
		rule = ruleHost
	}
	if domain, ok := strings.CutPrefix(strings.TrimPrefix(rule, "*"), "."); ok {
		return strings.HasSuffix(host, "."+canonicalHost(domain))
	}
	return rule == "*" || host == canonicalHost(strings.Trim(rule, "[]"))
}
