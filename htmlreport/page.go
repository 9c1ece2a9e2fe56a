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
	// Pages are the parts of the final page, and CloseUps all other pictures that no step shows.
	Pages, CloseUps []*figure
	Replay          *replay
	SpecText        string
	Hashes          []hash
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
	p.Reasons = reasons[:min(len(reasons), maxReasons)]
	p.MoreReasons = len(reasons) - len(p.Reasons)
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

// Circumstances hints at the cause of the first failure.
func (p *page) Circumstances() string {
	m := schema.Moment{URL: p.FinalURL}
	if len(p.Reasons) > 0 {
		c := p.Reasons[0]
		if i := phrase.MomentOf(c.Result, c.moments); i >= 0 {
			m = c.moments[i]
		}
	} else if len(p.Moments) > 0 {
		m = p.Moments[0]
		m.WaitedMs = 0 // That wait was the assertions', and none of them failed.
	}
	return phrase.Circumstances(p.Report, m)
}

// AtCheckpoints counts the checks that are shown with the steps.
func (p *page) AtCheckpoints() int { return len(p.all) - len(p.Checks) }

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
