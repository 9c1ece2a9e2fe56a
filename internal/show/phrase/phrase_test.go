package phrase

import (
	"strings"
	"testing"

	"browserproof/schema"
)

func TestDuration(t *testing.T) {
	for ms, want := range map[int]string{0: "0 ms", 999: "999 ms", 1000: "1 s", 1250: "1.3 s", 9990: "10 s", 10_400: "10 s", 119_600: "2 min 0 s"} {
		if got := Duration(ms); got != want {
			t.Errorf("Duration(%d) = %q, want %q", ms, got, want)
		}
	}
}

func TestCircumstances(t *testing.T) {
	const site = "https://shop.test"
	thrown := schema.Diagnostic{Kind: "exception", Message: "TypeError: x\n at pay.js:1"}
	for _, c := range []struct {
		writes  []schema.Request
		records []schema.Diagnostic
		want    string
	}{
		{nil, []schema.Diagnostic{{Kind: "console", Message: "noise"}, {Kind: "dialog", Message: "Sure?"}}, ""},
		{nil, []schema.Diagnostic{thrown, thrown}, "the page threw TypeError: x"},
		{nil, []schema.Diagnostic{{Kind: "http", Message: "GET " + site + "/a answered 404", URL: site + "/a"}}, "GET /a answered 404"},
		{nil, []schema.Diagnostic{{Kind: "request", Message: "refused", URL: site + ".example/a"}}, "refused (https://shop.test.example/a)"},
		{nil, []schema.Diagnostic{{Kind: "exception", Message: strings.Repeat("é", 999)}}, "the page threw " + strings.Repeat("é", 144) + "…"},
		{
			[]schema.Request{{Method: "PUT", URL: site + "/a"}, {Method: "PUT", URL: site + "/b", Failure: "reset"}, {Method: "PUT", URL: site + "/c", Status: 409}},
			[]schema.Diagnostic{thrown},
			"PUT /a has no answer yet; PUT /b failed: reset; PUT /c answered 409; 1 more in the report",
		},
	} {
		r := &schema.Report{Diagnostics: schema.Diagnostics{Records: c.records}}
		if got := Circumstances(r, schema.Moment{URL: site + "/cart", WaitedMs: 20, Writes: c.writes}); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
