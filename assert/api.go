package assert

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"browserproof/schema"
)

// An observation for "api" has the answer's status in Number, and a match for each value that the path
// selects, or for the whole body. Doubt says why finding no value there shows nothing.

func judgeAPI(a schema.Assertion, o schema.Observation) finding {
	if o.Number == nil {
		return finding{cannotTell: "there was no answer"}
	}
	status, readsBody := *o.Number, a.Path != "" || a.Comparison.IsSet()
	answered := fmt.Sprintf("it answered %d", status)
	switch {
	case !a.ExpectsStatus(status):
		// A broken server, or one that wants a sign-in, does not show that anything is gone.
		gone := status == http.StatusNotFound || status == http.StatusGone || a.Status.IsSet() && status/100 == 2
		return finding{actual: answered, failure: different, reason: answered, nothingToJudge: readsBody || !gone}
	case !readsBody:
		return finding{holds: true, actual: answered}
	case len(o.Matches) == 0 && o.Incomplete != "":
		return finding{cannotTell: o.Incomplete}
	case len(o.Matches) == 0:
		reason := withNearest("the answer has nothing at "+a.Path, o)
		return finding{actual: "absent", failure: missing, reason: reason, nothingToJudge: a.Comparison.IsSet() && o.Doubt != ""}
	case !a.Comparison.IsSet():
		return finding{holds: true, actual: "present"}
	}
	values := filter(o.Matches, hasValue)
	if i := slices.IndexFunc(values, answerMeets(a)); i >= 0 {
		return finding{holds: true, actual: brief(values[i])}
	} else if len(values) == 0 {
		return finding{cannotTell: "the answer's value was not recorded"}
	}
	reason := "it is " + quote(brief(values[0]))
	if len(values) > 1 {
		reason = fmt.Sprintf("none of the %d values does; the first is %s", len(values), quote(brief(values[0])))
	}
	return finding{actual: brief(values[0]), failure: different, reason: reason}
}

// brief returns the beginning of a value, which may be a whole document.
func brief(m schema.Match) string {
	if short := fmt.Sprintf("%.300s", *m.Value); short != *m.Value {
		return short + "…"
	}
	return *m.Value
}

// answerMeets also accepts a number in the spec's own spelling, which is in the label.
func answerMeets(a schema.Assertion) func(schema.Match) bool {
	exact := hasExactValue(a)
	return func(m schema.Match) bool { return exact(m) || a.Equals != nil && m.Label == *a.Equals && m.Label != "" }
}

func warnAPI(a schema.Assertion, o schema.Observation) (code, message string) {
	values := filter(o.Matches, hasValue)
	if others := len(values) - len(filter(values, answerMeets(a))); others > 0 {
		return "matches-disagree", fmt.Sprintf("it does not hold for %d of the %d values; pick one with a filter, as in $[?@.id==7]", others, len(values))
	}
	var parts []schema.Match
	for _, m := range values {
		parts = append(parts, matchesIn(pattern(a), *m.Value)...)
	}
	return today.warnPartialMatch(a, parts)
}

func apiWords(a schema.Assertion) string {
	status := ""
	if a.Status.IsSet() {
		status = rangeWords(a.Status)
	}
	if a.Path == "" && !a.Comparison.IsSet() {
		return phrase("GET", a.URL, "answers", cmp.Or(status, "with success"))
	}
	if status != "" {
		status = "(status " + status + ")"
	}
	return phrase(cmp.Or(a.Path, "the answer"), "of GET", a.URL, status, comparisonWords(a.Comparison))
}
