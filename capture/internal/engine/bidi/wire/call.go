package wire

import (
	"context"
	"errors"
	"sync"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
)

// A Command is one of several that are sent together.
type Command struct {
	Method string
	Params Params
}

// Send sends a command, and returns. receive gets the answer in its turn among the events.
func (c *Conn) Send(ctx context.Context, method string, params json.RawMessage, receive func(Message)) error {
	return c.send(ctx, method, params, waiter{receive: receive})
}

func (c *Conn) send(ctx context.Context, method string, params json.RawMessage, w waiter) error {
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = w
	c.mu.Unlock()
	select {
	case c.outbox <- Message{ID: id, Method: method, Params: params}:
		return nil
	case <-c.closed:
		return engine.ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Call sends a command, waits for its answer, and decodes that into result unless that is nil.
func (c *Conn) Call(ctx context.Context, method string, params Params, result any) error {
	return c.call(ctx, method, params, result, false)
}

// CallAhead is [Conn.Call] for whoever handles an event, and cannot go on without the answer. Later events wait meanwhile.
func (c *Conn) CallAhead(ctx context.Context, method string, params Params, result any) error {
	return c.call(ctx, method, params, result, true)
}

func (c *Conn) call(ctx context.Context, method string, params Params, result any, ahead bool) error {
	answer := make(chan Message, 1)
	if err := c.send(ctx, method, Encode(params), waiter{func(m Message) { answer <- m }, ahead}); err != nil {
		return err
	}
	select {
	case m := <-answer:
		if m.Type == "error" {
			return &Error{m.Code, m.Text}
		} else if result == nil {
			return nil
		}
		return json.Unmarshal(m.Result, result)
	case <-c.closed:
		return engine.ErrClosed
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Batch sends commands in no particular order, and waits for them all.
func (c *Conn) Batch(ctx context.Context, commands ...Command) error {
	errs := make([]error, len(commands))
	var calls sync.WaitGroup
	for i, command := range commands {
		calls.Go(func() { errs[i] = c.Call(ctx, command.Method, command.Params, nil) })
	}
	calls.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Refusal returns the browser's refusal that err is, or nil.
func Refusal(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}
