package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mxschmitt/playwright-go"

	"browserproof/assert"
	"browserproof/capture/internal/devtools"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A query is one assertion being observed.
type query struct {
	schema.Assertion
	// o is the observation but for its matches, which come from the candidates.
	o          schema.Observation
	candidates []*candidate
	// every is true if all candidates have to be examined, and not just until one is seen.
	every bool
	// nearest finds the most similar thing in the page. Only a failure is worth its cost.
	nearest func(context.Context) string
	// finish, if set, does the costly part of observing, once the candidates are decided.
	finish func(context.Context, *query) error
	// comparison holds a screenshot's pictures, and boxes where a scan's findings are in the window.
	comparison *comparison
	boxes      []rect
}

// observers holds, for each type of assertion, the first step of observing it: all that needs no picture.
var observers = map[string]func(*Look, context.Context, *query) error{
	"url":       (*Look).observeURL,
	"title":     (*Look).observeTitle,
	"status":    (*Look).observeStatus,
	"text":      (*Look).observeText,
	"visible":   (*Look).observeElements,
	"count":     (*Look).observeElements,
	"value":     (*Look).observeElements,
	"state":     (*Look).observeElements,
	"attribute": (*Look).observeElements,
	"style":     (*Look).observeElements,
	"aria":      (*Look).observeAria,
	"request":   (*Look).observeRequests,
	"noErrors":  (*Look).observeErrors,
	"cookie":    (*Look).observeCookie,
	"storage":   (*Look).observeStorage,
	"download":  (*Look).observeDownloads,

	"screenshot":    (*Look).observeScreenshot,
	"accessibility": (*Look).observeAccessibility,
}

func (l *Look) observeURL(_ context.Context, q *query) error {
	q.o.Text = &l.root.URL
	return nil
}

func (l *Look) observeTitle(_ context.Context, q *query) error {
	q.o.Text = &l.root.Title
	return nil
}

func (l *Look) observeStatus(_ context.Context, q *query) error {
	if strings.HasPrefix(l.root.URL, "http") {
		q.o.Number = optional(l.root.Status)
	}
	return nil
}

// owns reports whether what page did counts for this tab: a tab opened beside stands alone.
func (t *Tab) owns(page playwright.Page) bool {
	return page == t.page || !t.beside && !t.session.wasBeside(page)
}

// noteLateArrival keeps what happened in a live tab before it was attached to from counting as not having happened.
func (l *Look) noteLateArrival(q *query, what string) {
	if l.tab.live() {
		q.o.Incomplete = what + " before attaching were not observed"
	}
}

func (l *Look) observeErrors(_ context.Context, q *query) error {
	q.o = l.tab.session.errors.observe(l.tab.owns)
	l.noteLateArrival(q, "errors")
	return nil
}

func (l *Look) observeDownloads(_ context.Context, q *query) error {
	q.o = l.tab.session.downloads.observe()
	l.noteLateArrival(q, "downloads")
	return nil
}

// observeRequests records the requests that decide the assertion, and a few others to that address.
func (l *Look) observeRequests(_ context.Context, q *query) error {
	all, dropped := l.tab.session.traffic.requests(func(e *exchange) bool { return l.tab.owns(e.page) })
	holds := func(a schema.Assertion, r schema.Request) schema.Status {
		a.Not = false
		return assert.Judge(a, schema.Observation{Requests: []schema.Request{r}}).Status
	}
	anyAnswer := q.Assertion
	anyAnswer.Status = schema.Range{}
	kept := map[schema.Status]int{}
	for _, r := range slices.Backward(all) {
		if status := holds(q.Assertion, r); holds(anyAnswer, r) == schema.StatusPassed && kept[status] < 5 {
			kept[status]++
			q.o.Requests = append(q.o.Requests, r)
		}
	}
	slices.Reverse(q.o.Requests)
	if dropped {
		q.o.Incomplete = fmt.Sprintf("only the last %d requests were kept", limits.Requests)
	}
	l.noteLateArrival(q, "requests")
	q.nearest = func(context.Context) string {
		var lines []string
		for _, r := range all {
			lines = append(lines, r.Method+" "+r.URL)
		}
		return nearestLine(lines, q.Method+" "+q.URL)
	}
	return nil
}

