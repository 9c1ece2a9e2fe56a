package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// plannedSteps returns a result for each step, skipped until it is done.
func plannedSteps(spec *schema.Spec) []schema.StepResult {
	results := []schema.StepResult{}
	for i, step := range slices.Concat(spec.Setup, spec.Steps) {
		results = append(results, schema.StepResult{
			Step: step.Source.Written, Line: step.Source.Line, Setup: i < len(spec.Setup),
			Description: step.Description, Summary: summary(step), Status: schema.StatusSkipped,
		})
	}
	return results
}

// summary puts a step in words. It leaves out what is typed, which may be a password.
func summary(step schema.Step) string {
	words := []string{step.Action, assert.TargetWords(step.Target), step.URL}
	switch step.Action {
	case "press":
		words = slices.Insert(words, 1, step.Key)
	case "select":
		words = slices.Insert(words, 1, fmt.Sprintf("%q in", step.Value+strings.Join(step.Values, ", ")))
	case "upload":
		for _, file := range step.Files {
			words = append(words, "← "+filepath.Base(file))
		}
	case "waitFor":
		if words[0] = "wait for"; step.Text != "" {
			words = slices.Insert(words, 1, `text "`+step.Text+`"`)
		}
		if step.State != "visible" {
			words = append(words, "to be "+step.State)
		}
	case "scroll":
		words = append(words, step.To)
	case "resize":
		words = append(words, fmt.Sprintf("to %d×%d", step.Viewport.Width, step.Viewport.Height))
	case "switchTab":
		words = append(words, step.Title)
	case "assert":
		words[0] = "checkpoint"
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), " ")
}

// errStepFailed marks a step that the page did not let be done.
var errStepFailed = errors.New("step failed")

// doSteps does steps, whose results start at offset, and reports whether all passed.
func (r *run) doSteps(ctx context.Context, steps []schema.Step, offset int) (bool, error) {
	for i, step := range steps {
		result, began := &r.report.Steps[offset+i], time.Now()
		r.Progress(result.Summary)
		err := r.doStep(ctx, step, result, fmt.Sprintf("step-%d", r.stepsBefore+offset+i+1))
		r.typedSecret[offset+i] = (step.Action == "fill" || step.Action == "press") && r.session.TypedSecret()
		if r.typedSecret[offset+i] {
			result.Summary = summary(schema.Step{Action: step.Action, Target: step.Target})
		}
		result.AtMs, result.DurationMs = int(began.Sub(r.started).Milliseconds()), int(time.Since(began).Milliseconds())
		if refusal, ok := errors.AsType[*capture.StepError](err); ok {
			result.Error, err = refusal.Error(), errStepFailed
		}
		switch {
		case errors.Is(err, errStepFailed):
			result.Status = schema.StatusFailed
			r.leaveUnchecked("a step failed before it")
			return false, nil
		case err != nil:
			result.Status, result.Error = schema.StatusUnchecked, err.Error()
			return false, err
		}
		result.Status = schema.StatusPassed
	}
	return true, nil
}

func (r *run) leaveUnchecked(reason string) {
	for _, a := range r.spec.Assertions {
		r.report.Assertions = append(r.report.Assertions, assert.Judge(a, schema.Observation{Unchecked: reason}))
	}
}

func (r *run) doStep(ctx context.Context, step schema.Step, result *schema.StepResult, name string) (err error) {
	timeout := time.Duration(step.TimeoutMs) * time.Millisecond
	pictures := capture.PictureOptions{Name: name, Caption: result.Summary}
	switch {
	case step.Action == "assert":
		return r.checkpoint(ctx, step, result, pictures)
	case step.Action == "screenshot":
	case step.Action == "waitFor" && (step.State == "visible" || step.State == "hidden"):
		err = r.waitFor(ctx, step, result)
	default:
		err = r.act(ctx, step, timeout)
	}
	if err != nil || !step.Screenshot && step.Action != "screenshot" {
		return err
	}
	p := &poll{deadline: time.Now().Add(min(timeout, chainPatience)), pictures: &pictures}
	if err = r.pollMain(ctx, p); p.album != nil {
		r.keep(p.album)
		result.Picture = p.album.Pictures[0].Path
	}
	return err
}

func (r *run) act(ctx context.Context, step schema.Step, timeout time.Duration) error {
	if step.Action == "navigate" || step.Action == "reload" {
		// Leaving the page would cut off a save that an earlier step began.
		for end := time.Now().Add(timeout); time.Now().Before(end) && r.session.Tab().Writing(); {
			if err := pause(ctx, 10*time.Millisecond); err != nil {
				return err
			}
		}
	}
	// The frame before a step shows what the one before it came to.
	r.shootFrame(ctx)
	r.acted = true
	return r.session.Do(ctx, step)
}

func (r *run) checkpoint(ctx context.Context, step schema.Step, result *schema.StepResult, pictures capture.PictureOptions) error {
	j, err := r.judge(ctx, step.Assertions, time.Duration(step.TimeoutMs)*time.Millisecond, pictures)
	result.Assertions, result.Moments = j.results, j.moments
	if j.album != nil {
		result.Picture = j.album.Pictures[0].Path
	}
	if err == nil && !j.passed() {
		return errStepFailed
	}
	return err
}

// waitFor waits until something is seen or is not, by the same rules as an assertion.
func (r *run) waitFor(ctx context.Context, step schema.Step, result *schema.StepResult) error {
	a := schema.Assertion{Type: "visible", Target: step.Target, Not: step.State == "hidden"}
	switch {
	case step.Text != "":
		a.Type, a.Contains = "text", &step.Text
	case step.URL != "":
		a.Type, a.Contains = "url", &step.URL
	}
	p := &poll{assertions: []schema.Assertion{a}, deadline: time.Now().Add(time.Duration(step.TimeoutMs) * time.Millisecond), eager: true}
	if err := r.pollMain(ctx, p); err != nil {
		return err
	}
	if verdict := assert.Judge(a, p.look.Observations[0]); !verdict.Passed {
		result.Error = verdict.Error
		return errStepFailed
	}
	return nil
}
