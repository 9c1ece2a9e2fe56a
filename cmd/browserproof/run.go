package main

import (
	"errors"

	"github.com/spf13/cobra"

	"browserproof"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
)

func runCommand() *cobra.Command {
	var f proofFlags
	var many suiteFlags
	var agileFlow bool
	cmd := &cobra.Command{
		Use:   "run SPEC|FOLDER|PATTERN...",
		Short: "Check a page against a spec, and leave signed evidence",
		Long: `Run opens the spec's address in a fresh browser, does its steps, and checks its
assertions as a person would see the page. It leaves a report, pictures and a
signature in the evidence folder, whatever the verdict. Given several specs, a
folder or a pattern, it makes a proof of each and signs a summary.

Exit codes: 0 proved, 1 not proved, 2 bad usage or a bad spec, 3 could not check.`,
		Example: `  browserproof run spec.json
  browserproof run checkout.yaml --base-url https://staging.example.com -o evidence
  browserproof run spec.json --cdp 9222 --tab /checkout
  browserproof run specs --tag smoke --retries 1 --junit results.xml
  browserproof run spec.json --strict --json | jq .verdict`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if agileFlow {
				return f.proveScenarios(cmd, args, &many)
			}
			if len(args) == 0 {
				return errors.New("run takes a spec, or a folder of them\nfor example: browserproof run spec.json")
			}
			// A spec that cannot be loaded must not leave the last run's results either.
			if err := f.gate.Begin(); err != nil {
				return err
			}
			if many.wanted(cmd, args) {
				return f.proveSuite(cmd, args, &many)
			}
			return f.proveOne(cmd, args[0])
		},
	}
	f.register(cmd)
	registerTab(cmd, &f.source.Tab)
	registerGate(cmd, &f.gate)
	many.register(cmd)
	cmd.Flags().BoolVar(&agileFlow, "agileflow", false, "run AgileFlow's browser-qa scenarios, write its results and status, and exit 0 whatever the verdicts")
	// Only run has this flag, because an agent's work must not become its own baseline.
	cmd.Flags().BoolVar(&f.options.UpdateBaselines, "update-baselines", false, "write the baselines that are missing or differ; a run that writes one does not pass")
	return cmd
}

func (f *proofFlags) proveOne(cmd *cobra.Command, path string) error {
	spec, err := f.load(cmd, path)
	if err != nil {
		return err
	}
	o, err := f.begin(cmd)
	if err != nil {
		return err
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	o.Progress = progress.Set
	var result *browserproof.Result
	if tab := browserproof.Tab(f.source.Tab); tab.Endpoint != "" {
		result, err = browserproof.ProveTab(cmd.Context(), spec, tab, browserproof.Options(o))
	} else {
		result, err = browserproof.Prove(cmd.Context(), spec, browserproof.Options(o))
	}
	progress.Clear()
	if result == nil {
		return err
	}
	return f.finishProof(cmd, spec, runner.Outcome{Report: result.Report, Dir: result.Dir})
}
