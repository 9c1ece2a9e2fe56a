package assert

import (
	"errors"
	"fmt"
	"slices"

	"browserproof/schema"
)

// Conclude fills in r's results, warnings and verdict from the observations
// that r holds for spec. A result whose observation is withheld is kept as it is.
func Conclude(spec *schema.Spec, r *schema.Report) { today.conclude(spec, r) }

// ConcludeUnder is [Conclude] by the rules of an earlier version, or of this one. For a
// version that this release does not know, the error wraps [errors.ErrUnsupported].
func ConcludeUnder(version int, spec *schema.Spec, r *schema.Report) error {
	if rules(version) < firstRules || rules(version) > today {
		return fmt.Errorf("%w: this release knows the rules up to version %d, and not version %d", errors.ErrUnsupported, today, version)
	}
	rules(version).conclude(spec, r)
	return nil
}

func (v rules) conclude(spec *schema.Spec, r *schema.Report) {
	r.RulesVersion = int(v)
	r.Warnings = []schema.Warning{}
	steps := slices.Concat(spec.Setup, spec.Steps)
	passed := len(r.Steps) == len(steps)
	for i := range min(len(steps), len(r.Steps)) {
		passed = v.concludeStep(steps[i], &r.Steps[i], r) && passed
	}
	r.Assertions = v.judgeAll(spec.Assertions, withAnswer(spec.Assertions, r.Assertions, r.Answer))
	passed = passed && len(r.Assertions) > 0 && allPassed(r.Assertions)
	if passed {
		r.Warnings = append(r.Warnings, warnings(spec.Assertions, r.Assertions, r.Moments)...)
		r.Warnings = append(r.Warnings, v.runWarnings(spec, r)...)
	}
	r.Warnings = append(r.Warnings, teardownWarnings(r.Teardown)...)
	r.Passed = passed && r.Error == "" && (!r.Strict || len(r.Warnings) == 0)
	switch {
	case r.Error != "":
		r.Verdict = schema.VerdictError
	case r.Passed:
		r.Verdict = schema.VerdictPassed
	default:
		r.Verdict = schema.VerdictFailed
	}
}

// teardownWarnings are given whatever the verdict, since data may have been left behind.
func teardownWarnings(results []schema.StepResult) (list []schema.Warning) {
	for _, result := range results {
		if result.Status == schema.StatusFailed || result.Status == schema.StatusUnchecked {
			list = append(list, schema.Warning{Code: "teardown-failed", Message: result.Summary + ": " + result.Error, Line: result.Line})
		}
	}
	return list
}

// concludeStep reports whether a step lets the proof pass. A skipped step does, unless
// it is a checkpoint. A step that makes a claim in prose never does.
func (v rules) concludeStep(step schema.Step, result *schema.StepResult, r *schema.Report) bool {
	if step.Unchecked != "" {
		result.Assertions = v.judgeAll(step.Assertions, nil)
		if result.Status == schema.StatusPassed {
			result.Status = schema.StatusUnchecked
		}
		return false
	}
	if !step.Traits().IsCheckpoint {
		return result.Status == schema.StatusPassed || result.Status == schema.StatusSkipped
	}
	result.Assertions = v.judgeAll(step.Assertions, withAnswer(step.Assertions, result.Assertions, r.Answer))
	if !allPassed(result.Assertions) {
		if result.Status == schema.StatusPassed {
			result.Status = schema.StatusFailed
		}
		return false
	}
	r.Warnings = append(r.Warnings, warnings(step.Assertions, result.Assertions, result.Moments)...)
	return result.Status == schema.StatusPassed
}

func (v rules) judgeAll(assertions []schema.Assertion, recorded []schema.Result) []schema.Result {
	results := make([]schema.Result, len(assertions))
	for i, a := range assertions {
		switch {
		case i >= len(recorded):
			results[i] = v.judge(a, schema.Observation{Unchecked: "the run did not get this far"})
		case recorded[i].Observation.Withheld:
			results[i] = recorded[i]
		default:
			results[i] = v.judge(a, recorded[i].Observation)
			results[i].Before = recorded[i].Before
		}
	}
	return results
}

func allPassed(results []schema.Result) bool {
	return !slices.ContainsFunc(results, func(r schema.Result) bool { return r.Status != schema.StatusPassed })
}
