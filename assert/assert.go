// Package assert works out verdicts. Every function here is pure: it needs no
// browser, file or clock, so anyone can judge recorded evidence again.
package assert

import (
	"fmt"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// RulesVersion changes whenever some observation would be judged differently.
const RulesVersion = 1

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
	// baseless means that there was nothing to judge, which "not" does not turn into a pass.
	baseless bool
	// open says why the observation cannot decide.
	open string
	// decided means that it does not hold, whatever was left unexamined.
	decided bool
}

// A kind is one type of assertion: how it is judged, and how it is put in words.
type kind struct {
	judge func(schema.Assertion, schema.Observation) finding
	words func(schema.Assertion) string
}

var kinds = map[string]kind{
	"url":       {judgeURL, urlWords},
	"title":     {judgeTitle, titleWords},
	"text":      {judgeText, textWords},
	"visible":   {judgeVisible, visibleWords},
	"count":     {judgeCount, countWords},
	"value":     {judgeValue, valueWords},
	"state":     {judgeState, stateWords},
	"attribute": {judgeAttribute, attributeWords},
	"style":     {judgeStyle, styleWords},
	"aria":      {judgeAria, ariaWords},
	"status":    {judgeStatus, statusWords},
	"request":   {judgeRequest, requestWords},
	"noErrors":  {judgeNoErrors, noErrorsWords},
	"cookie":    {judgeEntry, entryWords},
	"storage":   {judgeEntry, entryWords},
	"download":  {judgeDownload, downloadWords},

	"unchecked":     {judgeProse, proseWords},
	"screenshot":    {judgeScreenshot, screenshotWords},
	"accessibility": {judgeAccessibility, accessibilityWords},
}

// Judge returns the result of one assertion, given what was observed for it.
func Judge(a schema.Assertion, o schema.Observation) schema.Result {
	f := find(a, o)
	r := schema.Result{
		Assertion: a.Source.Written, Line: a.Source.Line, Description: a.Description,
		Expected: expected(a), Actual: f.actual, Observation: o, Status: schema.StatusFailed,
	}
	switch {
	case f.open != "":
		r.Status, r.Error = schema.StatusUnchecked, f.open
	case f.baseless, !f.holds && !a.Not:
		r.Failure, r.Error = f.failure, f.reason
	case f.holds && a.Not:
		r.Failure, r.Error = different, "but it does hold: "+f.actual
	default:
		r.Status, r.Passed = schema.StatusPassed, true
		if code, message := weakness(a, o); code != "" {
			r.Warning = &schema.Warning{Code: code, Message: r.Expected + ": " + message, Line: r.Line}
		}
	}
	return r
}

func find(a schema.Assertion, o schema.Observation) finding {
	k, known := kinds[a.Type]
	switch {
	case !known:
		return finding{open: fmt.Sprintf("this release cannot judge the type %q", a.Type)}
	case o.Unchecked != "" && a.Type != "unchecked":
		return finding{open: o.Unchecked}
	case o.Missing != "":
		return finding{failure: missing, reason: withNearest("nothing matches "+o.Missing, o), baseless: true}
	}
	f := k.judge(a, o)
	if !f.holds && !f.decided && f.open == "" {
		f.open = o.Incomplete
	}
	return f
}

func pattern(a schema.Assertion) textmatch.Pattern {
	return textmatch.New(a.Equals, a.Contains, a.Matches, a.IgnoreCase)
}

func withNearest(reason string, o schema.Observation) string {
	if o.Nearest == "" {
		return reason
	}
	return reason + "; the nearest is " + o.Nearest
}

func inRange(r schema.Range, n int) bool {
	return (r.AtLeast == nil || n >= *r.AtLeast) && (r.AtMost == nil || n <= *r.AtMost)
}
