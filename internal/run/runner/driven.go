package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/redact"
	"browserproof/schema"
)

// patience is how long an agent waits for a page to settle before it is told how things stand.
const patience = 2 * time.Second

// Driven is a browser context that an agent uses one call at a time. One goroutine uses it at a time.
type Driven struct {
	// base holds what lasts from call to call: the session, its secrets, its film, and the steps' pictures.
	base     *run
	browsers *Browsers
	// done are the task's steps that passed, and results what came of them. refused are those that did not.
	done    []schema.Step
	results []schema.StepResult
	refused []schema.Event
}

// Drive opens a spec's url in a fresh context and in its session, and does nothing else of the spec. The caller must close it.
func Drive(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options, secrets []string) (*Driven, error) {
	o.Mode = driven
	browsers.ForgetFailedSignIns() // the agent may have mended the site since
	d := &Driven{base: newRun(spec, o), browsers: browsers}
	d.base.secrets.Add(secrets...)
	err := d.base.open(ctx, browsers)
	if err == nil {
		err = d.base.openFirstPage(ctx)
	}
	if err != nil {
		d.Close()
		return nil, errors.New(d.Redact(err.Error()))
	}
	return d, nil
}

// Close drops the context and all its state.
func (d *Driven) Close() { d.browsers.release(d.base.session) }

// AddSessions makes more of the project's sessions known, for a switchSession step.
func (d *Driven) AddSessions(sessions map[string]*schema.Spec) {
	maps.Copy(d.base.roles.specs, sessions)
}

// Redact takes the secrets that the session knows out of a text.
func (d *Driven) Redact(text string) string { return d.base.secrets.RedactExcerpt(text) }

// Target returns a lasting target for a reference of the latest snapshot.
func (d *Driven) Target(ctx context.Context, ref string) (schema.Target, error) {
	return d.base.session.Tab().Target(ctx, ref)
}

// BeginTask forgets the steps so far and their pictures, and returns the address at which the next task begins.
func (d *Driven) BeginTask() string {
	base := d.base
	d.done, d.results, d.refused = nil, nil, nil
	base.pictures, base.film = nil, film{fromMs: base.elapsed()}
	base.report.Notes = []string{"This task began on the page of an earlier proof. The steps before that are left out; the requests and errors still count."}
	return base.session.Tab().URL()
}

// derive returns a run of spec on the session as it stands.
func (d *Driven) derive(spec *schema.Spec) *run {
	base := d.base
	r := newRun(spec, base.Options)
	base.secrets.Add(r.secrets.Values()...)
	r.secrets, r.started, r.browser, r.session, r.acted = base.secrets, base.started, base.browser, base.session, base.acted
	d.AddSessions(spec.Sessions)
	r.roles, r.jars = base.roles, base.jars
	r.report.StartedAt, r.report.Browser = base.report.StartedAt, base.report.Browser
	return r
}

// scratchRun is derive for steps and assertions that are no claim, and whose report is no evidence.
// They can read what the task's earlier steps remembered.
func (d *Driven) scratchRun(parts schema.Spec) *run {
	base := d.base
	parts.Setup, parts.Access = d.done, base.spec.Access
	parts.TimeoutMs, parts.SettleMs = cmp.Or(parts.TimeoutMs, base.spec.TimeoutMs), base.spec.SettleMs
	spec := parts.Filled(&schema.Report{Steps: d.results, Inputs: schema.Inputs{RunID: base.runID}})
	spec.Setup = nil
	r := d.derive(spec)
	r.report.ClaimFrom = "agent"
	return r
}

