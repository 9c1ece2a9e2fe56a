package schema

import (
	"reflect"
	"slices"
	"time"
)

// SummaryFormatVersion is the newest format of summary.json that this release reads and writes.
const SummaryFormatVersion = 2

// VerdictSkipped stands in a summary for a spec that was not run. No proof and no suite has it.
const VerdictSkipped Verdict = "skipped"

// A Summary is the content of summary.json: the outcome of a suite, of one shard of it, or of merged shards.
type Summary struct {
	FormatVersion int    `json:"formatVersion"`
	ToolVersion   string `json:"toolVersion"`
	// Verdict is "failed" if any spec failed, or else "error" if any could not
	// be checked, all were skipped or Error is set. Passed is true exactly when it is "passed".
	Verdict Verdict `json:"verdict"`
	Passed  bool    `json:"passed"`
	// Error says what keeps the suite as a whole from passing, such as a signal or a missing shard.
	Error      string    `json:"error,omitempty"`
	StartedAt  time.Time `json:"startedAt"`
	FinishedAt time.Time `json:"finishedAt"`

	Plan Plan `json:"plan"`
	// Shard is set if this is only a part of the plan.
	Shard *Shard `json:"shard,omitempty"`
	// LastFailed is true if only those specs of the plan were run that did not pass in an earlier run.
	LastFailed bool   `json:"lastFailed,omitempty"`
	Totals     Totals `json:"totals"`
	// Scoring is set if an agent did the specs as its tasks. Score is then set too, unless there is no task here.
	Scoring *Scoring `json:"scoring,omitempty"`
	Score   *Score   `json:"score,omitempty"`
	Specs   []Entry  `json:"specs"`

	Commit string `json:"commit,omitempty"`
	CIRun  string `json:"ciRun,omitempty"`
	Nonce  string `json:"nonce,omitempty"`
	// Signer is who was to sign the summary: a key's fingerprint, a keyless identity, [SignerKeyless]
	// or [SignerNone]. It is for the index to show. Only the signature says who did.
	Signer string `json:"signer,omitempty"`
}

// These stand in [Summary.Signer] for a keyless signer whose identity was not yet known, and for no signer.
const (
	SignerKeyless = "keyless"
	SignerNone    = "none"
)

// A Plan identifies all the specs that were chosen, before they were split into shards.
type Plan struct {
	Specs  int    `json:"specs"`
	SHA256 string `json:"sha256"`
}

// A Shard is one of Total parts of a plan. Index counts from 1.
type Shard struct {
	Index int `json:"index"`
	Total int `json:"total"`
}

// Totals count a summary's specs by verdict. Flaky ones are among the passed.
type Totals struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	Flaky   int `json:"flaky"`
	Skipped int `json:"skipped,omitempty"`
	// OfTests is true if they count tests of Playwright Test. NoProof is then those among the passed that made no proof.
	OfTests bool `json:"ofTests,omitempty"`
	NoProof int  `json:"noProof,omitempty"`
}

// An Entry is the outcome of one spec of a suite.
type Entry struct {
	// File is the spec's path from the working folder, with forward slashes.
	File string `json:"file"`
	// Variant is [Spec.Variant]. It tells apart the entries of one file.
	Variant string   `json:"variant,omitempty"`
	Name    string   `json:"name,omitempty"`
	Story   string   `json:"story,omitempty"`
	Tags    []string `json:"tags,omitempty"`
	// Test is set if the entry is a test, and no spec. File is then the test's, Name its title and Variant its project.
	Test *Test `json:"test,omitempty"`
	// Skip is why the spec was not run, or "".
	Skip string `json:"skip,omitempty"`
	// Verdict is that of the last attempt, or "skipped". Flaky is true for a pass after an attempt that did not pass.
	Verdict Verdict `json:"verdict"`
	Flaky   bool    `json:"flaky,omitempty"`
	// Score is set for an agent's task. Verdict is then "passed" only if every attempt passed, and Flaky is false.
	Score *TaskScore `json:"score,omitempty"`
	// Attempts is empty for a spec that was skipped, or that an interrupted suite never began.
	Attempts []Attempt `json:"attempts"`
}

