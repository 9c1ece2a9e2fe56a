package seen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// A Search is the candidates for one assertion.
type Search struct {
	Candidates []*Candidate
	// OneDecides is true if one candidate that is seen ends the search. Otherwise all are examined.
	OneDecides bool
	// Negated is true if what is found will make the assertion fail, so that any seen candidate is as good as another.
	Negated bool
	// OfText is true if the candidates are occurrences of a text.
	OfText bool
}

// BestFirst puts first the candidates that would give a pass with no warning.
func (s *Search) BestFirst() {
	slices.SortStableFunc(s.Candidates, func(a, b *Candidate) int { return cmp.Compare(a.rank(), b.rank()) })
}

// HasOpen reports whether pictures may still decide some candidate.
func (s *Search) HasOpen() bool { return slices.ContainsFunc(s.Candidates, (*Candidate).isOpen) }

// pending returns the candidates that still have to be examined.
func (s *Search) pending() (list []*Candidate) {
	var seen, clean bool
	var scrolls int
	for _, c := range s.Candidates {
		seen = seen || c.Match.Seen
		clean = clean || c.Match.Seen && c.Match.Behind == "" && c.Match.Flaw == nil && !c.IsPartial()
		scrolls += c.scrolls
	}
	// Once one is seen, a better one is worth only a few more scrolls.
	if s.OneDecides && (clean || seen && (s.Negated || scrolls > 6)) {
		return nil
	}
	for _, c := range s.Candidates {
		if c.isOpen() && (!s.OneDecides || !seen || !c.IsPartial()) {
			list = append(list, c)
		}
	}
	return list
}

// Recorded returns the candidates that go into the observation: all that are decided, or a few of each outcome if one decides.
func (s *Search) Recorded() (list []*Candidate) {
	kept := map[[3]bool]int{}
	for _, c := range s.Candidates {
		if kind := [3]bool{c.Match.Seen, c.Match.Doubt != "", c.Match.Flaw != nil}; c.decided && (!s.OneDecides || kept[kind] < 5) {
			kept[kind]++
			list = append(list, c)
		}
	}
	return list
}

// AddTo returns o with the search's matches, and with the reason if the search is unfinished.
func (s *Search) AddTo(o schema.Observation) schema.Observation {
	for _, c := range s.Recorded() {
		o.Matches = append(o.Matches, c.Match)
	}
	answered := s.OneDecides && slices.ContainsFunc(o.Matches, func(m schema.Match) bool { return m.Seen })
	if undecided := slices.IndexFunc(s.Candidates, func(c *Candidate) bool { return !c.decided }); undecided >= 0 && !answered {
		o.Incomplete = cmp.Or(o.Incomplete, s.Candidates[undecided].doubt, "there was no time to examine every match")
		if len(o.Matches) == 0 {
			o.Unchecked = o.Incomplete
		}
	}
	return o
}

var digits = regexp.MustCompile(`\d+`)

// byName names each candidate in a way that a second reading of the same page repeats.
func (s *Search) byName() map[string]*Candidate {
	named, counts := map[string]*Candidate{}, map[string]int{}
	for _, c := range s.Candidates {
		name := c.Match.Element
		if s.OfText {
			name += *c.Match.Value
		}
		name = digits.ReplaceAllString(name, "0")
		counts[name]++
		named[fmt.Sprint(name, counts[name])] = c
	}
	return named
}

// Inherit takes over what the pictures of an earlier search showed of the candidates that are as they were then.
func (s *Search) Inherit(earlier *Search) {
	before := earlier.byName()
	for name, c := range s.byName() {
		switch old := before[name]; {
		case c.decided:
		case old != nil && old.decided && (old.hiddenWhenRead == c.hiddenWhenRead || old.Match.Seen && old.hiddenWhenRead):
			c.decided, c.Match.Seen, c.Match.Rendered, c.Match.Why = true, old.Match.Seen, old.Match.Rendered, old.Match.Why
			c.Match.Mostly, c.Match.Doubt = old.Match.Mostly, old.Match.Doubt
		case old != nil && c.hiddenWhenRead:
			c.decided = true
		default:
			c.doubt = engine.ErrChanged.Error()
		}
	}
}
