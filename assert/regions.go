package assert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"browserproof/schema"
)

// whyNoRegion explains why a screenshot or a scan has no result. Each needs the page,
// or exactly one element that is seen.
func whyNoRegion(a schema.Assertion, o schema.Observation) finding {
	switch {
	case len(o.Matches) > 1:
		reason := fmt.Sprintf("%s has %d matches, and must have exactly one", TargetWords(a.Target), len(o.Matches))
		return finding{actual: reason, failure: ambiguous, reason: reason, nothingToJudge: true}
	case len(o.Matches) == 1 && !o.Matches[0].Seen:
		f := explainUnseen(o.Matches)
		f.nothingToJudge = true
		return f
	}
	return finding{cannotTell: cmp.Or(o.Incomplete, "it was not examined")}
}

func judgeScreenshot(a schema.Assertion, o schema.Observation) finding {
	v := o.Visual
	switch {
	case v == nil:
		return whyNoRegion(a, o)
	case v.Written:
		return finding{actual: "the baseline was written", cannotTell: "this run wrote the baseline, so it proves nothing; look at " + a.Baseline + ", then run again"}
	case v.Baseline == nil:
		return finding{actual: "no baseline", failure: missing, nothingToJudge: true, reason: "there is no baseline " + a.Baseline + "; --update-baselines writes it"}
	case *v.Baseline != v.Actual:
		actual := fmt.Sprintf("the picture is %d × %d px, and the baseline %d × %d px", v.Actual.Width, v.Actual.Height, v.Baseline.Width, v.Baseline.Height)
		return finding{actual: actual, failure: different, reason: actual}
	case v.AllMasked:
		return finding{actual: "all masked", cannotTell: "masks cover the whole picture, so nothing was compared"}
	}
	actual := fmt.Sprintf("%d pixels differ", v.DiffPixels)
	return finding{holds: v.DiffPixels <= a.MaxDiffPixels, actual: actual, failure: different, reason: fmt.Sprintf("%s; at most %d are allowed to", actual, a.MaxDiffPixels)}
}

func counted(a schema.Assertion, findings []schema.Finding) []schema.Finding {
	return filter(findings, func(f schema.Finding) bool { return a.Counts(f.Impact) })
}

// rulesOf lists the rules of findings, each once.
func rulesOf(findings []schema.Finding) string {
	var rules []string
	for _, f := range findings {
		if !slices.Contains(rules, f.Rule) {
			rules = append(rules, f.Rule)
		}
	}
	return strings.Join(rules, ", ")
}

func judgeAccessibility(a schema.Assertion, o schema.Observation) finding {
	if o.Scan == nil {
		return whyNoRegion(a, o)
	}
	violations := counted(a, o.Scan.Violations)
	if len(violations) == 0 {
		return finding{holds: true, actual: o.Scan.Engine + " found no violation", cannotTell: o.Incomplete}
	}
	actual := fmt.Sprintf("violations: %d (%s)", len(violations)+o.Scan.MoreViolations, rulesOf(violations))
	reason := actual
	for _, v := range violations[:min(5, len(violations))] {
		reason += fmt.Sprintf("\n%s, %s: %s, at %s", v.Rule, v.Impact, v.Help, v.Selector)
	}
	return finding{actual: actual, failure: different, reason: reason, conclusive: true}
}

func warnUndecided(a schema.Assertion, o schema.Observation) (code, message string) {
	findings := counted(a, o.Scan.Undecided)
	if len(findings) == 0 {
		return "", ""
	}
	return "accessibility-undecided", fmt.Sprintf("findings that need a person: %d (%s)", len(findings)+o.Scan.MoreUndecided, rulesOf(findings))
}

func screenshotWords(a schema.Assertion) string {
	whole := "the window"
	if a.FullPage {
		whole = "the page"
	}
	return phrase(cmp.Or(TargetWords(a.Target), whole), "looks like", a.Baseline)
}

func accessibilityWords(a schema.Assertion) string {
	return cmp.Or(TargetWords(a.Target), "the page") + " has no accessibility violation"
}
