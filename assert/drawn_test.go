package assert

import (
	"strings"
	"testing"

	"browserproof/schema"
)

// readAs returns a drawn match. Bars set the match off from the rest of its line.
func readAs(line string, confidence float64) schema.Match {
	parts := strings.Split(line, "|")
	return schema.Match{Element: "<canvas>", Before: parts[0], Value: &parts[1], After: parts[2], Rendered: true, Seen: true, Drawn: true, Confidence: confidence}
}

func TestDrawnText(t *testing.T) {
	const passed, failed, unchecked = schema.StatusPassed, schema.StatusFailed, schema.StatusUnchecked
	nearest := readAs("|1,695.00|", 0.4)
	nearest.Rendered = false
	for name, c := range map[string]struct {
		want        string
		matches     []schema.Match
		doubt       string
		plain, nots schema.Status
	}{
		"sure":                        {"1,695.00", []schema.Match{readAs("Total |1,695.00|", 0.9)}, "", passed, failed},
		"unsure":                      {"1,695.00", []schema.Match{readAs("|1,695.00|", 0.899)}, "", unchecked, unchecked},
		"unsure, and sure elsewhere":  {"Paid", []schema.Match{readAs("|Paid|", 0.5), readAs("|Paid|", 1)}, "", passed, failed},
		"no confidence recorded":      {"Paid", []schema.Match{readAs("|Paid|", 0)}, "", unchecked, unchecked},
		"perhaps misread":             {"1,696.00", []schema.Match{readAs("|1,695.00|", 0.5)}, "", unchecked, unchecked},
		"surely another":              {"2,795.00", []schema.Match{nearest}, "", failed, passed},
		"absent":                      {"Paid", nil, "", failed, passed},
		"not all was read":            {"Paid", nil, "<canvas> changed while it was read", failed, unchecked},
		"end of a number":             {"695.00", []schema.Match{readAs("1,|695.00|", 1)}, "", failed, failed},
		"start of a number":           {"1,695", []schema.Match{readAs("|1,695|.50", 1)}, "", failed, failed},
		"unsure up to its last digit": {"TX-7002", []schema.Match{readAs("|TX-7O0|2", 0.5)}, "", unchecked, unchecked},
		"without its sign":            {"4.5", []schema.Match{readAs("-|4.5|", 1)}, "", failed, failed},
		"without the sign before $":   {"$45", []schema.Match{readAs("-|$45|", 1)}, "", failed, failed},
		"without its sign and its $":  {"45", []schema.Match{readAs("-$|45|", 1)}, "", failed, failed},
		"without its leading point":   {"5", []schema.Match{readAs("p .|5|", 1)}, "", failed, failed},
		"without its thousands":       {"695,00", []schema.Match{readAs("1 |695,00|", 1)}, "", failed, failed},
		"only its thousands":          {"12", []schema.Match{readAs("|12| 500 €", 1)}, "", failed, failed},
		"beside a year":               {"12", []schema.Match{readAs("May |12| 2026", 1)}, "", passed, failed},
		"after a currency":            {"45", []schema.Match{readAs("$|45|.", 1)}, "", passed, failed},
		"after the hyphen of a label": {"4908", []schema.Match{readAs("PO-|4908|", 1)}, "", passed, failed},
	} {
		for not, want := range map[bool]schema.Status{false: c.plain, true: c.nots} {
			a := schema.Assertion{Type: "text", Comparison: schema.Comparison{Contains: &c.want}, Drawn: true, Not: not}
			if r := Judge(a, schema.Observation{Matches: c.matches, Doubt: c.doubt, Reader: "PP-OCRv4"}); r.Status != want {
				t.Errorf("%s, not %v: %s, want %s: %s", name, not, r.Status, want, r.Error)
			}
		}
	}
}

func TestARangeOfDrawnNumbersNeedsAllOfThemRead(t *testing.T) {
	spec, err := schema.Parse([]byte(`{"url": "http://localhost/", "assertions": [{"type": "text", "selector": "canvas", "number": {"atLeast": 10}, "drawn": true}]}`), "", schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for confidence, want := range map[float64]schema.Status{1: schema.StatusPassed, 0.5: schema.StatusUnchecked} {
		if r := Judge(spec.Assertions[0], schema.Observation{Matches: []schema.Match{readAs("|20|", 1), readAs("|30|", confidence)}}); r.Status != want {
			t.Errorf("with a number of confidence %v: %s, want %s", confidence, r.Status, want)
		}
	}
}