// An Attempt is one proof of a suite, or one run of a test.
type Attempt struct {
	// Test is set for a run of a test. It has no folder of its own, and its reasons and warnings include those of its proofs.
	Test *TestRun `json:"test,omitempty"`
	// Dir is its folder within the suite's, with forward slashes; "" if no evidence could be written.
	Dir string `json:"dir"`
	// ReportSHA256 is the digest of its report.json, and BundleSHA256 that of its signature, if it has one.
	ReportSHA256 string  `json:"reportSha256,omitempty"`
	BundleSHA256 string  `json:"bundleSha256,omitempty"`
	Verdict      Verdict `json:"verdict"`
	// Outcome and AgentMs, the time that the agent took, are set in a scored suite.
	Outcome Outcome `json:"outcome,omitempty"`
	AgentMs int     `json:"agentMs,omitempty"`
	// BrowserLost is true if the browser was lost under it, perhaps through another spec, so that it does not count as a try.
	BrowserLost bool `json:"browserLost,omitempty"`
	// FailedSignIn names the session that could not sign in, if that held the spec up.
	FailedSignIn string `json:"failedSignIn,omitempty"`
	// Picture is the name of its full-page picture within Dir, if it has one.
	Picture string `json:"picture,omitempty"`
	// Site is the origin where it began, and Environment the project's environment that was chosen.
	Site        string `json:"site,omitempty"`
	Environment string `json:"environment,omitempty"`
	// Browser is the browser's name and version, as in its report.
	Browser string `json:"browser,omitempty"`
	// FinalURL is where it ended. For a page that could not be reached, it is that page's address.
	FinalURL   string `json:"finalUrl,omitempty"`
	DurationMs int    `json:"durationMs"`
	// ServerError is the last request that Site answered with a status of 500 or more, as in "POST /api/pay answered 502".
	ServerError string `json:"serverError,omitempty"`
	// Reasons say why it did not pass.
	Reasons  []Reason  `json:"reasons,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
	// MoreReasons and MoreWarnings count those that only its report has.
	MoreReasons  int `json:"moreReasons,omitempty"`
	MoreWarnings int `json:"moreWarnings,omitempty"`
}

// A Reason is a step, an assertion or an error that kept a proof from passing.
type Reason struct {
	// Line is its line in the spec's file, or 0.
	Line int `json:"line,omitempty"`
	// Flow is the step's own line, if that is in a flow. Line is then where the spec uses the flow.
	Flow    Location `json:"flow,omitzero"`
	Message string   `json:"message"`
}

// Label tells e from all other specs of its suite, as in "cart.yaml [Pixel 7, dark]".
func (e Entry) Label() string {
	label := e.File
	if e.Test != nil {
		label += " › " + e.Name
	}
	if e.Variant == "" {
		return label
	}
	return label + " [" + e.Variant + "]"
}

// Deciding returns the attempt that decides e. That is the last, but for an agent's task it is the
// first that failed, or else the first that could not be checked, if there is one.
// For a test it is the last run that was not skipped, with the folder and the picture of its [Attempt.Shown].
func (e Entry) Deciding() Attempt {
	if e.Test != nil {
		return e.decidingRun()
	}
	for _, verdict := range []Verdict{VerdictFailed, VerdictError} {
		if i := slices.IndexFunc(e.Attempts, func(a Attempt) bool { return a.Verdict == verdict }); i >= 0 && e.Score != nil {
			return e.Attempts[i]
		}
	}
	return e.Last()
}

// Last returns the last attempt, or the zero Attempt if there is none.
func (e Entry) Last() Attempt {
	if len(e.Attempts) == 0 {
		return Attempt{}
	}
	return e.Attempts[len(e.Attempts)-1]
}

// AllSkipped reports whether s has specs and ran none of them. One shard among
// several does not count, since the others may have run some.
func (s *Summary) AllSkipped() bool {
	return len(s.Specs) > 0 && s.Totals.Skipped == len(s.Specs) && (s.Shard == nil || s.Whole())
}

// OldestFormat is the format to write s in. Readers of format 1 know neither skipped specs,
// LastFailed, scores nor tests, and would take such a summary for a forged one, so it gets format 2.
func (s *Summary) OldestFormat() int {
	if s.LastFailed || s.Scoring != nil || slices.ContainsFunc(s.Specs, func(e Entry) bool { return e.Skip != "" || e.Test != nil }) {
		return SummaryFormatVersion
	}
	return 1
}

// Conclude fills in each spec's verdict from its attempts, and then the totals, the score and the verdict of the whole.
func (s *Summary) Conclude() {
	s.Totals, s.Score = Totals{}, nil
	for i := range s.Specs {
		entry := &s.Specs[i]
		entry.Verdict, entry.Flaky, entry.Score = VerdictError, false, nil
		if entry.Skip != "" {
			entry.Verdict = VerdictSkipped
		}
		for _, attempt := range entry.Attempts {
			entry.Verdict = attempt.Verdict
			entry.Flaky = entry.Flaky || attempt.Verdict != VerdictPassed && !attempt.BrowserLost
		}
		if s.Scoring != nil && entry.Skip == "" {
			entry.concludeTask(s.Scoring.AttemptsPerTask)
		}
		if entry.Test != nil {
			s.concludeTest(entry)
		}
		switch entry.Flaky = entry.Flaky && entry.Verdict == VerdictPassed; {
		case entry.Verdict == VerdictPassed:
			s.Totals.Passed++
		case entry.Verdict == VerdictFailed:
			s.Totals.Failed++
		case entry.Verdict == VerdictSkipped && (len(entry.Attempts) == 0 || entry.Test != nil):
			s.Totals.Skipped++
		default:
			s.Totals.Errors++
		}
		if entry.Flaky {
			s.Totals.Flaky++
		}
	}
	if s.Scoring != nil {
		s.Score = scoreOf(s.Specs, s.Scoring.AttemptsPerTask)
	}
	switch complete := s.Shard != nil || s.LastFailed || s.Whole(); {
	case s.Totals.Failed > 0:
		s.Verdict = VerdictFailed
	case s.Totals.Errors > 0 || s.Error != "" || !complete || s.Plan.Specs == 0 || s.AllSkipped() || s.NothingProved():
		s.Verdict = VerdictError
	default:
		s.Verdict = VerdictPassed
	}
	s.Passed = s.Verdict == VerdictPassed
}

// Consistent reports whether s says what [Summary.Conclude] would make it say.
func (s *Summary) Consistent() bool {
	again := *s
	again.Specs = slices.Clone(s.Specs)
	again.Conclude()
	return s.attemptsFit() && s.testsFit() && reflect.DeepEqual(&again, s)
}
