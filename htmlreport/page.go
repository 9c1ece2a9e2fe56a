package htmlreport

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// maxReasons keeps the explanation of a failure on the first screen.
const maxReasons = 4

// A page is all that report.html shows.
type page struct {
	*outcome
	// Reasons are the first checks that account for a failure; MoreReasons counts the rest.
	Reasons     []*check
	MoreReasons int
	Strictly    bool
	// Causes are the likely ones, and OtherCauses counts what else went wrong. Waited is how long a failed check waited, or "".
	Causes      []cause
	OtherCauses int
	Waited      string
	Records     []*diagnostic
	// Pages are the parts of the final page, and CloseUps all other pictures that no step shows.
	Pages, CloseUps []*figure
	Replay          *replay
	// SpecText is the claim, and Hashes are those of the files.
	SpecText string
	Hashes   []hash
}

type hash struct{ Path, SHA256 string }

func newPage(r *schema.Report, files map[string][]byte, out io.Writer) (*page, error) {
	p := &page{outcome: newOutcome(r), Strictly: phrase.FailedByWarnings(r)}
	if err := p.addFigures(files, out); err != nil {
		return nil, err
	}
	reasons := p.with(schema.StatusFailed)
	if len(reasons) == 0 && p.FailedStep() == nil && r.Error == "" {
		reasons = p.with(schema.StatusUnchecked)
	}
	if p.Written > 0 {
		reasons = slices.DeleteFunc(reasons, func(c *check) bool { return c.Comparison == nil })
	}
	p.Reasons = reasons[:min(len(reasons), maxReasons)]
	p.MoreReasons = len(reasons) - len(p.Reasons)
	p.addDiagnostics()
	if len(r.Spec) > 0 {
		var spec bytes.Buffer
		if err := json.Indent(&spec, r.Spec, "", "  "); err != nil {
			return nil, fmt.Errorf("the report's spec is not JSON: %w", err)
		}
		p.SpecText = spec.String()
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		p.Hashes = append(p.Hashes, hash{path, fmt.Sprintf("%x", sha256.Sum256(files[path]))})
	}
	return p, nil
}

// AtCheckpoints counts the checks that are shown with the steps.
func (p *page) AtCheckpoints() int { return len(p.all) - len(p.Checks) }

// Accept is the command that accepts the pictures of the comparisons that failed, or "".
func (p *page) Accept() string {
	if i := slices.IndexFunc(p.all, func(c *check) bool { return c.Accept != "" }); i >= 0 {
		return p.all[i].Accept
	}
	return ""
}

// CheckAt is the one check on a line of the spec, or nil.
func (p *page) CheckAt(line int) *check {
	var found *check
	for _, c := range p.all {
		if line > 0 && c.Line == line {
			if found != nil {
				return nil
			}
			found = c
		}
	}
	return found
}
