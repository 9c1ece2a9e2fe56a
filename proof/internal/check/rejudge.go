package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"browserproof/assert"
	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

// A Judgement is what the recorded observations come to, by the rules that the evidence was made under.
type Judgement struct {
	// Rejudged counts the results that were worked out again, checkpoints
	// included. Withheld counts those that rest on a secret, and are the signer's word.
	Rejudged int `json:"rejudged"`
	Withheld int `json:"withheld"`
	// Differences say where the rules disagree with the report. With any, the proof does not pass.
	Differences []string `json:"differences"`
	// Warnings are the report's, and then those of other kinds that verifying it gave.
	Warnings []schema.Warning `json:"warnings"`
	// Today says what this release's rules would judge differently, if the evidence
	// was made under earlier ones. It does not keep the proof from passing.
	Today []string `json:"today,omitempty"`
}

// rulesOf returns the version of the rules that a report was made under. One that names none has the first.
func rulesOf(report *schema.Report) int { return max(report.RulesVersion, 1) }

// checkRules refuses evidence of later rules. They may rest on observations that this
// release cannot read, so that its own rules would pass what those do not.
func checkRules(report *schema.Report) error {
	if report.RulesVersion <= assert.RulesVersion {
		return nil
	}
	return fmt.Errorf("%w: the proof was judged by rules of version %d, and this release knows them up to version %d\nverify it with a newer browserproof",
		errors.ErrUnsupported, report.RulesVersion, assert.RulesVersion)
}

// rejudge works out the verdict again by the report's own rules, and notes where today's differ.
func rejudge(recorded *schema.Report, content []byte, folder fs.FS, signed layout.Digests) *Judgement {
	j := rejudgeUnder(rulesOf(recorded), recorded, content, folder, signed)
	if rulesOf(recorded) == assert.RulesVersion || len(j.Differences) > 0 {
		return j
	}
	now := rejudgeUnder(assert.RulesVersion, recorded, content, folder, signed)
	j.Today = append(j.Today, now.Differences...)
	for _, warning := range now.Warnings {
		if !hasCode(j.Warnings, warning.Code) {
			j.Today = append(j.Today, fmt.Sprintf("there is now a warning %s: %s", warning.Code, warning.Message))
		}
	}
	return j
}

// rejudgeUnder judges a second copy of the report, decoded from content, because judging overwrites results.
func rejudgeUnder(rules int, recorded *schema.Report, content []byte, folder fs.FS, signed layout.Digests) *Judgement {
	j := &Judgement{Differences: []string{}, Warnings: append([]schema.Warning{}, recorded.Warnings...)}
	var again schema.Report
	claim, err := recorded.Claim()
	if err == nil {
		err = json.Unmarshal(content, &again)
	}
	if err == nil {
		recompare(claim, &again, folder, signed)
		err = assert.ConcludeUnder(rules, claim, &again)
	}
	if err != nil {
		j.Differences = append(j.Differences, "the recorded spec is refused: "+err.Error())
		return j
	}
	for i, step := range recorded.Steps {
		j.compare(step.Assertions, again.Steps[i].Assertions)
	}
	j.compare(recorded.Assertions, again.Assertions)
	if again.Verdict != recorded.Verdict {
		j.Differences = append(j.Differences, fmt.Sprintf("the verdict was %q, and is now %q", recorded.Verdict, again.Verdict))
	}
	for _, warning := range again.Warnings {
		if !hasCode(recorded.Warnings, warning.Code) {
			j.Warnings = append(j.Warnings, warning)
		}
	}
	return j
}

func hasCode(warnings []schema.Warning, code string) bool {
	return slices.ContainsFunc(warnings, func(w schema.Warning) bool { return w.Code == code })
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
