package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A suite's folder has a signed summary and its index, and under proofs/ a folder for each proof.
const (
	SummaryFile = "summary.json"
	IndexFile   = "index.html"
	ProofsDir   = "proofs"
)

// ProofDirName matches the folders that a suite's proofs may have.
var ProofDirName = regexp.MustCompile(`^` + ProofsDir + `/[\w-]+$`)

// ReadSummary reads a suite's summary without verifying it. It returns false if there
// is none, or if summary.json is another tool's.
func ReadSummary(folder fs.FS) (summary *schema.Summary, ok bool) {
	data, err := ReadFile(folder, SummaryFile, "")
	ok = err == nil && json.Unmarshal(data, &summary) == nil && summary != nil && summary.FormatVersion > 0 && summary.Plan.SHA256 != ""
	return summary, ok
}

// ProofDirs returns the sorted folders of the proofs that a summary names.
func ProofDirs(summary *schema.Summary) (dirs []string, err error) {
	for _, entry := range summary.Specs {
		for _, attempt := range entry.Proofs() {
			if attempt.Dir != "" && !ProofDirName.MatchString(attempt.Dir) {
				return nil, fmt.Errorf("%q cannot be the folder of a proof", attempt.Dir)
			} else if attempt.Dir != "" {
				dirs = append(dirs, attempt.Dir)
			}
		}
	}
	if slices.Sort(dirs); len(slices.Compact(slices.Clone(dirs))) != len(dirs) || len(dirs) > limits.SuiteProofs {
		return nil, errors.New("it names a proof twice, or too many proofs")
	}
	return dirs, nil
}

// SuiteResult is [ResultOf] for a suite.
func SuiteResult(summary *schema.Summary) string {
	if summary.Passed {
		return "PASSED"
	}
	return "FAILED"
}
