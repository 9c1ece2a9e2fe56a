package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"browserproof/internal/app/ci"
	"browserproof/internal/app/evidence"
	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// refuseSkipped returns an error for a spec that is not to be run.
func refuseSkipped(spec *schema.Spec) error {
	if spec.Skip == "" {
		return nil
	}
	return fault.CannotCheck.Wrap(fmt.Errorf("%s is skipped: %s\nnothing was checked; take out its \"skip\" to run it", spec.File, spec.Skip))
}

// prove makes one proof in a browser of its own. An error is about the flags or the key.
func (j *Job) prove(ctx context.Context, project *schema.Project, spec *schema.Spec) (runner.Outcome, error) {
	if err := refuseSkipped(spec); err != nil {
		return runner.Outcome{}, err
	}
	if err := j.admit(spec); err != nil {
		return runner.Outcome{}, err
	}
	if err := j.begin(); err != nil {
		return runner.Outcome{}, err
	}
	if cause := j.serve(ctx, project, []*schema.Spec{spec}); cause != nil {
		o, err := j.Options.Resolve(ctx, j.Source)
		if err != nil {
			return runner.Outcome{}, err
		}
		return runner.Run(ctx, spec, noBrowser(cause), o), nil
	}
	progress := console.NewProgress(j.Stderr)
	defer progress.Clear()
	o := j.Options
	o.Progress = progress.Set
	return o.Prove(ctx, spec, j.Source)
}

// proveAndReport returns the error that the command ends with.
func (j *Job) proveAndReport(ctx context.Context, project *schema.Project, spec *schema.Spec) error {
	outcome, err := j.prove(ctx, project, spec)
	if err != nil {
		return err
	}
	var annotations bytes.Buffer
	summary := suite.SummaryOf(spec, outcome)
	err = j.Gate.Report(&annotations, summary, outcome.Dir)
	if j.Gate.ReportOnly {
		err = errors.Join(err, evidence.CheckProofsKept(summary, !j.Sign.NoSign))
	}
	if j.Zip != "" && outcome.Dir != "" {
		err = errors.Join(err, evidence.Pack(outcome.Dir, j.Zip))
	}
	if err = errors.Join(err, unlessReaderLeft(j.show(outcome, annotations.String()))); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	// The cause is repeated on standard error, for whoever reads only that.
	r := outcome.Report
	if r.Error != "" && (j.JSON || !term.IsTerminal(int(os.Stdout.Fd()))) && !ci.OnGitHub() {
		if err = errors.New(r.Error); r.ServerOutput != "" {
			err = fmt.Errorf("%w\nthe server's last output:\n%s", err, r.ServerOutput)
		}
	}
	return j.Gate.Exit(ctx, r.Verdict, err)
}

// show prints an outcome. Annotations go after the first line, because scripts read the first and the last.
func (j *Job) show(outcome runner.Outcome, annotations string) error {
	if j.JSON {
		fmt.Fprint(j.Stderr, annotations)
		return runner.WriteJSON(plain.JSON(j.Stdout), outcome.Report)
	}
	if annotations == "" {
		console.Print(j.Stdout, outcome.Report, outcome.Dir)
		return nil
	}
	var text strings.Builder
	console.Print(&text, outcome.Report, outcome.Dir)
	first, rest, _ := strings.Cut(text.String(), "\n")
	_, err := fmt.Fprint(j.Stdout, first, "\n", annotations, rest)
	return err
}
