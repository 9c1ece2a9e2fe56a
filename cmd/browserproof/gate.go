package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"browserproof/internal/app/ci"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// gateFlags say how a CI system hears of the verdicts.
type gateFlags struct {
	junit      string
	reportOnly bool
}

func (f *gateFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.junit, "junit", "", "also write the results to this JUnit XML `FILE`")
	cmd.Flags().BoolVar(&f.reportOnly, "report-only", false, "exit 0 whatever the verdicts")
}

// begin removes earlier results, which must not pass for this run's.
func (f *gateFlags) begin() error {
	if f.junit == "" {
		return nil
	}
	data, err := os.ReadFile(f.junit)
	if err == nil && len(data) > 0 && !bytes.Contains(data, []byte("<testsuite")) {
		return fmt.Errorf("--junit: %s exists, and is no JUnit report\nname another file", f.junit)
	} else if err == nil {
		err = os.Remove(f.junit)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

// tell writes the JUnit file and, under GitHub Actions, the annotations and the step's summary.
func (f *gateFlags) tell(annotations io.Writer, summary *schema.Summary, dir string) (err error) {
	if ci.OnGitHub() {
		ci.Annotate(annotations, summary)
		err = ci.AddStepSummary(summary)
	}
	if f.junit == "" {
		return err
	}
	var data bytes.Buffer
	return errors.Join(err, ci.JUnit(&data, summary, dir), os.MkdirAll(filepath.Dir(f.junit), 0o777), os.WriteFile(f.junit, data.Bytes(), 0o666))
}

// exit gives the exit for a verdict. A signal is no verdict, so --report-only does not excuse it.
func (f *gateFlags) exit(cmd *cobra.Command, verdict schema.Verdict, cause error) error {
	switch {
	case cmd.Context().Err() != nil && verdict != schema.VerdictPassed:
		return exitWith(exitCannotCheck, cause)
	case verdict == schema.VerdictPassed || f.reportOnly:
		return nil
	case verdict == schema.VerdictFailed:
		return exitWith(exitNotProved, nil)
	}
	return exitWith(exitCannotCheck, cause)
}

// finish reports a suite and returns its exit. zip may be "".
func (f *gateFlags) finish(cmd *cobra.Command, summary *schema.Summary, dir, zip string, asJSON bool) error {
	annotations := cmd.OutOrStdout()
	if asJSON {
		annotations = cmd.ErrOrStderr()
	}
	err := f.tell(annotations, summary, dir)
	if zip != "" {
		err = errors.Join(err, packFile(dir, zip))
	}
	if asJSON {
		encoder := json.NewEncoder(plain.JSON(cmd.OutOrStdout()))
		encoder.SetIndent("", "  ")
		err = errors.Join(err, encoder.Encode(summary))
	} else {
		console.PrintSummary(cmd.OutOrStdout(), summary, dir)
	}
	if err != nil {
		return exitWith(exitCannotCheck, err)
	}
	return f.exit(cmd, summary.Verdict, nil)
}
