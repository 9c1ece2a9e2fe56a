// Package runner makes one proof from end to end. This file has the pipeline:
// open, prepare, act, judge, picture, redact and seal.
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
	"browserproof/internal/run/judge"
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
	// Mode says who holds the browser. Nil is a browser that we launch for the spec's own steps.
	Mode *Mode
	// CardBrowsers draws the card where the run's own browser must not.
	CardBrowsers *Browsers
	Baselines    Baselines
	// Axe is the path of axe-core's script.
	Axe string
	// OCR says how drawn text is read.
	OCR *capture.OCROptions
	// Version is that of browserproof.
	Version string
	// Commit, CIRun and Nonce say which code and which request the proof is of.
	Commit, CIRun, Nonce string
	// Answer is the answer that run --answer gave, or nil.
	Answer *string
	// InSuite and EarlierAttempts go into the report's fields of those names.
	InSuite         bool
	EarlierAttempts []schema.EarlierAttempt
	// ServerOutput, if set, returns the last output of the project's server.
	ServerOutput func() string
	// ServerFailure, if set, returns an error once the project's server has ended by itself.
	ServerFailure func() error
	// Progress, if set, is told what the run is doing.
	Progress func(string)

	// runID is the value of ${run:id}, which runs that derive from this one share.
	runID string
}

// Baselines says which baselines a run may write.
type Baselines = judge.Baselines

// A baseline that matches is never written.
const (
	KeepBaselines   = judge.KeepBaselines
	AddBaselines    = judge.AddBaselines
	UpdateBaselines = judge.UpdateBaselines
)

// An Outcome is a finished run.
type Outcome struct {
	Report *schema.Report
	// Dir is the evidence folder, or "" if no evidence could be written.
	Dir string
	// ReportSHA256 and BundleSHA256 are the digests of report.json and of the signature.
	ReportSHA256, BundleSHA256 string
	// BrowserLost is true if the verdict is "error" because the whole browser went, and
	// PageFault if it is because of the site or its tabs, which whoever works on the site can mend.
	BrowserLost, PageFault bool
	// FailedSession names the session whose sign-in failed, if that is why the verdict is "error".
	// Report.Error is then the same for all its specs, and no retry would change it.
	FailedSession string
}

// A run is one proof in the making.
type run struct {
	Options
	// spec is the loaded spec with the variables that have a value so far filled in.
	spec, loaded *schema.Spec
	report       *schema.Report
	started      time.Time
	secrets      *secret.Set

	browser *capture.Browser
	session *capture.Session
	roles   *roles
	// jars has the cookies of each role, by its name.
	jars map[string]*cookieJar
	// acted is true once someone has done something to the page.
	acted bool
	// standing is what the latest step found in the page, of the things that must not be seen after it.
	standing judge.Standing
	// before is what was observed for the spec's assertions before the task, if anything.
	before []schema.Observation
	// failure is why the page could not be checked.
	failure error
	// typedSecret marks the steps that typed into a password field.
	typedSecret map[int]bool
	// trial is nil for a proof.
	trial *trialState
	evidence
}

// Run proves spec in a fresh context of a browser from browsers. Whatever goes
// wrong is in the report, as the verdict "error".
func Run(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options) Outcome {
	return newRun(spec, o).prove(ctx, browsers)
}

// Prepare is [Run] in two parts. It opens the context with its blank tab, which does not
// touch the site, and returns the rest. The run's time starts then.
func Prepare(ctx context.Context, spec *schema.Spec, browsers *Browsers, o Options) (finish func() Outcome) {
	r := newRun(spec, o)
	_ = r.open(ctx, browsers) // what fails is tried again, and reported then
	// An interrupted suite never comes to the runs that it has prepared.
	prepared := r.session
	keep := context.AfterFunc(ctx, func() { browsers.release(prepared) })
	return func() Outcome {
		if !keep() {
			r.session = nil
		}
		r.startClock(time.Now())
		return r.prove(ctx, browsers)
	}
}

// errStepFailed ends the work on a page that did not let a step be done. That is a verdict, and no error.
var errStepFailed = errors.New("step failed")

// prove is the pipeline. Once one of its first four stages fails, the rest of those
// are left out; the later ones always run, so that every verdict has its evidence.
func (r *run) prove(ctx context.Context, browsers *Browsers) Outcome {
	defer func() { browsers.release(r.session) }()
	folder, err := proof.Begin(r.Out)
	if err != nil {
		r.fail(ctx, err)
		r.conclude()
		return Outcome{Report: r.report}
	}
	defer func() { _ = folder.Close() }()

	err = r.open(ctx, browsers)
	for _, stage := range []func(context.Context, *run) error{r.Mode.prepare, r.Mode.act, judgeSpec, recheck} {
		if err == nil && stage != nil {
			err = stage(ctx, r)
		}
	}
	r.fail(ctx, err)
	r.completePictures(ctx)
	r.tearDown(ctx)
	r.conclude()
	return r.seal(ctx, folder)
}

