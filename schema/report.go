package schema

import (
	"encoding/json"
	"time"
)

// FormatVersion is the version of the evidence format that this release writes.
const FormatVersion = 1

// A Verdict is the outcome of a whole proof.
type Verdict string

// The verdicts.
const (
	VerdictPassed Verdict = "passed"
	VerdictFailed Verdict = "failed"
	VerdictError  Verdict = "error"
)

// A Status is the outcome of one assertion or step.
type Status string

// The statuses. Only a step can be skipped.
const (
	StatusPassed    Status = "passed"
	StatusFailed    Status = "failed"
	StatusUnchecked Status = "unchecked"
	StatusSkipped   Status = "skipped"
)

// A Report is the content of report.json: the claim, the observations and the verdict.
type Report struct {
	FormatVersion int `json:"formatVersion"`
	RulesVersion  int `json:"rulesVersion"`
	// ObserverVersion is that of the scripts and pixel checks that made the observations. It is absent for the first.
	ObserverVersion int    `json:"observerVersion,omitempty"`
	ToolVersion     string `json:"toolVersion"`

	Verdict Verdict `json:"verdict"`
	// Passed is true exactly when the proof alone would exit 0.
	Passed bool `json:"passed"`
	// Strict is true if a warning fails this proof.
	Strict bool `json:"strict"`
	// Error is the cause of the verdict "error".
	Error string `json:"error,omitempty"`

	Name       string    `json:"name,omitempty"`
	StartedAt  time.Time `json:"startedAt"`
	FinishedAt time.Time `json:"finishedAt"`
	URL        string    `json:"url"`
	FinalURL   string    `json:"finalUrl"`
	Title      string    `json:"title"`

	// Answer is what the agent said at the end, or nil if it said nothing. It is the agent's word, and nothing that a browser showed.
	Answer *string `json:"answer,omitempty"`

	// Assertions has one result for each of the spec's own assertions, in order.
	Assertions []Result  `json:"assertions"`
	Warnings   []Warning `json:"warnings"`
	// Steps has one result for each step of the spec's setup and then of its steps.
	Steps []StepResult `json:"steps"`
	// Teardown has one result for each step of the spec's teardown. They have no part in the verdict but as warnings.
	Teardown []StepResult `json:"teardown,omitempty"`
	// Moments has the main tab first, and then one for each "at".
	Moments     []Moment    `json:"moments"`
	Diagnostics Diagnostics `json:"diagnostics"`
	// Timeline is what happened, in order, where steps or an agent acted.
	Timeline []Event `json:"timeline,omitempty"`
	// Notes say what was left out or cut short.
	Notes []string `json:"notes"`

	// ServerOutput is the last output of the project's server, in a proof that did not pass.
	ServerOutput string `json:"serverOutput,omitempty"`

	// ScreenshotPath is "final.png", or "" if no picture could be taken.
	ScreenshotPath   string    `json:"screenshotPath"`
	ScreenshotSHA256 string    `json:"screenshotSha256"`
	Pictures         []Picture `json:"pictures"`

	// Spec is the claim: [Spec.Written], without secrets.
	Spec json.RawMessage `json:"spec"`
	// SpecFile is the spec's file as the user named it; "" if the claim came from no file.
	SpecFile string `json:"specFile,omitempty"`
	// Sources are [Spec.Sources], without secrets.
	Sources []SourceFile `json:"sources,omitempty"`
	// Variant is [Spec.Variant].
	Variant string `json:"variant,omitempty"`
	// ClaimFrom is "file", or "agent" for a claim that the agent under test made itself.
	ClaimFrom string  `json:"claimFrom,omitempty"`
	Inputs    Inputs  `json:"inputs"`
	Browser   Browser `json:"browser"`

	// InSuite is true if the proof was made for a suite, which keeps it in proofs/NAME.
	InSuite bool `json:"inSuite,omitempty"`
	// EarlierAttempts are the attempts that this one retries, in order.
	EarlierAttempts []EarlierAttempt `json:"earlierAttempts,omitempty"`

	Commit string `json:"commit,omitempty"`
	CIRun  string `json:"ciRun,omitempty"`
	Nonce  string `json:"nonce,omitempty"`
}

// Inputs are the values from outside a spec that changed its meaning.
type Inputs struct {
	BaseURL string `json:"baseUrl,omitempty"`
	// Env holds the values of the spec's ${env:…} variables.
	Env map[string]string `json:"env,omitempty"`
	// Baselines holds the SHA-256 of each baseline that exists, by its name in the spec.
	Baselines map[string]string `json:"baselines,omitempty"`
	// Environment is the project's environment that was chosen.
	Environment string `json:"environment,omitempty"`
	// OutrankedBrowser is the browser that the spec named, if --browser put another in its place.
	OutrankedBrowser string `json:"outrankedBrowser,omitempty"`
	// RunID is the value of ${run:id}, if the spec uses it.
	RunID string `json:"runId,omitempty"`
}

// Browser says which browser was used and how it was reached.
type Browser struct {
	// Reached is "launched" for a browser that only browserproof used, "remote"
	// for that of a Playwright server, "attached" for someone else's live tab, "lent" for ours in the hands of an agent's
	// command, and "driven" for ours that an agent used through our MCP tools.
	Reached  string   `json:"reached"`
	Version  string   `json:"version,omitempty"`
	Viewport Viewport `json:"viewport,omitzero"`
	// Emulation is the device, the time and the place that the page was given.
	Emulation *Emulation `json:"emulation,omitempty"`
	// IgnoreHTTPSErrors is true if the site's certificate was not checked.
	IgnoreHTTPSErrors bool `json:"ignoreHTTPSErrors,omitempty"`
	// Agent is the command that a lent browser was lent to.
	Agent *Agent `json:"agent,omitempty"`
}

