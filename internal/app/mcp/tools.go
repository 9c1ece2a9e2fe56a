package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

func (s *server) open(ctx context.Context, arguments json.RawMessage) (answer, error) {
	var opening object
	if err := decode(arguments, &opening); err != nil {
		return answer{}, err
	}
	spec, err := s.parse(opening, nil, "", nil)
	if err != nil {
		return answer{}, err
	}
	if s.session != nil {
		s.session.Close()
		s.session = nil
	}
	opened, err := s.openPage(ctx, spec)
	if err != nil {
		return answer{}, err
	}
	s.session = &session{page: opened, task: task{opening: opening}, baseURL: spec.Inputs.BaseURL, typed: map[string]string{}}
	where, err := s.session.status(ctx)
	return answer{head: "OK", page: where}, err
}

func (s *server) close(context.Context, json.RawMessage) (answer, error) {
	s.session = nil
	s.Browsers.Close()
	return answer{head: "OK"}, nil
}

func (s *server) act(ctx context.Context, arguments json.RawMessage) (a answer, err error) {
	var args struct{ Steps []object }
	open, err := s.opened()
	if err = cmp.Or(decode(arguments, &args), err); err != nil {
		return a, err
	} else if len(args.Steps) == 0 {
		return a, errors.New(`"steps" is empty`)
	}
	open.beginTask()
	var done []string
	for i, written := range args.Steps {
		lines, failed, err := s.doStep(ctx, open, written)
		if done = append(done, lines...); err != nil {
			return answer{page: latest(done)}, fmt.Errorf("step %d: %w", i+1, err)
		} else if failed != nil {
			// The report is of this step alone, and would call it the first.
			failed.Steps = append(slices.Repeat([]schema.StepResult{{Status: schema.StatusPassed}}, i), failed.Steps...)
			return answer{head: fmt.Sprintf("FAIL at step %d of %d", i+1, len(args.Steps)), page: latest(done) + console.Failures(failed), failed: true}, nil
		}
	}
	where, err := open.status(ctx)
	return answer{head: "OK " + phrase.Count(len(args.Steps), "step"), page: latest(done) + where}, err
}

// latest keeps the list of the steps that passed short enough to leave room for what came of them.
func latest(done []string) (text string) {
	const shown = 20
	if len(done) > shown {
		text = fmt.Sprintf("  ✓ %s, not listed\n", phrase.Count(len(done)-shown, "step"))
	}
	for _, line := range done[max(0, len(done)-shown):] {
		text += "  ✓ " + phrase.Shorten(line, lineLength) + "\n"
	}
	return text
}

// doStep does one step, or all those of the flow that it uses. It returns a line for
// each that passed, and the report of the one that did not, if any.
func (s *server) doStep(ctx context.Context, open *session, written object) (done []string, failed *schema.Report, err error) {
	if err := open.resolve(ctx, written); err != nil {
		return nil, nil, err
	}
	spec, err := s.parseSteps(open, written)
	if err != nil {
		return nil, nil, err
	}
	if len(spec.Sessions) > 0 {
		open.AddSessions(spec.Sessions)
	}
	for _, step := range spec.Steps {
		report, typedSecret, err := open.Act(ctx, step, spec.Secrets)
		if err != nil || report.Steps[0].Status != schema.StatusPassed {
			return done, report, err
		}
		// The replay has the flow's steps themselves, since the flow may stop halfway.
		if len(step.Source.Flow) > 0 {
			written = nil
			if err := decode(step.Source.Written, &written); err != nil {
				return done, nil, err
			}
		}
		open.record(written, step, typedSecret)
		done = append(done, cmp.Or(phrase.Remembered(&report.Steps[0]), report.Steps[0].Summary))
	}
	return done, nil, nil
}

// parseSteps loads a spec that has only one written step, which may use a flow and the task's variables.
func (s *server) parseSteps(open *session, written object) (*schema.Spec, error) {
	steps, earlier := open.withRemembering(written)
	spec, err := s.parse(open.opening, object{"steps": steps}, "", nil)
	if err == nil {
		spec.Steps = spec.Steps[earlier:]
	}
	return spec, err
}

func (s *server) check(ctx context.Context, arguments json.RawMessage) (answer, error) {
	args := struct {
		Assertions                []any
		TimeoutMs                 int
		WriteBaselines, Overwrite bool
	}{TimeoutMs: 5000}
	open, err := s.opened()
	if err = cmp.Or(decode(arguments, &args), err); err == nil {
		err = open.resolve(ctx, args.Assertions...)
	}
	if err != nil {
		return answer{}, err
	}
	baselines := runner.KeepBaselines
	switch {
	case args.WriteBaselines && args.Overwrite:
		baselines = runner.UpdateBaselines
	case args.WriteBaselines:
		baselines = runner.AddBaselines
	case args.Overwrite:
		return answer{}, errors.New(`"overwrite" needs "writeBaselines"`)
	}
	// A check leaves no proof, so it is loaded as a checkpoint, in which every assertion may be negated.
	checkpoint := object{"action": "assert", "assertions": append([]any{}, args.Assertions...), "timeoutMs": args.TimeoutMs}
	spec, err := s.parseSteps(open, checkpoint)
	if err != nil {
		return answer{}, err
	}
	report := open.Check(ctx, spec.Steps[0].Assertions, args.TimeoutMs, baselines, spec.Secrets)
	// Who held the browser and who made the claim matter only in evidence.
	report.Browser.Reached, report.ClaimFrom = "", ""
	return verdict(report), nil
}

// verdict leaves out what held if the answer is too long, since a failure or a warning must not be in the part that is cut.
func verdict(report *schema.Report) answer {
	a := printed(report)
	if a.fits() {
		return a
	}
	brief := *report
	brief.Assertions = slices.DeleteFunc(slices.Clone(report.Assertions), func(r schema.Result) bool { return r.Status == schema.StatusPassed })
	held := len(report.Assertions) - len(brief.Assertions)
	brief.Steps = slices.Clone(report.Steps)
	for i := range brief.Steps {
		if step := &brief.Steps[i]; step.Status == schema.StatusPassed {
			held, step.Assertions = held+len(step.Assertions), nil
		}
	}
	a = printed(&brief)
	if held > 0 {
		a.foot = "Cut: the " + phrase.Count(held, "assertion") + " that held."
	}
	return a
}

func printed(report *schema.Report) answer {
	var text strings.Builder
	console.Print(&text, report, "")
	end := strings.IndexAny(text.String(), " \n")
	return answer{head: text.String()[:end], page: text.String()[end+1:], failed: !report.Passed}
}
