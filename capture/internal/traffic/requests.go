// Package traffic keeps what a session's pages did: their requests, errors, downloads
// and navigations. From the requests it tells when a tab has settled.
package traffic

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/publicsuffix"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Log is the record of one session. Several goroutines may use it at once.
type Log struct {
	mu sync.Mutex
	// started is the moment that the times in diagnostics and events count from.
	started time.Time

	// requests are the latest HTTP requests, oldest first, and open all unfinished ones, by id.
	requests        []*request
	droppedRequests bool
	open            map[string]*request
	// unseen says who may send requests that the engine cannot report, if anyone.
	unseen string
	// unseenLoadingFrom is when a page asked for such a sender's script.
	unseenLoadingFrom time.Time
	// answers counts, since the latest step, how often each resource has been answered.
	answers map[string]int
	// acting is true once a step has acted.
	acting bool
	// stepBegan is when the latest step did, and untouched has the tabs whose document came after that.
	stepBegan time.Time
	untouched map[engine.Tab]bool
	// messaged is when each tab last heard from a WebSocket or an event stream.
	messaged map[engine.Tab]time.Time
	// ignored are parts of the addresses that neither settle nor warn.
	ignored []string

	// bodies are the requests whose bodies are kept, oldest first, and bodyBytes the size of those.
	bodies    []*request
	bodyBytes int

	diagnostics diagnostics
	downloads   downloads
	timeline    timeline
	fakes       fakes
}

// A request is a request and what became of it.
type request struct {
	schema.Request
	tab  engine.Tab
	kind string
	// navigates is true for a tab's own document.
	navigates bool
	// write is true for a request that may change the site's own data, and that came after a step.
	write bool
	// poll is true for a read that has been answered again and again.
	poll                   bool
	began, answered, ended time.Time
	ownSite, ignored       bool

	call call
	body body
	// awaitsRefusal is true while the answer's body is fetched, to be searched for errors.
	awaitsRefusal bool
	pollTrace

	byServiceWorker bool
	twin            *request
}

// NewLog returns an empty log whose times count from now. A request whose address
// contains one of ignored is recorded, but is not waited for and is no write.
func NewLog(ignored ...string) *Log {
	return &Log{
		started: time.Now(), ignored: ignored, open: map[string]*request{}, answers: map[string]int{}, fakes: newFakes(),
		untouched: map[engine.Tab]bool{}, messaged: map[engine.Tab]time.Time{}, timeline: timeline{lastUse: map[engine.Tab]int{}},
	}
}

// CountFrom sets the moment that the times in diagnostics and events count from.
func (l *Log) CountFrom(started time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.started = started
}

func (l *Log) elapsedMs() int { return int(time.Since(l.started).Milliseconds()) }

// Record takes in an event of the engine, if it is one about traffic.
func (l *Log) Record(event engine.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case engine.RequestBegan:
		l.begin(e)
		if faked, ok := l.fakes.early[e.ID]; ok {
			l.fake(faked)
		}
	case engine.RequestFaked:
		l.fake(e)
	case engine.RequestAnswered:
		l.answer(e)
	case engine.RequestEnded:
		l.readRefusal(e)
		l.end(e.ID, e.Failure)
	case engine.RequestsUnseen:
		if l.unseen = e.Sender; e.Loading {
			l.unseenLoadingFrom = time.Now()
		}
	case engine.MessageReceived:
		l.messaged[e.Tab] = time.Now()
	case engine.DocumentParsed:
		l.endRequestsOfEarlierDocument(e.Tab)
	case engine.ErrorLogged:
		l.diagnoseLogged(e)
	case engine.DownloadBegan:
		l.download(e)
	}
}

// StepBegins notes that a step is about to act, so that the writes from now on count as its work.
func (l *Log) StepBegins() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.acting, l.stepBegan = true, time.Now()
	l.suspectBackground()
	clear(l.untouched)
	clear(l.answers)
}

func (r *request) resource() string {
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + path + " " + r.Operation
}

func (r *request) isScripted() bool { return r.kind == "fetch" || r.kind == "xhr" }

func (l *Log) begin(e engine.RequestBegan) {
	r := &request{Request: schema.Request{Method: e.Method, URL: e.URL}, tab: e.Tab, kind: e.Kind, navigates: e.Kind == "document" && !e.InFrame, began: time.Now()}
	r.byServiceWorker = e.ByServiceWorker
	l.pairWithTwin(r)
	l.open[e.ID] = r
	if !strings.HasPrefix(e.URL, "http") && e.Kind != "document" {
		return
	}
	l.classify(r, e)
	l.keepBody(r, e)
	if len(l.requests) == limits.Requests {
		// Warnings rest on writes, so reads are forgotten first.
		oldest := max(0, slices.IndexFunc(l.requests, func(r *request) bool { return !r.write }))
		l.requests, l.droppedRequests = slices.Delete(l.requests, oldest, oldest+1), true
	}
	l.requests = append(l.requests, r)
}

