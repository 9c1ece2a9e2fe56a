package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/capture/internal/page"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// noteLateArrival keeps what happened in a live tab before we attached to it from counting as not having happened.
func (l *Look) noteLateArrival(q *query, what string) {
	if l.tab.Live {
		q.o.Incomplete = what + " before attaching were not observed"
	}
}

func (l *Look) observeErrors(_ context.Context, q *query) error {
	var dropped int
	if q.o.Errors, dropped = l.tab.Log.Errors(l.tab.Counts); dropped > 0 {
		q.o.Incomplete = fmt.Sprintf("%d more errors were not recorded", dropped)
	}
	l.noteLateArrival(q, "errors")
	return nil
}

// observeRequests records the latest requests that decide the assertion, and a few others to that address.
func (l *Look) observeRequests(_ context.Context, q *query) error {
	all, dropped := l.tab.Log.Requests(l.tab.Counts)
	outcome := func(a schema.Assertion, r schema.Request) string {
		a.Not = false
		result := assert.Judge(a, schema.Observation{Requests: []schema.Request{r}})
		return fmt.Sprint(result.Status, " with a warning: ", result.Warning != nil)
	}
	anyAnswer := q.Assertion
	anyAnswer.Status = schema.Range{}
	kept := map[string]int{}
	for _, r := range slices.Backward(all) {
		if kind := outcome(q.Assertion, r); strings.HasPrefix(outcome(anyAnswer, r), string(schema.StatusPassed)) && kept[kind] < 5 {
			kept[kind]++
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
		return page.NearestLine(lines, q.Method+" "+q.URL)
	}
	return nil
}
