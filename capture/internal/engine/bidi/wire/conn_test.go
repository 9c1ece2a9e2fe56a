package wire

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"browserproof/capture/internal/engine"
)

// script is a browser that sends, for each command, the messages that reply gives.
type script struct {
	reply func(Message) []string
	inbox chan []byte
}

func (s script) Read() ([]byte, error) {
	if data, open := <-s.inbox; open {
		return data, nil
	}
	return nil, io.EOF
}

func (s script) Write(data []byte) error {
	m, err := Parse(data)
	for _, text := range s.reply(m) {
		s.inbox <- []byte(text)
	}
	return err
}

func (s script) Close() error {
	close(s.inbox)
	return nil
}

func event(name string) string { return fmt.Sprintf(`{"type":"event","method":%q,"params":{}}`, name) }
func success(m Message) string {
	return fmt.Sprintf(`{"type":"success","id":%d,"result":{"of":%q}}`, m.ID, m.Method)
}

func TestAHandlerThatCallsAheadKeepsTheOrderOfEvents(t *testing.T) {
	var heard []string
	var c *Conn
	c = New(script{inbox: make(chan []byte, 9), reply: func(m Message) []string {
		if m.Method == "navigate" {
			return []string{event("began"), event("ended"), success(m)}
		}
		return []string{success(m)}
	}}, func(m Message) {
		if heard = append(heard, m.Method); m.Method == "began" {
			var answer struct{ Of string }
			_ = c.CallAhead(t.Context(), "body", nil, &answer)
			heard = append(heard, answer.Of)
		}
	})
	defer c.Close()
	if err := c.Call(t.Context(), "navigate", nil, nil); err != nil || !slices.Equal(heard, []string{"began", "body", "ended"}) {
		t.Errorf("when the call returned %v, these had been handled: %v", err, heard)
	}
}

func TestACallEndsWithARefusalADeadlineOrTheConnection(t *testing.T) {
	c := New(script{inbox: make(chan []byte, 9), reply: func(m Message) []string {
		if m.Method == "refused" {
			return []string{fmt.Sprintf(`{"type":"error","id":%d,"error":"no such frame","message":"gone"}`, m.ID)}
		}
		return nil
	}}, func(Message) {})
	if refusal := Refusal(c.Call(t.Context(), "refused", nil, nil)); refusal == nil || refusal.Code != "no such frame" {
		t.Errorf("want the browser's code, got %v", refusal)
	}
	late, cancel := context.WithTimeoutCause(t.Context(), 0, engine.ErrUnresponsive)
	defer cancel()
	if err := c.Call(late, "ignored", nil, nil); !errors.Is(err, engine.ErrUnresponsive) {
		t.Errorf("want the deadline's cause, got %v", err)
	}
	c.Close()
	if err := c.Call(t.Context(), "ignored", nil, nil); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("want a closed browser, got %v", err)
	}
}
