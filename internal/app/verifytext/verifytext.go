// Package verifytext puts the outcome of verifying a proof into words.
package verifytext

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
	"browserproof/proof"
	"browserproof/schema"
)

// Print writes what was established about the evidence at path.
func Print(w io.Writer, path string, v *proof.Verification) error {
	var lines []string
	if v.Summary != nil {
		lines = suiteLines(v)
	} else if v.Authentic {
		lines = proofLines(v)
	} else {
		lines = []string{"NOT AUTHENTIC " + path}
		if onlyRequirementsFail(v) {
			lines = []string{"NOT THE PROOF REQUIRED " + path, "  ✓ it is unchanged, and signed by someone you trust"}
		}
		for _, problem := range v.Problems {
			lines = append(lines, problemLines(problem.Message)...)
		}
	}
	if v.Authentic {
		for _, warning := range v.Judgement.Warnings {
			lines = append(lines, fmt.Sprintf("  ! warning %s: %s", warning.Code, warning.Message))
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

func proofLines(v *proof.Verification) []string {
	r := v.Report
	lines := append(openingLines(v, phrase.FinalAddress(r), r.FinishedAt), "  "+recordedVerdict(r))
	lines = append(lines, judgementLines(v.Judgement)...)
	lines = append(lines, custodyLines(v.Custody)...)
	for _, met := range v.Met {
		lines = append(lines, "  ✓ "+met)
	}
	for _, assumed := range v.Assumed {
		lines = append(lines, "    not compared: "+assumed)
	}
	if r.Passed && !v.Passed && len(v.Judgement.Differences) == 0 {
		lines = append(lines, "  ✗ --strict refuses what is marked ! below")
	}
	for _, fact := range [][2]string{
		{"claim", r.Name}, {"spec", phrase.WithVariant(r.SpecFile, r.Variant)}, {"environment", r.Inputs.Environment},
		{"certificate", phrase.Certificate(r.Browser)}, {"commit", r.Commit}, {"CI run", r.CIRun},
	} {
		if fact[1] != "" {
			lines = append(lines, "    "+fact[0]+": "+fact[1])
		}
	}
	return lines
}

func suiteLines(v *proof.Verification) []string {
	s := v.Summary
	lines := openingLines(v, phrase.Totals(s.Totals), s.FinishedAt)
	lines = append(lines, judgementLines(v.Judgement)...)
	lines = append(lines, custodyLines(v.Custody)...)
	for _, met := range v.Met {
		lines = append(lines, "  ✓ "+met)
	}
	for _, assumed := range v.Assumed {
		lines = append(lines, "    not compared: "+assumed)
	}
	if s.Score != nil {
		lines = append(lines, scoreLines(v)...)
	}
	if s.Totals.OfTests {
		lines = append(lines, "    each test's own outcome is Playwright's word; only its proofs were judged again")
	}
	if s.Shard != nil {
		lines = append(lines, fmt.Sprintf("  ! this is only shard %d of %d; merge joins them", s.Shard.Index, s.Shard.Total))
	}
	if s.LastFailed {
		lines = append(lines, "  ! this is "+phrase.LastFailed(s))
	}
	if s.Error != "" {
		lines = append(lines, problemLines(s.Error)...)
	}
	for _, entry := range s.Specs {
		if entry.Verdict == schema.VerdictSkipped {
			lines = append(lines, fmt.Sprintf("  – %s: skipped: %s", entry.Label(), entry.Skip))
		} else if entry.Verdict != schema.VerdictPassed && entry.Score != nil {
			lines = append(lines, fmt.Sprintf("  ✗ %s: %s", entry.Label(), phrase.TaskScore(entry.Score)))
		} else if entry.Verdict != schema.VerdictPassed {
			lines = append(lines, fmt.Sprintf("  ✗ %s: %s", entry.Label(), entry.Verdict))
		}
	}
	return lines
}

func scoreLines(v *proof.Verification) []string {
	opening := "  ✓ the score follows from the proofs: "
	if len(v.Judgement.Differences) > 0 {
		opening = "  ✗ the score rests on those reports: "
	}
	lines := []string{"    agent: " + phrase.ScoredAgent(v.Summary.Scoring), opening + phrase.PassRate(v.Summary.Score)}
	for _, line := range phrase.ScoreDetails(v.Summary) {
		lines = append(lines, "    "+line)
	}
	return lines
}

// problemLines marks a problem with a cross, and indents its hints below it.
func problemLines(message string) []string {
	return strings.Split("  ✗ "+strings.ReplaceAll(message, "\n", "\n      "), "\n")
}

func judgementLines(j *proof.Judgement) (lines []string) {
	switch {
	case len(j.Differences) > 0:
		lines = problemLines("the rules that it was made under judge the evidence differently than its report does\n" + strings.Join(j.Differences, "\n"))
	case j.Rejudged > 0:
		lines = []string{fmt.Sprintf("  ✓ worked out again from the observations, with the same outcome: %d of %d results", j.Rejudged, j.Rejudged+j.Withheld)}
	}
	if j.Withheld > 0 {
		lines = append(lines, fmt.Sprintf("    the signer's word, since a secret was withheld: %d of %d results", j.Withheld, j.Rejudged+j.Withheld))
	}
	if len(j.Today) > 0 {
		lines = append(lines, fmt.Sprintf("    today's rules (version %d) would judge it differently; a new run would settle it", assert.RulesVersion))
	}
	for _, difference := range j.Today {
		lines = append(lines, "      "+difference)
	}
	return lines
}

// custodyLines say who held the browser, what browserproof did not do itself, and which versions were at work.
func custodyLines(c *proof.Custody) (lines []string) {
	for _, reached := range c.Reached {
		lines = append(lines, "    browser: "+cmp.Or(phrase.Holder(schema.Browser{Reached: reached}), "the proof does not say who held it"))
	}
	if c.SkippedSteps > 0 {
		lines = append(lines, fmt.Sprintf("    steps: %d of %d were skipped, so nothing shows that they were done", c.SkippedSteps, c.Steps))
	}
	if c.AgentClaims > 0 {
		lines = append(lines, "    checks: chosen by the agent itself")
	}
	if len(c.RulesVersions) > 0 {
		ours := fmt.Sprintf("    versions: rules %s, observer %s", versions(c.RulesVersions), versions(c.ObserverVersions))
		lines = append(lines, strings.Join(append([]string{ours}, c.BrowserVersions...), ", "))
	}
	return lines
}

func versions(list []int) string {
	words := make([]string, len(list))
	for i, version := range list {
		words[i] = strconv.Itoa(version)
	}
	return strings.Join(words, " and ")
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
	if r.Answer != nil {
		count += " (the answer is the agent's word)"
	}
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

// onlyRequirementsFail reports whether a proof is sound, but not the one that was required.
func onlyRequirementsFail(v *proof.Verification) bool {
	return !slices.ContainsFunc(v.Problems, func(p proof.Problem) bool { return !strings.HasPrefix(p.Code, "wrong-") })
}

// openingLines give the verdict on authentic evidence, who signed it, and who vouches for its time.
func openingLines(v *proof.Verification, subject string, finished time.Time) []string {
	headline, signer := "AUTHENTIC, NOT A PASS ", "the trusted key "+v.Signer
	if v.Passed {
		headline = "AUTHENTIC PASS "
	}
	if v.Identity != "" {
		signer = v.Identity + ", as vouched for by " + v.Issuer
	}
	lines := []string{headline + subject, "  ✓ signed by " + signer, "    finished " + finished.UTC().Format(time.DateTime) + " UTC, by the signer's own clock"}
	switch {
	case !v.AttestedAt.IsZero():
		lines = append(lines, "  ✓ signed no later than "+v.AttestedAt.Format(time.DateTime)+" UTC, by the word of the timestamp authority "+v.AttestedBy)
	case v.TimestampUnchecked:
		lines = append(lines, "    it has a timestamp, which was not checked: that takes --trusted-root")
	}
	return append(lines, fmt.Sprintf("  ✓ all %d signed files are there and unchanged", len(v.Files)))
}
