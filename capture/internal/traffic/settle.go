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
	// sequelGap is how soon after a write another request begins, if it is the next part of the same work.
	sequelGap = time.Second
	// scriptPatience is how long a step waits for a script of the page's own site. Another site's is a read like any other.
	scriptPatience = 5 * time.Second
)

// shapingKinds are the kinds of request whose answers change what a page shows.
var shapingKinds = []string{"document", "script", "stylesheet", "fetch", "xhr", "image", "font"}

// Busy reports whether a tab has yet to settle: it waits for a document, for a write that a step
// began, or for a read that has not had its time. With allWrites, the writes of other tabs count too.
// Other than documents, requests that began after cutoff do not count, so that a page that is
// never quiet is judged all the same. What follows a write that counts does count.
func (l *Log) Busy(tab engine.Tab, allWrites bool, cutoff time.Time) bool {
	return l.awaitsUnseenScript(cutoff) || l.anyCounted(tab, allWrites, cutoff, (*request).unsettles)
}

// awaitsUnseenScript reports whether the script of a worker whose requests are not reported has yet to have its time.
func (l *Log) awaitsUnseenScript(cutoff time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unseenLoadingFrom.Before(cutoff) && time.Since(l.unseenLoadingFrom) < readPatience
}

// Committing is [Log.Busy] for documents and writes alone: whatever the page shows meanwhile may be taken back.
func (l *Log) Committing(tab engine.Tab, allWrites bool, cutoff time.Time) bool {
	return l.anyCounted(tab, allWrites, cutoff, func(r *request) bool { return (r.navigates || r.write && !r.suspect) && r.unsettles() })
}

func (l *Log) anyCounted(tab engine.Tab, allWrites bool, cutoff time.Time, holds func(*request) bool) bool {
	quickWrites := map[string]int{}
	return l.any(func(r *request) bool {
		if r.tab != tab && (!allWrites || !r.write) || !r.navigates && !r.began.Before(cutoff) {
			return false
		}
		if r.write && !r.suspect && !r.isWaiting() {
			// A heartbeat is a chain of quick writes that never ends.
			quick := r.heldFor() < sequelGap/2
			if quick {
				quickWrites[r.resource()]++
			}
			if next := r.began.Add(r.heldFor() + sequelGap); next.After(cutoff) && (!quick || quickWrites[r.resource()] <= 3) {
				cutoff = next
			}
		}
		return holds(r)
	})
}

// HeardSince reports whether a tab has had an answer or a message since a time, which would explain a change in it.
// Without polls, the answers that keep coming whatever happens are left out.
func (l *Log) HeardSince(tab engine.Tab, since time.Time, polls bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.messaged[tab].After(since) || slices.ContainsFunc(l.requests, func(r *request) bool {
		carriesData := r.isScripted() || r.kind == "document" || r.kind == "script"
		return (r.tab == tab || r.write) && carriesData && !r.ignored && (polls || !r.poll) && (r.answered.After(since) || r.ended.After(since))
	})
}

// LoadingScripts reports whether a tab waits for a script that has not had its time, or has only just got one.
func (l *Log) LoadingScripts(tab engine.Tab) bool {
	return l.any(func(r *request) bool {
		switch {
		case r.tab != tab || r.kind != "script" || r.ignored:
			return false
		case !r.ended.IsZero():
			return time.Since(r.ended) < reactionTime
		}
		return time.Since(r.began) < readPatience || r.ownSite && time.Since(r.began) < scriptPatience
	})
}

// DocumentStatus returns the status of the answer to a tab's latest request for a document, or 0.
func (l *Log) DocumentStatus(tab engine.Tab) (status int) {
	l.any(func(r *request) bool {
		if r.tab == tab && r.navigates {
			status = r.Status
		}
		return false
	})
	return status
}

// Writing reports whether a write that a step began has not been answered yet.
func (l *Log) Writing() bool {
	return l.any(func(r *request) bool { return r.isWrite() && r.unsettles() })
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
	case r.awaitsRefusal:
		return true
	case r.ignored, r.poll && !r.navigates, !slices.Contains(shapingKinds, r.kind):
		return false
	case !r.ended.IsZero():
		return r.isScripted() && time.Since(r.ended) < reactionTime
	case !r.answered.IsZero() && r.isScripted():
		return time.Since(r.answered) < bodyPatience
	case r.answered.IsZero() && (r.isWrite() || r.navigates):
		return true
	}
	return time.Since(r.began) < readPatience
}
