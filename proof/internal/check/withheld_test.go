package check

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/schema"
)

// In each spec, the proof withholds what the verifier's spec has in place of the @@.
func TestWithheldValuesDoNotStandInForClaims(t *testing.T) {
	const url, title = `"url": "https://shop.test/", `, `"assertions": [{"type": "title", "value": "Shop"}]`
	for _, c := range []struct {
		spec, own string
		rules     int
		want      string
	}{
		{url + `"assertions": [{"type": "text", "value": "@@"}]`, "Paid", 2, "refused"},
		{url + `"assertions": [{"type": "text", "value": "@@"}]`, "Paid", 1, "refused"},
		{url + `"assertions": [{"type": "text", "value": "Payment @@"}]`, "accepted", 2, "refused"},
		{url + `"assertions": [{"type": "text", "value": "@@"}]`, "Paid ${secret:A}", 2, "refused"},
		{url + `"assertions": [{"type": "text", "value": "Key @@"}]`, "${secret:A}", 2, "met"},
		{url + `"assertions": [{"type": "visible", "selector": "@@"}]`, "#paid", 2, "refused"},
		{url + `"assertions": [{"type": "visible", "role": "button", "name": "@@"}]`, "Pay", 2, "refused"},
		{url + `"assertions": [{"type": "request", "url": "/pay?id=@@"}]`, "7", 2, "refused"},
		{url + `"assertions": [{"type": "value", "label": "Sum", "value": "@@"}]`, "7", 1, "refused"},
		{url + `"assertions": [{"type": "cookie", "key": "role", "value": "@@"}]`, "admin", 2, "refused"},
		{url + `"assertions": [{"type": "cookie", "key": "role", "value": "@@"}]`, "admin", 1, "cautioned"},
		{url + `"steps": [{"action": "assert", "assertions": [{"type": "text", "value": "@@"}]}], ` + title, "Paid", 2, "refused"},
		{url + `"steps": [{"action": "waitFor", "text": "@@"}], ` + title, "Paid", 2, "refused"},
		{url + `"steps": [{"action": "click", "selector": "@@"}], ` + title, "#pay", 2, "refused"},
		{url + `"setup": [{"action": "reload"}], "steps": [{"action": "fill", "label": "Pin", "value": "@@"}], ` + title, "1234", 2, "met"},
		{url + `"name": "Sign in as @@", ` + title, "admin", 2, "met"},
		{`"url": "https://shop.test/@@", ` + title, "checkout", 2, "refused"},
		{`"url": "https://ann:@@@shop.test/", ` + title, "hunter2", 2, "met"},
		{`"url": "https://shop.test/?token=@@", ` + title, "abc", 2, "cautioned"},
	} {
		filled := func(with string) []byte { return []byte("{" + strings.Replace(c.spec, "@@", with, 1) + "}") }
		file, v := filepath.Join(t.TempDir(), "spec.json"), newVerification()
		noError(os.WriteFile(file, filled(c.own), 0o600))
		report := &schema.Report{RulesVersion: c.rules, Spec: filled(withheldInSpec), Assertions: make([]schema.Result, 1)}
		noError(v.require(Requirements{Spec: file, Env: variables(nil)}, report))
		got := "met"
		switch {
		case len(v.Problems) > 0 && strings.Contains(v.Problems[0].Message, "the spec states it openly"):
			got = "refused"
		case len(v.Problems) > 0:
			got = v.Problems[0].Message
		case len(v.cautions) > 0:
			got = "cautioned"
		}
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
