// Package redact takes the secrets out of a report whose verdict has been worked out.
package redact

import (
	"encoding/json"
	"reflect"
	"slices"

	"browserproof/assert"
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
	r.hideCookies()
	r.hideSpec()
	walk(reflect.ValueOf(report).Elem(), "", r.Secrets)
	claim, err := report.Claim()
	if err != nil {
		claim = r.Spec
	}
	withhold(claim.Assertions, report.Assertions, err != nil)
	for i, step := range slices.Concat(claim.Setup, claim.Steps) {
		withhold(step.Assertions, report.Steps[i].Assertions, err != nil)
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
	}
}

// eachResult calls f for every assertion of the spec, checkpoints included, with its result.
func (r Redactor) eachResult(f func(schema.Assertion, *schema.Result)) {
	for i, a := range r.Spec.Assertions {
		f(a, &r.Report.Assertions[i])
	}
	for i, step := range r.allSteps() {
		for k, a := range step.Assertions {
			f(a, &r.Report.Steps[i].Assertions[k])
		}
	}
}

func (r Redactor) allSteps() []schema.Step { return slices.Concat(r.Spec.Setup, r.Spec.Steps) }

// hideCookies blanks the values of cookies, however short, and of storage entries that only have to be there.
func (r Redactor) hideCookies() {
	r.eachResult(func(a schema.Assertion, result *schema.Result) {
		if !a.Traits().SecretValue && (!a.Traits().StoredValue || a.Comparison.IsSet()) {
			return
		}
		for _, o := range []*schema.Observation{&result.Observation, result.Before} {
			if o != nil && o.Text != nil {
				o.Text, o.Withheld = new(""), a.Comparison.IsSet()
			}
		}
	})
}

// structural are the report's fields that hold words of ours and never text of a page or a spec.
var structural = []string{"Verdict", "Status", "Failure", "Kind", "Code", "Reached", "ClaimFrom", "Path", "Picture", "Method",
	"ScreenshotPath", "ScreenshotSHA256", "SHA256", "ToolVersion", "Version", "Commit", "Nonce",
	"Baselines", "ActualPicture", "BaselinePicture", "DiffPicture", "Rule", "Impact", "Engine"}

// excerpts are the fields whose text may have been cut through a secret.
var excerpts = []string{"Before", "After", "Value", "Nearest", "Actual", "Error", "Message", "Unchecked", "Element"}

// walk redacts every string under v, so that a field added later is covered too.
func walk(v reflect.Value, field string, secrets *secret.Set) {
	switch v.Kind() {
	case reflect.String:
		if slices.Contains(excerpts, field) {
			v.SetString(secrets.RedactExcerpt(v.String()))
		} else if !slices.Contains(structural, field) {
			v.SetString(secrets.Redact(v.String()))
		}
	case reflect.Pointer:
		// What it points to may be shared, and must be redacted only once.
		if !v.IsNil() {
			own := reflect.New(v.Type().Elem())
			own.Elem().Set(v.Elem())
			v.Set(own)
			walk(own.Elem(), field, secrets)
		}
	case reflect.Struct:
		for f, value := range v.Fields() {
			if f.IsExported() {
				walk(value, f.Name, secrets)
			}
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type() != reflect.TypeFor[json.RawMessage](); i++ {
			walk(v.Index(i), field, secrets)
		}
	case reflect.Map:
		if texts, ok := v.Interface().(map[string]string); ok && texts != nil && !slices.Contains(structural, field) {
			own := map[string]string{}
			for name, text := range texts {
				own[name] = secrets.Redact(text)
			}
			v.Set(reflect.ValueOf(own))
		}
	}
}
