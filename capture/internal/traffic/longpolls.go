package traffic

import (
	"fmt"
	"hash/maphash"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"time"
)

// A long poll that is sent by POST looks like a write that takes its time. Where something
// suggests one, the request is a suspect: it is a write if it ends within readPatience, and
// otherwise a poll. A save that fails at once is thus never mistaken for a poll.

// renewalGap is how soon after one long poll has ended the next one begins.
const renewalGap = time.Second

// pollAddress matches the addresses that the common libraries poll.
var pollAddress = regexp.MustCompile(`(?i)long[-_]?poll|/poll(?:ing)?/?(?:\?|$)|/cometd/connect|/http-bind|/Listen/channel|/xhr(?:_streaming)?(?:\?|$)`)

var digestSeed = maphash.MakeSeed()

// A pollTrace is what tells a long poll from a write.
type pollTrace struct {
	// shape is the same for requests that differ only in their values, and digest for those that do not differ.
	shape  string
	digest uint64
	// background is true if the task did not begin it: a page did as it loaded, or the setup.
	background bool
	suspect    bool
	// repeats counts the identical requests before it, each of which was held and then renewed.
	repeats int
}

// isWrite reports whether r is a write that a step began, and has not turned out to be a long poll.
func (r *request) isWrite() bool {
	return r.write && (!r.suspect || r.heldFor() < readPatience)
}

// heldFor is how long the server has kept r waiting.
func (r *request) heldFor() time.Duration {
	switch {
	case !r.answered.IsZero():
		return r.answered.Sub(r.began)
	case !r.ended.IsZero():
		return r.ended.Sub(r.began)
	}
	return time.Since(r.began)
}

// tracePoll compares a new request, which is not a read, with the latest one of its shape.
func (l *Log) tracePoll(r *request, body string) {
	var parameters []string
	if u, err := url.Parse(r.URL); err == nil {
		parameters = slices.Sorted(maps.Keys(u.Query()))
	}
	r.shape, r.digest = fmt.Sprint(r.resource(), parameters, r.call.fields), maphash.String(digestSeed, r.URL+" "+body)
	r.background, r.suspect = !l.acting || l.untouched[r.tab], pollAddress.MatchString(r.URL)
	for _, earlier := range slices.Backward(l.requests) {
		if earlier.shape != r.shape || earlier.tab != r.tab {
			continue
		}
		if renews := earlier.ended.After(l.stepBegan) && time.Since(earlier.ended) < renewalGap; renews {
			if earlier.digest == r.digest && earlier.Status/100 == 2 && earlier.heldFor() >= time.Second {
				r.repeats = earlier.repeats + 1
			}
			r.suspect = r.suspect || earlier.suspect || r.repeats >= 2
		}
		return
	}
}

// suspectSuccessor marks the renewal of a poll that the page gave up, which the browser may report before the poll's end.
func (l *Log) suspectSuccessor(poll *request) {
	for _, r := range l.open {
		r.suspect = r.suspect || r.shape == poll.shape && r.tab == poll.tab && time.Since(r.began) < renewalGap
	}
}

// suspectBackground marks what the task did not begin, and is still waiting as a step begins.
func (l *Log) suspectBackground() {
	for _, r := range l.open {
		r.suspect = r.suspect || r.background && r.answered.IsZero()
	}
}

// SetupEnds notes that the requests so far are not the work of the task.
func (l *Log) SetupEnds() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.open {
		r.background = r.isScripted()
	}
}
