package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	s.session = &session{page: opened, opening: opening, typed: map[string]string{}}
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
	for i, written := range args.Steps {
		done, failed, err := s.doStep(ctx, open, written)
		if a.page += done; err != nil {
			return a, fmt.Errorf("step %d: %w", i+1, err)
		} else if failed != nil {
			return answer{head: fmt.Sprintf("FAIL at step %d of %d", i+1, len(args.Steps)), page: a.page + console.Failures(failed), failed: true}, nil
		}
	}
	where, err := open.status(ctx)
	return answer{head: "OK " + phrase.Count(len(args.Steps), "step"), page: a.page + where}, err
}

// doStep does one step, or all those of the flow that it uses. It returns a line for
// each that passed, and the report of the one that did not, if any.
func (s *server) doStep(ctx context.Context, open *session, written object) (done string, failed *schema.Report, err error) {
	if err := open.resolve(ctx, written); err != nil {
		return "", nil, err
	}
	spec, err := s.parse(open.opening, object{"steps": []any{written}}, "", nil)
	if err != nil {
		return "", nil, err
	}
	if len(spec.Sessions) > 0 {
		open.AddSessions(spec.Sessions)
	}
	for _, step := range spec.Steps {
		report, typedSecret, err := open.Act(ctx, step, secretsOf(spec))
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
		done += "  ✓ " + report.Steps[0].Summary + "\n"
	}
	return done, nil, nil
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
	spec, err := s.parse(open.opening, object{"steps": []any{checkpoint}}, "", nil)
	if err != nil {
		return answer{}, err
	}
	return verdict(open.Check(ctx, spec.Steps[0].Assertions, args.TimeoutMs, baselines, secretsOf(spec))), nil
}

func verdict(report *schema.Report) answer {
	var text strings.Builder
	console.Print(&text, report, "")
	head, page, _ := strings.Cut(text.String(), " ")
	return answer{head: head, page: page, failed: !report.Passed}
}
