// Package door is the one way into a lent browser. To an agent's tools it looks like Chromium's
// debugging port, but all that they say goes through our own connection. So we know which
// powers they use, can keep other users out, and can cut them off.
package door

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/peer"
)

// A Door listens on loopback. It lets nobody in before [Door.Admit] or after [Door.Shut].
type Door struct {
	root        devtools.Session
	host, token string
	listener    net.Listener
	server      *http.Server
	// life ends when the door is shut or the browser is gone, and every connection ends with it.
	life context.Context
	end  context.CancelFunc
	// witness is the script for each world that a client makes, and emit is told what clients do.
	witness string
	emit    func(engine.Event)

	mu sync.Mutex
	// serving counts the requests and connections in progress. It grows only under mu, while the door lives.
	serving sync.WaitGroup
}

// New returns a door to the browser whose own session is root.
func New(root devtools.Session) (*Door, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d := &Door{root: root, host: listener.Addr().String(), token: rand.Text(), listener: listener}
	d.server = &http.Server{Handler: d.guard(d.routes()), ReadHeaderTimeout: 10 * time.Second}
	d.life, d.end = context.WithCancel(context.Background())
	go func() {
		<-root.Conn.Closed()
		d.close()
	}()
	return d, nil
}

// Address is the http address of the door. The same with ws:// is that of the browser's WebSocket.
func (d *Door) Address() string { return "http://" + d.host + "/" + d.token }

// Admit starts to serve.
func (d *Door) Admit(witness string, emit func(engine.Event)) {
	d.witness, d.emit = witness, emit
	go func() { _ = d.server.Serve(d.listener) }()
}

// Shut cuts every connection, and returns once the browser has ended their sessions.
func (d *Door) Shut(ctx context.Context) error {
	d.close()
	done := make(chan struct{})
	go func() {
		d.serving.Wait()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (d *Door) close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.end()
	_ = d.listener.Close()
	_ = d.server.Close()
}

// guard lets in only those who may use the browser, and takes the token off their path.
func (d *Door) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		hasToken := subtle.ConstantTimeCompare([]byte(first), []byte(d.token)) == 1
		if hasToken {
			r.URL.Path = "/" + rest
		}
		client, _ := netip.ParseAddrPort(r.RemoteAddr)
		if why := refusal(r, peer.Of(client, d.listener.Addr().(*net.TCPAddr).AddrPort()), hasToken); why != "" {
			http.Error(w, why, http.StatusForbidden)
		} else if d.enter() {
			defer d.serving.Done()
			next.ServeHTTP(w, r)
		}
	})
}

func (d *Door) enter() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.life.Err() != nil {
		return false
	}
	d.serving.Add(1)
	return true
}

// refusal says why a request is turned away, or "". Where the client's user is known it alone decides, since
// the token shows in the agent's command line, and since Puppeteer drops the path of an address.
func refusal(r *http.Request, who peer.Kind, hasToken bool) string {
	name := strings.Split(r.Host, ":")[0]
	switch origin := r.Header.Get("Origin"); {
	// The browser's own pages run as our user, and one may have made its own name point here.
	case name != "localhost" && net.ParseIP(name) == nil, origin != "" && origin != "http://"+r.Host:
		return "a web page may not use this browser's address"
	case who == peer.Stranger:
		return "this browser is lent to another user's agent\nstart the agent with browserproof exec"
	case who == peer.Unknown && !hasToken:
		return "the address lacks its secret path\ngive this client the whole of BROWSERPROOF_CDP_URL, with ws:// in place of http://"
	}
	return ""
}
