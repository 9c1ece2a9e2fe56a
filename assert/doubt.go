package assert

import (
	"cmp"
	"slices"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// An observation has three outcomes: seen, absent, and could not tell. This file has the
// rules for the third, and for what is seen but flawed. Both rest on fields that
// evidence of the first rules does not have, so that evidence is judged as it was.

// withDoubt keeps what was not seen from passing for absent, when the observation says that it may be there.
func withDoubt(a schema.Assertion, o schema.Observation, f finding) finding {
	doubted := filter(o.Matches, func(m schema.Match) bool { return !m.Seen && m.Doubt != "" })
	doubt := o.Doubt
	if len(doubted) > 0 {
		doubt = doubted[0].Doubt
	}
	wouldPass := f.holds != a.Not && !f.nothingToJudge
	switch {
	case o.Doubt != "" && f.cannotTell != "":
		f.cannotTell = "could not tell: " + o.Doubt // which says more than that the rows changed as they were scrolled
	case doubt == "" || f.cannotTell != "":
	case wouldPass && restsOnAbsence(a, o, len(doubted)):
		f.cannotTell = "could not tell: " + doubt
	case !f.holds && !a.Not && (f.failure == missing || a.Traits().NeedsText && len(o.Matches) == 0) && o.Doubt != "":
		f.reason += "\nit may be there all the same: " + o.Doubt
	}
	return f
}

// restsOnAbsence reports whether a pass would be undone by more matches: the doubted ones, or any number if the page itself is in doubt.
func restsOnAbsence(a schema.Assertion, o schema.Observation, doubted int) bool {
	if !a.Traits().CountsMatches {
		// What an element holds is known whether or not it is seen.
		return a.Not && (a.Traits().OneMatchDecides || o.Doubt != "" && len(o.Matches) == 0) || a.Traits().StatesAbsence && o.Doubt != ""
	}
	seen := len(filter(o.Matches, isSeen))
	if o.Doubt != "" {
		doubted = limits.Matches
	}
	for more := 1; more <= doubted; more++ {
		if inRange(a.Range, seen+more) == a.Not {
			return true
		}
	}
	return false
}

// warnFlaw warns if the matches that a pass rests on are flawed.
func warnFlaw(a schema.Assertion, o schema.Observation) (code, message string) {
	flawed := func(m schema.Match) bool { return m.Flaw != nil }
	matches := preferredMatches(o)
	switch traits := a.Traits(); {
	case a.Not && (traits.OneMatchDecides || traits.CountsMatches):
		return "", ""
	case traits.OneMatchDecides && slices.ContainsFunc(matches, func(m schema.Match) bool { return !flawed(m) }):
		return "", ""
	case traits.CountsMatches:
		matches = filter(matches, isSeen)
	}
	if at := slices.IndexFunc(matches, flawed); at >= 0 {
		return matches[at].Flaw.Kind, cmp.Or(matches[at].Flaw.Message, matches[at].Flaw.Kind)
	}
	return "", ""
}
