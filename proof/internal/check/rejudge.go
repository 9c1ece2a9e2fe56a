package check

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"

	"browserproof/assert"
	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

// A Judgement is what this release's rules make of the recorded observations.
type Judgement struct {
	// Rejudged counts the results that were worked out again, checkpoints
	// included. Withheld counts those that rest on a secret, and are the signer's word.
	Rejudged int `json:"rejudged"`
	Withheld int `json:"withheld"`
	// Differences say where the rules disagree with the report. With any, the proof does not pass.
	Differences []string `json:"differences"`
	// Warnings are the report's, and then those of kinds that only the rules of today give.
	Warnings []schema.Warning `json:"warnings"`
}

// rejudge works out the verdict again from the recorded observations. It judges a
// second copy of the report, decoded from content, because judging overwrites results.
func rejudge(recorded *schema.Report, content []byte, folder fs.FS, signed layout.Digests) *Judgement {
	j := &Judgement{Differences: []string{}, Warnings: append([]schema.Warning{}, recorded.Warnings...)}
	var again schema.Report
	claim, err := recorded.Claim()
	if err == nil {
		err = json.Unmarshal(content, &again)
	}
	if err != nil {
		j.Differences = append(j.Differences, "the recorded spec is refused: "+err.Error())
		return j
	}
	recompare(claim, &again, folder, signed)
	assert.Conclude(claim, &again)
	for i, step := range recorded.Steps {
		j.compare(step.Assertions, again.Steps[i].Assertions)
	}
	j.compare(recorded.Assertions, again.Assertions)
	if again.Verdict != recorded.Verdict {
		j.Differences = append(j.Differences, fmt.Sprintf("the verdict was %q, and is now %q", recorded.Verdict, again.Verdict))
	}
	for _, warning := range again.Warnings {
		if !slices.ContainsFunc(recorded.Warnings, func(w schema.Warning) bool { return w.Code == warning.Code }) {
			j.Warnings = append(j.Warnings, warning)
		}
	}
	return j
}

// compare looks at statuses alone, since the wording of a result may change between releases.
func (j *Judgement) compare(recorded, again []schema.Result) {
	if len(recorded) > len(again) {
		j.Differences = append(j.Differences, fmt.Sprintf("there are %d results for %d assertions", len(recorded), len(again)))
	}
	for i, was := range recorded[:min(len(recorded), len(again))] {
		if was.Observation.Withheld {
			j.Withheld++
			continue
		}
		j.Rejudged++
		if now := again[i]; now.Status != was.Status || now.Passed != was.Passed {
			j.Differences = append(j.Differences, fmt.Sprintf("%s was recorded as %s, and is now %s", now.Expected, was.Status, now.Status))
		}
	}
}
