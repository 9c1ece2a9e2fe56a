package agileflow

import (
	"cmp"
	"math"
	"slices"
	"time"

	"browserproof/schema"
)

// The statuses of a scenario and of a story.
const (
	validated = "validated"
	warning   = "warning"
	notRun    = "not_run"
	failed    = "failed"
)

var bestToWorst = []string{validated, warning, notRun, failed}

// generator marks the files that are ours to prune.
const generator = "browserproof"

// A Result is the content of a scenario's results.json.
type Result struct {
	TestID       string         `json:"test_id"`
	StoryID      string         `json:"story_id,omitempty"`
	Name         string         `json:"name"`
	Timestamp    time.Time      `json:"timestamp"`
	Status       string         `json:"status"`
	PassRate     float64        `json:"pass_rate"`
	Attempts     int            `json:"attempts"`
	Successful   int            `json:"successful_attempts"`
	Flaky        bool           `json:"flaky,omitempty"`
	Verdict      schema.Verdict `json:"verdict"`
	ErrorType    string         `json:"error_type,omitempty"`
	Error        string         `json:"error,omitempty"`
	Unchecked    []string       `json:"unchecked,omitempty"`
	Steps        []Step         `json:"steps,omitempty"`
	EvidencePath string         `json:"evidence_path"`
	Generator    string         `json:"generator,omitempty"`
}

// A Step is the outcome of one step of the scenario's file.
type Step struct {
	Index      int           `json:"index"`
	Name       string        `json:"name"`
	Status     schema.Status `json:"status"`
	DurationMs int           `json:"duration_ms"`
	Screenshot string        `json:"screenshot,omitempty"`
	Error      string        `json:"error,omitempty"`
}

// newResult takes all that may hold a secret from the report, which is redacted, and not from the spec.
func newResult(spec *schema.Spec, r *schema.Report, attempts []schema.Attempt) Result {
	result := Result{
		TestID: spec.Scenario.ID, StoryID: spec.Story, Name: cmp.Or(r.Name, spec.Scenario.ID), Timestamp: r.StartedAt,
		Verdict: r.Verdict, Error: r.Error, Steps: steps(spec.Scenario, r), Generator: generator,
	}
	for i, step := range spec.Steps {
		if step.Unchecked != "" {
			result.Unchecked = append(result.Unchecked, r.Steps[i].Assertions[0].Expected)
		}
	}
	result.rate(attempts, allCheckedHeld(r), spec.Scenario.Threshold)
	return result
}

// rate sets the pass rate and the status as AgileFlow's code does, which counts
// attempts and not steps. Attempts end with the first in which all that can be
// checked held, and lastHeld says whether there was one.
func (r *Result) rate(attempts []schema.Attempt, lastHeld bool, threshold float64) {
	// An attempt that lost its browser, perhaps through another scenario, says nothing about this one.
	counted := slices.DeleteFunc(slices.Clone(attempts), func(a schema.Attempt) bool { return a.BrowserLost })
	if r.Attempts = max(len(counted), 1); !slices.ContainsFunc(counted, func(a schema.Attempt) bool { return a.Verdict != schema.VerdictError }) {
		r.Status, r.ErrorType = notRun, "infrastructure"
		return
	}
	// Rates are compared in thousandths, so that 0.7 is within a tenth of 0.8.
	held, needed := 0.0, math.Round(1000*threshold)
	if lastHeld {
		held = math.Round(1000 / float64(r.Attempts))
	}
	proved := r.Verdict == schema.VerdictPassed
	if proved {
		r.Successful, r.PassRate, r.Flaky = 1, held/1000, r.Attempts > 1
	}
	switch {
	case proved && held >= needed:
		r.Status = validated
	case held >= needed-100:
		r.Status = warning
	default:
		r.Status = failed
	}
}

// allCheckedHeld is true for a proof, and for a report that lacks only what no attempt can check, such as prose.
func allCheckedHeld(r *schema.Report) bool {
	return r.Verdict != schema.VerdictError && r.Assertions[0].Passed
}

// steps joins the report's steps into those of the scenario's file again.
func steps(scenario *schema.Scenario, r *schema.Report) (list []Step) {
	rest := r.Steps
	for i, count := range scenario.Steps {
		parts := slices.Clone(rest[:count])
		if rest = rest[count:]; scenario.EndsInCheck && i == len(scenario.Steps)-1 {
			parts = append(parts, finalCheck(r))
		}
		list = append(list, join(i, parts))
	}
	// The report's first step may be only the picture of the page that the file's first step opened.
	if first := &list[0]; scenario.Opens {
		if first.Name == r.Steps[0].Summary {
			first.Name = "navigate " + r.URL
		}
		if first.Status == schema.StatusSkipped {
			first.Status, first.Error = schema.StatusUnchecked, r.Error
		}
	}
	return list
}

// finalCheck presents the spec's own assertion as a step.
func finalCheck(r *schema.Report) schema.StepResult {
	check := r.Assertions[0]
	step := schema.StepResult{Description: check.Description, Summary: check.Expected, Status: schema.StatusSkipped}
	stopped := slices.ContainsFunc(r.Steps, func(s schema.StepResult) bool {
		return s.Status == schema.StatusFailed || s.Status == schema.StatusSkipped
	})
	if !stopped && len(r.Moments) > 0 {
		step.Status, step.Assertions, step.Picture, step.DurationMs = check.Status, r.Assertions, r.ScreenshotPath, r.Moments[0].WaitedMs
	}
	return step
}

// join gives a step the status of its first part that did not pass.
func join(index int, parts []schema.StepResult) Step {
	step := Step{Index: index, Name: cmp.Or(parts[0].Description, parts[0].Summary), Status: schema.StatusPassed}
	for _, part := range parts {
		step.DurationMs += part.DurationMs
		step.Screenshot = cmp.Or(part.Picture, step.Screenshot)
		if part.Description == "" && len(part.Assertions) > 0 {
			step.Name = part.Assertions[0].Expected
		}
		if step.Status != schema.StatusPassed {
			continue
		}
		step.Status, step.Error = part.Status, part.Error
		if part.Status != schema.StatusPassed && part.Status != schema.StatusSkipped && len(part.Assertions) > 0 {
			step.Error = cmp.Or(part.Error, part.Assertions[0].Expected+": "+part.Assertions[0].Error)
		}
	}
	return step
}
