package assert

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/schema"
)

// selectsRequest reports whether r has the method and the address that a request
// assertion names.
func selectsRequest(a schema.Assertion, r schema.Request) bool {
	return (a.Method == "" || strings.EqualFold(a.Method, r.Method)) &&
		slices.ContainsFunc(addressForms(r.URL, ""), func(s string) bool { return strings.Contains(s, a.URL) })
}

func judgeRequest(a schema.Assertion, o schema.Observation) finding {
	named := filter(o.Requests, func(r schema.Request) bool { return selectsRequest(a, r) })
	for _, r := range named {
		if !a.Status.IsSet() || r.Status != 0 && inRange(a.Status, r.Status) {
			return finding{holds: true, actual: requestOutcome(r)}
		}
	}
	if len(named) == 0 {
		return finding{actual: "no such request", failure: missing, reason: withNearest("the page made no such request", o)}
	}
	last := requestOutcome(named[len(named)-1])
	f := finding{actual: last, failure: different, reason: last}
	if i := slices.IndexFunc(named, isUnanswered); i >= 0 {
		f.cannotTell = requestOutcome(named[i])
	}
	return f
}

func isUnanswered(r schema.Request) bool { return r.Status == 0 && r.Failure == "" }

func requestOutcome(r schema.Request) string {
	switch {
	case r.Status != 0:
		return fmt.Sprintf("%s %s answered %d", r.Method, r.URL, r.Status)
	case r.Failure != "":
		return fmt.Sprintf("%s %s failed: %s", r.Method, r.URL, r.Failure)
	}
	return fmt.Sprintf("%s %s has had no answer", r.Method, r.URL)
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

func judgeDownload(a schema.Assertion, o schema.Observation) finding {
	f := finding{actual: "no download", failure: missing, reason: "the page downloaded nothing"}
	for _, d := range o.Downloads {
		actual := fmt.Sprintf("%s, %d bytes, SHA-256 %s", quote(d.Filename), d.Size, d.SHA256)
		if d.Failure != "" {
			actual = fmt.Sprintf("%s, which failed: %s", quote(d.Filename), d.Failure)
		} else if (a.Filename == "" || a.Filename == d.Filename) && inRange(a.Size, d.Size) && (a.SHA256 == "" || strings.EqualFold(a.SHA256, d.SHA256)) {
			return finding{holds: true, actual: actual}
		}
		f = finding{actual: actual, failure: different, reason: "the last download was " + actual}
	}
	return f
}
