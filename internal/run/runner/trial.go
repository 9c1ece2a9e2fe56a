package runner

import (
	"context"
	"net/http"
	"slices"
	"sync/atomic"

	"browserproof/capture"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// A Trial is a run that may have a fault put in. It writes no evidence, since what it shows is not the site's doing.
type Trial struct {
	// Rule says what becomes of a request. It is not asked during a sign-in, the setup or the teardown,
	// nor about writes before the first step that acts.
	Rule func(capture.Outgoing, Stage) capture.Ruling
	// LeaveOut, if set, is the index among the spec's steps of one that is not done.
	LeaveOut *int
	// Impatient ends the wait for assertions once their failure is certain. Some may then stay unchecked.
	Impatient bool
	// Survey has the addresses, as "at" takes them, that are read after a pass. "" is the tab as it stands.
	Survey []string
	// Probes are observed once after a pass, and have no part in the verdict.
	Probes []schema.Assertion
}

// A Stage says how far a trial has come.
type Stage struct {
	// Step is the index among the spec's steps of the latest that acted, or -1.
	Step  int
	RunID string
}

// A TrialOutcome is a finished [Trial]. Only its Report has had the Secrets taken out.
type TrialOutcome struct {
	Report  *schema.Report
	Secrets *secret.Set
	RunID   string
	// Pages has the lines of each address of [Trial.Survey] that could be read, and Probed an observation for each probe, or none.
	Pages  map[string][]string
	Probed []schema.Observation
}

// trialState is what a run keeps for its trial. The browser's events read it too.
type trialState struct {
	Trial
	armed atomic.Bool
	step  atomic.Int64
}

// Try is [Run] for a trial, in a browser that only does the spec's steps.
func Try(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options, trial Trial) TrialOutcome {
	o.Baselines = KeepBaselines
	r := newRun(spec, o)
	r.trial = &trialState{Trial: trial}
	r.trial.step.Store(-1)
	// With a setup, the first page is loaded for it.
	r.trial.armed.Store(len(spec.Setup) == 0)
	defer func() { browsers.release(r.session) }()

	err := r.open(ctx, browsers)
	for _, stage := range []func(context.Context, *run) error{openAndSetUp, armTrial, doSpecSteps, judgeSpec} {
		if err == nil {
			err = stage(ctx, r)
		}
	}
	r.fail(ctx, err)
	outcome := TrialOutcome{Report: r.report, Secrets: r.secrets, RunID: r.runID}
	if err == nil && !slices.ContainsFunc(r.report.Assertions, func(result schema.Result) bool { return !result.Passed }) {
		outcome.Pages = r.survey(ctx)
		if len(trial.Probes) > 0 {
			probes := (&schema.Spec{Assertions: trial.Probes}).Filled(r.report).Assertions
			outcome.Probed, _ = r.judge().Before(ctx, probes, r.timeout(), true)
		}
	}
	r.trial.armed.Store(false)
	r.tearDown(ctx)
	r.conclude()
	return outcome
}

// armTrial first lets the requests of the setup's last step end, which would otherwise be taken for the steps' own.
func armTrial(ctx context.Context, r *run) error {
	if len(r.spec.Setup) > 0 {
		r.session.Tab().AwaitIdle(ctx)
		if err := r.awaitWrites(ctx, r.timeout()); err != nil {
			return err
		}
		r.awaitQuiet(ctx, patience)
	}
	r.trial.armed.Store(true)
	return nil
}

// interceptor returns nil unless the run is a trial.
func (r *run) interceptor() *capture.Interceptor {
	t, runID := r.trial, r.runID
	if t == nil {
		return nil
	}
	return &capture.Interceptor{Rule: func(request capture.Outgoing) capture.Ruling {
		stage := Stage{Step: int(t.step.Load()), RunID: runID}
		if !t.armed.Load() || request.Writes && stage.Step < 0 {
			return capture.Ruling{}
		}
		return t.Rule(request, stage)
	}}
}

// admitStep notes that the step at an index of [schema.Spec.AllSteps] is next, and reports whether it is to be done.
func (r *run) admitStep(index int) bool {
	t, own := r.trial, index-len(r.spec.Setup)
	switch {
	case t == nil || own < 0:
	case t.LeaveOut != nil && *t.LeaveOut == own:
		r.acted = true // the page gets the same time to react
		return false
	case !r.spec.Steps[own].Traits().OnlyLooks:
		t.step.Store(int64(own))
	}
	return true
}

func (r *run) survey(ctx context.Context) map[string][]string {
	pages := map[string][]string{}
	for _, at := range r.trial.Survey {
		if lines, ok := r.readPage(ctx, at); ok {
			pages[at] = lines
		}
	}
	return pages
}

// readPage gives no lines for an error page, which is what the address of a record that was never saved leads to.
func (r *run) readPage(ctx context.Context, at string) (lines []string, ok bool) {
	tab := r.session.Tab()
	if at != "" {
		address := (&schema.Spec{Assertions: []schema.Assertion{{At: at}}}).Filled(r.report).Assertions[0].At
		beside, err := r.session.OpenBeside(ctx, tab.Resolve(address), r.timeout())
		if err != nil {
			return nil, false
		}
		defer beside.Close()
		if beside.DocumentStatus() >= http.StatusBadRequest {
			return nil, true
		}
		tab = beside
		tab.AwaitIdle(ctx)
		awaitQuietIn(ctx, tab, patience)
	}
	lines, err := tab.Lines(ctx)
	return lines, err == nil
}
