package schema_test

import (
	"strings"
	"testing"

	"browserproof/schema"
)

func TestTaskAssertionsThatAreRefused(t *testing.T) {
	for assertion, want := range map[string]string{
		"{type: answer}":                                                                         "needs exactly one of",
		"{type: answer, number: 1, contains: a}":                                                 "needs exactly one of",
		"{type: answer, number: 1, at: /a}":                                                      `unknown key "at"`,
		"{type: answer, number: 1, not: true}":                                                   "only say what is absent",
		"{type: answer, number: many}":                                                           `"many" is not one number`,
		"{type: answer, number: {tolerance: 1}}":                                                 `needs either "equals"`,
		"{type: answer, number: {equals: 1, atMost: 2}}":                                         `needs either "equals"`,
		"{type: answer, number: {atLeast: 2, atMost: 1}}":                                        "no number fits",
		"{type: answer, number: {equals: 1, tolerance: -1}}":                                     "less than 0",
		"{type: answer, date: 2022-02-30}":                                                       "is not one date",
		"{type: answer, duration: 95}":                                                           "is not one duration",
		"{type: answer, list: []}":                                                               "is empty",
		"{type: text, list: [a]}":                                                                `unknown key "list"`,
		"{type: request, url: /a, body: {}}":                                                     "is empty",
		"{type: request, url: /a, body: {a: {$contains: ' '}}}":                                  "is blank",
		"{type: request, url: /a, body: {a: {$matches: '.*'}}}":                                  "matches every text",
		"{type: request, url: /a, body: {a: {$equals: a, b: 1}}}":                                `unknown key "b"`,
		"{type: request, url: /a, body: {a: {$list: a}}}":                                        "must be a list",
		"{type: request, url: /a, body: {a: '${var:x}'}}":                                        "no earlier step remembers",
		"{type: anyOf, assertions: []}":                                                          "no assertions",
		"{type: anyOf, assertions: [{type: text, valeu: a}]}":                                    `did you mean "value"`,
		"{type: anyOf, assertions: [{type: text, value: a}, {type: noErrors}]}":                  "a blank page would pass",
		"{type: anyOf, assertions: [{type: text, value: a}, {type: text, value: b, not: true}]}": "a blank page would pass",
		"{type: anyOf, not: true, assertions: [{type: text, value: a}]}":                         "a blank page would pass",
		"{type: anyOf, assertions: [{type: text, value: a}, {type: text, value: a, not: true}]}": "the opposite of another",
	} {
		_, err := schema.Parse([]byte("url: http://shop.test\nassertions:\n  - "+assertion), "spec.yaml", schema.LoadOptions{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", assertion, err, want)
		}
	}
}

func TestVariablesAndAtReachEveryAlternative(t *testing.T) {
	spec, err := schema.Parse([]byte(`
url: http://shop.test
steps: [{action: remember, as: total, selector: h1}]
assertions:
  - type: anyOf
    at: /orders
    assertions:
      - {type: answer, number: "${var:total}"}
      - {type: request, url: /a, body: {lines: [{sum: "${var:total}"}]}}
      - {type: api, url: /api}`), "spec.yaml", schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	leaves := schema.Leaves(spec.Filled(&schema.Report{Steps: []schema.StepResult{{Remembered: "$5"}}}).Assertions...)
	sum := leaves[1].Body.Fields[0].Shape.Items[0].Fields[0].Shape.Text
	if leaves[0].Number.Equals.Text != "$5" || sum != "$5" || leaves[0].At != "" || leaves[1].At != "/orders" || leaves[2].At != "" {
		t.Errorf("%+v", leaves)
	}
}

func TestASecretInAHeaderLeavesAnAssertionOpenToJudging(t *testing.T) {
	for keys, want := range map[string]bool{`headers: {X-Key: "${secret:KEY}"}`: false, `equals: "${secret:KEY}"`: true} {
		text := "url: http://shop.test\nassertions: [{type: anyOf, assertions: [{type: api, url: /a, " + keys + "}]}]"
		spec, err := schema.Parse([]byte(text), "spec.yaml", schema.LoadOptions{Env: func(string) (string, bool) { return "k", true }})
		if err != nil {
			t.Fatal(err)
		}
		if a := spec.Assertions[0]; a.Source.Secret != want || a.Assertions[0].Source.Secret != want {
			t.Errorf("%s: %+v", keys, a)
		}
	}
}