// An Agent is a command that held the browser. How it ended decides nothing.
type Agent struct {
	Command []string `json:"command"`
	// ExitCode is absent if it did not end by itself; Stopped then says why.
	ExitCode   *int   `json:"exitCode,omitempty"`
	Stopped    string `json:"stopped,omitempty"`
	DurationMs int    `json:"durationMs"`
	// Powers are those that it used through its connections to the browser.
	Powers []Power `json:"powers,omitempty"`
	// TimedOut is true if it was stopped at its time limit.
	TimedOut bool `json:"timedOut,omitempty"`
	// OutputPath names the file of the proof that holds what it printed, if that was kept. OutputSHA256 is the file's digest.
	OutputPath   string `json:"outputPath,omitempty"`
	OutputSHA256 string `json:"outputSha256,omitempty"`
	// Answer is how the agent's run hands over [Report.Answer], which is where the evidence holds it.
	Answer *string `json:"-"`
}

// An Event is one entry of a timeline.
type Event struct {
	// AtMs counts from the start of the run.
	AtMs int `json:"atMs"`
	// Kind is "frame", "action", "navigation", "dialog" or "error".
	Kind string `json:"kind"`
	Text string `json:"text,omitempty"`
	// Picture is the path of a frame's picture.
	Picture string `json:"picture,omitempty"`
	// Value is what a step typed, or "[secret]".
	Value string `json:"value,omitempty"`
	// Before is the path of a picture of the page that a step acted on, and After of one that shows the event's result.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Late is true if an agent had done more by the time that After was taken.
	Late bool `json:"late,omitempty"`
	// TargetBefore and TargetAfter are where those pictures show a step's target.
	TargetBefore *Place `json:"targetBefore,omitempty"`
	TargetAfter  *Place `json:"targetAfter,omitempty"`
}

// A SourceFile is the text of a spec or a flow as its author wrote it. It is for people to read; the claim is [Report.Spec].
type SourceFile struct {
	File  string   `json:"file"`
	Lines []string `json:"lines"`
}

// A Result is the verdict on one assertion.
type Result struct {
	// Assertion is the assertion as written.
	Assertion json.RawMessage `json:"assertion"`
	// Line is its line in the spec's file.
	Line int `json:"line,omitempty"`
	// Flow is [Source.Flow].
	Flow   []Location `json:"flow,omitempty"`
	Status Status     `json:"status"`
	Passed bool       `json:"passed"`
	// Description is the author's own. Expected is the assertion in words,
	// such as `title contains "Checkout"`, and Actual what was observed.
	Description string `json:"description,omitempty"`
	Expected    string `json:"expected"`
	Actual      string `json:"actual"`
	// Failure is "missing", "ambiguous", "not-seen" or "different" for a failed result.
	Failure string `json:"failure,omitempty"`
	// Error explains a result that did not pass.
	Error       string      `json:"error,omitempty"`
	Observation Observation `json:"observation"`
	// Warning says why a result that passed may prove less than it seems to.
	Warning *Warning `json:"warning,omitempty"`
	// Before is the observation before the steps, where one was made.
	Before *Observation `json:"before,omitempty"`
}

// A StepResult is the outcome of one step.
type StepResult struct {
	// Step is the step as written.
	Step json.RawMessage `json:"step"`
	Line int             `json:"line,omitempty"`
	// Flow is [Source.Flow].
	Flow []Location `json:"flow,omitempty"`
	// Setup is true for a step of the spec's setup.
	Setup       bool   `json:"setup,omitempty"`
	Description string `json:"description,omitempty"`
	// Summary is the step in words, such as `click button "Pay"`.
	Summary string `json:"summary"`
	Status  Status `json:"status"`
	Error   string `json:"error,omitempty"`
	// AtMs counts from the start of the run.
	AtMs       int `json:"atMs"`
	DurationMs int `json:"durationMs"`
	// Remembered is the value that the step kept for ${var:…}. It is an observation.
	Remembered string `json:"remembered,omitempty"`
	// Picture is the path of the picture taken after the step.
	Picture string `json:"picture,omitempty"`
	// Assertions and Moments are those of a checkpoint.
	Assertions []Result `json:"assertions,omitempty"`
	Moments    []Moment `json:"moments,omitempty"`
}

// A Warning says that a pass may prove less than it seems to.
type Warning struct {
	// Code is stable from release to release.
	Code    string `json:"code"`
	Message string `json:"message"`
	// Line is the line of the assertion that it is about, if it is about one.
	Line int `json:"line,omitempty"`
}

// A Picture is a PNG file of the proof.
type Picture struct {
	// Path is relative to the evidence folder, with forward slashes.
	Path string `json:"path"`
	// Kind is "page" (final.png and further parts of a tall page), "close-up"
	// (the window, scrolled to something judged), "step", "frame", "card",
	// or "baseline", "actual" and "diff" for a comparison.
	Kind    string `json:"kind"`
	Caption string `json:"caption,omitempty"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	SHA256  string `json:"sha256"`
}
