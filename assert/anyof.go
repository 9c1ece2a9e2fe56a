package assert

import (
	"slices"
	"strings"

	"browserproof/schema"
)

// An observation for "anyOf" has one in Branches for each of its leaves. The loader has handed
// a "not" down to the alternatives, so with "not" each of them has to pass.

// branchResults judges each alternative of an anyOf by itself.
func (v rules) branchResults(a schema.Assertion, o schema.Observation) (results []schema.Result) {
	var rest []schema.Observation
	for _, part := range a.Observed(&o) {
		rest = append(rest, *part)
	}
	for _, branch := range a.Assertions {
		n := len(schema.Leaves(branch))
		own := schema.Observation{Branches: rest[:n]}
		if !branch.Traits().HasBranches {
			own = rest[0]
		}
		results, rest = append(results, v.judge(branch, own)), rest[n:]
	}
	return results
}

// decisive returns the indexes of the results that a pass rests on, or nil if there is no pass.
// Of several alternatives that hold, it takes the first that has no warning.
func decisive(a schema.Assertion, results []schema.Result) (indexes []int) {
	for i, r := range results {
		switch {
		case a.Not && !r.Passed:
			return nil
		case a.Not, r.Passed && indexes == nil:
			indexes = append(indexes, i)
		case r.Passed && r.Warning == nil && results[indexes[0]].Warning != nil:
			indexes[0] = i
		}
	}
	return indexes
}

// Decisive returns the indexes, among the leaves of a, of those that its pass rests on. It is nil if a does not pass.
func Decisive(a schema.Assertion, o schema.Observation) (leaves []int) {
	if !Judge(a, o).Passed {
		return nil
	} else if !a.Traits().HasBranches {
		return []int{0}
	}
	results := today.branchResults(a, o)
	for _, i := range decisive(a, results) {
		for _, leaf := range Decisive(a.Assertions[i], results[i].Observation) {
			leaves = append(leaves, len(schema.Leaves(a.Assertions[:i]...))+leaf)
		}
	}
	return leaves
}

func (v rules) judgeAnyOf(a schema.Assertion, o schema.Observation) finding {
	results := v.branchResults(a, o)
	if held := decisive(a, results); held != nil && a.Not {
		return finding{actual: "none holds"}
	} else if held != nil {
		return finding{holds: true, actual: results[held[0]].Expected + ": " + results[held[0]].Actual}
	}
	var lines []string
	for _, r := range filter(results, func(r schema.Result) bool { return !r.Passed }) {
		lines = append(lines, r.Expected+": "+r.Error)
	}
	has := func(status schema.Status) bool {
		return slices.ContainsFunc(results, func(r schema.Result) bool { return r.Status == status })
	}
	reason := strings.Join(lines, "\n")
	switch {
	case has(schema.StatusUnchecked) && (!a.Not || !has(schema.StatusFailed)):
		return finding{cannotTell: "not every alternative could be checked\n" + reason}
	case !a.Not:
		reason = "no alternative holds\n" + reason
	}
	return finding{failure: different, reason: reason, nothingToJudge: true}
}

// branchWarning returns the warning of an alternative that a pass rests on.
func (v rules) branchWarning(a schema.Assertion, o schema.Observation) *schema.Warning {
	results := v.branchResults(a, o)
	for _, i := range decisive(a, results) {
		if warning := results[i].Warning; warning != nil {
			warning.Line = a.Source.Line
			return warning
		}
	}
	return nil
}

func anyOfWords(a schema.Assertion) string {
	if a.Not {
		a = a.Negated()
	}
	var parts []string
	for _, branch := range a.Assertions {
		parts = append(parts, expected(branch))
	}
	return "any of (" + strings.Join(parts, "; ") + ")"
}
