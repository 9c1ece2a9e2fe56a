// Package wire carries the commands and events of WebDriver BiDi. It knows the
// protocol's envelope, and none of its modules.
package wire

import (
	"sync"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
)

// Params are the parameters of a command.
type Params = map[string]any

// A Message is a command, an answer or an event. Its parameters and its result are
// decoded only by whoever wants them, since a screenshot is large.
type Message struct {
	ID int `json:"id,omitempty"`
	// Type is "success", "error" or "event", and empty in a command.
	Type   string          `json:"type,omitempty"`
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
	Result json.RawMessage `json:"result,omitempty"`
	Code   string          `json:"error,omitempty"`
	Text   string          `json:"message,omitempty"`
}

// An Error is the browser's refusal of a command. Code is the protocol's, such as "no such frame".
type Error struct{ Code, Text string }

func (e *Error) Error() string { return e.Code + ": " + e.Text }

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

// Encode encodes the parameters or the result of a message.
func Encode(params Params) json.RawMessage {
	if params == nil {
		params = Params{}
	}
	data, _ := json.Marshal(params)
	return data
}

// ParamsOf decodes the parameters of a command or an event. What does not fit T is left at its zero value.
func ParamsOf[T any](m Message) (params T) {
	_ = json.Unmarshal(m.Params, &params)
	return params
}

// A Conn is a connection to a browser. One goroutine hands out its events and answers in the order
// that they come. So when a call returns, every event that the browser sent before its answer has been handled.
type Conn struct {
	transport engine.Transport
	listen    func(Message)
	outbox    chan Message
	closed    chan struct{}

	mu      sync.Mutex
	lastID  int
	waiting map[int]waiter
	// queue has the work that waits its turn. It has no limit, since the reader must get past it to an answer that goes ahead.
	queue   []func()
	pending chan struct{}
}

type waiter struct {
	receive func(Message)
	ahead   bool
}

// New starts reading from t, and gives each event to listen.
func New(t engine.Transport, listen func(Message)) *Conn {
	c := &Conn{transport: t, listen: listen, outbox: make(chan Message, 64), closed: make(chan struct{}), waiting: map[int]waiter{}, pending: make(chan struct{}, 1)}
	go c.read()
	go engine.WriteAll(t, c.outbox, c.closed)
	go c.dispatch()
	return c
}

// Closed is closed once the connection is gone.
func (c *Conn) Closed() <-chan struct{} { return c.closed }

// Close drops the connection.
func (c *Conn) Close() { _ = c.transport.Close() }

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
		w, awaited := c.waiting[m.ID]
		delete(c.waiting, m.ID)
		c.mu.Unlock()
		switch {
		case w.ahead:
			w.receive(m)
		case awaited:
			c.InTurn(func() { w.receive(m) })
		case m.Type == "event":
			c.InTurn(func() { c.listen(m) })
		}
	}
}

// InTurn has the goroutine that hands out events do some work, after all that has come so far.
func (c *Conn) InTurn(work func()) {
	c.mu.Lock()
	c.queue = append(c.queue, work)
	c.mu.Unlock()
	select {
	case c.pending <- struct{}{}:
	default:
	}
}

func (c *Conn) dispatch() {
	for {
		select {
		case <-c.pending:
		case <-c.closed:
			return
		}
		c.mu.Lock()
		queue := c.queue
		c.queue = nil
		c.mu.Unlock()
		for _, work := range queue {
			work()
		}
	}
}
