package playwright

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Run is the reporter's account of one run of Playwright Test, or of one shard. It has no error
// messages, since Playwright's repeat what was typed and expected, and that may be a secret.
type Run struct {
	StartedAt time.Time
	// Status is Playwright's own for the whole run, and Errors counts those that belong to no test.
	Status string
	Errors int
	// Plan has the id of each test that was chosen, in all shards, but for dependencies. It is nil if Playwright did not tell.
	Plan       []string
	Shard      *schema.Shard
	LastFailed bool
	Tests      []Test
}

// A Test is one test in one project, with a result for each time that it was run.
type Test struct {
	schema.Test
	ID, File, Title, Variant string
	Tags                     []string
	// Skip is the reason that was given to test.skip, test.fixme or test.fail.
	Skip    string
	Results []Result
}

// A Result is one run of a test.
type Result struct {
	Status, ExpectedStatus schema.TestStatus
	DurationMs             int
	// ErrorLine is the line of the test's file at which it failed, or 0.
	ErrorLine int
	Calls     []Call
}

// A Call is one call of prove. Line is where it stands in the test's file, or 0.
type Call struct {
	// Dir is where its evidence was to go. The call may have ended before there was any.
	Dir  string
	Line int
}

// ReadRun reads the reporter's account.
func ReadRun(in io.Reader) (*Run, error) {
	var run Run
	if err := json.NewDecoder(in).Decode(&run); err != nil {
		return nil, fmt.Errorf("standard input holds no run of tests: %w\nthis command is for the npm package; see browserproof/reporter", err)
	}
	if max(len(run.Plan), len(run.Tests)) > limits.SuiteSpecs {
		return nil, fmt.Errorf("the run has more than %d tests\nsplit it by project or by folder", limits.SuiteSpecs)
	}
	return &run, nil
}

// Summary copies the run's proofs into the suite's folder, and returns their summary.
func (r *Run) Summary(to Destination) *schema.Summary {
	plan := slices.Sorted(slices.Values(r.Plan))
	summary := &schema.Summary{
		StartedAt: r.StartedAt.UTC(), Shard: r.Shard, LastFailed: r.LastFailed, Specs: []schema.Entry{},
		Plan: schema.Plan{Specs: len(plan), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(plan, "\n"))))},
	}
	for _, test := range r.Tests {
		if test.Dependency && r.Shard != nil {
			test.Variant = strings.TrimPrefix(fmt.Sprintf("%s, shard %d", test.Variant, r.Shard.Index), ", ")
		}
		summary.Specs = append(summary.Specs, test.entry(to))
	}
	summary.Conclude()
	if err := r.fault(summary.Totals); err != nil {
		summary.Error = err.Error()
	}
	return summary
}

// fault returns what went wrong with the run that no test's entry shows.
func (r *Run) fault(totals schema.Totals) error {
	switch {
	case r.Status == "interrupted":
		return errors.New("interrupted")
	case r.Status == "timedout":
		return errors.New("the run was stopped by Playwright's globalTimeout")
	case r.Errors > 0:
		return errors.New("there was an error outside the tests; Playwright's report says which")
	case r.Status != "passed" && totals.Failed+totals.Errors == 0:
		return errors.New("the run failed though no test did, as it does under failOnFlakyTests")
	case r.Plan == nil:
		return errors.New("this version of Playwright Test does not tell reporters of the tests that it leaves out\nupdate it, or run without --shard and --last-failed")
	}
	return nil
}

func (t Test) entry(to Destination) schema.Entry {
	entry := schema.Entry{File: t.File, Variant: t.Variant, Name: t.Title, Tags: t.Tags, Test: &t.Test, Attempts: []schema.Attempt{}}
	for _, result := range t.Results {
		// Playwright also says "skipped" of a test that it never came to, as after a failure in a serial group.
		if result.Status == schema.TestSkipped && result.ExpectedStatus != schema.TestSkipped && len(result.Calls) == 0 {
			continue
		}
		run := &schema.TestRun{Status: result.Status, ExpectedStatus: result.ExpectedStatus, Proofs: []schema.Attempt{}}
		for i, call := range result.Calls {
			proof, story := call.adopt(to, t.folder(len(entry.Attempts)+1, i+1))
			run.Proofs, entry.Story = append(run.Proofs, proof), cmp.Or(entry.Story, story)
		}
		entry.Attempts = append(entry.Attempts, t.attempt(result, run))
	}
	if last := entry.Last(); last.Verdict == schema.VerdictSkipped && last.Test.Status == schema.TestFailed {
		entry.Skip = strings.TrimSuffix("it failed, as test.fail expects: "+t.Skip, ": ")
	} else if last.Verdict == schema.VerdictSkipped {
		entry.Skip = cmp.Or(t.Skip, "no reason was given")
	}
	return entry
}

// attempt gathers the reasons and the warnings of a run's proofs, and adds the test's own reason.
func (t Test) attempt(result Result, run *schema.TestRun) schema.Attempt {
	a := schema.Attempt{Test: run, Verdict: run.Verdict(), DurationMs: result.DurationMs}
	if a.Verdict == schema.VerdictSkipped {
		return a
	}
	for _, proof := range run.Proofs {
		a.Reasons, a.Warnings = append(a.Reasons, proof.Reasons...), append(a.Warnings, proof.Warnings...)
		a.MoreReasons, a.MoreWarnings = a.MoreReasons+proof.MoreReasons, a.MoreWarnings+proof.MoreWarnings
	}
	own := schema.Reason{Line: cmp.Or(result.ErrorLine, t.Line)}
	switch proofsFailed := len(a.Reasons) > 0; {
	case result.Status == schema.TestTimedOut:
		own.Message = "the test timed out"
	case result.Status == schema.TestInterrupted:
		own.Message = "the test was interrupted"
	case result.Status == schema.TestPassed && result.ExpectedStatus == schema.TestFailed:
		own.Message = "the test passed, but test.fail expects it to fail"
	case result.Status == schema.TestFailed && !proofsFailed:
		own.Message = "the test failed; Playwright's report says why"
	case result.Status != schema.TestFailed && proofsFailed:
		own.Message = "the test went on after a proof that did not pass; await prove, and do not catch its error"
	default:
		return a
	}
	a.Reasons = append(a.Reasons, own)
	return a
}
