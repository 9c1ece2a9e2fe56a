package redact

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/assert"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// redacted judges a spec whose steps all passed against observations, and redacts the report.
func redacted(t *testing.T, specText string, known []string, typed map[int]bool, observations ...schema.Observation) (*schema.Report, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.json")
	if err := os.WriteFile(path, []byte(specText), 0o600); err != nil {
		t.Fatal(err)
	}
	spec, err := schema.Load(path, schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	report := &schema.Report{Spec: spec.Written, URL: spec.URL, Inputs: spec.Inputs}
	for _, step := range spec.Steps {
		report.Steps = append(report.Steps, schema.StepResult{Step: step.Source.Written, Status: schema.StatusPassed})
	}
	for _, o := range observations {
		report.Assertions = append(report.Assertions, schema.Result{Observation: o})
	}
	assert.Conclude(spec, report)
	secrets := new(secret.Set)
	secrets.Add(known...)
	Redactor{Spec: spec, Report: report, Secrets: secrets, TypedSecret: typed}.Redact()
	data, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	return report, string(data)
}

func TestATypedPasswordLeavesTheSpecAndTheObservations(t *testing.T) {
	report, text := redacted(t, `{"url": "https://shop.test/", "steps": [
		{"action": "fill", "selector": "#user", "value": "clerk"}, {"action": "fill", "selector": "#p", "value": "plum-Orchard-71"}],
		"assertions": [{"type": "title", "contains": "Welcome"}]}`,
		[]string{"plum-Orchard-71"}, map[int]bool{1: true}, schema.Observation{Text: new("Welcome, plum-Orchard-71")})
	if strings.Contains(text, "Orchard") || !strings.Contains(text, "clerk") {
		t.Error(text)
	}
	if result := report.Assertions[0]; !result.Passed || result.Observation.Withheld {
		t.Errorf("the result can be worked out without the secret, but is %+v", result)
	}
}

func TestAResultThatRestsOnASecretIsMarkedAsWithheld(t *testing.T) {
	report, text := redacted(t, `{"url": "https://shop.test/", "assertions": [
		{"type": "cookie", "key": "sid", "equals": "abc"}, {"type": "cookie", "key": "theme"}]}`,
		nil, nil, schema.Observation{Text: new("abc")}, schema.Observation{Text: new("dusk")})
	if strings.Contains(text, "abc") || strings.Contains(text, "dusk") {
		t.Error(text)
	}
	if compared, present := report.Assertions[0], report.Assertions[1]; !report.Passed || !compared.Observation.Withheld || present.Observation.Withheld {
		t.Errorf("got %+v and %+v", compared, present)
	}
}
