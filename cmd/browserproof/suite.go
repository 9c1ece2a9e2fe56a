package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/limits"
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
	if len(args) != 1 || slices.ContainsFunc([]string{"retries", "tag", "story", "shard"}, cmd.Flags().Changed) {
		return true
	}
	info, err := os.Stat(args[0])
	return err == nil && info.IsDir() || err != nil && strings.ContainsAny(args[0], "*?[{")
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

// runSuite proves specs as a suite, and tells done of each attempt as it ends.
func (f *proofFlags) runSuite(cmd *cobra.Command, specs []*schema.Spec, s *suiteFlags, done func(runner.Outcome)) (*schema.Summary, error) {
	plan, err := suite.NewPlan(specs, s.Choice)
	if err != nil {
		return nil, err
	}
	options, err := f.begin(cmd)
	if err != nil {
		return nil, err
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	defer progress.Clear()
	progress.Set("starting the browser")
	browsers := f.browsers()
	defer browsers.Close()
	summary, err := suite.Run(cmd.Context(), plan, browsers, suite.Options{
		Options: options, Jobs: s.jobs, Retries: s.retries,
		Done: func(outcome runner.Outcome, finished, total int) {
			progress.Clear()
			done(outcome)
			progress.Set(fmt.Sprintf("%d of %d specs done", finished, total))
		},
	})
	if err != nil {
		return nil, exitWith(exitCannotCheck, err)
	}
	return summary, nil
}

func (f *proofFlags) proveSuite(cmd *cobra.Command, args []string, s *suiteFlags) error {
	if err := s.validate(cmd); err != nil {
		return err
	}
	specs, err := f.loadAll(cmd, args)
	if err != nil {
		return err
	}
	summary, err := f.runSuite(cmd, specs, s, func(outcome runner.Outcome) {
		if !f.asJSON {
			console.PrintMember(cmd.OutOrStdout(), outcome.Report, outcome.Dir)
		}
	})
	if err != nil {
		return err
	}
	return f.gate.finish(cmd, summary, f.options.Out, f.zip, f.asJSON)
}
