package devtools

import (
	"bytes"
	"encoding/json"
	"sync"

	"browserproof/internal/leaf/limits"
)

// A floodgate keeps from Playwright what a page can make faster than Playwright can read it.
type floodgate struct {
	mu sync.Mutex
	// contexts has the browser context of each of the client's sessions, and errors counts by context.
	contexts map[string]string
	errors   map[string]int
}

// passedErrors is more than a report keeps of one context.
const passedErrors = 5 * limits.DiagnosticRecords

func isEvent(message []byte, method string) bool {
	rest, ok := bytes.CutPrefix(message, []byte(`{"method":"`))
	return ok && bytes.HasPrefix(rest, []byte(method+`"`))
}

// admits reports whether a message from a session goes on to the client.
// Nobody reads console output other than errors.
func (g *floodgate) admits(message []byte, session string) bool {
	kind, console := bytes.CutPrefix(message, []byte(`{"method":"Runtime.consoleAPICalled","params":{"type":"`))
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case console && !bytes.HasPrefix(kind, []byte("error")) && !bytes.HasPrefix(kind, []byte("assert")):
		return bytes.Contains(kind, []byte("--playwright--")) // which signals to itself through the console
	case console || isEvent(message, "Runtime.exceptionThrown"):
		g.errors[g.contexts[session]]++
		return g.errors[g.contexts[session]] <= passedErrors
	case isEvent(message, "Target.attachedToTarget"), isEvent(message, "Target.detachedFromTarget"):
		var event struct {
			Params struct {
				SessionID  string
				TargetInfo *struct{ BrowserContextID string }
			}
		}
		if json.Unmarshal(message, &event) == nil && event.Params.TargetInfo != nil {
			g.contexts[event.Params.SessionID] = event.Params.TargetInfo.BrowserContextID
		} else {
			delete(g.contexts, event.Params.SessionID)
		}
	}
	return true
}

// WithheldErrors counts the console errors and exceptions of a browser context that the client was not told of.
func (r *Relay) WithheldErrors(contextID string) int {
	r.gate.mu.Lock()
	defer r.gate.mu.Unlock()
	return max(0, r.gate.errors[contextID]-passedErrors)
}
