// Package devtools carries the calls and events of the DevTools protocol. It
// knows the protocol's envelope and its sessions, and none of its methods.
package devtools

import (
	"context"
	"sync"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
)

// Params are the parameters of a call.
type Params = map[string]any

// A Message is a call, an answer or an event. Its parameters and its result are
// decoded only by whoever wants them, since a screenshot is large.
type Message struct {
	ID        int             `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *Error          `json:"error,omitempty"`
}

// An Error is the browser's refusal of a call.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// Parse decodes a message, which goes on using data's memory.
func Parse(data []byte) (m Message, err error) {
	_, err = json.Parse(data, &m, json.DontCopyRawMessage)
	return m, err
}

// Bytes encodes a message.
func (m Message) Bytes() []byte {
	data, _ := json.Append(nil, m, json.TrustRawMessage)
	return data
}

// ParamsOf decodes the parameters of a call or an event. What does not fit T is left at its zero value.
func ParamsOf[T any](m Message) (params T) {
	_ = json.Unmarshal(m.Params, &params)
	return params
}

// firstID keeps the ids of our calls apart from those of a relay's client, which counts from 1.
const firstID = 1 << 30

// A Conn is a connection to a browser.
type Conn struct {
	transport engine.Transport
	outbox    chan Message
	closed    chan struct{}

	mu        sync.Mutex
	lastID    int
	waiting   map[int]chan Message
	listeners map[string]func(Message)
}

// New starts reading from t.
func New(t engine.Transport) *Conn {
	c := &Conn{
		transport: t, outbox: make(chan Message, 64), closed: make(chan struct{}),
		lastID: firstID, waiting: map[int]chan Message{}, listeners: map[string]func(Message){},
	}
	go c.read()
	go engine.WriteAll(t, c.outbox, c.closed)
	return c
}

// Closed is closed once the connection is gone.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Close drops the connection.
func (c *Conn) Close() { _ = c.transport.Close() }

// read hands out messages in the order that they come. So when a call returns,
// every event that the browser sent before its answer has been handled.
func (c *Conn) read() {
	defer close(c.closed)
	for {
		data, err := c.transport.Read()
		if err != nil {
			return
		}
		m, err := Parse(data)
		if err != nil {
			continue
		}
		c.mu.Lock()
		reply, listen := c.waiting[m.ID], c.listeners[m.SessionID]
		delete(c.waiting, m.ID)
		c.mu.Unlock()
		if reply != nil {
			reply <- m
		} else if listen != nil && m.ID < firstID {
			listen(m)
		}
	}
}

// Send sends a message, and does not wait for an answer.
func (c *Conn) Send(ctx context.Context, m Message) error {
	select {
	case c.outbox <- m:
		return nil
	case <-c.closed:
		return engine.ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
