package assert

import (
	"fmt"
	"slices"
	"strconv"

	"browserproof/schema"
)

func isSeen(m schema.Match) bool { return m.Seen }

// occurrences returns the matches whose recorded text does meet the assertion.
func occurrences(a schema.Assertion, o schema.Observation) []schema.Match {
	p := pattern(a)
	holds, isMet := map[string]bool{}, meets(a, p.Holds)
	return filter(o.Matches, func(m schema.Match) bool {
		if m.Value == nil {
			return false
		}
		if _, ok := holds[*m.Value]; !ok {
			// A regular expression may need the spaces or the letters around its match.
			holds[*m.Value] = isMet(*m.Value) || a.Matches != nil && p.Folded().HoldsExactly(m.Before+*m.Value+m.After)
		}
		return holds[*m.Value]
	})
}

func judgeText(a schema.Assertion, o schema.Observation) finding {
	found := occurrences(a, o)
	if i := slices.IndexFunc(found, isSeen); i >= 0 {
		m := found[i]
		if m.Drawn {
			return finding{holds: true, actual: readingWords(m)}
		}
		return finding{holds: true, actual: fmt.Sprintf("%s is seen in %s", quote(m.Before+*m.Value+m.After), m.Element)}
	}
	if i := slices.IndexFunc(found, func(m schema.Match) bool { return m.Mostly }); i >= 0 && a.Not {
		return finding{holds: true, actual: fmt.Sprintf("most of %s is seen in %s", quote(*found[i].Value), found[i].Element)}
	}
	switch {
	case len(found) > 0:
		return explainUnseen(found)
	case a.Target.IsSet() && o.Nearest == "":
		// The target may be empty, or there was no time left to quote it.
		return finding{actual: "no such text", failure: different, reason: "there is no such text there"}
	case a.Target.IsSet():
		return finding{actual: o.Nearest, failure: different, reason: "the text there is " + o.Nearest}
	}
	return finding{actual: "not in the page", failure: missing, reason: withNearest("it is not in the page", o)}
}

// explainUnseen explains the match that came closest to being seen.
func explainUnseen(matches []schema.Match) finding {
	m := matches[max(0, slices.IndexFunc(matches, func(m schema.Match) bool { return m.Rendered }))]
	actual := "not seen: " + m.Why
	if len(matches) > 1 {
		actual += fmt.Sprintf(" (one of %d matches, none seen)", len(matches))
	}
	return finding{actual: actual, failure: notSeen, reason: "it is in the page but " + actual}
}

func judgeVisible(a schema.Assertion, o schema.Observation) finding {
	if i := slices.IndexFunc(o.Matches, isSeen); i >= 0 {
		return finding{holds: true, actual: o.Matches[i].Element + " is seen"}
	}
	if len(o.Matches) > 0 {
		return explainUnseen(o.Matches)
	}
	return finding{actual: "not in the page", failure: missing, reason: withNearest("nothing matches "+TargetWords(a.Target), o)}
}

func judgeCount(a schema.Assertion, o schema.Observation) finding {
	seen := len(filter(o.Matches, isSeen))
	f := finding{holds: inRange(a.Range, seen), actual: strconv.Itoa(seen), failure: different}
	// More matches can only raise the count.
	if !f.holds || a.AtMost != nil {
		f.cannotTell = o.Incomplete
	}
	f.reason = fmt.Sprintf("%d seen", seen)
	if hidden := filter(o.Matches, func(m schema.Match) bool { return !m.Seen }); len(hidden) > 0 {
		f.reason += fmt.Sprintf(", and %d in the page but not seen: %s", len(hidden), hidden[0].Why)
	}
	if len(o.Matches) == 0 {
		f.failure, f.reason = missing, withNearest("nothing matches "+TargetWords(a.Target), o)
	}
	return f
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(v T) bool { return !keep(v) })
}
