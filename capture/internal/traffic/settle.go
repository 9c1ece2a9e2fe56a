package traffic

import (
	"slices"
	"time"

	"browserproof/capture/internal/engine"
)

const (
	// readPatience is how long a read is waited for.
	readPatience = 2 * time.Second
	// bodyPatience is how long an answer's body is waited for. One that no script reads never ends.
	bodyPatience = time.Second
	// reactionTime is the time that a script gets to act on an answer.
	reactionTime = 100 * time.Millisecond
)

// shapingKinds are the kinds of request whose answers change what a page shows.
var shapingKinds = []string{"document", "script", "stylesheet", "fetch", "xhr", "image", "font"}

// Busy reports whether a tab has yet to settle: it waits for a document, for a write that a step
// began, or for a read that has not had its time. With allWrites, the writes of other tabs count too.
// Other than documents, requests that began after cutoff do not count, so that a page that is
// never quiet is judged all the same.
func (l *Log) Busy(tab engine.Tab, allWrites bool, cutoff time.Time) bool {
	return l.any(func(r *request) bool {
		return (r.tab == tab || allWrites && r.write) && (r.navigates || r.began.Before(cutoff)) && r.unsettles()
	})
}

// Writing reports whether a write that a step began has not been answered yet.
func (l *Log) Writing() bool {
	return l.any(func(r *request) bool { return r.write && r.unsettles() })
}

// AwaitedDocument returns the address of the document that a tab is waiting for, or "".
func (l *Log) AwaitedDocument(tab engine.Tab) (address string) {
	l.any(func(r *request) bool {
		if r.tab == tab && r.navigates && r.answered.IsZero() && r.ended.IsZero() {
			address = r.URL
		}
		return address != ""
	})
	return address
}

func (l *Log) any(holds func(*request) bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.ContainsFunc(l.requests, holds)
}

// unsettles reports whether the page may still change because of r.
func (r *request) unsettles() bool {
	switch {
	case r.poll && !r.navigates, !slices.Contains(shapingKinds, r.kind):
		return false
	case !r.ended.IsZero():
		return r.isScripted() && time.Since(r.ended) < reactionTime
	case !r.answered.IsZero() && r.isScripted():
		return time.Since(r.answered) < bodyPatience
	case r.answered.IsZero() && (r.write || r.navigates):
		return true
	}
	return time.Since(r.began) < readPatience
}
