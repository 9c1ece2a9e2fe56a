package assert

import (
	"encoding/json"
	"fmt"
	"slices"

	"browserproof/schema"
)

// preferredMatches returns the matches by which a target is judged: those that are
// seen, or else those that no style hides, or else all. In a group of checkboxes or
// radio buttons it prefers the checked ones, because they hold the group's value.
func preferredMatches(o schema.Observation) []schema.Match {
	matches := o.Matches
	for _, keep := range []func(schema.Match) bool{
		isSeen,
		func(m schema.Match) bool { return m.Rendered },
		func(m schema.Match) bool { return !m.Off },
	} {
		if slices.ContainsFunc(matches, keep) {
			matches = filter(matches, keep)
		}
	}
	return matches
}

// judgeValues judges an assertion on an element's value, state, attribute or style. It
// holds if one of the preferred matches is as wanted.
func judgeValues(a schema.Assertion, o schema.Observation, wanted func(schema.Match) bool, words func(schema.Match) string) finding {
	matches := preferredMatches(o)
	if len(matches) == 0 {
		return finding{failure: missing, reason: withNearest("nothing matches "+TargetWords(a.Target), o), nothingToJudge: true}
	}
	holding := filter(matches, hasValue)
	if len(holding) == 0 {
		m := matches[0]
		if m.Lacks == "" {
			return finding{actual: "absent", failure: missing, reason: m.Element + " does not have it"}
		}
		return finding{actual: m.Element + " " + m.Lacks, failure: missing, reason: m.Element + " " + m.Lacks, nothingToJudge: true}
	}
	if i := slices.IndexFunc(holding, wanted); i >= 0 {
		// A match that was not examined could be the shown one.
		return finding{holds: true, actual: *holding[i].Value, cannotTell: ifUnseen(holding[i], o.Incomplete)}
	}
	return finding{actual: *holding[0].Value, failure: different, reason: holding[0].Element + " " + words(holding[0])}
}

func ifUnseen(m schema.Match, reason string) string {
	if m.Seen {
		return ""
	}
	return reason
}

func holdsWords(m schema.Match) string {
	switch {
	case m.Off:
		return "is not checked"
	case m.Label != "" && m.Label != *m.Value:
		return fmt.Sprintf("holds %s, shown as %s", quote(*m.Value), quote(m.Label))
	}
	return "holds " + quote(*m.Value)
}

func hasWords(m schema.Match) string { return "has " + quote(*m.Value) }

// A condition returns the test that an assertion puts on a match that has a value.
type condition func(schema.Assertion) func(schema.Match) bool

func hasValue(m schema.Match) bool { return m.Value != nil }

func hasExactValue(a schema.Assertion) func(schema.Match) bool {
	holds := meets(a, pattern(a).HoldsExactly)
	return func(m schema.Match) bool {
		if m.Numeric && a.Number != nil {
			return readerFor(a).fitQuantity(a.Comparison, json.Number(*m.Value)).holds
		}
		return holds(*m.Value)
	}
}

func hasState(schema.Assertion) func(schema.Match) bool {
	return func(m schema.Match) bool { return *m.Value == "true" }
}

// hasStyle also accepts a colour in the spec's own notation, which is in the label.
func hasStyle(a schema.Assertion) func(schema.Match) bool {
	holds := meets(a, pattern(a).Holds)
	return func(m schema.Match) bool {
		return holds(*m.Value) || a.Equals != nil && m.Label == *a.Equals && m.Label != ""
	}
}

func judgeValue(a schema.Assertion, o schema.Observation) finding {
	return judgeValues(a, o, hasExactValue(a), holdsWords)
}

func judgeAttribute(a schema.Assertion, o schema.Observation) finding {
	return judgeValues(a, o, hasExactValue(a), hasWords)
}

func judgeStyle(a schema.Assertion, o schema.Observation) finding {
	return judgeValues(a, o, hasStyle(a), hasWords)
}

func judgeState(a schema.Assertion, o schema.Observation) finding {
	if a.Is == "clickable" {
		return judgeClickable(a, o)
	}
	f := judgeValues(a, o, hasState(a), func(schema.Match) string { return "is not " + a.Is })
	switch f.actual {
	case "true":
		f.actual = a.Is
	case "false":
		f.actual = "not " + a.Is
	case "mixed":
		f.nothingToJudge = true // neither checked nor its opposite
		f.reason = "it is in the mixed state"
	}
	return f
}

// judgeClickable needs a match that is seen, and that a click reaches. The label of one that it does not reach says why.
func judgeClickable(a schema.Assertion, o schema.Observation) finding {
	reached := hasState(a)
	f := judgeValues(a, o, func(m schema.Match) bool { return m.Seen && reached(m) }, func(m schema.Match) string {
		if !m.Seen {
			return "is not clickable, since it is not seen: " + m.Why
		}
		return "is not clickable: " + m.Label
	})
	if f.nothingToJudge {
		return f
	} else if f.holds {
		f.actual = "clickable"
		return f
	}
	f.actual = "not clickable"
	for _, m := range filter(filter(o.Matches, hasValue), reached) {
		if a.Not && m.Doubt != "" {
			f.cannotTell = "could not tell: " + m.Doubt
		}
	}
	return f
}

func judgeAria(a schema.Assertion, o schema.Observation) finding {
	seen := filter(o.Matches, func(m schema.Match) bool { return m.Seen && m.Value != nil })
	if len(seen) == 0 {
		f := judgeVisible(a, o)
		f.holds, f.nothingToJudge = false, true
		return f
	}
	var f finding
	for _, m := range slices.Backward(seen) {
		ok, difference, err := matchAria(a.Snapshot, *m.Value)
		switch {
		case err != nil:
			return finding{cannotTell: err.Error()}
		case ok:
			return finding{holds: true, actual: *m.Value}
		}
		f = finding{actual: *m.Value, failure: different, reason: difference}
	}
	return f
}