// Act does one step, whose variables may read secrets. It returns a report of that step alone, and whether it typed into a password field.
func (d *Driven) Act(ctx context.Context, step schema.Step, secrets map[string]string) (report *schema.Report, typedSecret bool, err error) {
	if len(d.done) >= limits.Steps {
		return nil, false, fmt.Errorf("a task holds at most %d steps\nprove what is done, or open the page again", limits.Steps)
	}
	base := d.base
	d.browsers.ForgetFailedSignIns()
	r := d.scratchRun(schema.Spec{Steps: []schema.Step{step}, Secrets: secrets})
	r.film, r.stepsBefore = base.film, len(d.done)
	err = r.doSteps(ctx, r.spec.Steps, 0)
	base.film, base.acted = r.film, r.acted
	if result := r.report.Steps[0]; err == nil {
		d.done, d.results = append(d.done, step), append(d.results, detached(result))
		base.pictures = append(base.pictures, r.pictures...)
		base.report.Notes = append(base.report.Notes, r.report.Notes...)
	} else if len(d.refused) < limits.Events {
		d.refused = append(d.refused, schema.Event{AtMs: result.AtMs, Kind: "error", Text: result.Summary + " was not done: " + cmp.Or(result.Error, "it did not hold")})
	}
	r.fail(ctx, err)
	r.report.Diagnostics = r.session.Diagnostics()
	r.conclude()
	return r.report, r.typedSecret[0], nil
}

// Check judges assertions on the spot.
func (d *Driven) Check(ctx context.Context, assertions []schema.Assertion, timeoutMs int, baselines Baselines, secrets map[string]string) *schema.Report {
	r := d.scratchRun(schema.Spec{Assertions: assertions, TimeoutMs: timeoutMs, Secrets: secrets})
	r.Baselines = baselines
	j, err := r.judge().All(ctx, r.spec.Assertions, r.timeout(), capture.PictureOptions{Name: "check"})
	r.keep(j.Albums...)
	r.report.Assertions, r.report.Moments, r.report.Diagnostics = j.Results, j.Moments, r.session.Diagnostics()
	r.fail(ctx, err)
	r.conclude()
	return r.report
}

// Where gives the page a moment to settle, and says where it is. Reading it teaches the session the page's secrets.
func (d *Driven) Where(ctx context.Context) (schema.Moment, error) {
	return d.base.judge().Where(ctx, patience)
}

// Snapshot returns the accessibility tree of a target or the page, with references. The caller must redact it.
func (d *Driven) Snapshot(ctx context.Context, target schema.Target) (string, error) {
	return d.base.session.Tab().Snapshot(ctx, target, min(d.base.timeout(), 5*time.Second))
}

// Diagnostics returns what has gone wrong in the pages so far, without secrets.
func (d *Driven) Diagnostics() schema.Diagnostics {
	return redact.All(d.base.session.Diagnostics(), d.base.secrets)
}

// Picture returns a masked picture of a target, the whole page or the window, as PNG files that
// go one under the other. The notes say what it lacks.
func (d *Driven) Picture(ctx context.Context, target schema.Target, fullPage bool) (sheets [][]byte, notes []string, err error) {
	var wanted []schema.Assertion
	kind := "step"
	if fullPage {
		kind = "page"
	} else if target.IsSet() {
		wanted, kind = []schema.Assertion{{Type: "screenshot", Target: target}}, "actual"
	}
	r := d.scratchRun(schema.Spec{Assertions: wanted, TimeoutMs: int(patience.Milliseconds())})
	r.acted = false // nothing is claimed, so nothing need go on holding
	j, err := r.judge().All(ctx, wanted, r.timeout(), capture.PictureOptions{Name: "inspect", FullPage: fullPage})
	r.keep(j.Albums...)
	notes = r.report.Notes
	for _, p := range r.pictures {
		if p.Kind == kind && (fullPage || sheets == nil) {
			sheets = append(sheets, p.PNG)
			// No file is written, so the agent has no use for a note that names one.
			notes = slices.DeleteFunc(notes, func(note string) bool { return strings.Contains(note, p.Path) })
		}
	}
	switch {
	case err != nil || sheets != nil:
		return sheets, notes, err
	case len(j.Results) > 0:
		return nil, nil, errors.New(j.Results[0].Error)
	}
	return nil, nil, errors.New("the page was replaced before its picture could be taken")
}
