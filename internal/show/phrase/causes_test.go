package phrase

import (
	"testing"

	"browserproof/schema"
)

func TestTheClosestCauseIsNotBuried(t *testing.T) {
	failed := func(address string, atMs int) schema.Diagnostic {
		return schema.Diagnostic{Kind: "http", Message: "GET " + address + " answered 500", URL: address, AtMs: atMs}
	}
	records := []schema.Diagnostic{
		failed("https://shop.test/favicon.ico", 600), failed("https://ads.example/pixel", 600),
		{Kind: "exception", Message: "at load", AtMs: 10}, failed("https://api.shop.test/total", 600),
	}
	steps := []schema.StepResult{{Status: "passed", Step: []byte(`{"action": "click"}`), AtMs: 500}, {Status: "passed", Step: []byte(`{"action": "waitFor"}`), AtMs: 700}}
	for i, want := range []string{
		"GET /favicon.ico answered 500", "GET https://ads.example/pixel answered 500; 1 more in the report",
		"the page threw at load; 2 more in the report", "GET https://api.shop.test/total answered 500; 3 more in the report",
	} {
		r := &schema.Report{Steps: steps, Diagnostics: schema.Diagnostics{Records: records[:i+1]}}
		if got := Circumstances(r, schema.Moment{URL: "https://shop.test/cart"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
