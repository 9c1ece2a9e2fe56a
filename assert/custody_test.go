package assert_test

import (
	"testing"

	"browserproof/assert"
	"browserproof/schema"
)

func TestAClaimThatRestsOnTheAgentGetsAWarning(t *testing.T) {
	title := func(text string) *schema.Observation { return &schema.Observation{Text: &text} }
	closed := schema.Assertion{Type: "title", Comparison: schema.Comparison{Equals: new("Closed")}}
	noFailure := schema.Assertion{Type: "title", Not: true, Comparison: schema.Comparison{Equals: new("Failure")}}
	for name, c := range map[string]struct {
		assertion schema.Assertion
		recheck   *schema.Recheck
		want      string
	}{
		"no traces":                       {closed, nil, ""},
		"it holds without the writes":     {closed, &schema.Recheck{Undone: title("Closed")}, ""},
		"it does not":                     {closed, &schema.Recheck{Undone: title("Open")}, "agent-wrote"},
		"that could not be told":          {closed, &schema.Recheck{Undone: &schema.Observation{Unchecked: "gone"}}, "agent-wrote"},
		"it holds in a fresh tab":         {closed, &schema.Recheck{Lasting: schema.PowerFakedAnswers, Afresh: title("Closed")}, ""},
		"it does not hold there":          {closed, &schema.Recheck{Lasting: schema.PowerFakedAnswers, Afresh: title("Open")}, "faked-answer"},
		"no fresh tab could show it":      {closed, &schema.Recheck{Lasting: schema.PowerDatabases}, "agent-wrote"},
		"an error that was hidden":        {noFailure, &schema.Recheck{Undone: title("Failure")}, "agent-wrote"},
		"an error that never was":         {noFailure, &schema.Recheck{Undone: title("Open")}, ""},
		"a fresh tab has no error either": {noFailure, &schema.Recheck{Lasting: schema.PowerPageWrites, Afresh: title("Open")}, "agent-wrote"},
	} {
		result := assert.Judge(c.assertion, schema.Observation{Text: new("Closed"), Recheck: c.recheck})
		got := ""
		if result.Warning != nil {
			got = result.Warning.Code
		}
		if !result.Passed || got != c.want {
			t.Errorf("%s: passed is %t and the warning %q, want %q", name, result.Passed, got, c.want)
		}
	}
}
