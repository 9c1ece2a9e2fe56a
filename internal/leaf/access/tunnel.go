package access

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/url"
)

// A tunnel is a connection that the browser has opened through the gateway, for TLS or a WebSocket.
type tunnel struct {
	net.Conn
	reader *bufio.Reader
	origin *url.URL
}

func (t *tunnel) Read(p []byte) (int, error) { return t.reader.Read(p) }

// A route says how a tunnel is carried. One that is not opened is passed
// on byte for byte, and the browser checks the server's certificate itself.
type route struct {
	opened bool
	// protocol is what the server chose. The browser gets the same, since a page can tell HTTP/2 from HTTP/1.1.
	protocol string
}

// tlsHandshake is the first byte of a TLS connection.
const tlsHandshake = 0x16

// connect serves a browser's request for a tunnel.
func (g *Gateway) connect(w http.ResponseWriter, r *http.Request) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	t := &tunnel{Conn: conn, reader: buffered.Reader, origin: &url.URL{Scheme: "http", Host: r.Host}}
	defer context.AfterFunc(g.life, func() { _ = conn.Close() })()
	_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
	first, err := t.reader.Peek(1)
	if err == nil {
		if first[0] == tlsHandshake {
			t.origin.Scheme = "https"
		}
		err = g.carry(t)
		g.record(t.origin, err)
	}
	if err != nil {
		_ = conn.Close()
	}
}

func (g *Gateway) carry(t *tunnel) error {
	way, err := g.routeTo(t.origin)
	switch {
	case err != nil:
		return err
	case !way.opened:
		return g.passOn(t)
	case !isSecure(t.origin):
		return g.opened.add(t)
	}
	config := &tls.Config{Certificates: []tls.Certificate{*gatewayCertificate()}, SessionTicketsDisabled: true}
	if way.protocol == "h2" {
		config.NextProtos = []string{"h2", "http/1.1"}
	}
	return g.opened.add(tls.Server(t, config))
}

// routeTo opens a tunnel only if the settings change something about its origin.
func (g *Gateway) routeTo(origin *url.URL) (route, error) {
	s := g.transport.settings
	needsCredentials := s.IsSite(origin) && s.HasCredentials()
	mustOpen := needsCredentials || s.IgnoreHTTPSErrors || g.verifiesAll
	if !isSecure(origin) || !mustOpen && len(s.CACertificate) == 0 {
		return route{opened: needsCredentials}, nil
	}
	g.mu.Lock()
	way, known := g.routes[origin.Host]
	g.mu.Unlock()
	if known {
		return way, nil
	}
	state, err := g.handshake(origin)
	switch {
	case (s.IsSite(origin) || g.verifiesAll) && err != nil:
		return way, err
	case err != nil: // the browser may know of an authority that the system does not
		return way, nil
	}
	way = route{opened: mustOpen || s.vouchesFor(state.VerifiedChains), protocol: state.NegotiatedProtocol}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.routes[origin.Host] = way
	return way, nil
}

// handshake finds out how a server answers TLS. The connections that carry requests are verified again.
func (g *Gateway) handshake(origin *url.URL) (tls.ConnectionState, error) {
	conn, err := g.transport.dial(g.life, origin.Host)
	if err != nil {
		return tls.ConnectionState{}, err
	}
	config := g.transport.tlsTo(origin)
	config.ServerName, config.NextProtos = origin.Hostname(), []string{"h2", "http/1.1"}
	if offer := config.GetClientCertificate; g.transport.settings.IsSite(origin) {
		config.GetClientCertificate = func(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
			if g.siteAsked.Store(true); offer == nil {
				return new(tls.Certificate), nil
			}
			return offer(request)
		}
	}
	client := tls.Client(conn, config)
	defer func() { _ = client.Close() }()
	err = client.HandshakeContext(g.life)
	return client.ConnectionState(), err
}

// passOn copies in both directions, until either side ends or the gateway does.
func (g *Gateway) passOn(t *tunnel) error {
	server, err := g.transport.dial(g.life, t.origin.Host)
	if err != nil {
		return err
	}
	ctx, done := context.WithCancel(g.life)
	context.AfterFunc(ctx, func() { _, _ = server.Close(), t.Close() })
	pour := func(to, from net.Conn) {
		defer done()
		_, _ = io.Copy(to, from)
	}
	go pour(server, t)
	go pour(t, server)
	return nil
}

type tunnelKey struct{}

// withTunnel lets the requests of a connection know which tunnel they came through, if any.
func withTunnel(ctx context.Context, conn net.Conn) context.Context {
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if t, ok := conn.(*tunnel); ok {
		return context.WithValue(ctx, tunnelKey{}, t)
	}
	return ctx
}

// A tunnelListener hands tunnels to an HTTP server, for as long as the gateway lives.
type tunnelListener struct {
	life  context.Context
	conns chan net.Conn
}

func (l tunnelListener) add(conn net.Conn) error {
	select {
	case l.conns <- conn:
		return nil
	case <-l.life.Done():
		return net.ErrClosed
	}
}

func (l tunnelListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func (tunnelListener) Close() error   { return nil }
func (tunnelListener) Addr() net.Addr { return &net.TCPAddr{} }
