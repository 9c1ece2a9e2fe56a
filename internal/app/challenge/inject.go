package challenge

import (
	"net/url"
	"slices"
	"sync"

	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/runner"
)

// An exchange is a request of one run, with the server's answer if that was waited for and came.
type exchange struct {
	capture.Outgoing
	runner.Stage
	answer *capture.Answer
}

func (e *exchange) status() int {
	if e.answer == nil {
		return 0
	}
	return e.answer.Status
}

// An injector puts one fault, or none, into one run, and notes what reaches the server. Its fields may be read once it is closed.
type injector struct {
	fault *fault

	mu     sync.Mutex
	closed bool
	// writes are those that were sent, and loads has one read for each route.
	writes, loads []*exchange
	otherSites    []string
	// taken counts the writes that the fault's route has taken, and hit is the one that got the fault.
	taken int
	hit   *exchange
	// delivered is true once the page has had a false answer.
	delivered bool
}

func (in *injector) close() { in.update(func() { in.closed = true }) }

func (in *injector) update(change func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed {
		change()
	}
}

func (in *injector) rule(request capture.Outgoing, stage runner.Stage) (ruling capture.Ruling) {
	in.update(func() {
		e := &exchange{Outgoing: request, Stage: stage}
		if !e.OwnSite {
			in.noteOtherSite(e)
		} else if ruling.Answer = in.falseAnswer(e); ruling.Answer != nil {
			ruling.Done = func(capture.Answer) { in.update(func() { in.delivered = true }) }
		} else {
			ruling.Done = in.record(e)
		}
	})
	return ruling
}

func (in *injector) noteOtherSite(e *exchange) {
	if u, err := url.Parse(e.URL); err == nil && !slices.Contains(in.otherSites, u.Host) && len(in.otherSites) < limits.ChallengedWrites {
		in.otherSites = append(in.otherSites, u.Host)
	}
}

// record notes a request that goes to the server, and returns what takes its answer if that is wanted.
func (in *injector) record(e *exchange) func(capture.Answer) {
	switch {
	case len(in.writes)+len(in.loads) >= limits.Requests:
	case e.Loads && !slices.ContainsFunc(in.loads, routeOf(e).takes):
		in.loads = append(in.loads, e)
	case e.Writes:
		// Only a control's answers are imitated.
		if in.writes = append(in.writes, e); in.fault == nil {
			return func(answer capture.Answer) { in.update(func() { e.answer = &answer }) }
		}
	}
	return nil
}

// falseAnswer returns nil for a request that does not get the fault.
func (in *injector) falseAnswer(e *exchange) *capture.Answer {
	switch f := in.fault; {
	case f == nil:
		return nil
	case f.Kind == DataError && e.Loads:
		return errorAnswer(e)
	case f.write == nil || !e.Writes || !in.hits(e):
		return nil
	case f.Kind == WriteError:
		return errorAnswer(e)
	default:
		return successAnswer(f.write, e)
	}
}

// hits reports whether a write is the fault's own, or another try at it. A page that
// got through at its second try would have done its work, and no spec should fail for that.
func (in *injector) hits(e *exchange) bool {
	w := in.fault.write
	if !w.route.takes(e) {
		return false
	}
	if in.taken++; in.taken-1 == w.nth {
		in.hit = e
	}
	return in.hit != nil && (w.nth == w.total-1 || e.Step == in.hit.Step && e.URL == in.hit.URL && e.Body == in.hit.Body)
}
