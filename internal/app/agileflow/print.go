package agileflow

import (
	"fmt"
	"io"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// Print writes the scenario's status, and then why it did not pass, or its warnings.
func (r Result) Print(w io.Writer, report *schema.Report) {
	remarks := fmt.Sprintf("%d%% pass rate", int(r.PassRate*1000+0.5)/10)
	if r.ErrorType != "" {
		remarks = r.ErrorType + " error"
	} else if r.Flaky {
		remarks += fmt.Sprintf(", flaky: proved at attempt %d", r.Attempts)
	} else if !report.Passed && allCheckedHeld(report) {
		remarks = "not proved, though all that could be checked held"
	}
	status := strings.ToUpper(strings.ReplaceAll(r.Status, "_", " "))
	fmt.Fprintln(w, plain.Line(strings.TrimSpace(fmt.Sprintf("%-9s %s: %s (%s) %s", status, r.TestID, r.Name, remarks, r.StoryID))))
	if !report.Passed {
		fmt.Fprintf(w, "%s\n  report: %sreport.html\n", console.Failures(report), r.EvidencePath)
		return
	}
	for _, warning := range report.Warnings {
		fmt.Fprintf(w, "  ! warning %s: %s\n", warning.Code, plain.Line(warning.Message))
	}
}
