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
	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// plannedSteps returns a result for each step, skipped until it is done.
func plannedSteps(spec *schema.Spec) []schema.StepResult {
	results := []schema.StepResult{}
	for i, step := range slices.Concat(spec.Setup, spec.Steps) {
		results = append(results, schema.StepResult{
			Step: step.Source.Written, Line: step.Source.Line, Flow: step.Source.Flow, Setup: i < len(spec.Setup),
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

// doSteps does steps, whose results start at offset, until one does not pass.
func (r *run) doSteps(ctx context.Context, steps []schema.Step, offset int) error {
	for i, step := range steps {
		index := offset + i
		result, began := &r.report.Steps[index], time.Now()
		r.Progress(result.Summary)
		if !step.Traits().OnlyLooks {
			r.standing = r.judge().FindStanding(ctx, r.judgedAfter(index))
		}
		err := r.doStep(ctx, step, result, capture.PictureOptions{Name: fmt.Sprintf("step-%d", r.stepsBefore+index+1), Caption: result.Summary})
		if r.typedSecret[index] = step.Traits().Types && r.session.TypedSecret(); r.typedSecret[index] {
			result.Summary = summary(schema.Step{Action: step.Action, Target: step.Target})
		}
		result.AtMs, result.DurationMs = int(began.Sub(r.started).Milliseconds()), int(time.Since(began).Milliseconds())
		if refusal, ok := errors.AsType[*capture.StepError](err); ok {
			result.Error, err = refusal.Error(), errStepFailed
		}
		switch {
		case errors.Is(err, errStepFailed):
			result.Status, r.report.Assertions = schema.StatusFailed, judge.Unchecked(r.spec.Assertions, "a step failed before it")
			return err
		case err != nil:
			result.Status, result.Error = schema.StatusUnchecked, err.Error()
			return err
		}
		result.Status = schema.StatusPassed
	}
	return nil
}

// judgedAfter returns the assertions that are judged after the step at an index, before any other step acts.
func (r *run) judgedAfter(index int) (assertions []schema.Assertion) {
	steps := slices.Concat(r.spec.Setup, r.spec.Steps)
	for _, step := range steps[min(index+1, len(steps)):] {
		if !step.Traits().OnlyLooks {
			return assertions
		}
		assertions = append(assertions, step.Assertions...)
	}
	return append(assertions, r.spec.Assertions...)
}

func (r *run) doStep(ctx context.Context, step schema.Step, result *schema.StepResult, pictures capture.PictureOptions) (err error) {
	traits, timeout := step.Traits(), time.Duration(step.TimeoutMs)*time.Millisecond
	onlyPictures := traits.OnlyLooks && !traits.Waits
	switch {
	case traits.IsCheckpoint:
		j, err := r.judge().All(ctx, step.Assertions, timeout, pictures)
		if result.Assertions, result.Moments, result.Picture = j.Results, j.Moments, r.keep(j.Albums...); err == nil && !j.Passed() {
			return errStepFailed
		}
		return err
	case traits.Waits && (step.State == "visible" || step.State == "hidden"):
		var verdict schema.Result
		if verdict, err = r.judge().WaitFor(ctx, awaitedBy(step), timeout); err == nil && !verdict.Passed {
			result.Error, err = verdict.Error, errStepFailed
		}
	case !onlyPictures:
		err = r.act(ctx, step, timeout)
	}
	if err != nil || !step.Screenshot && !onlyPictures {
		return err
	}
	album, err := r.judge().Picture(ctx, timeout, pictures)
	result.Picture = r.keep(album)
	return err
}

func (r *run) act(ctx context.Context, step schema.Step, timeout time.Duration) error {
	// Leaving the page would cut off a save that an earlier step began.
	for end := time.Now().Add(timeout); step.Traits().LeavesPage && time.Now().Before(end) && r.session.Tab().Writing(); {
		if err := judge.Pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	// The frame before a step shows what the one before it came to.
	r.shootFrame(ctx)
	r.acted = true
	if step.Session != "" {
		return r.switchSession(ctx, step)
	}
	return r.session.Do(ctx, step)
}

// awaitedBy returns the assertion that a waitFor step waits for, so that it sees by the same rules.
func awaitedBy(step schema.Step) schema.Assertion {
	a := schema.Assertion{Type: "visible", Target: step.Target, Not: step.State == "hidden"}
	switch {
	case step.Text != "":
		a.Type, a.Contains = "text", &step.Text
	case step.URL != "":
		a.Type, a.Contains = "url", &step.URL
	}
	return a
}
