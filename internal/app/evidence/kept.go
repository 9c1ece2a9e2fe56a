package evidence

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"browserproof/schema"
)

// CheckProofsKept returns an error if a proof that counts was not written, or not
// signed although it was to be. A run that exits 0 whatever its verdicts has only its evidence to show.
func CheckProofsKept(summary *schema.Summary, signed bool) error {
	for _, entry := range summary.Specs {
		for i, attempt := range entry.Attempts {
			replaced := entry.Score == nil && i < len(entry.Attempts)-1
			lost := func(p schema.Attempt) bool { return p.Dir == "" || signed && p.BundleSHA256 == "" }
			if replaced || attempt.Verdict == schema.VerdictSkipped || !slices.ContainsFunc(attempt.Proofs(), lost) {
				continue
			}
			cause := ""
			if len(attempt.Reasons) > 0 {
				cause = "\n" + attempt.Reasons[0].Message
			}
			return fmt.Errorf("the evidence of %s could not be written or signed%s", entry.Label(), cause)
		}
	}
	return nil
}

// CheckSuiteKept is [CheckProofsKept] for a suite in dir, whose summary has a signature of its own.
func CheckSuiteKept(summary *schema.Summary, dir string, signed bool) error {
	if info, err := os.Stat(filepath.Join(dir, "proof.sigstore.json")); signed && (err != nil || !info.Mode().IsRegular()) {
		return fmt.Errorf("the summary could not be signed\n%s", summary.Error)
	}
	return CheckProofsKept(summary, signed)
}
