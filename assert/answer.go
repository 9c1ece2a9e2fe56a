package assert

import (
	"fmt"
	"slices"

	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// An observation for "answer" has the agent's answer in Text. No browser showed it.

func judgeAnswer(a schema.Assertion, o schema.Observation) finding {
	if o.Text == nil || textmatch.Fold(*o.Text) == "" {
		return finding{actual: "no answer", failure: missing, nothingToJudge: true,
			reason: "no answer was given\nan agent writes it to the file that BROWSERPROOF_ANSWER names; run takes --answer"}
	}
	actual := "the agent says " + quote(fmt.Sprintf("%.300s", *o.Text))
	fit := readerFor(a).fitComparison(a.Comparison, *o.Text)
	reason := actual
	if fit.why != fitIf(false, *o.Text).why {
		reason += "; " + fit.why
	}
	return finding{holds: fit.holds, actual: actual, failure: different, reason: reason, nothingToJudge: fit.unreadable}
}

func (v rules) warnAnswer(a schema.Assertion, o schema.Observation) (code, message string) {
	return v.warnPartialMatch(a, matchesIn(v.asRead(a), *o.Text))
}

func answerWords(a schema.Assertion) string {
	return "the agent's answer " + comparisonWords(a.Comparison)
}

// withAnswer puts the report's one answer into the results that compared it, so that each is of the answer that the report shows.
func withAnswer(assertions []schema.Assertion, results []schema.Result, answer *string) []schema.Result {
	results = slices.Clone(results)
	for i := range min(len(assertions), len(results)) {
		for leaf, o := range assertions[i].Observed(&results[i].Observation) {
			if leaf.Traits().ReadsAnswer && o.Unchecked == "" {
				o.Text = answer
			}
		}
	}
	return results
}
