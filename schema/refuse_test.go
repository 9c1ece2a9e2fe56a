package schema

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"browserproof/internal/leaf/limits"
)

// refused checks that each text has exactly one problem, with the words given.
func refused(t *testing.T, file string, wrap func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		_, err := Parse([]byte(wrap(text)), file, options)
		var failure *SpecError
		if !errors.As(err, &failure) || len(failure.Problems) != 1 || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.200s\ngot:  %.400v\nwant: %s", text, err, want)
		}
	}
}

func whole(text string) string { return text }

func TestNoEmptyPass(t *testing.T) {
	refused(t, "", func(list string) string { return `{"url":"http://a.test","assertions":[` + list + `]}` }, map[string]string{
		``:                                       "no assertions",
		`{"type":"text","value":"a","not":true}`: "only say what is absent",
		`{"type":"noErrors"},{"type":"count","selector":"a","atMost":3}`: "only say what is absent",
	})
	refused(t, "", withAssertion, map[string]string{
		`{"type":"text","value":" \u200b\u00a0\ufe0f"}`:          "is blank",
		`{"type":"text","equals":""}`:                            "is blank",
		`{"type":"text","value":"${env:BLANK}"}`:                 `blank once "${env:BLANK}" is filled in`,
		`{"type":"urlIncludes","value":""}`:                      "is blank",
		`{"type":"title","contains":" "}`:                        "is blank",
		`{"type":"request","url":"${env:EMPTY}"}`:                "is blank",
		`{"type":"noErrors","ignore":["a",""]}`:                  "is blank",
		`{"type":"aria","snapshot":"\n"}`:                        "is blank",
		`{"type":"visible","role":"link","name":"${env:EMPTY}"}`: "is empty",
		`{"type":"text","matches":"^(Paid)?$"}`:                  "matches the empty text",
		`{"type":"text","matches":"a(?=b)"}`:                     "not a regular expression",
		`{"type":"text","matches":"\\d\u0307"}`:                  "not a regular expression",
		`{"type":"url","matches":"^.*$"}`:                        "every text",
		`{"type":"url","matches":"(?s)^(a|.*)b?$"}`:              "every text",
		`{"type":"title","matches":"Paid|"}`:                     "every text",
		`{"type":"title","matches":"\\d*$"}`:                     "every text",
		`{"type":"count","selector":"a","atLeast":0}`:            "checks nothing",
		`{"type":"status","atLeast":100}`:                        "checks nothing",
		`{"type":"count","selector":"a","atLeast":2,"atMost":1}`: "no number fits",
		`{"type":"download","size":{"atLeast":2,"atMost":1}}`:    "no number fits",
	})
}

func TestBadAssertions(t *testing.T) {
	refused(t, "", withAssertion, map[string]string{
		`"Done"`:                                                `each entry of "assertions" must be an object`,
		`{"value":"a"}`:                                         `needs "type"`,
		`{"type":"txt","value":"a"}`:                            `did you mean "text"?`,
		`{"type":"text","vaule":"a"}`:                           `did you mean "value"?`,
		`{"type":"text","value":7}`:                             "must be text, not the number 7",
		`{"type":"text","value":"a","equals":"a"}`:              "exactly one of",
		`{"type":"text","value":"a","name":"b"}`:                `"name" only with "role"`,
		`{"type":"text","value":"a","value":"b"}`:               "is repeated",
		`{"type":"text","value":"a","at":"b.test"}`:             "without a scheme",
		`{"type":"title","value":"a","selector":"b"}`:           `unknown key "selector" in the "title" assertion`,
		`{"type":"visible","role":"buton"}`:                     `did you mean "button"?`,
		`{"type":"cookie","key":"a","value":"a","matches":"b"}`: "at most one of",
		`{"type":"status","equals":200,"atMost":299}`:           `either "equals"`,
		`{"type":"status","equals":1e999}`:                      "at most 599",
		`{"type":"request","status":200}`:                       "at least one of",
		`{"type":"download","sha256":"abc"}`:                    "64 hexadecimal",
		`{"type":"text","value":"${env:UNSET}"}`:                "UNSET is not set",
		`{"type":"text","value":"${WHO}"}`:                      "starts no variable",
		`{"type":"text","value":"${secret:EMPTY}"}`:             "EMPTY is empty",
		`{"type":"text","value":"${secret:PASS}${env:PASS}"}`:   "both as a secret",
		`{"type":"text","matches":"${secret:PASS}"}`:            "not a regular expression",
		`{"type":"visible","role":"${secret:PASS}"}`:            `cannot be "${secret:PASS}"`,
		`{"type":"${env:WHO}"}`:                                 "cannot come from a variable",
	})
}

