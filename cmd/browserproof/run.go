package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/job"
)

type runFlags struct {
	job.Job
	suite            job.Suite
	agileFlow, watch bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SPEC|FOLDER|PATTERN...]",
		Short: "Check a page against a spec, and leave signed evidence",
		Long: `Run opens the spec's address in a fresh browser, does its steps, and checks its
assertions as a person would see the page. It leaves a report, pictures and a
signature in the evidence folder, whatever the verdict. Given several specs, a
folder or a pattern, it makes a proof of each and signs a summary.

In a project (a browserproof.yaml in this folder or above it), run starts the
project's server unless it answers, and with no argument runs all its specs.

Exit codes: 0 proved, 1 not proved, 2 bad usage or a bad spec, 3 could not check.`,
		Example: `  browserproof run spec.json
  browserproof run checkout.yaml --base-url https://staging.example.com -o evidence
  browserproof run --env staging --tag '!slow'
  browserproof run --browser firefox
  browserproof run --watch
  browserproof run spec.json --cdp 9222 --tab /checkout
  browserproof run specs --tag smoke --retries 1 --junit results.xml
  browserproof run spec.json --strict --json | jq .verdict`,
		RunE: f.run,
	}
	registerProof(cmd, &f.Job)
	registerTab(cmd, &f.Source.Tab)
	registerGate(cmd, &f.Gate)
	registerChoice(cmd, &f.suite.Choice)
	flags := cmd.Flags()
	flags.IntVarP(&f.suite.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "run `N` specs at a time")
	flags.IntVar(&f.suite.Retries, "retries", 0, "try a spec that does not pass up to `N` more times; a later pass is reported as flaky")
	flags.BoolVar(&f.suite.LastFailed, "last-failed", false, "run only the specs that did not pass in the run that the evidence folder holds")
	flags.BoolVar(&f.watch, "watch", false, "run again whenever a spec, a flow or the project file changes, until Ctrl-C")
	flags.BoolVar(&f.agileFlow, "agileflow", false, "run AgileFlow's browser-qa scenarios, write its results and status, and exit 0 whatever the verdicts")
	flags.StringVar(&f.Options.Answer, "answer", "", "the `TEXT` that an agent gave as its answer, for the spec's answer assertions")
	// Only run has this flag, because an agent's work must not become its own baseline.
	flags.BoolVar(&f.Options.UpdateBaselines, "update-baselines", false, "write the baselines that are missing or differ; a run that writes one does not pass")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.parse(cmd); err != nil {
		// Bad usage must not leave the last run's results either.
		return errors.Join(err, f.Gate.Begin())
	}
	defer f.Close()
	switch {
	case f.agileFlow && cmd.Flags().Changed("retries"):
		return f.RunScenarios(cmd.Context(), args, f.suite, &f.suite.Retries)
	case f.agileFlow:
		return f.RunScenarios(cmd.Context(), args, f.suite, nil)
	case f.watch:
		return f.Watch(cmd.Context(), args, f.suite)
	}
	return f.Run(cmd.Context(), args, f.suite)
}

func (f *runFlags) parse(cmd *cobra.Command) error {
	given := cmd.Flags().Changed
	for _, flag := range []string{"out", "zip", "shard", "cdp", "update-baselines", "watch", "last-failed"} {
		if f.agileFlow && given(flag) {
			return fmt.Errorf("--%s does not go with --agileflow\nscenarios also run without --agileflow, as ordinary specs", flag)
		}
	}
	if err := completeChoice(cmd, &f.suite.Choice); err != nil {
		return err
	}
	f.suite.Wanted = f.suite.LastFailed || slices.ContainsFunc([]string{"retries", "tag", "story", "shard"}, given)
	return prepareJob(cmd, &f.Job)
}
