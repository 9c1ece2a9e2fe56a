// Package assert works out verdicts. Every function here is pure: it needs no
// browser, file or clock, so anyone can judge recorded evidence again.
package assert

import (
	"fmt"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// RulesVersion changes whenever some observation would be judged differently.
const RulesVersion = 2

// rules is a version of the rules. Evidence is judged by the rules that it was made
// under, so a rule that has changed is a method, and keeps what it did before.
type rules int

const (
	firstRules rules = 1
	today      rules = RulesVersion
)

// The kinds of failure.
const (
	missing   = "missing"
	ambiguous = "ambiguous"
	notSeen   = "not-seen"
	different = "different"
)

// A finding is what an observation says about an assertion, before "not".
type finding struct {
	holds  bool
	actual string
	// failure and reason explain why it does not hold.
	failure, reason string
	// nothingToJudge is true if the target is missing, say, so that "not" must fail too.
	nothingToJudge bool
	// cannotTell says why the observation cannot decide. The result is then "unchecked".
	cannotTell string
	// conclusive is true if it fails even though part of the page was not examined.
	conclusive bool
}

// Judge returns the result of one assertion, given what was observed for it.
func Judge(a schema.Assertion, o schema.Observation) schema.Result { return today.judge(a, o) }

func (v rules) judge(a schema.Assertion, o schema.Observation) schema.Result {
	f := v.find(a, o)
	r := schema.Result{
		Assertion: a.Source.Written, Line: a.Source.Line, Flow: a.Source.Flow, Description: a.Description,
		Expected: expected(a), Actual: f.actual, Observation: o, Status: schema.StatusFailed,
	}
	switch {
	case f.cannotTell != "":
		r.Status, r.Error = schema.StatusUnchecked, f.cannotTell
	case f.nothingToJudge, !f.holds && !a.Not:
		r.Failure, r.Error = f.failure, f.reason
	case f.holds && a.Not:
		r.Failure, r.Error = different, "but it does hold: "+f.actual
	default:
		r.Status, r.Passed = schema.StatusPassed, true
		warn := v.warningFor
		if a.IsTyped() {
			warn = v.warnTyped
		}
		if a.Traits().HasBranches {
			r.Warning = v.branchWarning(a, o)
		} else if code, message := warn(a, withSureReadings(a, o)); code != "" {
			r.Warning = &schema.Warning{Code: code, Message: r.Expected + ": " + message, Line: r.Line}
		}
	}
	return r
}

func (v rules) find(a schema.Assertion, o schema.Observation) finding {
	k, known := kindsUnder[v][a.Type]
	switch {
	case a.Traits().HasBranches && o.Unchecked == "":
		return v.judgeAnyOf(a, o)
	case !known && !a.Traits().HasBranches:
		return finding{cannotTell: fmt.Sprintf("this release cannot judge the type %q", a.Type)}
	case a.Source.Unfilled != "":
		return finding{cannotTell: a.Source.Unfilled}
	case o.Unchecked != "" && !k.unobserved:
		return finding{cannotTell: o.Unchecked}
	case o.Missing != "":
		return finding{failure: missing, reason: withNearest("nothing matches "+o.Missing, o), nothingToJudge: true}
	}
	var f finding
	if a.IsTyped() || a.Content.IsTyped() {
		f = v.findTyped(a, withSureReadings(a, o), k)
	} else {
		f = k.judge(a, withSureReadings(a, o))
	}
	f = withReadings(a, o, f)
	if !f.holds && !f.conclusive && f.cannotTell == "" {
		f.cannotTell = o.Incomplete
	}
	return withDoubt(a, o, f)
}

// pattern returns an assertion's comparison. Only in a search of the page's text does
// punctuation match its look-alikes; values, attributes and addresses are data.
func pattern(a schema.Assertion) textmatch.Pattern {
	if a.Traits().NeedsText {
		return today.asRead(a)
	}
	return asWritten(a)
}

// asRead returns an assertion's comparison for text that people read.
func (v rules) asRead(a schema.Assertion) textmatch.Pattern {
	if v == firstRules {
		return asWritten(a)
	}
	return asWritten(a).AsRead()
}

func asWritten(a schema.Assertion) textmatch.Pattern {
	return textmatch.New(a.Equals, a.Contains, a.Matches, a.IgnoreCase)
}

func withNearest(reason string, o schema.Observation) string {
	if o.Nearest == "" {
		return reason
	}
	return reason + "; the nearest is " + o.Nearest
}

func inRange(r schema.Range, n int) bool { return r.Holds(n) }
