package access

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"
)

// These are the ways in which a request fails because of the settings, besides the server's certificate.
var (
	ErrPassword         = errors.New("the site answered 401 to the username and password")
	ErrNoCertificate    = errors.New("the site asks for a client certificate")
	ErrCertificate      = errors.New("the site refused the client certificate")
	ErrProxyPassword    = errors.New("the proxy wants another username or password\ncheck the project's access.proxy")
	ErrProxyUnreachable = errors.New("the proxy cannot be reached")
	ErrProxyRefused     = errors.New("the proxy did not connect to the server")
)

// dial connects to a host and port, through the proxy if there is one for them.
func (t *transport) dial(ctx context.Context, address string) (net.Conn, error) {
	via, err := t.settings.Proxy.routeTo(&url.URL{Scheme: "https", Host: address})
	switch {
	case err != nil:
		return nil, err
	case via == nil:
		return dialDirectly(ctx, "tcp", address)
	case strings.HasPrefix(via.Scheme, "socks5"):
		return dialSOCKS(ctx, via, address)
	}
	conn, err := dialDirectly(ctx, "tcp", hostPort(via))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProxyUnreachable, err)
	}
	if isSecure(via) {
		config := t.trust.Clone()
		config.ServerName = via.Hostname()
		conn = tls.Client(conn, config)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := askForTunnel(conn, via.User, address); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// dialDirectly takes every name under .localhost for this machine, as browsers do and not all systems.
func dialDirectly(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(host, ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

func dialSOCKS(ctx context.Context, via *url.URL, address string) (net.Conn, error) {
	dialer, err := proxy.FromURL(via, proxy.Direct)
	if err != nil {
		return nil, err
	}
	conn, err := dialer.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrProxyRefused, err)
	}
	return conn, nil
}

func askForTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+basicToken(user.Username(), password))
	}
	if err := request.Write(conn); err != nil {
		return fmt.Errorf("%w: %w", ErrProxyUnreachable, err)
	}
	// The reader cannot take any of the tunnel's bytes, since in HTTP and TLS the client speaks first.
	answer, err := http.ReadResponse(bufio.NewReader(conn), request)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrProxyUnreachable, err)
	// Some proxies, tinyproxy among them, answer a wrong password with 401.
	case answer.StatusCode == http.StatusProxyAuthRequired, answer.StatusCode == http.StatusUnauthorized:
		return ErrProxyPassword
	case answer.StatusCode/100 != 2:
		return fmt.Errorf("%w: it answered %d", ErrProxyRefused, answer.StatusCode)
	}
	return nil
}
