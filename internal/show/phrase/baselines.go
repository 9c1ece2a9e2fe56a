package phrase

import (
	"encoding/json"
	"slices"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// BaselinesWritten counts the baselines that r wrote, if that is all that kept it from passing, and else returns 0.
func BaselinesWritten(r *schema.Report) (count int) {
	results := slices.Clone(r.Assertions)
	for _, s := range r.Steps {
		if s.Error != "" {
			return 0
		}
		results = append(results, s.Assertions...)
	}
	for _, res := range results {
		if res.Status == schema.StatusFailed || r.Verdict != schema.VerdictFailed {
			return 0
		}
		for _, o := range res.Observation.Parts() {
			if o.Visual != nil && o.Visual.Written {
				count++
			}
		}
	}
	return count
}

// AcceptCommand returns the command that makes a failed comparison's picture its baseline. It is "" for any other result.
func AcceptCommand(r *schema.Report, res *schema.Result) string {
	var written struct{ Not bool }
	_ = json.Unmarshal(res.Assertion, &written) // Without the assertion, the command is still worth showing.
	compared := slices.ContainsFunc(res.Observation.Parts(), func(o *schema.Observation) bool { return o.Visual != nil })
	if res.Status != schema.StatusFailed || !compared || written.Not || r.SpecFile == "" {
		return ""
	}
	words := []string{"browserproof", "run", r.SpecFile, "--update-baselines"}
	if r.Inputs.Environment != "" {
		words = append(words, "--env", r.Inputs.Environment)
	} else if r.Inputs.BaseURL != "" {
		words = append(words, "--base-url", r.Inputs.BaseURL)
	}
	if name := browsername.OfVersion(r.Browser.Version); name == browsername.Firefox || name != "" && r.Inputs.OutrankedBrowser != "" {
		words = append(words, "--browser", name)
	}
	return Command(&schema.Agent{Command: words})
}
