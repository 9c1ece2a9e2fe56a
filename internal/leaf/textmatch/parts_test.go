package textmatch

import (
	"strings"
	"testing"
)

func TestPartOf(t *testing.T) {
	// The match is between the bars.
	for whole, lines := range map[Whole][]string{
		Number: {
			"|10|00", "Balance –|5|", "|$5|k", "|1.2|M views", "|$5| 000", "1 |500 €|", "|1 500|,90 zł", "12 |000 kr|", "CHF 1'|250|",
			"Balance -|$50|", "−€|50|", "Rate .|50|",
		},
		Word: {
			"un|successful|", "Non-|compliant|", "not_|found|", "You |can|'t edit", "|can|’t",
			"mary.|ann@example.com|", "|ann@example.com|.au", "To |ann@example.co|-op.org",
			"|INV-12|A", "9e|4f3a|",
		},
		"": {
			"|5| items", "|5|px", "|12|th", "|5|kg", "|$5k|", "100 |200| 300", "|1 500| €", "|$5 000| and $6 000", "|$5| 2024",
			"|-$50|", "$10-|$50|", "Tea - |$5|", "|Balance| -$50", "No.|50|", "|INV-12|, paid", "|v2|.zip", "|2026-01-02|T10:00",
			"|Non-compliant|", "|Python|-based", "|Ann|'s order", "e-|mail|", "piano-|forte|", "|can't|", "/|checkout|/done",
			"Write to |ann@example.com|.", "|ann|@example.com", "ann|@example.com|", "mailto:|ann@example.com|",
		},
	} {
		for _, line := range lines {
			parts := strings.Split(line, "|")
			if got := PartOf(parts[0], parts[1], parts[2]); got != whole {
				t.Errorf("%s: a part of %q, want %q", line, got, whole)
			}
		}
	}
}
