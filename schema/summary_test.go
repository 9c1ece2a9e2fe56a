package schema

import "testing"

func TestSkippedSpecsNeverCountAsPassed(t *testing.T) {
	passed, skipped := Entry{Attempts: []Attempt{{Verdict: VerdictPassed}}}, Entry{Skip: "later"}
	for name, c := range map[string]struct {
		summary Summary
		verdict Verdict
		totals  Totals
		format  int
	}{
		"none is skipped":            {Summary{Plan: Plan{Specs: 1}, Specs: []Entry{passed}}, VerdictPassed, Totals{Passed: 1}, 1},
		"the other passes":           {Summary{Plan: Plan{Specs: 2}, Specs: []Entry{passed, skipped}}, VerdictPassed, Totals{Passed: 1, Skipped: 1}, 2},
		"all are skipped":            {Summary{Plan: Plan{Specs: 1}, Specs: []Entry{skipped}}, VerdictError, Totals{Skipped: 1}, 2},
		"a shard's are skipped":      {Summary{Plan: Plan{Specs: 2}, Shard: &Shard{1, 2}, Specs: []Entry{skipped}}, VerdictPassed, Totals{Skipped: 1}, 2},
		"the one shard is skipped":   {Summary{Plan: Plan{Specs: 1}, Shard: &Shard{1, 1}, Specs: []Entry{skipped}}, VerdictError, Totals{Skipped: 1}, 2},
		"what failed passes":         {Summary{Plan: Plan{Specs: 2}, LastFailed: true, Specs: []Entry{passed}}, VerdictPassed, Totals{Passed: 1}, 2},
		"what failed is now skipped": {Summary{Plan: Plan{Specs: 2}, LastFailed: true, Specs: []Entry{skipped}}, VerdictError, Totals{Skipped: 1}, 2},
		"a skip hides no failure":    {Summary{Plan: Plan{Specs: 1}, Specs: []Entry{{Skip: "x", Attempts: []Attempt{{Verdict: VerdictFailed}}}}}, VerdictFailed, Totals{Failed: 1}, 2},
	} {
		s := &c.summary
		if s.Conclude(); s.Verdict != c.verdict || s.Totals != c.totals || s.OldestFormat() != c.format {
			t.Errorf("%s: got %s, %+v, format %d", name, s.Verdict, s.Totals, s.OldestFormat())
		}
	}
}