func (l *Look) observeCookie(ctx context.Context, q *query) error {
	var jar struct {
		Cookies []struct{ Name, Value string }
	}
	if err := l.root.world.protocol(ctx, "Network.getCookies", devtools.Params{"urls": []string{l.root.URL}}, &jar); err != nil {
		return err
	}
	var names []string
	for _, cookie := range slices.Backward(jar.Cookies) {
		if names = append(names, cookie.Name); cookie.Name == q.Key {
			q.o.Text = &cookie.Value
		}
	}
	q.nearest = func(context.Context) string { return nearestLine(names, q.Key) }
	return nil
}

func (l *Look) observeStorage(ctx context.Context, q *query) error {
	return l.root.world.call(ctx, &q.o.Text, "storage", q.Area, q.Key)
}

// A claimed is what the observer says of an element or a span when it becomes a piece.
type claimed struct {
	Piece   int
	Element string
	Hidden  *concealment

	Value        *string
	Label, Lacks string
	Off, Secret  bool
	// Span is the element's segments, or nil if it came after the text was read.
	Span *[2]int

	frame *frame
}

// resolve finds a target's elements, and makes a piece of each.
func (l *Look) resolve(ctx context.Context, q *query) ([]claimed, error) {
	l.tokens++
	token := fmt.Sprintf("%d-%d", l.root.reading, l.tokens)
	count, err := l.handOver(ctx, q.Target, token)
	if errors.Is(err, playwright.ErrPlaywright) {
		q.o.Unchecked = fmt.Sprintf("%s could not be looked up: %v", assert.TargetWords(q.Target), tidy(err))
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	question := map[string]any{"type": q.Type, "is": q.Is, "attribute": q.Attribute, "property": q.Property}
	if q.Equals != nil {
		question["equals"] = *q.Equals
	}
	var all []claimed
	for f := range l.root.documents() {
		if len(all) >= min(count, limits.Matches) {
			break
		}
		var found []claimed
		if err := f.world.call(ctx, &found, "claim", f.reading, token, question, limits.Matches); err != nil {
			return nil, err
		}
		for _, c := range found {
			c.frame = f
			all = append(all, c)
		}
	}
	if len(all) < count {
		q.o.Incomplete = fmt.Sprintf("only %d of the %d matches could be examined", len(all), count)
	}
	if count == 0 {
		q.nearest = func(ctx context.Context) string { return l.tab.nearestTarget(ctx, q.Target) }
		err = l.requireFrame(ctx, q)
	}
	return all, err
}

// handOver gives a target's elements to the observers under a token, and counts them.
func (l *Look) handOver(ctx context.Context, target schema.Target, token string) (int, error) {
	// Playwright first loads a large script of its own into each document, which plain CSS can do without.
	if css := plainCSS(target); css != "" {
		var count *int
		if err := l.root.world.call(ctx, &count, "select", css, token); err != nil {
			return 0, err
		} else if count != nil {
			return *count, nil
		}
	}
	return await(ctx, l.tab.life, l.tab.page.Locator(selectorOf(target)+" >> "+handOver+"="+token).Count)
}

// requireFrame keeps a frame that is not there from passing as an empty one.
func (l *Look) requireFrame(ctx context.Context, q *query) error {
	if q.Frame == "" {
		return nil
	}
	count, err := await(ctx, l.tab.life, l.tab.page.Locator(selectorOf(schema.Target{Frame: q.Frame})).Count)
	if count == 0 {
		q.o.Missing = "the frame " + q.Frame
	}
	if errors.Is(err, playwright.ErrPlaywright) {
		return nil
	}
	return err
}

func (l *Look) observeElements(ctx context.Context, q *query) error {
	found, err := l.resolve(ctx, q)
	q.every = q.Type != "visible"
	for _, c := range found {
		match := schema.Match{Value: c.Value, Label: c.Label, Lacks: c.Lacks, Off: c.Off, Secret: c.Secret}
		q.candidates = append(q.candidates, newCandidate(c.frame, match, c))
	}
	return err
}

func (l *Look) observeAria(ctx context.Context, q *query) error {
	if err := l.observeElements(ctx, q); err != nil {
		return err
	}
	matches := l.tab.page.Locator(selectorOf(q.Target))
	for i, c := range q.candidates {
		if c.decided {
			continue
		}
		snapshot, err := await(ctx, l.tab.life, func() (string, error) {
			return matches.Nth(i).AriaSnapshot(playwright.LocatorAriaSnapshotOptions{Timeout: milliseconds(grace)})
		})
		if errors.Is(err, playwright.ErrPlaywright) {
			return errChanged
		} else if err != nil {
			return err
		}
		c.match.Value = &snapshot
	}
	return nil
}
