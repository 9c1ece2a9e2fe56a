// Package runner makes one proof from end to end: it opens the page, does the
// steps, observes and judges until time is up, and seals the evidence.
package runner

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/secret"
	"browserproof/proof"
	"browserproof/schema"
)

// Options say how a proof is made and where it goes.
type Options struct {
	// Out is the evidence folder.
	Out    string
	Strict bool
	Card   bool
	// Signer is nil for evidence that is not signed.
	Signer       *proof.Signer
	StorageState string
	// Live says that the browser is attached to someone else's tab. Agent, if set, does the task.
	Live  bool
	Agent *Agent
	// Remote says that the browser is a Playwright server's.
	Remote bool
	// CardBrowsers draws the card where the run's own browser must not.
	CardBrowsers *Browsers
	Baselines    Baselines
	// Axe is the path of axe-core's script.
	Axe string
	// Version is that of browserproof.
	Version string
	// Commit, CIRun and Nonce say which code and which request the proof is of.
	Commit, CIRun, Nonce string
	// Progress, if set, is told what the run is doing.
	Progress func(string)

	// driven says that an agent gives the steps.
	driven bool
}

// An Outcome is a finished run.
type Outcome struct {
	Report *schema.Report
	// Dir is the evidence folder, or "" if no evidence could be written.
	Dir string
	// ReportSHA256 and BundleSHA256 are the digests of report.json and of the signature.
	ReportSHA256, BundleSHA256 string
	// BrowserLost is true if the verdict is "error" because the whole browser went.
	BrowserLost bool
}

// A run is one proof in the making.
type run struct {
	Options
	spec    *schema.Spec
	report  *schema.Report
	started time.Time
	secrets *secret.Set
	// typedSecret marks the steps that typed into a password field.
	typedSecret map[int]bool

	browser *capture.Browser
	session *capture.Session
	// acted is true once a step has been done, and takenOver if someone else may just have acted.
	acted, takenOver bool
	film             film
	// events are those of the timeline that neither the session nor the report's steps hold.
	events []schema.Event
	// replay is the spec that does an agent's steps again, and stepsBefore how many it had done before this run.
	replay      *schema.Spec
	stepsBefore int
	pictures    []capture.Picture
	// window is the final view, for the card.
	window []byte
}

// Run proves spec in a fresh context of a browser from browsers. Whatever goes
// wrong is in the report, as the verdict "error".
func Run(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options) Outcome {
	return newRun(spec, o).run(ctx, browsers)
}

// Prepare is [Run] in two parts. It opens the context with its blank tab, which does not
// touch the site, and returns the rest. The run's time starts then.
func Prepare(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options) (finish func() Outcome) {
	r := newRun(spec, o)
	_ = r.start(ctx, browsers) // what fails is tried again, and reported then
	return func() Outcome {
		r.started = time.Now()
		r.report.StartedAt = r.started.UTC().Truncate(time.Millisecond)
		return r.run(ctx, browsers)
	}
}

func (r *run) run(ctx context.Context, browsers *Browsers) Outcome {
	defer func() {
		if r.session != nil {
			browsers.release(r.session)
		}
	}()
	return r.record(ctx, func() error { return r.prove(ctx, browsers) })
}

// record reserves the evidence folder, does the work, and seals whatever came of it.
func (r *run) record(ctx context.Context, work func() error) Outcome {
	folder, err := proof.Begin(r.Out)
	if err != nil {
		r.fail(ctx, err)
		r.conclude()
		return Outcome{Report: r.report}
	}
	defer func() { _ = folder.Close() }()
	r.fail(ctx, work())
	r.finish(ctx)
	outcome := r.seal(ctx, folder)
	outcome.ReportSHA256, outcome.BundleSHA256 = folder.Digests()
	outcome.BrowserLost = r.report.Error != "" && r.browser != nil && r.browser.Err() != nil
	return outcome
}

func newRun(spec *schema.Spec, o Options) *run {
	r := &run{Options: o, spec: spec, started: time.Now(), secrets: new(secret.Set), typedSecret: map[int]bool{}}
	r.secrets.Add(slices.Collect(maps.Values(spec.Secrets))...)
	r.secrets.AddAddress(spec.URL)
	r.Progress = func(text string) {
		if o.Progress != nil {
			o.Progress(r.secrets.Redact(text))
		}
	}
	r.report = &schema.Report{
		FormatVersion: schema.FormatVersion, ToolVersion: o.Version, Strict: o.Strict,
		Name: spec.Name, StartedAt: r.started.UTC().Truncate(time.Millisecond), URL: spec.URL,
		Spec: spec.Written, SpecFile: spec.File, ClaimFrom: "file", Inputs: spec.Inputs,
		Steps: plannedSteps(spec), Moments: []schema.Moment{}, Notes: []string{}, Pictures: []schema.Picture{},
		Diagnostics: schema.Diagnostics{Records: []schema.Diagnostic{}},
		Browser:     schema.Browser{Reached: "launched", Viewport: spec.Viewport},
		Commit:      o.Commit, CIRun: o.CIRun, Nonce: o.Nonce,
	}
	switch {
	case o.Live:
		r.report.Browser = schema.Browser{Reached: "attached"}
	case o.driven:
		r.report.Browser.Reached = "driven"
	case o.Remote:
		r.report.Browser.Reached = "remote"
	case o.Agent != nil:
		r.report.Browser.Reached = "lent"
	}
	return r
}

func (r *run) allSteps() []schema.Step { return slices.Concat(r.spec.Setup, r.spec.Steps) }

func (r *run) timeout() time.Duration { return time.Duration(r.spec.TimeoutMs) * time.Millisecond }

func (r *run) start(ctx context.Context, browsers *Browsers) (err error) {
	if r.session == nil || r.browser.Err() != nil {
		r.Progress("starting the browser")
		r.session = nil
		if r.browser, err = browsers.get(ctx); err != nil {
			return err
		}
		r.report.Browser.Version = r.browser.Version()
		r.session, err = r.browser.NewSession(ctx, r.spec, capture.SessionOptions{StorageState: r.StorageState, Axe: r.Axe, Secrets: r.secrets, Rehearse: r.driven})
		if err != nil {
			return err
		}
	}
	r.session.CountFrom(r.started)
	return nil
}

func (r *run) prove(ctx context.Context, browsers *Browsers) error {
	if err := r.start(ctx, browsers); err != nil {
		return err
	}
	if r.Live {
		r.report.URL = cmp.Or(r.report.URL, r.session.Tab().URL())
		return r.judgeLive(ctx)
	}
	r.Progress("opening " + r.spec.URL)
	if err := r.session.Tab().Open(ctx, r.spec.URL, r.timeout()); err != nil {
		return err
	}
	if ok, err := r.doSteps(ctx, r.spec.Setup, 0); !ok {
		return err
	}
	if r.Agent != nil {
		return r.lend(ctx)
	}
	before, err := r.lookBefore(ctx)
	if err != nil {
		return err
	}
	if ok, err := r.doSteps(ctx, r.spec.Steps, len(r.spec.Setup)); !ok {
		return err
	}
	return r.judgeFinal(ctx, before)
}

// fail records why the page could not be checked.
func (r *run) fail(ctx context.Context, err error) {
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil {
		r.report.Error = cmp.Or(r.report.Error, err.Error())
	}
}

// finish takes from the browser what a run that ended early still lacks.
func (r *run) finish(ctx context.Context) {
	if r.session == nil {
		return
	}
	if r.report.ScreenshotPath == "" {
		r.lastPicture(ctx)
	}
	r.report.Diagnostics = r.session.Diagnostics()
	r.addTimeline()
}
