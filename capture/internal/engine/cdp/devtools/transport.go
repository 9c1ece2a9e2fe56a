package devtools

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"browserproof/capture/internal/engine"
)

type pipe struct {
	in     *bufio.Reader
	source io.Closer
	out    io.WriteCloser
}

// Pipe is the transport of --remote-debugging-pipe: messages that end in a zero byte.
func Pipe(in io.ReadCloser, out io.WriteCloser) engine.Transport {
	return pipe{bufio.NewReaderSize(in, 1<<16), in, out}
}

func (p pipe) Read() ([]byte, error) {
	message, err := p.in.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p pipe) Write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p pipe) Close() error { return errors.Join(p.out.Close(), p.source.Close()) }

type socket struct{ conn *websocket.Conn }

func newSocket(conn *websocket.Conn) socket {
	conn.SetReadLimit(-1)
	return socket{conn}
}

// Dial connects to a browser's WebSocket address.
func Dial(ctx context.Context, address string) (engine.Transport, error) {
	conn, _, err := websocket.Dial(ctx, address, nil)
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
