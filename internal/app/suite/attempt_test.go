package suite

import (
	"slices"
	"testing"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

func TestAnAttemptCountsWhatItCuts(t *testing.T) {
	for n, more := range map[int]int{10: 0, 13: 3} {
		report := &schema.Report{Assertions: slices.Repeat([]schema.Result{{}}, n), Warnings: make([]schema.Warning, n)}
		if a := NewAttempt(runner.Outcome{Report: report}, ""); len(a.Reasons) != 10 || a.MoreReasons != more || len(a.Warnings) != 10 || a.MoreWarnings != more {
			t.Errorf("of %d: got %+v", n, a)
		}
	}
}

func TestAnAttemptNamesItsPageAndTheSitesError(t *testing.T) {
	const start, errorPage = "http://shop.test/cart", "chrome-error://chromewebdata/"
	refused := schema.Diagnostic{Kind: "request", URL: "http://pay.test/1", Message: "GET http://pay.test/1 failed: net::ERR_CONNECTION_REFUSED"}
	answered := func(address, status string) schema.Diagnostic {
		return schema.Diagnostic{Kind: "http", URL: address, Message: "POST " + address + " answered " + status}
	}
	for _, c := range []struct {
		final             string
		records           []schema.Diagnostic
		address, answered string
	}{
		{errorPage, nil, start, ""},
		{"", nil, start, ""},
		{errorPage, []schema.Diagnostic{answered("http://shop.test/logo", "404"), refused}, refused.URL, ""},
		{"http://shop.test/done", []schema.Diagnostic{refused, answered("http://ads.test/a", "500")}, "http://shop.test/done", ""},
		{start, []schema.Diagnostic{answered("http://shop.test/pay?order=7", "502")}, start, "POST /pay answered 502"},
	} {
		a := NewAttempt(runner.Outcome{Report: &schema.Report{URL: start, FinalURL: c.final, Diagnostics: schema.Diagnostics{Records: c.records}}}, "")
		if a.Site != "http://shop.test" || a.FinalURL != c.address || a.ServerError != c.answered {
			t.Errorf("%+v: got %+v", c, a)
		}
	}
}
