package schema

import "testing"

func TestOutcomes(t *testing.T) {
	well, crashed, late := &Agent{ExitCode: new(0)}, &Agent{ExitCode: new(1)}, &Agent{TimedOut: true}
	for name, c := range map[string]struct {
		verdict        Verdict
		agent          *Agent
		held           bool
		warning, error string
		want           Outcome
	}{
		"done, then crashed":        {VerdictPassed, crashed, true, "", "", OutcomePassed},
		"not done":                  {VerdictFailed, well, false, "", "", OutcomeWrong},
		"not done, nor cleaned up":  {VerdictFailed, well, false, "teardown-failed", "", OutcomeWrong},
		"done, but not cleaned up":  {VerdictFailed, well, true, "teardown-failed", "", OutcomeUnchecked},
		"done before it began":      {VerdictFailed, crashed, true, "true-before-steps", "", OutcomeUnchecked},
		"done in a doubtful way":    {VerdictFailed, well, true, "write-failed", "", OutcomeWarned},
		"crashed":                   {VerdictFailed, crashed, false, "", "", OutcomeCrashed},
		"killed":                    {VerdictFailed, &Agent{}, false, "", "", OutcomeCrashed},
		"crashed, and shut the tab": {VerdictError, crashed, false, "", "closed", OutcomeCrashed},
		"shut the tab":              {VerdictError, well, false, "", "closed", OutcomeUnchecked},
		"too slow":                  {VerdictFailed, late, false, "", "", OutcomeTimedOut},
		"interrupted":               {VerdictError, &Agent{}, false, "", "interrupted", OutcomeUnchecked},
		"the setup failed":          {VerdictFailed, nil, false, "", "", OutcomeUnchecked},
	} {
		r := Report{Verdict: c.verdict, Error: c.error, Browser: Browser{Agent: c.agent}, Assertions: []Result{{Passed: c.held}}}
		if c.warning != "" {
			r.Warnings = []Warning{{Code: c.warning}}
		}
		if got := r.Outcome(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestEveryAttemptCountsInAScore(t *testing.T) {
	pass := func(ms int) Attempt { return Attempt{Verdict: VerdictPassed, Outcome: OutcomePassed, AgentMs: ms} }
	late := Attempt{Verdict: VerdictFailed, Outcome: OutcomeTimedOut, AgentMs: 900}
	s := Summary{Plan: Plan{Specs: 4}, Scoring: &Scoring{AttemptsPerTask: 2}, Specs: []Entry{
		{Attempts: []Attempt{pass(100), pass(300)}}, {Attempts: []Attempt{late, pass(100)}}, {Attempts: []Attempt{pass(100)}}, {Skip: "later"},
	}}
	s.Conclude()
	want := Score{Tasks: 3, Attempts: 6, PassRate: 0.6667, Interval: s.Score.Interval, PassedEveryAttempt: 1, Passed: 4, AgentErrors: 1, TimedOut: 1, Unchecked: 1}
	if *s.Score != want || s.Totals != (Totals{Passed: 1, Failed: 1, Errors: 1, Skipped: 1}) || s.Passed || !s.Consistent() {
		t.Errorf("the score is %+v, and the totals %+v", s.Score, s.Totals)
	}
	if s.Specs[0].Score.MedianAgentMs != 200 || s.Specs[1].Deciding().Outcome != OutcomeTimedOut {
		t.Errorf("the tasks are %+v", s.Specs)
	}
}