// place works out whether a new request is for the page's own site, and whether the spec ignores it.
func (l *Log) place(r *request, e engine.RequestBegan) {
	r.ownSite = r.navigates || e.Tab != nil && sameSite(e.URL, e.Tab.URL()) || e.From != "" && sameSite(e.URL, e.From)
	r.ignored = !r.navigates && slices.ContainsFunc(l.ignored, func(part string) bool { return strings.Contains(e.URL, part) })
}

// classify works out whether a new request is a write, a read or a poll.
func (l *Log) classify(r *request, e engine.RequestBegan) {
	l.place(r, e)
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, e.Method)
	if !reads && len(e.Body) <= limits.CallBytes {
		r.call = callOf(e.Body, e.Headers)
		r.Operation, reads = r.call.name, r.call.reads
	}
	if !reads && r.isScripted() {
		l.tracePoll(r, e.Body)
	}
	r.write = l.acting && r.ownSite && !reads && !r.ignored && (r.isScripted() || r.kind == "document")
	r.poll = !r.write && l.answers[r.resource()] >= 3
}

// readRefusal looks in the background for errors in the answer to a write whose status cannot tell.
func (l *Log) readRefusal(e engine.RequestEnded) {
	r := l.open[e.ID]
	if r == nil || e.Body == nil || !r.write || r.Status/100 != 2 || !r.call.answersInBody && !strings.Contains(r.resource(), "graphql") {
		return
	}
	r.awaitsRefusal = true
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), readPatience)
		defer cancel()
		refusal := ""
		if body, err := e.Body(ctx); err == nil && len(body) <= limits.CallBytes {
			refusal = Clip(refusalIn(body))
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		r.Refusal, r.awaitsRefusal = refusal, false
	}()
}

func (l *Log) answer(e engine.RequestAnswered) {
	r := l.open[e.ID]
	if r == nil {
		return
	}
	r.Status, r.answered = e.Status, time.Now()
	if len(l.answers) > limits.Requests {
		clear(l.answers)
	}
	l.answers[r.resource()]++
	if r.navigates {
		l.untouched[r.tab] = true
	}
	if r.Status >= 400 && !r.endedLikeTwin() {
		l.diagnose(r.tab, "http", fmt.Sprintf("%s %s answered %d", r.Method, r.URL, r.Status), r.URL)
	}
}

func (l *Log) end(id, failure string) {
	r := l.open[id]
	if r == nil {
		return
	}
	delete(l.open, id)
	if r.ended = time.Now(); r.Status == 0 {
		r.Failure = failure
	}
	if r.suspect && r.shape != "" && failure == engine.Aborted {
		l.suspectSuccessor(r)
	}
	if failure != "" && failure != engine.Aborted && (r.Status != 0 || !r.endedLikeTwin()) {
		l.diagnose(r.tab, "request", fmt.Sprintf("%s %s failed: %s", r.Method, r.URL, failure), r.URL)
	}
}

// endRequestsOfEarlierDocument is needed because the browser says no more about them once their document is gone.
func (l *Log) endRequestsOfEarlierDocument(tab engine.Tab) {
	for _, document := range slices.Backward(l.requests) {
		if document.tab != tab || !document.navigates || document.answered.IsZero() {
			continue
		}
		l.fakes.documents[tab] = document
		for id, r := range l.open {
			if r.tab == tab && r != document && r.began.Before(document.answered) {
				l.end(id, engine.Aborted)
			}
		}
		return
	}
}

// Sent returns the requests of the tabs that counts accepts, and whether any of the session's were forgotten.
func (l *Log) Sent(counts func(engine.Tab) bool) (list []Sent, dropped bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if counts(r.tab) && !r.isEcho() {
			list = append(list, Sent{r.Request, r.body.data})
		}
	}
	return list, l.droppedRequests
}

// Unseen says who may have sent requests that the log lacks, such as "a service worker". It is "" if nobody has.
func (l *Log) Unseen() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unseen
}

// Writes returns the writes that steps began, but for those that the page itself gave up.
func (l *Log) Writes() (list []schema.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if r.isWrite() && (r.Failure != engine.Aborted || r.Faked) && !r.isEcho() {
			list = append(list, r.Request)
		}
	}
	return list
}

// sameSite compares registrable domains. For a page from a file, every host is its own.
func sameSite(address, page string) bool {
	return strings.HasPrefix(page, "file:") || siteOf(address) == siteOf(page)
}

func siteOf(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return domain
	}
	return u.Hostname()
}
