package schema

import (
	"slices"

	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// refuseOnlyAbsence refuses a spec that a blank page would satisfy.
func (l *loader) refuseOnlyAbsence(list *read.Node, assertions []Assertion) {
	if list == nil || list.HasFault() {
		return
	}
	switch {
	case slices.ContainsFunc(assertions, func(a Assertion) bool { return !a.StatesAbsence() }):
	case slices.ContainsFunc(assertions, func(a Assertion) bool { return a.Traits().HasBranches && !a.Not }):
		l.Fail(list, "an alternative of anyOf only says what is absent, so a blank page would pass", validate.PositiveHint)
	default:
		l.Fail(list, "the assertions only say what is absent, so a blank page would pass", validate.PositiveHint)
	}
}

// refuseFixedOutcome refuses an assertion whose outcome does not depend on the page.
func (l *loader) refuseFixedOutcome(n *read.Node, a Assertion) {
	l.refuseBlank(n, "contains", "url", "snapshot", "ignore", "name", "label")
	if a.Traits().NeedsText || a.Contains != nil {
		l.refuseBlank(n, "value", "equals")
	}
	if a.Matches != nil {
		l.patterns.Check(l.Problems, n.Get("matches"), a.Traits().NeedsText)
	}
	l.refuseIgnoringAllKinds(n, a)
	l.refuseEmptyRange(n, a.Range, a.Status, a.Size)
	switch {
	case a.Traits().CountsMatches && a.AtMost == nil && *a.AtLeast == 0:
		l.Fail(n, "every count is at least 0, so this checks nothing", `raise "atLeast", or add "atMost"`)
	case a.Traits().ReadsStatus && (a.AtLeast == nil || *a.AtLeast == 100) && (a.AtMost == nil || *a.AtMost == 599):
		l.Fail(n, "every status is in this range, so this checks nothing", `narrow it, as in "atMost": 299`)
	}
}

func (l *loader) refuseEmptyRange(n *read.Node, ranges ...Range) {
	for _, r := range ranges {
		if r.AtLeast != nil && r.AtMost != nil && *r.AtLeast > *r.AtMost {
			l.Fail(n, `"atLeast" is more than "atMost", so no number fits`, "")
		}
	}
}

// refuseBlank refuses texts to look for that every text contains.
func (l *loader) refuseBlank(n *read.Node, keys ...string) {
	for _, key := range keys {
		for _, text := range n.Get(key).Items() {
			if !read.IsBlank(text.Expanded) {
				continue
			}
			cause := read.Quote(key) + " is blank"
			if text.Text != text.Expanded {
				cause += " once " + read.Quote(text.Text) + " is filled in"
			}
			l.Fail(text, cause+", so this checks nothing", "give the text to look for")
		}
	}
}
