package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/run/support"
)

// manualDifferences reads the manual's table: what happens in Firefox, by the name of the difference.
func manualDifferences(t *testing.T) map[string]string {
	page, err := os.ReadFile("../docs/firefox.md")
	must(t, err)
	_, table, _ := strings.Cut(string(page), "| Difference | In Firefox | Why |\n|---|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]string{}
	for row := range strings.Lines(table) {
		cells := strings.Split(strings.ReplaceAll(row, "`", ""), "|")
		if len(cells) != 5 || strings.TrimSpace(cells[3]) == "" {
			t.Fatalf("this row lacks its reason: %s", row)
		}
		rows[strings.TrimSpace(cells[1])] = strings.TrimSpace(cells[2])
	}
	return rows
}

func TestCaseDifferencesAndRefusalsAreInTheManual(t *testing.T) {
	rows := manualDifferences(t)
	for _, c := range loadVerdictCases(t) {
		if c.firefox != nil && c.firefox.verdict != "" && rows[c.firefox.difference] == "" {
			t.Errorf("%s names the difference %q, which the manual lacks", c.name, c.firefox.difference)
		}
	}
	for _, gap := range support.Gaps {
		if !strings.HasPrefix(rows[gap.Name], "Refused") {
			t.Errorf("the manual does not say that %s is refused", gap.Name)
		}
	}
	for name, outcome := range rows {
		if strings.HasPrefix(outcome, "Refused") && !slices.ContainsFunc(support.Gaps, func(gap support.Gap) bool { return gap.Name == name }) {
			t.Errorf("the manual says that %s is refused, and it is not", name)
		}
	}
}
