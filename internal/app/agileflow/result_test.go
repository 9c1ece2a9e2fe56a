package agileflow

import (
	"fmt"
	"testing"

	"browserproof/schema"
)

func TestRate(t *testing.T) {
	// P is proved, F failed, U held but for something unchecked, E an error, and L an error by which the browser was lost.
	kinds := map[rune]schema.Attempt{
		'P': {Verdict: schema.VerdictPassed}, 'F': {Verdict: schema.VerdictFailed}, 'U': {Verdict: schema.VerdictFailed},
		'E': {Verdict: schema.VerdictError}, 'L': {Verdict: schema.VerdictError, BrowserLost: true},
	}
	for _, c := range []struct {
		attempts  string
		threshold float64
		want      string
	}{
		{"P", 0.8, "validated 1/1 1"},
		{"P", 1, "validated 1/1 1"},
		{"LP", 0.8, "validated 1/1 1"},
		{"FP", 0.8, "failed 1/2 0.5"},
		{"EP", 0.61, "failed 1/2 0.5"},
		{"FP", 0.6, "warning 1/2 0.5"},
		{"FP", 0.5, "validated 1/2 0.5"},
		{"FFP", 0.4, "warning 1/3 0.333"},
		{"FFF", 0.8, "failed 0/3 0"},
		{"FFE", 0.8, "failed 0/3 0"},
		{"F", 0.0001, "warning 0/1 0"},
		{"U", 0.8, "warning 0/1 0"},
		{"U", 0.0001, "warning 0/1 0"},
		{"FU", 0.8, "failed 0/2 0"},
		{"EEE", 0.8, "not_run 0/3 0"},
		{"L", 0.8, "not_run 0/1 0"},
	} {
		var attempts []schema.Attempt
		for _, kind := range c.attempts {
			attempts = append(attempts, kinds[kind])
		}
		last := len(attempts) - 1
		r := Result{Verdict: attempts[last].Verdict}
		r.rate(attempts, c.attempts[last] == 'P' || c.attempts[last] == 'U', c.threshold)
		if got := fmt.Sprintf("%s %d/%d %v", r.Status, r.Successful, r.Attempts, r.PassRate); got != c.want {
			t.Errorf("%s with the threshold %v: got %s, want %s", c.attempts, c.threshold, got, c.want)
		}
	}
}
