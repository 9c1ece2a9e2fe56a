package playwright

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"browserproof/internal/app/suite"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// A Destination is the suite that a run's proofs go into.
type Destination struct {
	Out    string
	Signed bool
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9]+`)

// folder names a proof within the suite. Both numbers count from 1. The digest keeps tests of one title apart.
func (t Test) folder(attempt, proof int) string {
	slug := strings.Trim(unsafeInName.ReplaceAllString(t.Title, "-"), "-")
	name := fmt.Sprintf("%.60s-%.5x-%d", slug, sha256.Sum256([]byte(t.ID+"\x00"+t.Variant)), proof)
	if attempt > 1 {
		name += fmt.Sprint("-attempt-", attempt)
	}
	return "proofs/" + strings.TrimPrefix(name, "-")
}

// adopt copies the call's evidence to the folder dir of the suite, and sums it up. story is that of its spec.
func (c Call) adopt(to Destination, dir string) (proof schema.Attempt, story string) {
	outcome, err := readProof(c.Dir, to.Signed)
	if err == nil {
		err = os.CopyFS(filepath.Join(to.Out, dir), os.DirFS(c.Dir))
	}
	if err != nil {
		return schema.Attempt{Verdict: schema.VerdictError, Reasons: []schema.Reason{{Line: c.Line, Message: err.Error()}}}, ""
	}
	// The entry's file is the test's, in which the spec's own lines mean nothing.
	proof = suite.NewAttempt(outcome, dir)
	for i := range proof.Reasons {
		proof.Reasons[i].Line = c.Line
	}
	for i := range proof.Warnings {
		proof.Warnings[i].Line = c.Line
	}
	if claim, err := outcome.Report.Claim(); err == nil {
		story = claim.Story
	}
	return proof, story
}

var errNoEvidence = errors.New("prove left no evidence: it was refused, or the test ended before it did")

func readProof(dir string, signed bool) (runner.Outcome, error) {
	outcome := runner.Outcome{Report: &schema.Report{}, Dir: dir}
	report, err := os.ReadFile(filepath.Join(dir, "report.json"))
	if errors.Is(err, fs.ErrNotExist) {
		return outcome, errNoEvidence
	} else if err == nil {
		err = json.Unmarshal(report, outcome.Report)
	}
	if err != nil {
		return outcome, fmt.Errorf("the evidence of prove cannot be read: %w", err)
	}
	outcome.ReportSHA256 = fmt.Sprintf("%x", sha256.Sum256(report))
	if bundle, err := os.ReadFile(filepath.Join(dir, "proof.sigstore.json")); err == nil {
		outcome.BundleSHA256 = fmt.Sprintf("%x", sha256.Sum256(bundle))
	} else if signed && outcome.Report.Verdict != schema.VerdictError {
		return outcome, errNoEvidence
	}
	return outcome, nil
}
