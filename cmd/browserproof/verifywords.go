package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/proof"
	"browserproof/schema"
)

func printVerification(w io.Writer, path string, v *proof.Verification, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(plain.JSON(w))
		encoder.SetIndent("", "  ")
		return encoder.Encode(v)
	}
	var lines []string
	if v.Summary != nil {
		lines = suiteLines(v)
	} else if v.Authentic {
		lines = authenticLines(v)
	} else {
		lines = []string{"NOT AUTHENTIC " + path}
		if onlyUnwanted(v) {
			lines = []string{"NOT THE PROOF REQUIRED " + path, "  ✓ it is unchanged, and signed by someone you trust"}
		}
		for _, problem := range v.Problems {
			lines = append(lines, crossed(problem.Message)...)
		}
	}
	const shown = 20
	for _, name := range v.Unsigned[:min(shown, len(v.Unsigned))] {
		lines = append(lines, "  ! not signed, and no part of the proof: "+name)
	}
	if more := len(v.Unsigned) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("  ! and %d more, which --json lists", more))
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, plain.Line(line)); err != nil {
			return err
		}
	}
	return nil
}

func authenticLines(v *proof.Verification) []string {
	r := v.Report
	headline := "AUTHENTIC, NOT A PASS "
	if v.Passed {
		headline = "AUTHENTIC PASS "
	}
	address := r.FinalURL
	if address == "" {
		address = r.URL
	}
	lines := append([]string{headline + address}, signerLines(v)...)
	lines = append(lines,
		fmt.Sprintf("  ✓ all %d signed files are there and unchanged", len(v.Files)),
		"  "+recordedVerdict(r),
	)
	lines = append(lines, judgementLines(v.Judgement, r.RulesVersion)...)
	for _, met := range v.Met {
		lines = append(lines, "  ✓ "+met)
	}
	for _, assumed := range v.Assumed {
		lines = append(lines, "    not compared: "+assumed)
	}
	if r.Passed && !v.Passed && len(v.Judgement.Differences) == 0 {
		lines = append(lines, "  ✗ --strict refuses what is marked ! below")
	}
	for _, fact := range [][2]string{{"claim", r.Name}, {"spec", r.SpecFile}, {"commit", r.Commit}, {"CI run", r.CIRun}} {
		if fact[1] != "" {
			lines = append(lines, "    "+fact[0]+": "+fact[1])
		}
	}
	for _, warning := range v.Judgement.Warnings {
		lines = append(lines, fmt.Sprintf("  ! warning %s: %s", warning.Code, warning.Message))
	}
	return lines
}

func suiteLines(v *proof.Verification) []string {
	s, headline := v.Summary, "AUTHENTIC, NOT A PASS "
	if v.Passed {
		headline = "AUTHENTIC PASS "
	}
	lines := append([]string{headline + phrase.Totals(s.Totals)}, signerLines(v)...)
	lines = append(lines, fmt.Sprintf("  ✓ all %d signed files are there and unchanged", len(v.Files)))
	lines = append(lines, judgementLines(v.Judgement, assert.RulesVersion)...)
	if s.Shard != nil {
		lines = append(lines, fmt.Sprintf("  ! this is only shard %d of %d; merge joins them", s.Shard.Index, s.Shard.Total))
	}
	if s.Error != "" {
		lines = append(lines, crossed(s.Error)...)
	}
	for _, entry := range s.Specs {
		if entry.Verdict != schema.VerdictPassed {
			lines = append(lines, fmt.Sprintf("  ✗ %s: %s", entry.File, entry.Verdict))
		}
	}
	for _, warning := range v.Judgement.Warnings {
		lines = append(lines, fmt.Sprintf("  ! warning %s: %s", warning.Code, warning.Message))
	}
	return lines
}

// crossed sets out a fault, with its hints below it.
func crossed(message string) []string {
	return strings.Split("  ✗ "+strings.ReplaceAll(message, "\n", "\n      "), "\n")
}

func judgementLines(j *proof.Judgement, recordedRules int) (lines []string) {
	switch {
	case len(j.Differences) > 0:
		lines = crossed(fmt.Sprintf("this release's rules (version %d) judge the evidence differently than the signer's (version %d)\n%s",
			assert.RulesVersion, recordedRules, strings.Join(j.Differences, "\n")))
	case j.Rejudged > 0:
		lines = []string{fmt.Sprintf("  ✓ worked out again from the observations, with the same outcome: %d of %d results", j.Rejudged, j.Rejudged+j.Withheld)}
	}
	if j.Withheld > 0 {
		lines = append(lines, fmt.Sprintf("    the signer's word, since a secret was withheld: %d of %d results", j.Withheld, j.Rejudged+j.Withheld))
	}
	return lines
}

func recordedVerdict(r *schema.Report) string {
	if r.Verdict == schema.VerdictError {
		cause, _, _ := strings.Cut(r.Error, "\n")
		return "✗ the run could not check the page: " + cause
	}
	held := 0
	for _, result := range r.Assertions {
		if result.Passed {
			held++
		}
	}
	count := fmt.Sprintf("%d of %d assertions held", held, len(r.Assertions))
	if r.Passed {
		return "✓ the run passed: " + count
	}
	if slices.ContainsFunc(r.Steps, func(s schema.StepResult) bool {
		return s.Status == schema.StatusFailed || s.Status == schema.StatusUnchecked
	}) {
		count = "a step failed or was not checked, and " + count
	}
	return "✗ the run failed: " + count + "; report.html says why"
}
