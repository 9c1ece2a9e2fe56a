package assert

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// selectsRequest reports whether r has the method and the address that a request
// assertion names.
func (v rules) selectsRequest(a schema.Assertion, r schema.Request) bool {
	return (a.Method == "" || strings.EqualFold(a.Method, r.Method)) &&
		slices.ContainsFunc(v.addressForms(r.URL, ""), func(s string) bool {
			return strings.Contains(s, a.URL) && (a.Matches == nil || asWritten(a).HoldsExactly(s))
		})
}

// onlyInsideNumber reports whether a request's address has the assertion's only as
// part of a longer number, as /orders/302 has /orders/30.
func (v rules) onlyInsideNumber(a schema.Assertion, r schema.Request) bool {
	if v == firstRules || a.URL == "" {
		return false
	}
	matches := matchesIn(textmatch.Pattern{Mode: textmatch.Contains, Text: a.URL}, v.addressForms(r.URL, "")...)
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(m schema.Match) bool { return !textmatch.InsideNumber(m.Before, *m.Value, m.After) })
}

// onlyCarried reports whether a request's address has the assertion's only in its query, as a report to an analytics service does.
func (v rules) onlyCarried(a schema.Assertion, r schema.Request) bool {
	return v != firstRules && a.URL != "" && v.onlyInQuery(schema.Assertion{Comparison: schema.Comparison{Contains: &a.URL}}, r.URL)
}

// preferOutright leaves out the requests whose addresses only happen to hold the assertion's, unless there are no others.
func (v rules) preferOutright(a schema.Assertion, requests []schema.Request) []schema.Request {
	if outright := filter(requests, func(r schema.Request) bool { return !v.onlyInsideNumber(a, r) && !v.onlyCarried(a, r) }); len(outright) > 0 {
		return outright
	}
	return requests
}

// meeting returns the requests that make a request assertion hold.
func (v rules) meeting(a schema.Assertion, o schema.Observation) []schema.Request {
	return filter(v.named(a, o), func(r schema.Request) bool {
		return (!a.Status.IsSet() || r.Status != 0 && inRange(a.Status, r.Status)) && fitSent(a, r).holds
	})
}

// named returns the requests that an assertion is about.
func (v rules) named(a schema.Assertion, o schema.Observation) []schema.Request {
	named := filter(o.Requests, func(r schema.Request) bool { return v.selectsRequest(a, r) })
	if !a.Last || len(named) == 0 {
		return named
	}
	// A later request to /orders/302 is not the last one to /orders/30.
	named = v.preferOutright(a, named)
	return named[len(named)-1:]
}

// bestRequest picks, of some requests that meet an assertion, the one that leaves least doubt.
func (v rules) bestRequest(a schema.Assertion, requests []schema.Request) schema.Request {
	requests = v.preferOutright(a, requests)
	return requests[max(0, slices.IndexFunc(requests, func(r schema.Request) bool { return !isRefused(r) }))]
}

func (v rules) warnRequest(a schema.Assertion, o schema.Observation) (code, message string) {
	switch r := v.bestRequest(a, v.meeting(a, o)); {
	case v.onlyInsideNumber(a, r):
		return "inside-number", "it is only part of a longer number, in " + quote(r.URL)
	case v.onlyCarried(a, r):
		return "only-in-query", "it matches only an address that is carried in the query of " + quote(r.URL)
	case isRefused(r):
		return "write-failed", requestOutcome(r)
	}
	return "", ""
}

// judgeRequest lets a match inside a longer number count against "not", as it does in a
// page's address: the author may have meant every address that begins so.
func (v rules) judgeRequest(a schema.Assertion, o schema.Observation) finding {
	if meeting := v.meeting(a, o); len(meeting) > 0 {
		r := v.bestRequest(a, meeting)
		if a.Not && v.onlyInsideNumber(a, r) {
			return finding{holds: true, actual: requestOutcome(r) + ", where it is part of a longer number"}
		}
		return finding{holds: true, actual: requestOutcome(r)}
	}
	named := v.named(a, o)
	if len(named) == 0 {
		return finding{actual: "no such request", failure: missing, reason: withNearest("the page made no such request", o)}
	}
	last := requestOutcome(named[len(named)-1])
	f := finding{actual: last, failure: different, reason: last}
	if i := slices.IndexFunc(named, func(r schema.Request) bool { return isUnanswered(r) && fitSent(a, r).holds }); i >= 0 {
		f.cannotTell = requestOutcome(named[i])
	}
	return judgeMisfits(a, named, f)
}

func isUnanswered(r schema.Request) bool { return r.Status == 0 && r.Failure == "" }

func requestOutcome(r schema.Request) string {
	request := r.Method + " " + r.URL
	if r.Operation != "" {
		request += " (" + r.Operation + ")"
	}
	switch {
	case r.Status != 0 && r.Refusal != "":
		return fmt.Sprintf("%s answered %d with an error: %s", request, r.Status, r.Refusal)
	case r.Status != 0:
		return fmt.Sprintf("%s answered %d", request, r.Status)
	case r.Failure != "":
		return request + " failed: " + r.Failure
	}
	return request + " has had no answer"
}

func judgeNoErrors(a schema.Assertion, o schema.Observation) finding {
	errs := filter(o.Errors, func(d schema.Diagnostic) bool {
		return !slices.ContainsFunc(a.Ignore, func(s string) bool { return strings.Contains(d.Message, s) || strings.Contains(d.URL, s) })
	})
	if len(errs) == 0 {
		return finding{holds: true, actual: "no errors", cannotTell: o.Incomplete}
	}
	first, _, _ := strings.Cut(errs[0].Message, "\n")
	actual := fmt.Sprintf("%s: %s", errs[0].Kind, first)
	if len(errs) > 1 {
		actual += fmt.Sprintf(" (and %d more)", len(errs)-1)
	}
	return finding{actual: actual, failure: different, reason: actual, conclusive: true}
}
