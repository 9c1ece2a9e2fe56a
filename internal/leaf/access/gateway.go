package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A Gateway is a proxy on loopback that applies the settings to all that a browser sends: its
// pages' requests, its workers' and its WebSockets. The browser never holds a credential.
//
// The browser speaks TLS to it, under a random host name. That name is the gateway's password:
// another user of the machine can find the port, but gets no further than the handshake.
type Gateway struct {
	transport *transport
	name      string
	port      int
	server    *http.Server
	// verifiesAll is true for a browser that checks no certificate itself.
	verifiesAll bool
	// opened has the tunnels whose requests the server reads.
	opened tunnelListener
	life   context.Context
	end    context.CancelFunc

	// siteAsked is true once the site has asked for a client certificate, and siteAnswered once it has answered a request.
	siteAsked, siteAnswered atomic.Bool

	mu sync.Mutex
	// routes has how TLS to each host and port is carried.
	routes map[string]route
	// failures has the latest failure of each tunnel and request, until one like it succeeds.
	failures map[failureKey]error
}

// A failureKey has no path if it is a tunnel's.
type failureKey struct{ hostPort, path string }

// maxFailures bounds what a page that fails without end can make a gateway remember.
const maxFailures = 1000

var silent = log.New(io.Discard, "", 0)

// StartGateway starts a gateway, for a browser that trusts [GatewayKey]. The caller must close it.
func StartGateway(s Settings) (*Gateway, error) { return startGateway(s, false) }

// StartVerifyingGateway is [StartGateway] for a browser that cannot trust one key alone, and
// so has to accept every certificate. The gateway opens all TLS, and checks in the browser's place.
func StartVerifyingGateway(s Settings) (*Gateway, error) { return startGateway(s, true) }

func startGateway(s Settings, verifiesAll bool) (*Gateway, error) {
	t, err := newTransport(s)
	if err != nil {
		return nil, err
	}
	t.site.DisableCompression, t.others.DisableCompression, t.plain.DisableCompression = true, true, true
	listeners, port, err := listenOnLoopback()
	if err != nil {
		return nil, fmt.Errorf("could not listen on loopback for the project's access: %w", err)
	}
	g := &Gateway{transport: t, verifiesAll: verifiesAll, name: strings.ToLower(rand.Text()) + ".localhost", port: port, routes: map[string]route{}, failures: map[failureKey]error{}}
	g.life, g.end = context.WithCancel(context.Background())
	g.opened = tunnelListener{g.life, make(chan net.Conn)}
	g.server = &http.Server{Handler: http.HandlerFunc(g.serve), ErrorLog: silent, ConnContext: withTunnel, BaseContext: func(net.Listener) context.Context { return g.life }}
	config := &tls.Config{GetCertificate: g.admit, SessionTicketsDisabled: true, MinVersion: tls.VersionTLS13}
	for _, listener := range listeners {
		go func() { _ = g.server.Serve(tls.NewListener(listener, config)) }()
	}
	go func() { _ = g.server.Serve(g.opened) }()
	return g, nil
}

// listenOnLoopback takes one port in both IPv4 and IPv6. A browser tries both,
// and would tell the gateway's name to anyone who listened on the other.
func listenOnLoopback() (listeners []net.Listener, port int, err error) {
	for range 10 {
		var v4, v6 net.Listener
		if v4, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
			break
		}
		port = v4.Addr().(*net.TCPAddr).Port
		if v6, err = net.Listen("tcp", net.JoinHostPort("::1", strconv.Itoa(port))); err == nil {
			return []net.Listener{v4, v6}, port, nil
		}
		if !hasIPv6() {
			return []net.Listener{v4}, port, nil
		}
		_ = v4.Close()
	}
	return nil, 0, err
}

func hasIPv6() bool {
	listener, err := net.Listen("tcp", "[::1]:0")
	if err == nil {
		_ = listener.Close()
	}
	return err == nil
}

func (g *Gateway) admit(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if subtle.ConstantTimeCompare([]byte(hello.ServerName), []byte(g.name)) != 1 {
		return nil, errors.New("unknown name")
	}
	return gatewayCertificate(), nil
}

// Address is what the browser is given as its proxy. Whoever knows it can use the credentials.
func (g *Gateway) Address() string { return fmt.Sprintf("https://%s:%d", g.name, g.port) }

// Close ends the gateway and all its connections. A nil gateway has none.
func (g *Gateway) Close() {
	if g != nil {
		g.end()
		_ = g.server.Close()
		g.transport.CloseIdleConnections()
	}
}

func (g *Gateway) serve(w http.ResponseWriter, r *http.Request) {
	if through, ok := r.Context().Value(tunnelKey{}).(*tunnel); ok {
		r.URL.Scheme, r.URL.Host = through.origin.Scheme, through.origin.Host
	} else if r.Method == http.MethodConnect {
		g.connect(w, r)
		return
	}
	g.forward(w, r)
}

// Failure returns why the gateway last hung up on a request for an address, or nil. It
// hangs up because any answer of its own could be taken for the site's, and be judged.
func (g *Gateway) Failure(address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.failures[failureKey{hostPort(u), u.Path}]; err != nil {
		return err
	}
	return g.failures[failureKey{hostPort: hostPort(u)}]
}

// record notes the outcome of a request, or of a tunnel if the address has no path.
func (g *Gateway) record(u *url.URL, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	key := failureKey{hostPort(u), u.Path}
	if err == nil {
		delete(g.failures, key)
		return
	}
	if len(g.failures) >= maxFailures {
		clear(g.failures)
	}
	g.failures[key] = g.blameCertificate(u, err)
}

// blameCertificate explains a site that asked for a client certificate and then never answered. In
// TLS 1.3 it refuses one only after the handshake, and its alert is often lost as the connection closes.
func (g *Gateway) blameCertificate(u *url.URL, err error) error {
	switch s := g.transport.settings; {
	case !s.IsSite(u) || !g.siteAsked.Load() || g.siteAnswered.Load():
		return err
	case len(s.ClientCertificate) == 0:
		return ErrNoCertificate
	}
	return ErrCertificate
}
