package traffic

import (
	"net/http"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
)

// A Purpose is what a request is for, as far as that shows before it is sent.
type Purpose struct {
	// Writes is true if it may change data, and Loads if a script reads data with it.
	// Both are false for a page, a poll, an event stream and what the spec ignores.
	Writes, Loads bool
	OwnSite       bool
	// Operation names the call in its body. GraphQL is true for one operation, whose errors come under the status 200.
	Operation string
	GraphQL   bool
}

// PurposeOf tells writes from reads by the rules that the log has for what was sent.
func (l *Log) PurposeOf(e engine.HeldRequest) Purpose {
	r := &request{kind: e.Kind, navigates: e.Kind == "document" && !e.InFrame}
	l.place(r, e)
	p := Purpose{OwnSite: r.ownSite}
	if r.ignored || e.Method == http.MethodOptions || !strings.HasPrefix(e.URL, "http") ||
		r.isScripted() && pollAddress.MatchString(e.URL) || e.Headers["Accept"] == "text/event-stream" {
		return p
	}
	reads := e.Method == http.MethodGet || e.Method == http.MethodHead
	if !reads && len(e.Body) <= limits.CallBytes {
		c := callOf(e.Body, e.Headers)
		isBatch := strings.HasPrefix(strings.TrimSpace(e.Body), "[")
		reads, p.Operation, p.GraphQL = c.reads, c.name, c.answersInBody && !isBatch && !slices.Contains(c.fields, "jsonrpc")
	}
	p.Writes, p.Loads = !reads, reads && r.isScripted()
	return p
}

// Awaits reports whether any request is unfinished, other than those whose ids are let off.
func (l *Log) Awaits(letOff func(id string) bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, r := range l.open {
		if r.answered.IsZero() || !letOff(id) {
			return true
		}
	}
	return false
}
