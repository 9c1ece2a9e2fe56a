package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/app/evidence"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// RunScenarios is run --agileflow. retries, if set, takes the place of each scenario's own.
func (j *Job) RunScenarios(ctx context.Context, args []string, s Suite, retries *int) error {
	load, err := j.Open()
	if err = errors.Join(s.check(), err); err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	specs, err := loadScenarios(args, load)
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	if specs = s.Choice.Filter(specs); len(specs) == 0 {
		return errors.New("no scenario has that tag or story")
	}
	if err := j.admit(specs...); err != nil {
		return err
	}
	o := agileflow.Options{Jobs: s.Jobs, Retries: retries}
	if o.Options, err = j.Resolve(ctx); err != nil {
		return err
	}
	browsers := j.browsersFor(ctx, load.Project, specs)
	defer browsers.Close()
	out, finished := j.textOutput(), 0
	progress := console.NewProgress(j.Stderr)
	progress.Set("starting the browser")
	o.Done = func(result agileflow.Result, report *schema.Report) {
		progress.Clear()
		result.Print(out, report)
		finished++
		progress.Set(fmt.Sprintf("%d of %d scenarios done", finished, len(specs)))
	}
	summary, err := agileflow.Run(ctx, specs, browsers, o)
	progress.Clear()
	if summary != nil {
		err = errors.Join(err, j.finishScenarios(ctx, out, summary))
	}
	return fault.CannotCheck.Wrap(err)
}

func loadScenarios(args []string, load schema.LoadOptions) ([]*schema.Spec, error) {
	files, err := agileflow.Find(args)
	if err != nil {
		return nil, err
	}
	specs, err := workspace.LoadFiles(files, load)
	refusal, ok := errors.AsType[*schema.SpecError](err)
	if !ok {
		refusal = new(schema.SpecError)
	}
	for _, spec := range specs {
		if spec.Scenario == nil {
			refusal.Problems = append(refusal.Problems, schema.Problem{File: spec.File, Cause: "this is a browserproof spec, and no AgileFlow scenario", Hint: "run it without --agileflow"})
		}
	}
	if len(refusal.Problems) > 0 {
		return nil, refusal
	}
	return specs, err
}

// finishScenarios reports a run and updates its stories. An interrupted run says nothing about them, so it leaves them alone.
func (j *Job) finishScenarios(ctx context.Context, out io.Writer, s *agileflow.Summary) error {
	summary := s.AsSuite()
	err := errors.Join(j.Gate.Report(out, summary, s.Dir), evidence.CheckProofsKept(summary, !j.Sign.NoSign))
	fmt.Fprintf(out, "%d of %d validated, %d with a warning, %d failed, %d not run\n", s.Validated, s.Total, s.Warnings, s.Failed, s.NotRun)
	if ctx.Err() != nil {
		err = errors.Join(err, errors.New("interrupted"))
	} else {
		j.updateStories(ctx, out, s)
	}
	fmt.Fprintln(out, "evidence:", s.Dir)
	if j.JSON {
		err = errors.Join(err, PrintJSON(j.Stdout, s))
	}
	return err
}

func (j *Job) updateStories(ctx context.Context, out io.Writer, s *agileflow.Summary) {
	updated, unknown, err := s.UpdateStatus(ctx)
	if err != nil {
		fmt.Fprintln(j.Stderr, agileflow.StatusFile, "was not updated:", plain.Line(err.Error()))
	}
	if len(unknown) > 0 {
		fmt.Fprintln(j.Stderr, agileflow.StatusFile, "has no story", plain.Line(strings.Join(unknown, ", ")))
	}
	if len(updated) > 0 {
		fmt.Fprintln(out, "updated", plain.Line(strings.Join(updated, ", ")), "in", agileflow.StatusFile)
	}
}
