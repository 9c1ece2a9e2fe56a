package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// keepCookiesForTeardown notes the current role's cookies while the browser still answers.
func (r *run) keepCookiesForTeardown(ctx context.Context) {
	if len(r.spec.Teardown) > 0 {
		_, _ = r.jar().StoredCookies(ctx)
	}
}

// tearDown does the spec's teardown, in the session that the spec started in. It runs whatever
// became of the proof, and a step that fails does not keep the later ones from cleaning up.
func (r *run) tearDown(ctx context.Context) {
	if len(r.spec.Teardown) == 0 {
		return
	}
	if why := r.whyNoTeardown(); why != "" {
		r.note("The spec's teardown was left out, since " + why + ".")
		return
	}
	ctx, cancel := outlasting(ctx, limits.TeardownAfterInterrupt)
	defer cancel()
	r.Progress("cleaning up")
	cannotStart := r.beginTeardown(ctx)
	// After a failure on a page, the next steps would act on a page that they were not written for.
	astray := false
	for i := len(r.report.Steps); i < len(r.spec.AllSteps()); i++ {
		step, result := r.spec.AllSteps()[i], r.report.StepResult(i)
		onPage := !step.Traits().AsksServer
		startsAfresh := step.Action == "navigate" || step.Session != ""
		switch {
		case cannotStart != nil:
			result.Status, result.Error = schema.StatusFailed, cannotStart.Error()
		case step.Source.Unfilled != "" && !r.passedAllSteps():
			// What it would remove was most likely never made.
			r.note(fmt.Sprintf("The teardown's step %q was left out: %s.", result.Summary, step.Source.Unfilled))
			astray = astray || onPage
		case onPage && astray && !startsAfresh:
		default:
			err := r.performStep(ctx, i)
			if err != nil {
				result.Status = schema.StatusFailed
			}
			if onPage {
				astray = err != nil
			}
			if err != nil && step.Session != "" {
				cannotStart = fmt.Errorf("it was not done, since the session %q could not be entered", step.Session)
			}
		}
	}
}

func (r *run) whyNoTeardown() string {
	failed, _ := r.failedSession()
	switch {
	case r.Mode.takesTabAsItIs || r.Mode.prepare == nil:
		return "its setup was too"
	case r.session == nil:
		return "the run never reached the site"
	case failed != "" && failed == r.roles.first:
		return "its session could not sign in"
	}
	return ""
}

// beginTeardown turns back to the first role. Without a browser, requests still go, with that role's latest cookies.
func (r *run) beginTeardown(ctx context.Context) error {
	if _, err := r.jar().StoredCookies(ctx); err == nil {
		return r.returnToFirstSession(ctx)
	}
	r.roles.current = r.roles.first
	r.jar().orphaned = true
	return nil
}

// outlasting returns a context that ends only some time after its parent has.
func outlasting(parent context.Context, grace time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		time.AfterFunc(grace, func() { cancel(errors.New("the run was interrupted, and its time for cleaning up is over")) })
	})
	return ctx, func() { stop(); cancel(nil) }
}
