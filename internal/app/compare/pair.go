package compare

import (
	"cmp"
	"slices"
	"strings"
)

// A pair is one spec in the old and the new suite. One of the two may be nil.
type pair struct{ before, after *spec }

// A matcher holds the pairs found so far, and the specs of each suite that are still without a partner.
type matcher struct {
	found         []pair
	before, after []*spec
}

// pairs finds each spec's partner, and returns all specs in the order of their files.
// It tries hard, because a spec that broke and has no partner would pass for a new one.
func pairs(before, after []*spec) []pair {
	m := &matcher{before: slices.Clone(before), after: slices.Clone(after)}
	m.match((*spec).Label, (*spec).Label)
	// A summary has paths from the working folder, which need not be the same for both runs.
	oldRoot, newRoot := commonFolder(before), commonFolder(after)
	if len(m.found) == 0 {
		m.match(labelBelow(oldRoot), labelBelow(newRoot))
	} else {
		oldRoot, newRoot = "", ""
	}
	m.match((*spec).claimKey, (*spec).claimKey)
	m.matchReplacedVariants(oldRoot, newRoot)
	for _, s := range m.before {
		m.found = append(m.found, pair{before: s})
	}
	for _, s := range m.after {
		m.found = append(m.found, pair{after: s})
	}
	slices.SortStableFunc(m.found, func(a, b pair) int {
		return strings.Compare(cmp.Or(a.after, a.before).File, cmp.Or(b.after, b.before).File)
	})
	return m.found
}

// match pairs the specs that have the same key, in their order. An empty key matches nothing.
func (m *matcher) match(oldKey, newKey func(*spec) string) {
	waiting, taken := map[string][]*spec{}, map[*spec]bool{}
	for _, s := range m.before {
		if key := oldKey(s); key != "" {
			waiting[key] = append(waiting[key], s)
		}
	}
	for _, s := range m.after {
		if key := newKey(s); len(waiting[key]) > 0 {
			partner := waiting[key][0]
			m.found, waiting[key] = append(m.found, pair{partner, s}), waiting[key][1:]
			taken[partner], taken[s] = true, true
		}
	}
	isTaken := func(s *spec) bool { return taken[s] }
	m.before, m.after = slices.DeleteFunc(m.before, isTaken), slices.DeleteFunc(m.after, isTaken)
}

// matchReplacedVariants is for a file whose matrix changed, so that its variants have other names. If all
// that went had passed, a new one that does not pass gets one of them as its partner, and so has broken.
func (m *matcher) matchReplacedVariants(oldRoot, newRoot string) {
	passed, failed := map[string]*spec{}, map[string]bool{}
	for _, s := range m.before {
		if name := s.nameBelow(oldRoot); s.outcome.passed() {
			passed[name] = cmp.Or(passed[name], s)
		} else if s.outcome.ran() {
			failed[name] = true
		}
	}
	replaced := map[*spec]bool{}
	m.after = slices.DeleteFunc(m.after, func(s *spec) bool {
		name := s.nameBelow(newRoot)
		broke := passed[name] != nil && !failed[name] && s.outcome.ran() && !s.outcome.passed()
		if broke {
			m.found, replaced[passed[name]] = append(m.found, pair{passed[name], s}), true
		}
		return broke
	})
	m.before = slices.DeleteFunc(m.before, func(s *spec) bool { return replaced[s] })
}

// nameBelow is the label without the folder root and without the variant.
func (s *spec) nameBelow(root string) string {
	entry := s.Entry
	entry.Variant = ""
	return strings.TrimPrefix(entry.Label(), root)
}

func labelBelow(root string) func(*spec) string {
	return func(s *spec) string { return strings.TrimPrefix(s.Label(), root) }
}

// claimKey is the same for a spec that was only moved or renamed.
func (s *spec) claimKey() string {
	if len(s.claims) == 0 {
		return ""
	}
	return s.Variant + "\x00" + compact(s.claims)
}

// commonFolder returns the folder that holds all the specs' files, with its last slash.
func commonFolder(specs []*spec) (folder string) {
	for i, s := range specs {
		if i == 0 {
			folder = s.File[:strings.LastIndex(s.File, "/")+1]
		}
		for !strings.HasPrefix(s.File, folder) {
			folder = folder[:strings.LastIndex(folder[:len(folder)-1], "/")+1]
		}
	}
	return folder
}
