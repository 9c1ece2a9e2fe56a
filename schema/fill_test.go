package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"browserproof/schema"
)

const rememberX = `{"action": "remember", "as": "x", "selector": "h1"}`

func specWithSteps(steps ...string) (*schema.Spec, error) {
	text := `{"url": "http://shop.test", "steps": [` + strings.Join(steps, ",") + `], "assertions": [{"type": "title", "value": "Shop"}]}`
	return schema.Parse([]byte(text), "", schema.LoadOptions{Env: func(name string) (string, bool) { return "${var:x}", name == "TRICK" }})
}

func TestARememberedValueIsPlainText(t *testing.T) {
	for _, c := range []struct{ step, value, want string }{
		{`"action": "fill", "label": "A", "value": "<${var:x}>"`, `${run:id}`, `<${run:id}>`},
		{`"action": "fill", "label": "A", "value": "${env:TRICK} $${var:x}"`, "7", "${var:x} ${var:x}"},
		{`"action": "navigate", "url": "/o/${var:x}?q=${var:x}"`, "a b/../?#&", "/o/a%20b%2F..%2F%3F%23%26?q=a%20b%2F..%2F%3F%23%26"},
		{`"action": "navigate", "url": "/o/${var:x}"`, "..", "is only dots"},
		{`"action": "navigate", "url": "${var:x}"`, "/orders/7?a=b", "/orders/7?a=b"},
		{`"action": "navigate", "url": "${var:x}"`, "file:///etc/passwd", "is no http://"},
		{`"action": "click", "selector": "[data-id='${var:x}']"`, `a'], b[c='`, `[data-id='a\'], b[c=\'']`},
		{`"action": "click", "selector": "#${var:x}"`, "1, a", `#\000031 \00002c \000020 a`},
		{`"action": "click", "selector": "//a[.='${var:x}']"`, "' or '1", "would change the meaning"},
		{`"action": "remember", "as": "y", "matches": "^${var:x}+$"`, "a.*", `^(?:a\.\*)+$`},
		{`"action": "request", "url": "/a", "json": {"name": "${var:x}"}`, `", "admin": "1`, `{"name":"\", \"admin\": \"1"}`},
		{`"action": "request", "url": "/a", "as": "y", "path": "$[?@.n=='${var:x}']"`, "' || true || '", `$[?@.n=='\' || true || \'']`},
		{`"action": "fill", "label": "A", "value": "${var:x}"`, "", "has no value"},
	} {
		spec, err := specWithSteps(rememberX, "{"+c.step+"}")
		if err != nil {
			t.Fatal(err)
		}
		s := spec.Filled(&schema.Report{Steps: []schema.StepResult{{Remembered: c.value}}}).Steps[1]
		if got := fmt.Sprintln(s.Source.Unfilled, s.Value, s.URL, s.Selector, s.Matches, string(s.JSON), s.Path); !strings.Contains(got, " "+c.want) {
			t.Errorf("%s with %q gives %s, want %s", c.step, c.value, got, c.want)
		}
	}
}

func TestAVariableWithoutAValueIsRefused(t *testing.T) {
	for step, want := range map[string]string{
		`"action": "fill", "label": "A", "value": "${var:y}"`:              "no earlier step remembers ${var:y}",
		`"action": "fill", "label": "A", "value": "${run:number}"`:         "did you mean ${run:id}?",
		`"action": "fill", "label": "A", "value": "${totp:TRICK}"`:         "holds no seed",
		`"action": "request", "url": "/a", "as": "y", "path": "id"`:        "is not a JSONPath",
		`"action": "request", "url": "/a", "headers": {"A b": "c"}`:        "cannot be sent as a header",
		`"action": "request", "url": "file:///etc/passwd"`:                 "cannot go to a file",
		`"action": "remember", "as": "y"`:                                  "needs a target",
		`"action": "remember", "as": "y", "selector": "a", "matches": "("`: "(",
	} {
		if _, err := specWithSteps(rememberX, "{"+step+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", step, err, want)
		}
	}
}
