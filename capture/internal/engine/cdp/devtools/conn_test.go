package devtools

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"browserproof/capture/internal/engine"
)

// connect returns a connection, and the browser's end of it.
func connect(t *testing.T) (*Conn, engine.Transport) {
	ourIn, theirOut := io.Pipe()
	theirIn, ourOut := io.Pipe()
	conn := New(Pipe(ourIn, ourOut))
	t.Cleanup(conn.Close)
	return conn, Pipe(theirIn, theirOut)
}

func TestMessagesAreRoutedWhateverTheOrderOfTheirKeys(t *testing.T) {
	conn, browser := connect(t)
	var heard []string
	conn.Session("tab").Listen(func(m Message) { heard = append(heard, m.Method+" "+ParamsOf[struct{ ID string }](m).ID) })
	go func() {
		data, _ := browser.Read()
		call, _ := Parse(data)
		_ = browser.Write([]byte(`{"params": {"sessionId": "other", "id": "7"}, "sessionId": "tab", "method": "Page.event"}`))
		_ = browser.Write([]byte(`{"sessionId": "other", "method": "Page.unheard"}`))
		_ = browser.Write(fmt.Appendf(nil, `{"result": {"id": 5}, "sessionId": "tab", "id": %d}`, call.ID))
	}()
	var result struct{ ID int }
	err := conn.Session("tab").Call(t.Context(), "Page.ask", nil, &result)
	if err != nil || result.ID != 5 || fmt.Sprint(heard) != "[Page.event 7]" {
		t.Errorf("got %v, %v and the events %v", result, err, heard)
	}
}

func TestABatchReportsItsFirstRefusalThatMatters(t *testing.T) {
	conn, browser := connect(t)
	go func() {
		for data, err := browser.Read(); err == nil; data, err = browser.Read() {
			call, _ := Parse(data)
			_ = browser.Write(Message{ID: call.ID, Error: &Error{Message: "no"}}.Bytes())
		}
	}()
	err := conn.Session("").Batch(t.Context(), Call{Method: "A", Optional: true}, Call{Method: "B"}, Call{Method: "C"})
	if _, refused := errors.AsType[*Error](err); !refused || err.Error() != "B: no" {
		t.Errorf("got %v", err)
	}
}

func TestACallEndsWithItsConnection(t *testing.T) {
	conn, browser := connect(t)
	go func() {
		_, _ = browser.Read()
		_ = browser.Close()
	}()
	if err := conn.Session("").Call(t.Context(), "A", nil, nil); !errors.Is(err, engine.ErrClosed) {
		t.Errorf("got %v", err)
	}
}
