package observe

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/traffic"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// noteLateArrival keeps what happened in a live tab before we attached to it from counting as not having happened.
func (l *Look) noteLateArrival(q *query, what string) {
	if l.tab.Live {
		q.o.Incomplete = what + " before attaching were not observed"
	}
}

// noteUnseenSender keeps what the browser does not report from counting as not having happened.
func (l *Look) noteUnseenSender(q *query, what string) {
	if sender := l.tab.Log.Unseen(); sender != "" {
		q.o.Doubt = fmt.Sprintf("the site runs %s, whose own %s this browser does not report", sender, what)
	}
}

func (l *Look) observeErrors(_ context.Context, q *query) error {
	var dropped int
	if q.o.Errors, dropped = l.tab.Log.Errors(l.tab.Counts); dropped > 0 {
		q.o.Incomplete = fmt.Sprintf("%d more errors were not recorded", dropped)
	}
	l.noteLateArrival(q, "errors")
	l.noteUnseenSender(q, "errors")
	return nil
}

// withBody adds to a request the part of its body that an assertion compares, if it compares any.
func withBody(a schema.Assertion, sent traffic.Sent) schema.Request {
	if a.Body == nil {
		return sent.Request
	}
	data, err := sent.Data()
	if err != nil {
		sent.BodyUnread = err.Error()
		return sent.Request
	}
	return assert.WithBody(a, sent.Request, data)
}

// observeRequests records the latest requests that decide the assertion, and a few others to that address.
func (l *Look) observeRequests(_ context.Context, q *query) error {
	all, dropped := l.tab.Log.Sent(l.tab.Counts)
	outcome := func(a schema.Assertion, r schema.Request) string {
		a.Not = false
		result := assert.Judge(a, schema.Observation{Requests: []schema.Request{r}})
		a.Not = true
		opposite := assert.Judge(a, schema.Observation{Requests: []schema.Request{r}})
		return fmt.Sprint(result.Status, " with a warning: ", result.Warning != nil, ", with not: ", opposite.Status)
	}
	anyAnswer := q.Assertion
	anyAnswer.Status, anyAnswer.Body, anyAnswer.Query = schema.Range{}, nil, nil
	kept := map[string]int{}
	for _, sent := range slices.Backward(all) {
		toAddress := outcome(anyAnswer, sent.Request)
		if !strings.HasPrefix(toAddress, string(schema.StatusPassed)) {
			continue
		}
		r := withBody(q.Assertion, sent)
		if kind := toAddress + outcome(q.Assertion, r); kept[kind] < 5 {
			kept[kind]++
			q.o.Requests = append(q.o.Requests, r)
		}
	}
	slices.Reverse(q.o.Requests)
	if dropped {
		q.o.Incomplete = fmt.Sprintf("only the last %d requests were kept", limits.Requests)
	}
	l.noteLateArrival(q, "requests")
	l.noteUnseenSender(q, "requests")
	q.nearest = func(context.Context) string {
		var lines []string
		for _, r := range all {
			lines = append(lines, r.Method+" "+r.URL)
		}
		return page.NearestLine(lines, q.Method+" "+q.URL)
	}
	return nil
}
