package job

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/suite"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// Exec lends a browser to an agent's command, and proves a spec on what it left. One file gives one proof. For
// whatever would be a suite, the agent makes its attempts at each task, and is scored. Exec returns the error that the command ends with.
func (j *Job) Exec(ctx context.Context, args []string, command agent.Command, s Suite, attempts int) error {
	load, err := j.Open()
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	var specs []*schema.Spec
	lone := s.isLone(args)
	if lone {
		specs, err = workspace.LoadFiles(args, load)
	} else {
		specs, err = workspace.LoadSuite(args, load)
	}
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	if err := errors.Join(s.check(), command.CheckTasks(s.Choice.Filter(specs))); err != nil {
		return err
	}
	// The secret of another task, or of a role that this one does not play, is no more the agent's than its own.
	command.Withheld = j.Sign.SecretVariables()
	for _, spec := range specs {
		command.Withheld = slices.AppendSeq(command.Withheld, maps.Keys(spec.Secrets))
	}
	if load.Project != nil {
		command.Withheld = append(command.Withheld, load.Project.SecretNames()...)
	}
	command.Unattended = !lone || len(specs) > 1
	j.Source.Agent.Run = command.Run
	if !command.Unattended {
		return j.proveAndReport(ctx, load.Project, specs[0])
	}
	scoring := schema.Scoring{Command: command.Recorded(), AttemptsPerTask: attempts, TimeoutMs: int(command.Limit.Milliseconds()), Strict: j.Options.Strict}
	summary, err := j.score(ctx, load.Project, specs, s, scoring)
	if err != nil {
		return err
	}
	return j.FinishSuite(ctx, summary, j.Options.Out)
}

func (j *Job) score(ctx context.Context, project *schema.Project, specs []*schema.Spec, s Suite, scoring schema.Scoring) (*schema.Summary, error) {
	if err := j.admit(s.Choice.Filter(specs)...); err != nil {
		return nil, err
	}
	plan, err := suite.NewPlan(specs, s.Choice)
	if err != nil {
		return nil, err
	}
	if all := plan.Specs * scoring.AttemptsPerTask; all > limits.SuiteProofs {
		return nil, fmt.Errorf("that would be %d attempts, and a suite holds at most %d proofs\nchoose fewer tasks, or lower --attempts", all, limits.SuiteProofs)
	}
	o := suite.ScoreOptions{Scoring: scoring, Jobs: s.Jobs}
	if o.Options, err = j.Resolve(ctx); err != nil {
		return nil, err
	}
	lender := j.Options.Lender(*j.Source.Agent)
	defer lender.Close()
	if o.Attempt = lender.Prove; plan.Runs() > 0 {
		if cause := j.serveSuite(ctx, project, specs); cause != nil {
			o.Attempt = func(ctx context.Context, spec *schema.Spec, options runner.Options) runner.Outcome {
				return runner.Run(ctx, spec, noBrowser(cause), options)
			}
		}
	}
	progress, finished := console.NewProgress(j.Stderr), 0
	defer progress.Clear()
	showProgress := func() {
		progress.Set(fmt.Sprintf("%d of %d attempts done", finished, plan.Runs()*scoring.AttemptsPerTask))
	}
	o.Done = func(outcome runner.Outcome, number int) {
		if progress.Clear(); !j.JSON {
			console.PrintAttempt(j.Stdout, outcome.Report, outcome.Dir, number, outcome.FailedSession)
		}
		finished++
		showProgress()
	}
	showProgress()
	summary, err := suite.Score(ctx, plan, o)
	return summary, fault.CannotCheck.Wrap(err)
}
