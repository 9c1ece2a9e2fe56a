package phrase

import (
	"fmt"
	"strings"

	"browserproof/schema"
)

// member is the word for what t counts.
func member(t schema.Totals) string {
	if t.OfTests {
		return "test"
	}
	return "spec"
}

// Totals returns "5 specs: 3 passed (1 flaky), 2 failed".
func Totals(t schema.Totals) string {
	words := fmt.Sprintf("%s: %d passed", Count(t.Passed+t.Failed+t.Errors+t.Skipped, member(t)), t.Passed)
	var among []string
	if t.Flaky > 0 {
		among = append(among, fmt.Sprintf("%d flaky", t.Flaky))
	}
	if t.NoProof > 0 {
		among = append(among, fmt.Sprintf("%d with no proof", t.NoProof))
	}
	if len(among) > 0 {
		words += " (" + strings.Join(among, ", ") + ")"
	}
	if t.Failed > 0 {
		words += fmt.Sprintf(", %d failed", t.Failed)
	}
	if t.Errors > 0 {
		words += fmt.Sprintf(", %d could not be checked", t.Errors)
	}
	if t.Skipped > 0 {
		words += fmt.Sprintf(", %d skipped", t.Skipped)
	}
	return words
}
