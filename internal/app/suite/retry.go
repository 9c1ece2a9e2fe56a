package suite

import (
	"context"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// Attempts says how one spec is tried until it passes or has no retry left.
type Attempts struct {
	Retries int
	// Run makes the next attempt, and returns its folder as the summary names it. entry has the
	// attempts so far. lostBrowser is true once one of them has lost its browser.
	Run func(entry *schema.Entry, lostBrowser bool) (outcome runner.Outcome, dir string)
	// WorthRetrying, if set, says whether another attempt could end differently from one that did not pass.
	WorthRetrying func(*schema.Report) bool
	// Done, if set, is told of each attempt as it ends.
	Done func(outcome runner.Outcome, last bool)
}

// Prove makes the attempts. The first loss of the browser costs no retry, since another spec may have been the cause.
func (a Attempts) Prove(ctx context.Context, spec *schema.Spec) schema.Entry {
	entry := NewEntry(spec)
	for lostBrowser, last := false, false; !last; {
		outcome, dir := a.Run(&entry, lostBrowser)
		attempt := NewAttempt(outcome, dir)
		if outcome.BrowserLost && !lostBrowser {
			attempt.BrowserLost, lostBrowser = true, true
		} else {
			a.Retries--
		}
		entry.Attempts = append(entry.Attempts, attempt)
		// A failed sign-in stands for the whole run, so another attempt would only repeat it.
		last = a.Retries < 0 || outcome.FailedSession != "" || outcome.Report.Passed || ctx.Err() != nil || a.WorthRetrying != nil && !a.WorthRetrying(outcome.Report)
		if a.Done != nil {
			a.Done(outcome, last)
		}
	}
	return entry
}
