package bidi

import (
	"context"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
	"browserproof/capture/internal/engine/socket"
)

// A relay lets one client, Playwright, use our session as if it had started one, since Firefox allows no second.
// This file carries the messages; relayrules.go says which are held back or answered by us.
type relay struct {
	tab     *tab
	conn    *wire.Conn
	address string
	// outbox keeps a slow client from holding up the goroutine that hands out events.
	outbox chan wire.Message
	// life ends when the client leaves or the relay is closed.
	life context.Context
	end  context.CancelFunc
	// presented is true once the client has been shown the tab. Only the goroutine that reads the client uses it.
	presented bool
}

func (t *tab) Share(context.Context) (_ engine.Link, err error) {
	r := &relay{tab: t, conn: t.context.conn, outbox: make(chan wire.Message, 1<<13)}
	r.life, r.end = context.WithCancel(context.Background())
	if r.address, err = socket.ServeOne(r.life, r.serve, r.end); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *relay) Address() string       { return r.address }
func (r *relay) Protocol() string      { return "bidi" }
func (r *relay) SharesFiles() bool     { return true }
func (r *relay) Left() <-chan struct{} { return r.life.Done() }
func (r *relay) Close()                { r.end() }

func (r *relay) serve(client engine.Transport) {
	go engine.WriteAll(client, r.outbox, r.life.Done())
	// Nothing that the client says on leaving may reach the browser.
	for data, err := client.Read(); err == nil && r.life.Err() == nil; data, err = client.Read() {
		if m, err := wire.Parse(data); err != nil || r.fromClient(m) != nil {
			return
		}
	}
}

// forward sends a client's command under an id of our own, and gives the answer the client's again.
func (r *relay) forward(m wire.Message, then func()) error {
	return r.conn.Send(r.life, m.Method, m.Params, func(answer wire.Message) {
		then()
		answer.ID = m.ID
		r.toClient(answer)
	})
}

func (r *relay) answer(m wire.Message, result wire.Params) {
	r.toClient(wire.Message{ID: m.ID, Type: "success", Result: wire.Encode(result)})
}

func (r *relay) toClient(m wire.Message) {
	select {
	case r.outbox <- m:
	case <-r.life.Done():
	}
}
