package runner

import (
	"strings"

	"browserproof/assert"
	"browserproof/internal/run/server"
)

// addServerOutput gives a run that did not pass the last output of the project's server.
// If that has ended, the page could not be checked, whatever it showed.
func (r *run) addServerOutput() {
	if r.report.Passed || r.ServerOutput == nil {
		return
	}
	if r.ServerFailure != nil && r.report.Error != "interrupted" {
		if err := r.ServerFailure(); err != nil {
			r.report.Error = strings.TrimSpace(err.Error() + "\n" + r.report.Error)
			assert.Conclude(r.spec, r.report)
		}
	}
	// Secrets are taken out before the cut, so that it leaves no part of one.
	r.report.ServerOutput = server.Tail(r.secrets.Redact(r.ServerOutput()))
}
