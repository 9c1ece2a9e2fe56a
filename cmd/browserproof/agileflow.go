package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/app/evidence"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// proveScenarios is run --agileflow.
func (f *proofFlags) proveScenarios(cmd *cobra.Command, args []string, s *suiteFlags) error {
	specs, err := f.loadScenarios(cmd, args, s)
	if err != nil {
		return err
	}
	o := agileflow.Options{Jobs: s.jobs}
	if o.Options, err = f.resolve(cmd); err != nil {
		return err
	}
	if cmd.Flags().Changed("retries") {
		o.Retries = &s.retries
	}
	out, finished := textOutput(cmd, f.asJSON), 0
	progress := console.NewProgress(cmd.ErrOrStderr())
	progress.Set("starting the browser")
	o.Done = func(result agileflow.Result, report *schema.Report) {
		progress.Clear()
		result.Print(out, report)
		finished++
		progress.Set(fmt.Sprintf("%d of %d scenarios done", finished, len(specs)))
	}
	browsers := f.options.Browsers()
	defer browsers.Close()
	summary, err := agileflow.Run(cmd.Context(), specs, browsers, o)
	progress.Clear()
	if summary != nil {
		err = errors.Join(err, f.finishScenarios(cmd, out, summary))
	}
	return fault.CannotCheck.Wrap(err)
}

func (f *proofFlags) loadScenarios(cmd *cobra.Command, args []string, s *suiteFlags) ([]*schema.Spec, error) {
	for _, flag := range []string{"out", "zip", "shard", "cdp", "update-baselines"} {
		if cmd.Flags().Changed(flag) {
			return nil, fmt.Errorf("--%s does not go with --agileflow\nscenarios also run without --agileflow, as ordinary specs", flag)
		}
	}
	if err := s.validate(cmd); err != nil {
		return nil, err
	}
	files, err := agileflow.Find(args)
	var specs []*schema.Spec
	for _, file := range files {
		spec, loadErr := f.load(cmd, file)
		if loadErr == nil && spec.Scenario == nil {
			cmd.PrintErrln(schema.Problem{File: file, Cause: "this is a browserproof spec, and no AgileFlow scenario", Hint: "run it without --agileflow"})
			loadErr = fault.Usage
		}
		specs, err = append(specs, spec), cmp.Or(err, loadErr)
	}
	if err != nil {
		return nil, err
	}
	if specs = s.Filter(specs); len(specs) == 0 {
		return nil, errors.New("no scenario has that tag or story")
	}
	return specs, nil
}

// finishScenarios reports a run and updates its stories. An interrupted run says nothing about them, so it leaves them alone.
func (f *proofFlags) finishScenarios(cmd *cobra.Command, out io.Writer, s *agileflow.Summary) error {
	summary := s.AsSuite()
	err := errors.Join(f.gate.Report(out, summary, s.Dir), evidence.CheckProofsKept(summary, !f.sign.NoSign))
	fmt.Fprintf(out, "%d of %d validated, %d with a warning, %d failed, %d not run\n", s.Validated, s.Total, s.Warnings, s.Failed, s.NotRun)
	if cmd.Context().Err() != nil {
		err = errors.Join(err, errors.New("interrupted"))
	} else {
		updateStories(cmd, out, s)
	}
	fmt.Fprintln(out, "evidence:", s.Dir)
	if f.asJSON {
		err = errors.Join(err, printJSON(cmd, s))
	}
	return err
}

func updateStories(cmd *cobra.Command, out io.Writer, s *agileflow.Summary) {
	updated, unknown, err := s.UpdateStatus(cmd.Context())
	if err != nil {
		cmd.PrintErrln(agileflow.StatusFile, "was not updated:", plain.Line(err.Error()))
	}
	if len(unknown) > 0 {
		cmd.PrintErrln(agileflow.StatusFile, "has no story", plain.Line(strings.Join(unknown, ", ")))
	}
	if len(updated) > 0 {
		fmt.Fprintln(out, "updated", plain.Line(strings.Join(updated, ", ")), "in", agileflow.StatusFile)
	}
}
