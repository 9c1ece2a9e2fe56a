package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/leaf/plain"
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
	if o.Options, err = f.begin(cmd); err != nil {
		return err
	}
	if cmd.Flags().Changed("retries") {
		o.Retries = &s.retries
	}
	out, finished := cmd.OutOrStdout(), 0
	if f.asJSON {
		out = cmd.ErrOrStderr()
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	progress.Set("starting the browser")
	o.Done = func(result agileflow.Result, report *schema.Report) {
		progress.Clear()
		printScenario(out, result, report)
		finished++
		progress.Set(fmt.Sprintf("%d of %d scenarios done", finished, len(specs)))
	}
	browsers := f.browsers()
	defer browsers.Close()
	summary, err := agileflow.Run(cmd.Context(), specs, browsers, o)
	progress.Clear()
	if summary != nil {
		err = errors.Join(err, f.finishScenarios(cmd, out, summary))
	}
	if err != nil {
		return exitWith(exitCannotCheck, err)
	}
	return nil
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
			loadErr = exitWith(exitUsage, nil)
		}
		specs, err = append(specs, spec), cmp.Or(err, loadErr)
	}
	if err != nil {
		return nil, err
	}
	specs = slices.DeleteFunc(specs, func(spec *schema.Spec) bool {
		tagged := slices.ContainsFunc(spec.Tags, func(tag string) bool { return slices.Contains(s.Tags, tag) })
		return len(s.Tags) > 0 && !tagged || len(s.Stories) > 0 && !slices.Contains(s.Stories, spec.Story)
	})
	if len(specs) == 0 {
		return nil, errors.New("no scenario has that tag or story")
	}
	return specs, nil
}

func printScenario(w io.Writer, r agileflow.Result, report *schema.Report) {
	remarks := fmt.Sprintf("%d%% pass rate", int(r.PassRate*1000+0.5)/10)
	if r.ErrorType != "" {
		remarks = r.ErrorType + " error"
	} else if r.Flaky {
		remarks += ", flaky"
	}
	status := strings.ToUpper(strings.ReplaceAll(r.Status, "_", " "))
	fmt.Fprintln(w, plain.Line(strings.TrimSpace(fmt.Sprintf("%-9s %s: %s (%s) %s", status, r.TestID, r.Name, remarks, r.StoryID))))
	if !report.Passed {
		fmt.Fprintf(w, "%s\n  report: %sreport.html\n", console.Failures(report), r.EvidencePath)
		return
	}
	for _, warning := range report.Warnings {
		fmt.Fprintf(w, "  ! warning %s: %s\n", warning.Code, plain.Line(warning.Message))
	}
}

// finishScenarios leaves the stories as they were after a signal, which says nothing about them.
func (f *proofFlags) finishScenarios(cmd *cobra.Command, out io.Writer, s *agileflow.Summary) error {
	asSuite := &schema.Summary{StartedAt: s.Timestamp, FinishedAt: time.Now(), Plan: schema.Plan{Specs: s.Total}, Specs: s.Entries}
	asSuite.Conclude()
	err := f.gate.tell(out, asSuite, s.Dir)
	fmt.Fprintf(out, "%d of %d validated, %d with a warning, %d failed, %d not run\n", s.Validated, s.Total, s.Warnings, s.Failed, s.NotRun)
	if cmd.Context().Err() != nil {
		err = errors.Join(err, errors.New("interrupted"))
	} else {
		updateStories(cmd, out, s)
	}
	fmt.Fprintln(out, "evidence:", s.Dir)
	if f.asJSON {
		encoder := json.NewEncoder(plain.JSON(cmd.OutOrStdout()))
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(s))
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
