// Package challenge finds out whether a spec that passes is worth something. It runs the spec
// again with one fault at a time, and finds an assertion for each fault that the spec misses.
//
// A run without a fault is a control. Two come first: they show that the spec can be repeated,
// and what differs between them is new in each run. Later ones show that a failure was the fault's
// doing, and not that of data which an earlier run left behind.
package challenge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/leaf/secret"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A Try runs a spec once. It is [runner.Try] with a browser and options. label says what the run is for.
type Try func(ctx context.Context, spec *schema.Spec, trial runner.Trial, label string) runner.TrialOutcome

// A challenge is the work on one spec.
type challenge struct {
	spec *schema.Spec
	try  Try
	// places and probes are what is looked at after a pass, in search of suggestions.
	places   []place
	probes   []candidate
	controls [2]*attempt
	// healthy says of each candidate that has had a control, by its JSON, whether it passed there.
	healthy map[string]bool
	secrets []*secret.Set
	result  Result
}

// An attempt is one finished run.
type attempt struct {
	runner.TrialOutcome
	*injector
}

const repeatHint = "give each run data of its own with ${run:id}, or remove the data in a teardown"

// Run challenges one spec.
func Run(ctx context.Context, spec *schema.Spec, try Try) Result {
	c := &challenge{spec: spec, try: try, healthy: map[string]bool{}, places: placesOf(spec), probes: fieldProbes(spec)}
	c.result = Result{File: spec.File, Name: spec.Name, Variant: spec.Variant, Faults: []Finding{}}
	if spec.Skip != "" {
		c.note("The spec is skipped: " + spec.Skip)
	} else if c.result.Error = c.runFirstControls(ctx); c.result.Error == "" {
		faults := c.plan()
		c.tryAll(ctx, faults)
		for _, f := range faults {
			if f.Outcome == Missed {
				c.suggest(ctx, f)
			}
			c.result.Faults = append(c.result.Faults, f.Finding)
		}
	}
	return c.redacted()
}

// run runs spec with a fault, or as a control if that is nil. With survey, it looks around after a pass.
func (c *challenge) run(ctx context.Context, spec *schema.Spec, f *fault, survey bool) *attempt {
	in, label := &injector{fault: f}, "no fault"
	trial := runner.Trial{Rule: in.rule}
	if f != nil {
		trial.Impatient, trial.LeaveOut, label = true, f.leaveOut, c.redact(f.Fault)
	}
	if survey {
		for _, p := range c.places {
			trial.Survey = append(trial.Survey, p.loaded)
		}
		for _, probe := range c.probes {
			trial.Probes = append(trial.Probes, probe.loaded)
		}
	}
	c.result.Runs++
	a := &attempt{c.try(ctx, spec, trial, label), in}
	in.close()
	c.secrets = append(c.secrets, a.Secrets)
	for _, step := range a.Report.Teardown {
		if step.Status == schema.StatusFailed {
			c.note(fmt.Sprintf("The teardown's step on line %d failed in some runs. Either it had nothing to remove, or data is left.", step.Line))
		}
	}
	return a
}

// runFirstControls returns why the spec cannot be challenged, or "".
func (c *challenge) runFirstControls(ctx context.Context) string {
	for i := range c.controls {
		c.controls[i] = c.run(ctx, c.spec, nil, true)
		switch report := c.controls[i].Report; {
		case report.Passed:
		case report.Error != "":
			return strings.TrimSpace("the spec could not be checked: " + report.Error + "\n" + report.ServerOutput)
		case i == 0:
			return "the spec does not pass as it is\n" + console.Failures(report)
		default:
			return "the spec passed once and then did not, so a failure would show nothing\n" + console.Failures(report) + "\n" + repeatHint
		}
	}
	return ""
}

