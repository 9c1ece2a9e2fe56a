package assert

import (
	"slices"
	"strings"

	"browserproof/schema"
)

// This file warns of a claim that rests on what an agent made up, and not on what the site did.

const (
	agentWrote  = "agent-wrote"
	fakedAnswer = "faked-answer"
)

// warnCustody returns the warning for an assertion that passed only with an agent's help, or "" for none.
func (v rules) warnCustody(a schema.Assertion, o schema.Observation) (code, message string) {
	holds := func(other schema.Observation) bool {
		other.Recheck = nil
		return v.judge(a, other).Passed
	}
	if slices.ContainsFunc(o.Requests, isFaked) {
		genuine := o
		if genuine.Requests = slices.DeleteFunc(slices.Clone(o.Requests), isFaked); !holds(genuine) {
			return fakedAnswer, "only a request that the agent answered or changed itself meets it"
		}
	}
	again := o.Recheck
	switch {
	case again == nil:
		return "", ""
	case again.Undone != nil && !holds(*again.Undone):
		return agentWrote, "it no longer holds once what the agent's own script wrote into the page is undone"
	// A request that the browser sent is there, whatever was done to the page.
	case again.Lasting == "", len(o.Requests) > 0 && !a.Not:
		return "", ""
	}
	if code = agentWrote; again.Lasting == schema.PowerFakedAnswers {
		code = fakedAnswer
	}
	deed := "the agent " + again.Lasting.Deed()
	switch {
	// An error that was hidden is not in a fresh tab either.
	case again.Afresh == nil || a.StatesAbsence():
		return code, deed + ", and a fresh tab cannot show that it would hold without that"
	case !holds(*again.Afresh):
		return code, deed + ", and it does not hold in a fresh tab"
	}
	return "", ""
}

func isFaked(r schema.Request) bool { return r.Faked }

// custodyWarnings are about a run as a whole in a browser that was lent.
func (v rules) custodyWarnings(spec *schema.Spec, r *schema.Report) (list []schema.Warning) {
	if r.Browser.Reached != "lent" || v == firstRules {
		return nil
	}
	var writes []schema.Request
	if len(r.Moments) > 0 {
		writes = r.Moments[0].Writes
	}
	for i, w := range writes {
		sentLater := func(later schema.Request) bool { return !later.Faked && succeeded(later) && v.sameOperation(later, w) }
		if w.Faked && !slices.ContainsFunc(writes[i+1:], sentLater) {
			list = append(list, schema.Warning{Code: fakedAnswer, Message: "the agent answered, changed or blocked " + w.Method + " " + w.URL + " itself"})
		}
	}
	// At such an address the document is whatever the agent put there, or none at all.
	scheme, _, _ := strings.Cut(r.FinalURL, ":")
	readsTab := slices.ContainsFunc(schema.Leaves(spec.Assertions...), func(a schema.Assertion) bool {
		return (a.At == "" || a.At == ".") && !a.Traits().AsksServer && !a.Traits().ReadsAnswer
	})
	if readsTab && scheme != "" && !strings.HasPrefix(scheme, "http") && !strings.HasPrefix(r.URL, scheme+":") {
		list = append(list, schema.Warning{Code: agentWrote, Message: "the tab's address begins with " + scheme + ":, so it shows no page of the site's"})
	}
	return slices.Compact(list)
}
