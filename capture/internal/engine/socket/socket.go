// Package socket carries a browser protocol's messages over WebSockets.
package socket

import (
	"context"
	"crypto/rand"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"browserproof/capture/internal/engine"
)

type socket struct{ conn *websocket.Conn }

func newSocket(conn *websocket.Conn) socket {
	conn.SetReadLimit(-1)
	return socket{conn}
}

// Dial connects to a browser's WebSocket address.
func Dial(ctx context.Context, address string) (engine.Transport, error) {
	return dial(ctx, address, nil)
}

// DialEager is [Dial] for a browser on this machine that holds each message back until its last has been acknowledged, as Firefox does.
func DialEager(ctx context.Context, address string) (engine.Transport, error) {
	connect := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return acknowledgeAtOnce(conn), nil
	}
	return dial(ctx, address, &websocket.DialOptions{HTTPClient: &http.Client{Transport: &http.Transport{DialContext: connect}}})
}

func dial(ctx context.Context, address string, options *websocket.DialOptions) (engine.Transport, error) {
	conn, _, err := websocket.Dial(ctx, address, options)
	if err != nil {
		return nil, err
	}
	return newSocket(conn), nil
}

// Accept takes a client's WebSocket connection.
func Accept(w http.ResponseWriter, r *http.Request) (engine.Transport, error) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return nil, err
	}
	return newSocket(conn), nil
}

// ServeOne returns a loopback address that nobody can guess, and calls serve with the first client
// that comes there. It calls left when serve has returned. Once life ends, so does the connection.
func ServeOne(life context.Context, serve func(client engine.Transport), left func()) (address string, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	var first sync.Once
	path, routes := "/"+rand.Text(), http.NewServeMux()
	routes.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		first.Do(func() {
			defer left()
			if client, err := Accept(w, r); err == nil {
				context.AfterFunc(life, func() { _ = client.Close() })
				serve(client)
			}
		})
	})
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(life, func() { _ = server.Close() })
	go func() { _ = server.Serve(listener) }()
	return "ws://" + listener.Addr().String() + path, nil
}

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

// writeTimeout is how long a peer may refuse to read before it is dropped.
const writeTimeout = 15 * time.Second

func (s socket) Write(message []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
