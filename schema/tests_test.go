package schema

import "testing"

func testRun(status, expected TestStatus, proofs ...Verdict) Attempt {
	run := &TestRun{Status: status, ExpectedStatus: expected}
	for _, verdict := range proofs {
		run.Proofs = append(run.Proofs, Attempt{Verdict: verdict})
	}
	return Attempt{Test: run, Verdict: run.Verdict()}
}

func suiteOfTest(runs ...Attempt) *Summary {
	s := &Summary{Plan: Plan{Specs: 1}, Specs: []Entry{{Test: &Test{}, Attempts: runs}}}
	s.Conclude()
	return s
}

func TestATestPassesOnlyWithAllItsProofs(t *testing.T) {
	proved, failed := testRun(TestPassed, TestPassed, VerdictPassed), testRun(TestFailed, TestPassed, VerdictPassed)
	for name, c := range map[string]struct {
		runs         []Attempt
		entry, suite Verdict
	}{
		"proved":                 {[]Attempt{proved}, VerdictPassed, VerdictPassed},
		"failed after its proof": {[]Attempt{failed}, VerdictFailed, VerdictFailed},
		"passed on a retry":      {[]Attempt{failed, proved}, VerdictPassed, VerdictPassed},
		"failed when run again":  {[]Attempt{proved, failed}, VerdictFailed, VerdictFailed},
		"skipped on a retry":     {[]Attempt{failed, testRun(TestSkipped, TestSkipped)}, VerdictFailed, VerdictFailed},
		"timed out in a proof":   {[]Attempt{testRun(TestTimedOut, TestPassed, VerdictError)}, VerdictFailed, VerdictFailed},
		"interrupted":            {[]Attempt{testRun(TestInterrupted, TestPassed, VerdictPassed)}, VerdictError, VerdictError},
		"caught a failed proof":  {[]Attempt{testRun(TestPassed, TestPassed, VerdictFailed, VerdictPassed)}, VerdictFailed, VerdictFailed},
		"caught an error":        {[]Attempt{testRun(TestPassed, TestPassed, VerdictPassed, VerdictError)}, VerdictError, VerdictError},
		"failed as expected":     {[]Attempt{testRun(TestFailed, TestFailed, VerdictFailed)}, VerdictSkipped, VerdictError},
		"was expected to fail":   {[]Attempt{testRun(TestPassed, TestFailed, VerdictPassed)}, VerdictFailed, VerdictFailed},
		"made no proof":          {[]Attempt{testRun(TestPassed, TestPassed)}, VerdictPassed, VerdictError},
		"has a status we lack":   {[]Attempt{testRun("paused", TestPassed, VerdictPassed)}, VerdictError, VerdictError},
		"never begun":            {nil, VerdictError, VerdictError},
	} {
		if s := suiteOfTest(c.runs...); s.Specs[0].Verdict != c.entry || s.Verdict != c.suite || !s.Consistent() || s.OldestFormat() < 2 {
			t.Errorf("%s: the test is %s and the suite %s, want %s and %s, consistent and in format 2", name, s.Specs[0].Verdict, s.Verdict, c.entry, c.suite)
		}
	}
}

func TestASummaryCannotCallAFailedTestPassed(t *testing.T) {
	forged := testRun(TestFailed, TestPassed, VerdictPassed)
	forged.Verdict = VerdictPassed
	if suiteOfTest(forged).Consistent() {
		t.Error("a failed run with the verdict passed is consistent")
	}
	if suiteOfTest(Attempt{Verdict: VerdictPassed}).Consistent() {
		t.Error("a test with no outcome of its own is consistent")
	}
}