func newRun(spec *schema.Spec, o Options) *run {
	o.Mode = cmp.Or(o.Mode, launched())
	r := &run{Options: o, spec: spec, secrets: new(secret.Set), typedSecret: map[int]bool{}, jars: map[string]*cookieJar{}}
	r.secrets.Add(slices.Collect(maps.Values(spec.Secrets))...)
	r.secrets.Add(spec.Access.Secrets()...)
	r.secrets.AddAddress(spec.URL)
	r.Progress = func(text string) {
		if o.Progress != nil {
			o.Progress(r.secrets.Redact(text))
		}
	}
	r.report = &schema.Report{
		FormatVersion: schema.FormatVersion, ObserverVersion: capture.ObserverVersion, ToolVersion: o.Version, Strict: o.Strict, Name: spec.Name, URL: spec.URL,
		Spec: spec.Written, SpecFile: spec.File, Variant: spec.Variant, Inputs: spec.Inputs,
		Steps: plannedSteps(spec), Moments: []schema.Moment{}, Notes: []string{}, Pictures: []schema.Picture{},
		Diagnostics: schema.Diagnostics{Records: []schema.Diagnostic{}},
		Browser:     schema.Browser{Reached: o.Mode.reached, IgnoreHTTPSErrors: spec.Access.IgnoreHTTPSErrors},
		Commit:      o.Commit, CIRun: o.CIRun, Nonce: o.Nonce, Answer: o.Answer,
	}
	if spec.File != "" {
		r.report.ClaimFrom = "file"
	}
	if !o.Mode.takesTabAsItIs {
		r.report.Browser.Viewport, r.report.Browser.Emulation = spec.Viewport, spec.Emulation.OrNil()
	}
	r.beginData()
	r.roles = newRoles(r.spec)
	r.startClock(time.Now())
	return r
}

func (r *run) startClock(now time.Time) {
	r.started, r.report.StartedAt = now, now.UTC().Truncate(time.Millisecond)
}

func (r *run) timeout() time.Duration { return time.Duration(r.spec.TimeoutMs) * time.Millisecond }

func (r *run) note(text string) { r.report.Notes = append(r.report.Notes, text) }

func (r *run) judge() judge.Judge {
	// What a live tab's owner has just done may still be taking effect.
	j := judge.Judge{Session: r.session, Server: r.server(), SettleMs: r.spec.SettleMs, Baselines: r.Baselines, Standing: r.standing, Answer: r.report.Answer, Acted: r.acted || r.Mode.takesTabAsItIs}
	j.Impatient = r.trial != nil && r.trial.Impatient
	return j
}

// open gives the run a session, unless it has one that works.
func (r *run) open(ctx context.Context, browsers *Browsers) (err error) {
	if r.session == nil || browsers != nil && r.browser.Err() != nil {
		r.Progress("starting the browser")
		r.session, r.roles.browsers = nil, browsers
		if r.browser, err = browsers.get(ctx, r.spec.Browser); err != nil {
			return err
		}
		r.report.Browser.Version = r.browser.Version()
		options := capture.SessionOptions{Role: r.roles.first, StorageState: r.StorageState, Axe: r.Axe, OCR: r.OCR, Secrets: r.secrets, Rehearse: r.Mode.rehearses, Intercept: r.interceptor()}
		if r.session, err = r.browser.NewSession(ctx, r.spec, options); err != nil {
			return err
		}
	}
	r.session.CountFrom(r.started)
	return nil
}

// judgeSpec judges the spec's own assertions, and takes the full-page picture of that moment.
func judgeSpec(ctx context.Context, r *run) error {
	r.Progress("checking the page")
	r.fillVariables() // the steps of a driven browser were done by other runs
	j, err := r.judge().All(ctx, r.spec.Assertions, r.timeout(), capture.PictureOptions{FullPage: true, Name: "final"})
	for i := range r.before {
		j.Results[i].Before = &r.before[i]
	}
	r.report.Assertions, r.report.Moments = j.Results, append(r.report.Moments, j.Moments...)
	r.keep(j.Albums...)
	return err
}

// fail records why the page could not be checked, if err says so.
func (r *run) fail(ctx context.Context, err error) {
	if ctx.Err() != nil {
		err = errors.New("interrupted")
	}
	if err != nil && !errors.Is(err, errStepFailed) {
		r.failure = cmp.Or(r.failure, err)
		r.report.Error = r.failure.Error()
	}
}
