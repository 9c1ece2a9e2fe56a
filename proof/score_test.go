package proof

import (
	"bytes"
	"encoding/json"
	"path"
	"testing"
	"testing/fstest"

	"browserproof/assert"
	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

// scoredSuite has one task, which the agent got wrong and then right.
func scoredSuite() (fstest.MapFS, *schema.Summary) {
	files, entry := fstest.MapFS{layout.IndexFile: {Data: []byte("<p>")}}, schema.Entry{File: "a.json"}
	for _, title := range []string{"Down", "Shop"} {
		var report *schema.Report
		member, dir := smallProof(title, func(r *schema.Report) {
			r.Browser = schema.Browser{Reached: "lent", Agent: &schema.Agent{ExitCode: new(0), DurationMs: 500}}
			report, r.Assertions[0].Observation.Text = r, &title
			assert.Conclude(must(r.Claim()), r)
		}), path.Join(layout.ProofsDir, title)
		for name, file := range member {
			files[path.Join(dir, name)] = file
		}
		entry.Attempts = append(entry.Attempts, schema.Attempt{
			Dir: dir, Verdict: report.Verdict, ReportSHA256: layout.DigestOf(member[layout.ReportFile].Data), BundleSHA256: layout.DigestOf(member[layout.BundleFile].Data),
		}.Scored(report))
	}
	summary := &schema.Summary{FormatVersion: 2, Plan: schema.Plan{Specs: 1, SHA256: layout.DigestOf(nil)}, Scoring: &schema.Scoring{AttemptsPerTask: 2}, Specs: []schema.Entry{entry}}
	summary.Conclude()
	return files, summary
}

// forgedScores are signed, but do not follow from their proofs.
func forgedScores(*testing.T) (cases []tampering) {
	for name, edit := range map[string]func(*schema.Summary){
		"a higher rate":            func(s *schema.Summary) { s.Score.PassRate = 0.9 },
		"a narrower interval":      func(s *schema.Summary) { s.Score.Interval[0] = 0.45 },
		"a task's own count":       func(s *schema.Summary) { s.Specs[0].Score.Passed = 2 },
		"wrong given as a crash":   func(s *schema.Summary) { s.Specs[0].Attempts[0].Outcome = schema.OutcomeCrashed; s.Conclude() },
		"a faster agent":           func(s *schema.Summary) { s.Specs[0].Attempts[0].AgentMs = 1; s.Conclude() },
		"the better of two":        func(s *schema.Summary) { s.Scoring.AttemptsPerTask = 1; s.Conclude() },
		"no attempt planned":       func(s *schema.Summary) { s.Scoring.AttemptsPerTask = 0; s.Conclude() },
		"attempts read as retries": func(s *schema.Summary) { s.Scoring = nil; s.Conclude() },
		"said to be strict":        func(s *schema.Summary) { s.Scoring.Strict = true },
	} {
		files, summary := scoredSuite()
		edit(summary)
		cases = append(cases, tampering{name: name, files: signedSuite(files, summary), want: "inconsistent"})
	}
	files, summary := scoredSuite()
	longer := bytes.Replace(must(json.Marshal(summary)), []byte("0.924]"), []byte("0.924,1]"), 1)
	return append(cases,
		tampering{name: "the true score", files: signedSuite(files, summary), want: notAPass},
		tampering{name: "a third end of the interval, which is not read", files: signedWith(files, layout.SummaryFile, longer), want: notAPass})
}

func TestEveryAttemptOfAScoreIsJudgedAgain(t *testing.T) {
	if v := verified(t, signedSuite(scoredSuite()), trusting(fuzzSigner)); !v.Authentic || v.Judgement.Rejudged != 2 {
		t.Errorf("got %+v", v)
	}
}
