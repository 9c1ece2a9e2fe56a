package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"browserproof/capture"
	"browserproof/internal/app/evidence"
	"browserproof/internal/app/playwright"
	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/setup"
	"browserproof/internal/run/support"
	"browserproof/internal/show/console"
	"browserproof/proof"
	"browserproof/schema"
)

// ProvePage judges a page of the Playwright process that started us, which carries the
// DevTools protocol over in and out. All that is meant for a person goes to standard error.
func (j *Job) ProvePage(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	request, in, err := playwright.ReadRequest(in)
	if err != nil {
		return err
	}
	j.Use = support.Playwright
	load, err := j.Open()
	if err != nil {
		return err
	}
	spec, err := request.Load(load)
	if err != nil {
		return err
	}
	if err := cmp.Or(refuseSkipped(spec), support.Check(j.Use, spec)); err != nil {
		return err
	}
	stderr := j.Stderr
	if request.Reported {
		j.Stderr = io.Discard
	}
	o, err := j.Resolve(ctx)
	if err != nil {
		return err
	}
	o.Mode, o.InSuite, o.EarlierAttempts = runner.Attached, request.Reported, make([]schema.EarlierAttempt, request.Retry)
	browsers := &runner.Browsers{Once: true, Start: func(ctx context.Context, _ string) (*capture.Browser, error) {
		programs, err := setup.LocateDriver()
		if err != nil {
			return nil, err
		}
		return capture.AttachPipe(ctx, capture.PipeOptions{Node: programs.Node, Driver: programs.Driver, In: in, Out: out, TargetID: request.TargetID})
	}}
	defer browsers.Close()
	outcome := runner.Run(ctx, spec, browsers, o)
	printPage(stderr, outcome)
	return j.Gate.Exit(ctx, outcome.Report.Verdict, nil)
}

// printPage prints nothing for a clean pass, as Playwright's own assertions do.
func printPage(w io.Writer, outcome runner.Outcome) {
	if !outcome.Report.Passed {
		console.Print(w, outcome.Report, outcome.Dir)
		return
	}
	for _, warning := range outcome.Report.Warnings {
		fmt.Fprintf(w, "browserproof: warning %s: %s\n", warning.Code, plain.Line(warning.Message))
	}
}

// BeginTests checks the options of a run of Playwright Test, and removes the evidence
// of the last one, which must not stand for this run if that never comes to its end.
func (j *Job) BeginTests() error {
	folder, err := proof.BeginSuite(j.Options.Out)
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	return errors.Join(folder.Close(), j.begin())
}

// SealTests joins the proofs of the run that the reporter describes on in, and signs the summary.
func (j *Job) SealTests(ctx context.Context, in io.Reader) error {
	run, err := playwright.ReadRun(in)
	if err != nil {
		return err
	}
	j.Stderr = io.Discard // [Job.BeginTests] has given the notices
	o, err := j.Resolve(ctx)
	if err != nil {
		return err
	}
	var ranWell bool
	summary, err := suite.Gather(ctx, o, func() *schema.Summary {
		summary := run.Summary(playwright.Destination{Out: o.Out, Signed: o.Signer != nil})
		ranWell = summary.Error == "" && summary.Totals.Failed+summary.Totals.Errors == 0
		return summary
	})
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	err = j.FinishSuite(ctx, summary, o.Out)
	// Whoever runs a few tests that make no proof gets no passing suite, but has done nothing wrong.
	if _, cause := fault.Split(err); ranWell && cause == nil {
		return fault.CannotCheck.Wrap(evidence.CheckSuiteKept(summary, o.Out, !j.Sign.NoSign))
	}
	return err
}
