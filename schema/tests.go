package schema

import "slices"

// A Test marks an entry of a suite as a test of Playwright Test. Each of its
// attempts is one run of the test, and holds the proofs that the run made.
type Test struct {
	// Line is where the test begins in the entry's file.
	Line int `json:"line,omitempty"`
	// Dependency is true for a test of a project that others depend on. It
	// runs again in every shard that needs it, so the plan does not count it.
	Dependency bool `json:"dependency,omitempty"`
}

// A TestStatus is how a run of a test ended, in Playwright's words.
type TestStatus string

// These are all the statuses.
const (
	TestPassed      TestStatus = "passed"
	TestFailed      TestStatus = "failed"
	TestTimedOut    TestStatus = "timedOut"
	TestSkipped     TestStatus = "skipped"
	TestInterrupted TestStatus = "interrupted"
)

// A TestRun is one run of a test. Its status is the test runner's word, which cannot be checked again.
type TestRun struct {
	Status TestStatus `json:"status"`
	// ExpectedStatus is "failed" under test.fail, and "skipped" under test.skip and test.fixme.
	ExpectedStatus TestStatus `json:"expectedStatus"`
	// Proofs are in the order in which they were begun.
	Proofs []Attempt `json:"proofs"`
}

// Verdict is "passed" only if the test and each of its proofs passed. A test that fails
// as it was expected to shows nothing either way, so it counts as skipped.
func (r *TestRun) Verdict() Verdict {
	has := func(verdict Verdict) bool {
		return slices.ContainsFunc(r.Proofs, func(p Attempt) bool { return p.Verdict == verdict })
	}
	switch {
	case r.Status == TestFailed && r.ExpectedStatus == TestFailed:
		return VerdictSkipped
	case has(VerdictFailed):
		return VerdictFailed
	case slices.ContainsFunc(r.Proofs, func(p Attempt) bool { return p.Verdict != VerdictPassed }) && r.Status != TestTimedOut:
		return VerdictError
	case r.Status == TestSkipped && r.ExpectedStatus == TestSkipped:
		return VerdictSkipped
	case r.Status == TestPassed && r.ExpectedStatus == TestPassed:
		return VerdictPassed
	case r.Status == TestPassed, r.Status == TestFailed, r.Status == TestTimedOut:
		return VerdictFailed
	}
	return VerdictError
}

// Proofs returns the proofs that a stands for: those of a test's run, or else a itself.
func (a Attempt) Proofs() []Attempt {
	if a.Test != nil {
		return a.Test.Proofs
	}
	return []Attempt{a}
}

// Proofs returns the proofs of all the attempts at e.
func (e Entry) Proofs() (all []Attempt) {
	for _, attempt := range e.Attempts {
		all = append(all, attempt.Proofs()...)
	}
	return all
}

// Shown returns the proof to show for a: the first that did not pass, or else the last. It is zero if there is none.
func (a Attempt) Shown() (shown Attempt) {
	for _, shown = range a.Proofs() {
		if shown.Verdict != VerdictPassed {
			break
		}
	}
	return shown
}

func (e Entry) decidingRun() Attempt {
	deciding := e.Last()
	for _, run := range e.Attempts {
		if run.Verdict != VerdictSkipped {
			deciding = run
		}
	}
	shown := deciding.Shown()
	deciding.Dir, deciding.Picture, deciding.FinalURL = shown.Dir, shown.Picture, shown.FinalURL
	return deciding
}

// concludeTest keeps a retry that was skipped from hiding the failure before it.
func (s *Summary) concludeTest(e *Entry) {
	if len(e.Attempts) > 0 {
		e.Verdict = e.decidingRun().Verdict
	}
	if s.Totals.OfTests = true; e.HasNoProof() {
		s.Totals.NoProof++
	}
}

// HasNoProof reports whether e is a test that passed on the test runner's word alone.
func (e Entry) HasNoProof() bool {
	return e.Test != nil && e.Verdict == VerdictPassed && len(e.Last().Proofs()) == 0
}

// Proved is the number of entries that passed with a proof.
func (t Totals) Proved() int { return t.Passed - t.NoProof }

// Whole reports whether s has an entry for all that its plan counts.
func (s *Summary) Whole() bool {
	planned := 0
	for _, e := range s.Specs {
		if e.Test == nil || !e.Test.Dependency {
			planned++
		}
	}
	return planned == s.Plan.Specs
}

// NothingProved reports whether the tests of s passed without a single proof. One shard
// among several does not count, since the others may have made some.
func (s *Summary) NothingProved() bool {
	t := s.Totals
	return t.NoProof > 0 && t.Proved()+t.Failed+t.Errors == 0 && (s.Shard == nil || s.Whole())
}

// testsFit reports whether tests, and only they, have runs as their attempts, each with the verdict that follows from it.
func (s *Summary) testsFit() bool {
	for _, entry := range s.Specs {
		for _, a := range entry.Attempts {
			if (a.Test != nil) != (entry.Test != nil) {
				return false
			}
			if a.Test != nil && (s.Scoring != nil || a.Dir != "" || a.Verdict != a.Test.Verdict() ||
				slices.ContainsFunc(a.Test.Proofs, func(p Attempt) bool { return p.Test != nil })) {
				return false
			}
		}
	}
	return true
}