func TestBadSteps(t *testing.T) {
	refused(t, "", withStep, map[string]string{
		`{"action":"click"}`:                                       "exactly one of",
		`{"action":"fill","selector":"a"}`:                         `needs "value"`,
		`{"action":"waitFor"}`:                                     "at least one of",
		`{"action":"waitFor","url":"a","text":"b"}`:                `"url" alone`,
		`{"action":"reload","promptText":"a"}`:                     `only with "dialog"`,
		`{"action":"resize","viewport":"moblie"}`:                  `did you mean "mobile"?`,
		`{"action":"navigate","url":"javascript:go()"}`:            "scheme that cannot be opened",
		`{"action":"upload","label":"a","files":"${secret:PASS}"}`: "cannot find the file",
		`{"action":"asert","assertions":[{"type":"count"}]}`:       `did you mean "assert"?`,
		`{"action":"assert","assertions":[]}`:                      "no assertions",
	})
}

func TestBadTopLevel(t *testing.T) {
	refused(t, "", withKeys, map[string]string{
		`"name":"a"`:                             `needs "url"`,
		`"url":"localhost:3000/a"`:               "without a scheme",
		`"url":"example.test"`:                   "without a scheme",
		`"url":"//example.test"`:                 "without a scheme",
		`"url":"http:/a.test"`:                   "not a valid address",
		`"url":"http://u:hunter2@a.test:99999"`:  "not a valid address",
		`"url":"data:text/html,a"`:               "scheme that cannot be opened",
		`"url":"/a"`:                             "no base address",
		`"url":"./none.html"`:                    "cannot find the file",
		`"url":"http://a.test","timeout":5`:      `did you mean "timeoutMs"?`,
		`"url":"http://a.test","timeoutMs":0`:    "at least 1",
		`"url":"http://a.test","locale":"en_GB"`: "not a locale",
		`"url":"http://a.test","timezone":"Zug"`: "not a time zone",
		`"url":"http://a.test","\u001b[2J":1`:    `"\x1b[2J"`,
	})
}

