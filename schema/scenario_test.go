package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"browserproof/internal/leaf/limits"
)

const manualScenario = `test_id: shelf-1
name: Renew a book
story_id: US-7
steps:
  - action: navigate
    url: /loans
  - action: fill
    selector: input[name="card"]
    value: 007
  - action: assert
    selector: h2
    text: Costs ${price}
`

const templateScenario = `test_id: SHELF-2
url: http://library.test/start
timeout: 1m
max_retries: 1
pass_rate_threshold: 0.50
browsers: [chromium, webkit]
steps:
  - {name: Open, action: navigate, url: /loans, wait_for: "#card", screenshot: true}
  - name: Sign in
    action: fill
    timeout: 2s
    fields:
      - {selector: "#card", value: "${env:CARD}"}
      - {selector: "#pin", value: ""}
  - {action: navigate, url: "books?a=1"}
  - {action: wait, selector: ul}
  - action: assert
    assertion: The list looks tidy
expected_result: The loan is longer
metadata: {tags: [loans], priority: 1, notes: {any: thing}}
`

var scenarioOptions = LoadOptions{BaseURL: "http://b.test", Env: func(string) (string, bool) { return "a", true }}

func outlineOf(spec *Spec) (lines []string) {
	for _, s := range spec.Steps {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(s.Source.Line, s.Action, s.Selector, s.URL, s.Value, s.Unchecked, s.TimeoutMs)), " "))
	}
	return lines
}

func TestAScenarioInTheManualsSpelling(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(manualScenario)
	must(t, err)
	for _, text := range []string{manualScenario, "\ufeff" + strings.ReplaceAll(manualScenario, "\n", "\r\n"), utf16} {
		spec, err := Parse([]byte(text), "a.yaml", scenarioOptions)
		must(t, err)
		same(t, []string{"5 screenshot 10000", `7 fill input[name="card"] 007 10000`}, outlineOf(spec))
		same(t, &Scenario{ID: "shelf-1", Retries: 2, Threshold: 0.8, Steps: []int{1, 1, 0}, Opens: true, EndsInCheck: true}, spec.Scenario)
		check := spec.Assertions[0]
		same(t, []any{"http://b.test/loans", "US-7", "h2", "Costs ${price}", 10}, []any{spec.URL, spec.Story, check.Selector, *check.Contains, check.Source.Line})
	}
}

func TestAScenarioInTheTemplatesSpelling(t *testing.T) {
	spec, err := Parse([]byte(templateScenario), "a.yaml", scenarioOptions)
	must(t, err)
	same(t, []string{
		"8 waitFor #card 60000", "13 fill #card a 2000", "14 fill #pin 2000", "15 navigate http://b.test/books?a=1 60000", "16 waitFor ul 60000",
		"18 screenshot The list looks tidy 60000", "6 screenshot the scenario holds in webkit (only Chromium was used) 60000",
	}, outlineOf(spec))
	same(t, &Scenario{ID: "SHELF-2", Retries: 1, Threshold: 0.5, Steps: []int{1, 2, 1, 1, 1}, Opens: true}, spec.Scenario)
	same(t, []any{"http://b.test/loans", []string{"SHELF-2", "loans"}, true}, []any{spec.URL, spec.Tags, spec.Steps[0].Screenshot})
}

var brokenScenarios = map[string]string{
	"":                                    `a.yaml:1: the scenario needs "steps"`,
	"steps:\n- action: clik":              `a.yaml:3: "action" cannot be "clik"`,
	"steps:\n- click":                     `a.yaml:3: each entry of "steps" must be an object`,
	"steps:\n- action: click":             `a.yaml:3: the "click" step needs "selector"`,
	"steps:\n- action: assert":            `a.yaml:3: the "assert" step needs "selector", "text" or "assertion"`,
	"steps:\n- action: fill\n  fields: a": `a.yaml:4: "fields" must be a list`,
	"steps:\n- action: fill\n  fields:\n  - selector: a":     `a.yaml:5: "fields" needs "value"`,
	"steps:\n- action: assert\n  selector: a\n  txt: b":      `a.yaml:5: unknown key "txt" in the "assert" step`,
	"steps:\n- action: assert\n  selector: a\n  text:":       `a.yaml:5: "text" must be text, not nothing`,
	"steps:\n- action: assert\n  text: ' '":                  `a.yaml:4: "text" is blank`,
	"steps:\n- action: click\n  selector: [id=a]":            `a.yaml:4: "selector" must be text, not a list`,
	"steps:\n- action: navigate\n  url: 'javascript:go()'":   `a.yaml:4: "url" has a scheme that cannot be opened`,
	"steps:\n- action: wait\n  wait_for: a\n  screenshot: 2": `a.yaml:5: "screenshot" must be true or false`,
	"timeout: 60":                 `a.yaml:2: "timeout" cannot be "60"`,
	"max_retries: 99":             `a.yaml:2: "max_retries" must be a whole number from 0 to 10`,
	"pass_rate_threshold: 80":     `a.yaml:2: "pass_rate_threshold" must be a number from 0 to 1`,
	"browsers: [{name: firefox}]": `a.yaml:2: "browsers" must be a list of names`,
	"test_id: b":                  `a.yaml:2: the key "test_id" is repeated`,
}

func TestABrokenScenarioIsRefusedAtItsOwnLine(t *testing.T) {
	refused := func(text, want string) {
		t.Helper()
		if _, err := Parse([]byte("test_id: a\n"+text), "a.yaml", scenarioOptions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gives %v, want %s", text, err, want)
		}
	}
	for text, want := range brokenScenarios {
		refused(text, want)
	}
	refused("#"+strings.Repeat("a", limits.SpecBytes), "larger than")
	refused("metadata: "+strings.Repeat("[", 100), "deep")
	refused("metadata: [&a b"+strings.Repeat(", *a", limits.SpecAliases+1)+"]", "aliases")
	refused("steps:\n- action: fill\n  fields:\n"+strings.Repeat("  - {selector: a, value: b}\n", limits.Steps+1), "more than 500 steps")
}

// Whatever loads must read back from its evidence, and must either check something or say that it does not.
func FuzzScenario(f *testing.F) {
	f.Add(manualScenario)
	f.Add(templateScenario)
	for text := range brokenScenarios {
		f.Add("test_id: a\n" + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := Parse([]byte(text), "a.yaml", scenarioOptions)
		if refusal, ok := errors.AsType[*SpecError](err); ok && len(refusal.Problems) > 0 {
			return
		}
		if must(t, err); spec.Scenario == nil {
			return
		}
		parts, claims := 0, spec.Scenario.EndsInCheck
		for _, count := range spec.Scenario.Steps {
			parts += count
		}
		for _, step := range spec.Steps {
			claims = claims || len(step.Assertions) > 0
		}
		if !claims || parts > len(spec.Steps) || !json.Valid(spec.Written) {
			t.Fatalf("%+v became %s", spec.Scenario, spec.Written)
		}
		again, err := (&Report{Spec: spec.Written, Inputs: spec.Inputs, URL: spec.URL}).Claim()
		must(t, err)
		same(t, len(spec.Steps), len(again.Steps))
	})
}
