package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
)

// A Session is a line to one target: a tab, a frame in another process, a
// worker, or the browser itself. The connection's own session has the ID "".
type Session struct {
	Conn *Conn
	ID   string
}

// Session returns the session with an id.
func (c *Conn) Session(id string) Session { return Session{c, id} }

// Listen sends the session's events to listen, or to nobody if that is nil.
// listen runs in the goroutine that reads the connection, so it must not wait for a call.
func (s Session) Listen(listen func(Message)) {
	s.Conn.mu.Lock()
	defer s.Conn.mu.Unlock()
	if s.Conn.listeners[s.ID] = listen; listen == nil {
		delete(s.Conn.listeners, s.ID)
	}
}

// A Call is a method with its parameters, and where its result goes if that is wanted.
type Call struct {
	Method string
	Params Params
	Result any
	// Optional means that the browser's refusal is no error.
	Optional bool
}

// Call makes one call. A refusal is an [*Error].
func (s Session) Call(ctx context.Context, method string, params Params, result any) error {
	return s.Batch(ctx, Call{Method: method, Params: params, Result: result})
}

// Open makes a call that opens another session, and returns that.
func (s Session) Open(ctx context.Context, method string, params Params) (Session, error) {
	var opened struct{ SessionID string }
	err := s.Call(ctx, method, params, &opened)
	return s.Conn.Session(opened.SessionID), err
}

// Batch sends calls in order without waiting in between, and returns the first error once all are answered.
func (s Session) Batch(ctx context.Context, calls ...Call) (err error) {
	replies := make([]chan Message, len(calls))
	for i, call := range calls {
		m := Message{SessionID: s.ID, Method: call.Method}
		if call.Params != nil {
			if m.Params, err = json.Marshal(call.Params); err != nil {
				return err
			}
		}
		m.ID, replies[i] = s.Conn.expectAnswer()
		defer s.Conn.forget(m.ID)
		if err := s.Conn.Send(ctx, m); err != nil {
			return err
		}
	}
	for i, call := range calls {
		select {
		case answer := <-replies[i]:
			err = cmp.Or(err, call.decode(answer))
		case <-s.Conn.closed:
			return engine.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return err
}

func (c Call) decode(answer Message) (err error) {
	if answer.Error != nil && !c.Optional {
		err = answer.Error
	} else if answer.Error == nil && c.Result != nil {
		err = json.Unmarshal(answer.Result, c.Result)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Method, err)
	}
	return nil
}

func (c *Conn) expectAnswer() (id int, reply chan Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.waiting[c.lastID] = make(chan Message, 1)
	return c.lastID, c.waiting[c.lastID]
}

func (c *Conn) forget(id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.waiting, id)
}

// AsChange turns the browser's refusal of a call into [engine.ErrChanged]: it refuses when a document or a node is gone.
func AsChange(err error) error {
	if _, refused := errors.AsType[*Error](err); refused {
		return fmt.Errorf("%w (%w)", engine.ErrChanged, err)
	}
	return err
}
