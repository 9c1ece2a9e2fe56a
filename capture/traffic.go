package capture

import (
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"
	"golang.org/x/net/publicsuffix"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

const (
	// readPatience is how long a read is waited for.
	readPatience = 2 * time.Second
	// bodyPatience is how long a body is waited for. One that no script reads never ends.
	bodyPatience = time.Second
	// reaction is the time that a script gets to act on an answer.
	reaction = 100 * time.Millisecond
)

// An exchange is a request and what became of it.
type exchange struct {
	schema.Request
	page playwright.Page
	// kind is Playwright's resource type.
	kind string
	// navigates is true for a tab's own document, and write for a write that a step began.
	navigates, write bool
	// poll is true if the same read has been answered again and again.
	poll                   bool
	began, answered, ended time.Time
}

// traffic follows a session's requests.
type traffic struct {
	mu      sync.Mutex
	log     []*exchange
	dropped bool
	open    map[playwright.Request]*exchange
	// answers counts the answers to each read since the latest step.
	answers map[string]int
	// acting is true once a step has acted.
	acting bool
}

func pageOf(r playwright.Request) playwright.Page {
	if frame := r.Frame(); frame != nil {
		return frame.Page()
	}
	return nil
}

func (t *traffic) stepBegins() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.acting, t.answers = true, nil
}

func (e *exchange) resource() string {
	path, _, _ := strings.Cut(e.URL, "?")
	return e.Method + " " + path
}

func (t *traffic) began(r playwright.Request) {
	if !strings.HasPrefix(r.URL(), "http") && !r.IsNavigationRequest() {
		return
	}
	e := &exchange{Request: schema.Request{Method: r.Method(), URL: r.URL()}, page: pageOf(r), kind: r.ResourceType(), began: time.Now()}
	own := true
	if frame := r.Frame(); frame != nil {
		e.navigates = r.IsNavigationRequest() && frame.ParentFrame() == nil
		own = e.navigates || sameSite(e.URL, e.page.URL()) || sameSite(e.URL, frame.URL()) && r.IsNavigationRequest()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, e.Method)
	e.write = t.acting && own && !reads && slices.Contains([]string{"fetch", "xhr", "document"}, e.kind)
	e.poll = !e.write && t.answers[e.resource()] >= 3
	if t.open == nil {
		t.open = map[playwright.Request]*exchange{}
	}
	t.open[r] = e
	if len(t.log) == limits.Requests {
		// Writes are what warnings rest on, so reads go first.
		oldest := max(0, slices.IndexFunc(t.log, func(e *exchange) bool { return !e.write }))
		t.log, t.dropped = slices.Delete(t.log, oldest, oldest+1), true
	}
	t.log = append(t.log, e)
}

func (t *traffic) answered(r playwright.Response) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.open[r.Request()]; e != nil {
		e.Status, e.answered = r.Status(), time.Now()
		if t.answers == nil || len(t.answers) > limits.Requests {
			t.answers = map[string]int{}
		}
		t.answers[e.resource()]++
	}
}

func (t *traffic) ended(r playwright.Request, failure error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e := t.open[r]; e != nil {
		e.ended = time.Now()
		if failure != nil && e.Status == 0 {
			e.Failure = failure.Error()
		}
		delete(t.open, r)
	}
}

// documentReplaced ends the requests of a tab's earlier document, of which no more is heard.
func (t *traffic) documentReplaced(page playwright.Page) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, document := range slices.Backward(t.log) {
		if document.page != page || !document.navigates || document.answered.IsZero() {
			continue
		}
		for r, e := range t.open {
			if e.page == page && e != document && e.began.Before(document.answered) {
				e.ended = time.Now()
				if e.Status == 0 {
					e.Failure = aborted
				}
				delete(t.open, r)
			}
		}
		return
	}
}

// aborted is the failure of a request that the page itself gave up.
const aborted = "net::ERR_ABORTED"

// navigation returns the address that a tab is waiting for, or "".
func (t *traffic) navigation(page playwright.Page) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.open {
		if e.page == page && e.navigates && e.answered.IsZero() {
			return e.URL
		}
	}
	return ""
}

// Busy reports whether the tab is not settled: it waits for a document, for a
// write that a step began, or for a read that has not had its time. Other than
// documents, requests that began after cutoff do not count, so that a page
// that is never quiet is judged all the same.
func (t *Tab) Busy(cutoff time.Time) bool {
	traffic := &t.session.traffic
	traffic.mu.Lock()
	defer traffic.mu.Unlock()
	return slices.ContainsFunc(traffic.log, func(e *exchange) bool {
		ours := e.page == t.page || !t.beside && e.write
		return ours && (e.navigates || e.began.Before(cutoff)) && e.unsettles()
	})
}

func (e *exchange) unsettles() bool {
	scripted := e.kind == "fetch" || e.kind == "xhr"
	switch {
	case e.poll && !e.navigates, !slices.Contains([]string{"document", "script", "stylesheet", "fetch", "xhr", "image", "font"}, e.kind):
		return false
	case !e.ended.IsZero():
		return scripted && time.Since(e.ended) < reaction
	case !e.answered.IsZero() && scripted:
		return time.Since(e.answered) < bodyPatience
	case e.answered.IsZero() && (e.write || e.navigates):
		return true
	}
	return time.Since(e.began) < readPatience
}

// requests returns the requests that keep accepts, and whether any of the session's were forgotten.
func (t *traffic) requests(keep func(*exchange) bool) (list []schema.Request, dropped bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.log {
		if keep(e) {
			list = append(list, e.Request)
		}
	}
	return list, t.dropped
}

// sameSite compares registrable domains. For a page from a file, every host is its own.
func sameSite(request, page string) bool {
	return strings.HasPrefix(page, "file:") || site(request) == site(page)
}

func site(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return domain
	}
	return u.Hostname()
}

// Writing reports whether a write that a step began has not been answered yet.
func (t *Tab) Writing() bool {
	traffic := &t.session.traffic
	traffic.mu.Lock()
	defer traffic.mu.Unlock()
	return slices.ContainsFunc(traffic.log, func(e *exchange) bool { return e.write && e.unsettles() })
}
