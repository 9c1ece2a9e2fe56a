// Package traffic keeps what a session's pages did: their requests, errors, downloads
// and navigations. From the requests it tells when a tab has settled.
package traffic

import (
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
	// answers counts, since the latest step, how often each resource has been answered.
	answers map[string]int
	// acting is true once a step has acted.
	acting bool

	diagnostics diagnostics
	downloads   downloads
	timeline    timeline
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
}

// NewLog returns an empty log whose times count from now.
func NewLog() *Log {
	return &Log{started: time.Now(), open: map[string]*request{}, answers: map[string]int{}, timeline: timeline{lastUse: map[engine.Tab]int{}}}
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
	case engine.RequestAnswered:
		l.answer(e)
	case engine.RequestEnded:
		l.end(e.ID, e.Failure)
	case engine.DocumentParsed:
		l.endRequestsOfEarlierDocument(e.Tab)
	case engine.ErrorLogged:
		l.diagnose(e.Tab, e.Kind, e.Message, e.URL)
	case engine.DownloadBegan:
		l.download(e)
	}
}

// StepBegins notes that a step is about to act, so that the writes from now on count as its work.
func (l *Log) StepBegins() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.acting = true
	clear(l.answers)
}

func (r *request) resource() string {
	path, _, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + path
}

func (r *request) isScripted() bool { return r.kind == "fetch" || r.kind == "xhr" }

func (l *Log) begin(e engine.RequestBegan) {
	r := &request{Request: schema.Request{Method: e.Method, URL: e.URL}, tab: e.Tab, kind: e.Kind, navigates: e.Kind == "document" && !e.InFrame, began: time.Now()}
	l.open[e.ID] = r
	if !strings.HasPrefix(e.URL, "http") && e.Kind != "document" {
		return
	}
	ownSite := r.navigates || e.Tab != nil && sameSite(e.URL, e.Tab.URL()) || e.From != "" && sameSite(e.URL, e.From)
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, e.Method)
	r.write = l.acting && ownSite && !reads && (r.isScripted() || r.kind == "document")
	r.poll = !r.write && l.answers[r.resource()] >= 3
	if len(l.requests) == limits.Requests {
		// Warnings rest on writes, so reads are forgotten first.
		oldest := max(0, slices.IndexFunc(l.requests, func(r *request) bool { return !r.write }))
		l.requests, l.droppedRequests = slices.Delete(l.requests, oldest, oldest+1), true
	}
	l.requests = append(l.requests, r)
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
	if r.Status >= 400 {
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
	if failure != "" && failure != engine.Aborted {
		l.diagnose(r.tab, "request", fmt.Sprintf("%s %s failed: %s", r.Method, r.URL, failure), r.URL)
	}
}

// endRequestsOfEarlierDocument is needed because the browser says no more about them once their document is gone.
func (l *Log) endRequestsOfEarlierDocument(tab engine.Tab) {
	for _, document := range slices.Backward(l.requests) {
		if document.tab != tab || !document.navigates || document.answered.IsZero() {
			continue
		}
		for id, r := range l.open {
			if r.tab == tab && r != document && r.began.Before(document.answered) {
				l.end(id, engine.Aborted)
			}
		}
		return
	}
}

// Requests returns the requests of the tabs that counts accepts, and whether any of the session's were forgotten.
func (l *Log) Requests(counts func(engine.Tab) bool) (list []schema.Request, dropped bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if counts(r.tab) {
			list = append(list, r.Request)
		}
	}
	return list, l.droppedRequests
}

// Writes returns the writes that steps began, but for those that the page itself gave up.
func (l *Log) Writes() (list []schema.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		if r.write && r.Failure != engine.Aborted {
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