// tryAll gives each fault its outcome. A catch stands only once a later control has passed.
func (c *challenge) tryAll(ctx context.Context, faults []*fault) {
	pending := slices.DeleteFunc(slices.Clone(faults), func(f *fault) bool { return f.Outcome != "" })
	var unconfirmed []*fault
	for i, f := range pending {
		if ctx.Err() != nil {
			leaveUnchecked(append(unconfirmed, pending[i:]...), "interrupted")
			return
		}
		f.attempt = c.run(ctx, c.spec, f, true)
		if f.Outcome, f.Reason = outcomeOf(f, f.attempt); f.Outcome == Caught {
			unconfirmed = append(unconfirmed, f)
		}
		// Work that was half done may be in the way of the next run.
		isLast := i == len(pending)-1
		if isLast && len(unconfirmed) == 0 || !isLast && len(f.attempt.writes) == 0 {
			continue
		}
		if control := c.run(ctx, c.spec, nil, false).Report; !control.Passed {
			why := cmp.Or(control.Error, "the spec no longer passes without a fault: "+firstFailure(control)+"\n"+repeatHint)
			leaveUnchecked(append(unconfirmed, pending[i+1:]...), why)
			return
		}
		unconfirmed = nil
	}
}

func leaveUnchecked(faults []*fault, why string) {
	for _, f := range faults {
		f.Outcome, f.Reason = Unchecked, why
	}
}

// outcomeOf says what a run with a fault shows.
func outcomeOf(f *fault, a *attempt) (Outcome, string) {
	report, failure := a.Report, firstFailure(a.Report)
	switch {
	case report.Error != "":
		return Unchecked, "the run could not be checked: " + report.Error
	case !f.wasPutIn(a) && failure != "":
		return Unchecked, "the run failed before the fault could be put in: " + failure
	case !f.wasPutIn(a):
		return Unchecked, "the page did not send this request again\nif it sends it only now and then, name it in ignoreRequests"
	case failure != "":
		return Caught, failure
	case report.Passed || allHold(report):
		return Missed, ""
	}
	return Unchecked, "nothing failed, but not all could be checked\n" + console.Failures(report)
}

func allHold(r *schema.Report) bool {
	return !slices.ContainsFunc(r.Assertions, func(result schema.Result) bool { return !result.Passed }) &&
		!slices.ContainsFunc(r.Steps, func(s schema.StepResult) bool { return s.Status == schema.StatusFailed })
}

// firstFailure names what failed in a report, or returns "". What could not be checked is no failure, and nor is a teardown.
func firstFailure(r *schema.Report) string {
	results := r.Assertions
	for i, step := range r.Steps {
		if step.Status != schema.StatusFailed {
			continue
		} else if len(step.Assertions) == 0 {
			return phrase.StepName(r, i) + ", " + step.Summary
		}
		results = step.Assertions
		break
	}
	for _, result := range results {
		if result.Status == schema.StatusFailed {
			return result.Expected
		}
	}
	if codes := warningCodes(r); r.Strict && len(codes) > 0 && allHold(r) {
		return "the warning " + codes[0]
	}
	return ""
}

func warningCodes(r *schema.Report) (codes []string) {
	for _, w := range r.Warnings {
		if w.Code != "teardown-failed" && !slices.Contains(codes, w.Code) {
			codes = append(codes, w.Code)
		}
	}
	return codes
}

func (c *challenge) note(text string) {
	if !slices.Contains(c.result.Notes, text) {
		c.result.Notes = append(c.result.Notes, text)
	}
}

// redact takes out the secrets of every run so far.
func (c *challenge) redact(text string) string {
	for _, set := range c.secrets {
		text = set.Redact(text)
	}
	return text
}

// redacted leaves the suggestions alone, since none is made from a secret.
func (c *challenge) redacted() Result {
	r := c.result
	r.Name, r.Variant, r.Error = c.redact(r.Name), c.redact(r.Variant), c.redact(r.Error)
	for i := range r.Notes {
		r.Notes[i] = c.redact(r.Notes[i])
	}
	for i := range r.Faults {
		f := &r.Faults[i]
		f.Fault, f.Reason = c.redact(f.Fault), c.redact(f.Reason)
	}
	return r
}
