package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/evidence"
	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// suiteFlags are run's flags for many specs.
type suiteFlags struct {
	suite.Choice
	jobs, retries int
	shard         string
}

func (f *suiteFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVarP(&f.jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` specs at a time")
	flags.IntVar(&f.retries, "retries", 0, "try a spec that does not pass up to `N` more times; a later pass is reported as flaky")
	flags.StringSliceVar(&f.Tags, "tag", nil, "run only the specs with this `TAG` (repeatable)")
	flags.StringSliceVar(&f.Stories, "story", nil, "run only the specs of this `STORY` (repeatable)")
	flags.StringVar(&f.shard, "shard", "", "run only part `I/N` of the specs, with I from 1")
}

// wanted reports whether the arguments and flags ask for a suite, and not for one proof.
func (f *suiteFlags) wanted(cmd *cobra.Command, args []string) bool {
	return len(args) != 1 || slices.ContainsFunc([]string{"retries", "tag", "story", "shard"}, cmd.Flags().Changed) || suite.NamesMany(args[0])
}

func (f *suiteFlags) validate(cmd *cobra.Command) (err error) {
	switch {
	case cmd.Flags().Changed("cdp"):
		return errors.New("--cdp judges one tab against one spec, and does not go with a suite")
	case f.jobs < 1:
		return errors.New("--jobs must be 1 or more")
	case f.retries < 0 || f.retries > limits.Retries:
		return fmt.Errorf("--retries must be from 0 to %d", limits.Retries)
	case cmd.Flags().Changed("tag") && len(f.Tags) == 0, cmd.Flags().Changed("story") && len(f.Stories) == 0:
		return errors.New("--tag or --story is empty")
	case cmd.Flags().Changed("shard"):
		f.Shard, err = suite.ParseShard(f.shard)
	}
	return err
}

// loadAll loads every spec, and reports the problems of all before any is run.
func (f *proofFlags) loadAll(cmd *cobra.Command, args []string) (specs []*schema.Spec, err error) {
	files, err := suite.Find(args)
	for _, file := range files {
		spec, loadErr := f.load(cmd, file)
		if specs = append(specs, spec); loadErr != nil {
			err = loadErr
		}
	}
	return specs, err
}

func (f *proofFlags) proveSuite(cmd *cobra.Command, args []string, s *suiteFlags) error {
	if err := s.validate(cmd); err != nil {
		return err
	}
	specs, err := f.loadAll(cmd, args)
	if err != nil {
		return err
	}
	plan, err := suite.NewPlan(specs, s.Choice)
	if err != nil {
		return err
	}
	o := suite.Options{Jobs: s.jobs, Retries: s.retries}
	if o.Options, err = f.resolve(cmd); err != nil {
		return err
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	progress.Set("starting the browser")
	o.Done = func(outcome runner.Outcome, finished, total int) {
		progress.Clear()
		if !f.asJSON {
			console.PrintMember(cmd.OutOrStdout(), outcome.Report, outcome.Dir)
		}
		progress.Set(fmt.Sprintf("%d of %d specs done", finished, total))
	}
	browsers := f.options.Browsers()
	summary, err := suite.Run(cmd.Context(), plan, browsers, o)
	browsers.Close()
	progress.Clear()
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	return f.finishSuite(cmd, summary, o.Out)
}

// finishSuite reports a suite, and returns the error that the command ends with.
func (f *proofFlags) finishSuite(cmd *cobra.Command, summary *schema.Summary, dir string) error {
	err := f.gate.Report(textOutput(cmd, f.asJSON), summary, dir)
	if f.gate.ReportOnly {
		err = errors.Join(err, evidence.CheckSuiteKept(summary, dir, !f.sign.NoSign))
	}
	if f.zip != "" {
		err = errors.Join(err, evidence.Pack(dir, f.zip))
	}
	if f.asJSON {
		err = errors.Join(err, printJSON(cmd, summary))
	} else {
		console.PrintSummary(cmd.OutOrStdout(), summary, dir)
	}
	if err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	return f.gate.Exit(cmd.Context(), summary.Verdict, nil)
}

// textOutput is standard output, unless --json has taken that.
func textOutput(cmd *cobra.Command, asJSON bool) io.Writer {
	if asJSON {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}
