// Package ci reports verdicts to the CI system that runs the proofs.
package ci

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"browserproof/internal/run/fault"
	"browserproof/schema"
)

// A Gate says how a CI system hears of the verdicts.
type Gate struct {
	// JUnit is the file for the results, or "" for none.
	JUnit string
	// ReportOnly lets the job succeed whatever the verdicts.
	ReportOnly bool
}

// Begin removes earlier results, which must not pass for this run's.
func (g Gate) Begin() error {
	if g.JUnit == "" {
		return nil
	}
	data, err := os.ReadFile(g.JUnit)
	if err == nil && len(data) > 0 && !bytes.Contains(data, []byte("<testsuite")) {
		return fmt.Errorf("--junit: %s exists, and is no JUnit report\nname another file", g.JUnit)
	} else if err == nil {
		err = os.Remove(g.JUnit)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--junit: %w", err)
	}
	return nil
}

// Report writes the JUnit file and, under GitHub Actions, the annotations and the step's summary.
func (g Gate) Report(annotations io.Writer, summary *schema.Summary, dir string) (err error) {
	if OnGitHub() {
		Annotate(annotations, summary)
		err = AddStepSummary(summary)
	}
	if g.JUnit == "" {
		return err
	}
	var data bytes.Buffer
	return errors.Join(err, JUnit(&data, summary, dir), os.MkdirAll(filepath.Dir(g.JUnit), 0o777), os.WriteFile(g.JUnit, data.Bytes(), 0o666))
}

// Exit returns the error with which a command ends after a verdict. cause, which
// may be nil, says why there was no check. ReportOnly does not cover a run that
// was interrupted, since that has no verdict.
func (g Gate) Exit(ctx context.Context, verdict schema.Verdict, cause error) error {
	switch interrupted := ctx.Err() != nil; {
	case verdict == schema.VerdictPassed || g.ReportOnly && !interrupted:
		return nil
	case verdict == schema.VerdictFailed && !interrupted:
		return fault.NotProved
	case cause == nil:
		return fault.CannotCheck
	}
	return fault.CannotCheck.Wrap(cause)
}
