package assert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"browserproof/schema"
)

// defectsInReason is how many defects the reason for a failure spells out.
const defectsInReason = 8

func judgeIntact(a schema.Assertion, o schema.Observation) finding {
	if o.Inspection == nil {
		return whyNoRegion(a, o)
	}
	found := o.Inspection.Defects
	if len(found) == 0 && o.Incomplete != "" {
		return finding{cannotTell: "could not tell: " + o.Incomplete}
	} else if len(found) == 0 {
		return finding{holds: true, actual: "nothing looks broken"}
	}
	// One of each kind comes first, so that many of one kind do not hide the others.
	var kinds []string
	var firsts, others []schema.Defect
	for _, d := range found {
		if slices.Contains(kinds, d.Kind) {
			others = append(others, d)
		} else {
			kinds, firsts = append(kinds, d.Kind), append(firsts, d)
		}
	}
	total := len(found) + o.Inspection.More
	actual := fmt.Sprintf("defects: %d (%s)", total, strings.Join(kinds, ", "))
	lines := []string{actual}
	for _, d := range append(firsts, others...)[:min(len(found), max(defectsInReason, len(firsts)))] {
		lines = append(lines, fmt.Sprintf("%s: %s, at %s", d.Kind, d.Message, d.Selector))
	}
	if rest := total - (len(lines) - 1); rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	return finding{actual: actual, failure: different, reason: strings.Join(lines, "\n"), conclusive: true}
}

func intactWords(a schema.Assertion) string {
	words := cmp.Or(TargetWords(a.Target), "the page") + " is intact"
	if len(a.Ignore) > 0 {
		words += ", ignoring " + strings.Join(a.Ignore, ", ")
	}
	return words
}
