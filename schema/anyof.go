package schema

import (
	"encoding/json"
	"iter"
	"slices"

	"browserproof/schema/internal/read"
)

// Leaves returns the assertions with the alternatives of each anyOf in its place, at any depth.
func Leaves(assertions ...Assertion) (leaves []Assertion) {
	for _, a := range assertions {
		if a.Traits().HasBranches {
			leaves = append(leaves, Leaves(a.Assertions...)...)
		} else {
			leaves = append(leaves, a)
		}
	}
	return leaves
}

// Parts returns o itself or, for an anyOf, what was observed for each of its [Leaves].
func (o *Observation) Parts() []*Observation {
	parts := []*Observation{o}
	if len(o.Branches) > 0 {
		parts = nil
	}
	for i := range o.Branches {
		parts = append(parts, &o.Branches[i])
	}
	return parts
}

// Observed yields each of a's [Leaves] with its part of o. A leaf that was never looked at gets an empty one.
func (a Assertion) Observed(o *Observation) iter.Seq2[Assertion, *Observation] {
	return func(yield func(Assertion, *Observation) bool) {
		for i, leaf := range Leaves(a) {
			part := o
			if a.Traits().HasBranches && i < len(o.Branches) {
				part = &o.Branches[i]
			} else if a.Traits().HasBranches {
				part = &Observation{Unchecked: "it was not looked at"}
			}
			if !yield(leaf, part) {
				return
			}
		}
	}
}

// Negated returns a with "not" turned round. That of an anyOf goes down to its alternatives, which must then all hold.
func (a Assertion) Negated() Assertion {
	a.Not, a.Assertions = !a.Not, slices.Clone(a.Assertions)
	for i, branch := range a.Assertions {
		a.Assertions[i] = branch.Negated()
	}
	return a
}

// branchesStateAbsence is [Assertion.StatesAbsence] for an anyOf, which is as weak as its weakest alternative.
func (a Assertion) branchesStateAbsence() bool {
	if a.Not {
		return !slices.ContainsFunc(a.Assertions, func(branch Assertion) bool { return !branch.StatesAbsence() })
	}
	return slices.ContainsFunc(a.Assertions, Assertion.StatesAbsence)
}

// completeAnyOf hands an anyOf's "at" and "not" down, so that each alternative can be judged by itself.
func (l *loader) completeAnyOf(n *read.Node, a *Assertion, branches []Assertion) {
	l.refuseOpposites(n, branches)
	handDownAt(branches, a.At)
	a.Assertions, a.At = branches, ""
	if a.Not {
		a.Not = false
		*a = a.Negated()
	}
}

func handDownAt(branches []Assertion, at string) {
	for i := range branches {
		switch b := &branches[i]; {
		case b.Traits().HasBranches:
			handDownAt(b.Assertions, at)
		case b.At == "" && !b.Traits().AsksServer && !b.Traits().ReadsAnswer:
			b.At = at
		}
	}
}

// refuseOpposites refuses alternatives of which one is true whatever the page shows.
func (l *loader) refuseOpposites(n *read.Node, branches []Assertion) {
	negated := map[string]bool{}
	for _, b := range branches {
		not := b.Not
		b.Not, b.Description = false, ""
		claim, _ := json.Marshal(b)
		if earlier, ok := negated[string(claim)]; ok && earlier != not {
			l.Fail(n, "one alternative is the opposite of another, so this checks nothing", "")
			return
		}
		negated[string(claim)] = not
	}
}

// countAssertions counts an anyOf as its alternatives.
func countAssertions(list *read.Node) (count int) {
	for _, n := range list.Items() {
		count += max(1, countAssertions(n.Get("assertions")))
	}
	return count
}
