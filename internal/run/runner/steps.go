package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"browserproof/capture"
	"browserproof/internal/run/judge"
	"browserproof/schema"
)

// plannedSteps returns a result for each step of the setup and the steps.
func plannedSteps(spec *schema.Spec) []schema.StepResult {
	results := append([]schema.StepResult{}, planned(slices.Concat(spec.Setup, spec.Steps))...)
	for i := range spec.Setup {
		results[i].Setup = true
	}
	return results
}

// planned returns a result for each step, skipped until it is done.
func planned(steps []schema.Step) (results []schema.StepResult) {
	for _, step := range steps {
		results = append(results, schema.StepResult{
			Step: step.Source.Written, Line: step.Source.Line, Flow: step.Source.Flow,
			Description: step.Description, Summary: summary(step), Status: schema.StatusSkipped,
		})
	}
	return results
}

// doSteps does steps, whose results start at offset, until one does not pass.
func (r *run) doSteps(ctx context.Context, steps []schema.Step, offset int) error {
	for i := range steps {
		if !r.admitStep(offset + i) {
			continue
		}
		r.keepCookiesForTeardown(ctx)
		if err := r.performStep(ctx, offset+i); err != nil {
			if errors.Is(err, errStepFailed) {
				r.report.Assertions = judge.Unchecked(r.spec.Assertions, "a step failed before it")
			}
			return err
		}
	}
	r.keepCookiesForTeardown(ctx)
	return nil
}

// performStep does the step at an index of [schema.Spec.AllSteps], and records what came of it.
func (r *run) performStep(ctx context.Context, index int) error {
	step, result, began := r.spec.AllSteps()[index], r.report.StepResult(index), time.Now()
	r.Progress(result.Summary)
	if !step.Traits().OnlyLooks && index < len(r.report.Steps) {
		r.standing = r.judge().FindStanding(ctx, r.judgedAfter(index))
	}
	err := r.doStep(ctx, step, result, capture.PictureOptions{Name: fmt.Sprintf("step-%d", r.stepsBefore+index+1), Caption: result.Summary})
	if r.typedSecret[index] = step.Traits().Types && r.session.TypedSecret(); r.typedSecret[index] {
		result.Summary = summary(schema.Step{Action: step.Action, Target: step.Target})
	}
	result.AtMs, result.DurationMs = int(began.Sub(r.started).Milliseconds()), int(time.Since(began).Milliseconds())
	_, refusedByPage := errors.AsType[*capture.StepError](err)
	if _, failed := errors.AsType[stepFailure](err); failed || refusedByPage {
		result.Error, err = err.Error(), errStepFailed
	}
	switch {
	case errors.Is(err, errStepFailed):
		result.Status = schema.StatusFailed
	case err != nil:
		result.Status, result.Error = schema.StatusUnchecked, err.Error()
	default:
		result.Status = schema.StatusPassed
	}
	r.filmDone(ctx, step, result, r.typedSecret[index])
	return err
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
	remembers := traits.OnlyLooks && step.As != ""
	onlyPictures := traits.OnlyLooks && !traits.Waits && !remembers
	if step, err = r.withCodes(ctx, step); err != nil {
		return err
	}
	switch {
	case step.Source.Unfilled != "":
		return stepFailure(step.Source.Unfilled)
	case traits.AsksServer:
		if err = r.awaitWrites(ctx, timeout); err == nil {
			err = r.request(ctx, step, result, timeout)
		}
	case remembers:
		err = r.remember(ctx, step, result, timeout)
	case traits.IsCheckpoint:
		j, err := r.judge().All(ctx, step.Assertions, timeout, pictures)
		if result.Assertions, result.Moments, result.Picture = j.Results, j.Moments, r.keep(j.Albums...); err == nil && !j.Passed() {
			return errStepFailed
		}
		return err
	case traits.Waits && (step.State == "visible" || step.State == "hidden"):
		var verdict schema.Result
		var album *capture.Album
		if verdict, album, err = r.judge().WaitFor(ctx, awaitedBy(step), timeout); err == nil && !verdict.Passed {
			result.Error, err = verdict.Error, errStepFailed
		}
		r.filmAwaited(ctx, album, verdict.Observation)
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

// awaitWrites waits for a save that an earlier step began, which leaving the page
// would cut off, and which a request must find done.
func (r *run) awaitWrites(ctx context.Context, timeout time.Duration) error {
	for end := time.Now().Add(timeout); time.Now().Before(end) && r.browser.Err() == nil && r.session.Tab().Writing(); {
		if err := judge.Pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) act(ctx context.Context, step schema.Step, timeout time.Duration) error {
	if step.Traits().LeavesPage {
		if err := r.awaitWrites(ctx, timeout); err != nil {
			return err
		}
	}
	// A step that can have a target is pictured later, once that is there.
	if !step.Traits().HasTarget {
		r.filmBefore(ctx, step)
	}
	r.acted = true
	if step.Session != "" {
		return r.switchSession(ctx, step)
	}
	return r.doInSession(ctx, step)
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
