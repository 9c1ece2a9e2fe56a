package evidence

import (
	"fmt"
	"os"
	"path/filepath"

	"browserproof/schema"
)

// CheckProofsKept returns an error if the last proof of some spec was not written, or not
// signed although it was to be. A run that exits 0 whatever its verdicts has only its evidence to show.
func CheckProofsKept(summary *schema.Summary, signed bool) error {
	for _, entry := range summary.Specs {
		if len(entry.Attempts) == 0 {
			continue
		}
		last := entry.Last()
		if last.Dir != "" && (!signed || last.BundleSHA256 != "") {
			continue
		}
		cause := ""
		if len(last.Reasons) > 0 {
			cause = "\n" + last.Reasons[0].Message
		}
		return fmt.Errorf("the evidence of %s could not be written or signed%s", entry.Label(), cause)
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