func TestSyntaxErrorsNameTheirCause(t *testing.T) {
	refused(t, "a.json", whole, map[string]string{
		"{\n\"a\": [1,\n]}":    "a.json:2: JSON allows no trailing comma",
		"{\n// why\n}":         "a.json:2: JSON allows no comments",
		"{\n“a”: 1}":           "a.json:2: curly quotes",
		"{\"a\": \"b”\n}":      "a.json:1: curly quotes",
		"{'a': 1}":             "single quotes",
		"{a: 1}":               "a key has no quotes",
		"{\"a\": 1\n\"b\": 2}": "a.json:1: a comma is missing",
		`{"a": "\d"}`:          "backslash",
		"{\u00a0}":             "U+00A0",
		"{\"a\": 1":            "ends too early",
		"{}\n{}":               "a.json:2: there is more text",
		"```json\n{}\n```":     "code fence",
		"url: a":               "looks like YAML",
		"[]":                   "the spec must be an object",
		" \n":                  "is empty",
		"{\"a\": \"caf\xe9\"}": "encoding",
	})
	refused(t, "a.yaml", withYAML, map[string]string{
		"value: ~":                 "a.yaml:4: \"value\" must be text, not nothing",
		"value: #f00":              "# starts a comment",
		"value: Order #5":          "cut short at #",
		"value: “Done”":            "curly quotes",
		"value: !important":        "a.yaml:4",
		"value: *":                 "a.yaml:4",
		"value: &a [*a]":           "no such anchor",
		"value:\u00a0a":            "a.yaml:4: YAML does not count a no-break space",
		"value: a\n\tnot: true":    "a.yaml:5: this is not valid YAML",
		"value: 1\t2":              "holds a tab",
		"value: 12 #5":             "cut short at #",
		"value: [a]":               "not a list",
		"value: a: b":              "a.yaml:4: this is not valid YAML",
		"value: a\n    value: b":   "a.yaml:5: the key \"value\" is repeated",
		"value: a\n    not: no":    "must be true or false",
		"value: a\ntimeoutMs: 010": "must be a whole number",
		"value: a\n---\nurl: b":    "a.yaml:6: a second YAML document",
		"value: a\n---\n---\na: b": "a second YAML document",
	})
}

func TestCaps(t *testing.T) {
	bomb := "a0: &a0 [x]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	refused(t, "a.yaml", whole, map[string]string{
		bomb:                           "values",
		strings.Repeat("[", 5000):      "levels deep",
		strings.Repeat("- ", 5000):     "levels deep",
		strings.Repeat("a: b\n", 2000): "keys",
		"a: &a " + strings.Repeat("x", 20_000) + "\nb: [" + strings.Repeat("*a, ", 100) + "]": "aliases stand for",
		"a: &a x\nb: [" + strings.Repeat("*a, ", limits.SpecAliases+1) + "]":                  "aliases",
	})
	refused(t, "", whole, map[string]string{
		strings.Repeat(" ", limits.SpecBytes+1):                                                        "larger than",
		strings.Repeat("[", 40) + strings.Repeat("]", 40):                                              "levels deep",
		withStep(strings.Repeat(`{"action":"reload"},`, limits.Steps) + `{}`):                          "steps",
		withAssertion(strings.Repeat(seen+",", limits.Assertions-1) + seen):                            "assertions",
		withKeys(fmt.Sprintf(`"url":"http://a.test","timeoutMs":%d`, limits.Timeout.Milliseconds()+1)): fmt.Sprint("at most ", limits.Timeout.Milliseconds()),
		withKeys(`"url":"http://a.test","viewport":{"width":1,"height":99999}`):                        fmt.Sprint("at most ", limits.ViewportSide),
	})
}

func TestAllProblemsInOneGo(t *testing.T) {
	_, err := Parse([]byte(`{
		"url": "shop.test",
		"steps": [{"action": "clik", "selector": "a"}],
		"asertions": [
			{"type": "text", "value": " "},
			{"type": "state", "label": "a"}
		]}`), "a.json", options)
	same(t, `a.json:2: "url" is an address without a scheme
  start it with http:// or https://, with / for a path, or with ./ for a file beside the spec
a.json:3: "action" cannot be "clik"
  did you mean "click"?
a.json:4: unknown key "asertions" in the spec
  did you mean "assertions"?
a.json:5: "value" is blank, so this checks nothing
  give the text to look for
a.json:6: the "state" assertion needs "is"`, fmt.Sprint(err))
}

func TestALongListOfProblemsSaysThatItIsCut(t *testing.T) {
	_, err := Parse([]byte(withAssertion(strings.Repeat(`{"type":"count"},`, 500)+seen)), "", options)
	var failure *SpecError
	if !errors.As(err, &failure) || len(failure.Problems) > limits.SpecProblems+1 || !strings.Contains(err.Error(), "only the first") {
		t.Errorf("got %.300v", err)
	}
}
