package phrase

import (
	"fmt"

	"browserproof/schema"
)

// Totals returns "5 specs: 3 passed (1 flaky), 2 failed".
func Totals(t schema.Totals) string {
	words := fmt.Sprintf("%s: %d passed", Count(t.Passed+t.Failed+t.Errors+t.Skipped, "spec"), t.Passed)
	if t.Flaky > 0 {
		words += fmt.Sprintf(" (%d flaky)", t.Flaky)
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
