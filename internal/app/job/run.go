package job

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"browserproof/internal/app/evidence"
	"browserproof/internal/app/suite"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// A Suite holds the flags for many specs.
type Suite struct {
	Choice        suite.Choice
	Jobs, Retries int
	LastFailed    bool
	// Wanted is true if a flag asks for a suite, even of one spec.
	Wanted bool
}

func (s Suite) check() error {
	switch {
	case s.Jobs < 1:
		return errors.New("--jobs must be 1 or more")
	case s.Retries < 0 || s.Retries > limits.Retries:
		return fmt.Errorf("--retries must be from 0 to %d", limits.Retries)
	}
	return s.Choice.Validate()
}

// isLone reports whether args name one file, and no flag asks for a suite.
func (s Suite) isLone(args []string) bool {
	return len(args) == 1 && !s.Wanted && !suite.NamesMany(args[0])
}

var errSuiteOnTab = errors.New("--cdp judges one tab against one spec, and does not go with a suite or a matrix")

// Run proves the specs that args stand for, or else the project's. One file gives one proof,
// unless it has a matrix or is skipped. Run returns the error that the command ends with.
func (j *Job) Run(ctx context.Context, args []string, s Suite) error {
	// A spec that cannot be loaded must not leave the last run's results either.
	if err := j.Gate.Begin(); err != nil {
		return err
	}
	load, err := j.Open()
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	var specs []*schema.Spec
	lone := s.isLone(args)
	switch {
	case lone:
		specs, err = workspace.LoadFiles(args, load)
	case len(args) == 0 && load.Project == nil:
		err = errors.New("run takes a spec, or a folder of them, unless a browserproof.yaml names them\nfor example: browserproof run spec.json")
	case j.judgesLiveTab():
		err = errSuiteOnTab
	default:
		specs, err = workspace.LoadSuite(args, load)
	}
	if err != nil {
		return workspace.Explain(j.Stderr, err)
	}
	if lone && isPlain(specs) {
		return j.proveAndReport(ctx, load.Project, specs[0])
	}
	return j.runSuite(ctx, load.Project, specs, s)
}

// isPlain reports whether the specs of one file make exactly one proof.
func isPlain(specs []*schema.Spec) bool { return len(specs) == 1 && specs[0].Skip == "" }

func (j *Job) runSuite(ctx context.Context, project *schema.Project, specs []*schema.Spec, s Suite) error {
	progress := console.NewProgress(j.Stderr)
	summary, err := j.proveSuite(ctx, project, specs, s, func(outcome runner.Outcome, finished, total int) {
		progress.Clear()
		if !j.JSON {
			suite.PrintMember(j.Stdout, outcome)
		}
		progress.Set(fmt.Sprintf("%d of %d specs done", finished, total))
	})
	progress.Clear()
	if errors.Is(err, suite.ErrNothingFailed) {
		fmt.Fprintln(j.textOutput(), err)
		return nil
	} else if err != nil {
		return err
	}
	return j.FinishSuite(ctx, summary, j.Options.Out)
}

func (j *Job) proveSuite(ctx context.Context, project *schema.Project, specs []*schema.Spec, s Suite, done func(runner.Outcome, int, int)) (_ *schema.Summary, err error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	if j.judgesLiveTab() && slices.ContainsFunc(specs, func(s *schema.Spec) bool { return s.Skip == "" }) {
		return nil, errSuiteOnTab
	}
	if err := j.admit(s.Choice.Filter(specs)...); err != nil {
		return nil, err
	}
	if s.LastFailed {
		if s.Choice.LastFailed, err = suite.ReadLastRun(j.Options.Out); err != nil {
			return nil, err
		}
	}
	plan, err := suite.NewPlan(specs, s.Choice)
	if err != nil {
		return nil, err
	}
	o := suite.Options{Jobs: s.Jobs, Retries: s.Retries, Done: done}
	if o.Options, err = j.Resolve(ctx); err != nil {
		return nil, err
	}
	browsers := j.Options.Browsers()
	if plan.Runs() > 0 {
		browsers = j.browsersFor(ctx, project, specs)
	}
	defer browsers.Close()
	summary, err := suite.Run(ctx, plan, browsers, o)
	return summary, fault.CannotCheck.Wrap(err)
}

// FinishSuite reports the suite in dir, and returns the error that the command ends with.
func (j *Job) FinishSuite(ctx context.Context, summary *schema.Summary, dir string) error {
	err := j.Gate.Report(j.textOutput(), summary, dir)
	if j.Gate.ReportOnly {
		err = errors.Join(err, evidence.CheckSuiteKept(summary, dir, !j.Sign.NoSign))
	}
	if j.Zip != "" {
		err = errors.Join(err, evidence.Pack(dir, j.Zip))
	}
	if j.JSON {
		err = errors.Join(err, PrintJSON(j.Stdout, summary))
	} else {
		console.PrintSummary(j.Stdout, summary, dir)
	}
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	return j.Gate.Exit(ctx, summary.Verdict, nil)
}
