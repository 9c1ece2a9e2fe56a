package job

import (
	"context"
	"errors"
	"fmt"

	"browserproof/internal/app/challenge"
	"browserproof/internal/app/workspace"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/support"
	"browserproof/internal/show/console"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// Challenge runs the specs that args stand for with one fault at a time, and returns the error that
// the command ends with. It needs no key, and writes no file.
func (j *Job) Challenge(ctx context.Context, args []string) error {
	j.Use = support.Challenge
	load, err := j.Open()
	var specs []*schema.Spec
	if err == nil {
		specs, err = workspace.LoadSuite(args, load)
	}
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	if err := j.admit(specs...); err != nil {
		return err
	}
	j.Options.NoSign, j.Options.Server = true, &j.server
	options, err := j.Options.Resolve(ctx, j.Source)
	if err != nil {
		return err
	}
	j.notice(fmt.Sprintf("this will repeat the steps of %s many times, and what they save is really saved\nuse a site whose data you can spare; no proof is made", phrase.Count(len(specs), "spec")))
	browsers := j.browsersFor(ctx, load.Project, specs)
	defer browsers.Close()

	progress := console.NewProgress(j.Stderr)
	summary := challenge.Summary{Specs: []challenge.Result{}}
	for i := 0; i < len(specs) && ctx.Err() == nil; i++ {
		result := challenge.Run(ctx, specs[i], func(ctx context.Context, spec *schema.Spec, trial runner.Trial, label string) runner.TrialOutcome {
			options.Progress = func(text string) { progress.Set(label + ": " + text) }
			return runner.Try(ctx, spec, browsers, options, trial)
		})
		progress.Clear()
		if summary.Add(result); !j.JSON {
			challenge.Print(j.Stdout, result)
		}
	}
	return j.finishChallenge(ctx, summary)
}

func (j *Job) finishChallenge(ctx context.Context, s challenge.Summary) error {
	if !j.JSON {
		challenge.PrintTotals(j.Stdout, s)
	} else if err := PrintJSON(j.Stdout, s); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	switch {
	case ctx.Err() != nil:
		return fault.CannotCheck.Wrap(errors.New("interrupted"))
	case s.Missed > 0:
		return fault.NotProved
	case s.Unchecked > 0 || s.Errors > 0:
		return fault.CannotCheck
	case s.Caught == 0:
		return fault.CannotCheck.Wrap(errors.New("no fault applied, so nothing was learnt"))
	}
	return nil
}
