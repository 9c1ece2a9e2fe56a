// Package redact takes the secrets out of a report whose verdict has been worked out.
package redact

import (
	"browserproof/assert"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// A Redactor holds a report, and what is known about its secrets.
type Redactor struct {
	Spec    *schema.Spec
	Report  *schema.Report
	Secrets *secret.Set
	// TypedSecret marks, by their indexes in the report, the steps that typed into a password field.
	TypedSecret map[int]bool
}

// Redact changes the report in place. A result that can then no longer be worked out again is marked as withheld.
func (r Redactor) Redact() {
	report := r.Report
	r.learnSentCredentials()
	r.hideCookies()
	r.hideSpec()
	r.hideSources()
	*report = All(*report, r.Secrets)
	claim, err := report.Claim()
	if err != nil {
		claim = r.Spec
	}
	withhold(claim.Assertions, report.Assertions, err != nil)
	for i, step := range claim.AllSteps() {
		withhold(step.Assertions, report.StepResult(i).Assertions, err != nil)
	}
}

func withhold(claim []schema.Assertion, results []schema.Result, all bool) {
	for i := range results {
		result := &results[i]
		again := assert.Judge(claim[i], result.Observation)
		differs := again.Status != result.Status || (again.Warning == nil) != (result.Warning == nil)
		if all || differs || claim[i].Source.Secret {
			result.Observation.Withheld = true
		}
		// Its words quoted the page's texts before they were cut.
		if long := len(result.Actual)+len(result.Error) > limits.TextBytes; long && !result.Observation.Withheld {
			result.Actual, result.Error = again.Actual, again.Error
		}
	}
}

// eachResult calls f for every assertion of the spec, checkpoints included, with its result.
func (r Redactor) eachResult(f func(schema.Assertion, *schema.Result)) {
	for i, a := range r.Spec.Assertions {
		f(a, &r.Report.Assertions[i])
	}
	for i, step := range r.Spec.AllSteps() {
		for k, a := range step.Assertions {
			f(a, &r.Report.StepResult(i).Assertions[k])
		}
	}
}

// hideCookies blanks the values of cookies, however short, and of storage entries that only have to be there.
func (r Redactor) hideCookies() {
	r.eachResult(func(a schema.Assertion, result *schema.Result) {
		for _, whole := range []*schema.Observation{&result.Observation, result.Before} {
			if whole == nil {
				continue
			}
			for leaf, o := range a.Observed(whole) {
				if o.Text != nil && (leaf.Traits().SecretValue || leaf.Traits().StoredValue && !leaf.Comparison.IsSet()) {
					o.Text, whole.Withheld = new(""), whole.Withheld || leaf.Comparison.IsSet()
				}
			}
		}
	})
}
