package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

func (s *server) prove(ctx context.Context, arguments json.RawMessage) (answer, error) {
	var args struct {
		Spec, Name string
		Assertions []any
		Answer     *string
	}
	open, err := s.opened()
	if err = cmp.Or(decode(arguments, &args), err); err != nil {
		return answer{}, err
	}
	var fromFile *schema.Spec
	claim, dir := object{"assertions": args.Assertions}, "."
	switch {
	case (args.Spec == "") == (len(args.Assertions) == 0):
		err = errors.New(`give either "spec" or "assertions"`)
	case args.Spec == "":
		err = open.resolve(ctx, args.Assertions...)
	default:
		if fromFile, claim, err = s.readClaim(args.Spec); err == nil {
			dir = fromFile.Dir
		}
	}
	if err != nil {
		return answer{}, err
	}
	out := filepath.Join(s.Proof.Out, time.Now().Format("2006-01-02_15-04-05_")+strings.ToLower(rand.Text()[:4]))
	replayFile := filepath.Join(out, runner.ReplayFile)
	claim = rebase(claim, dir, out).(object)
	if len(open.steps) > 0 {
		claim["steps"] = rebase(writtenSteps(open.steps), ".", out)
	}
	if args.Name != "" {
		claim["name"] = args.Name
	}
	c := runner.DrivenClaim{Spec: fromFile, FromFile: fromFile != nil, Answer: args.Answer}
	if c.Replay, err = s.parse(open.opening, claim, replayFile, open.typed); err != nil {
		return answer{}, err
	}
	c.Spec = cmp.Or(c.Spec, c.Replay)
	// The way in is no part of the claim, since this proof has no record of its steps.
	if wayIn := open.replayParts(); len(wayIn) > 0 {
		maps.Copy(claim, rebase(wayIn, ".", out).(object))
		if c.Replay, err = s.parse(open.opening, claim, replayFile, open.typed); err != nil {
			return answer{}, err
		}
	}
	outcome := open.Prove(ctx, c, out)
	open.proved = open.proved || outcome.Report.Passed
	a := verdict(outcome.Report)
	if outcome.Dir != "" {
		a.foot = strings.TrimSpace(a.foot + "\nreplay: " + replayFile + "\nproof: " + filepath.Join(out, "report.html"))
	}
	return a, nil
}

// readClaim loads a spec file, and returns also those of its parts that a replay needs.
func (s *server) readClaim(path string) (*schema.Spec, object, error) {
	options := s.loadOptions(nil)
	options.URLOptional = true
	spec, err := schema.Load(path, options)
	if err = s.checkLoaded(spec, err); err != nil {
		return nil, nil, err
	}
	if spec.Skip != "" {
		return nil, nil, errors.New("that spec is skipped, so it cannot be proved: " + spec.Skip)
	}
	var parts object
	err = decode(spec.Written, &parts)
	maps.DeleteFunc(parts, func(key string, _ any) bool {
		return key != "name" && key != "assertions" && key != "mask" && key != "settleMs"
	})
	return spec, parts, err
}

// rebase copies a part of a spec, and rewrites its paths from being relative to one folder to being relative to another.
func rebase(part any, from, to string) any {
	switch part := part.(type) {
	case []any:
		list := make([]any, len(part))
		for i := range part {
			list[i] = rebase(part[i], from, to)
		}
		return list
	case object:
		fields := object{}
		for key, value := range part {
			if fields[key] = rebase(value, from, to); key == "files" || key == "baseline" {
				fields[key] = rebasePaths(fields[key], from, to)
			}
		}
		return fields
	}
	return part
}

func rebasePaths(value any, from, to string) any {
	if list, ok := value.([]any); ok {
		for i := range list {
			list[i] = rebasePaths(list[i], from, to)
		}
	}
	path, ok := value.(string)
	if !ok || filepath.IsAbs(path) {
		return value
	}
	path, _ = filepath.Abs(filepath.Join(from, path))
	to, _ = filepath.Abs(to)
	if relative, err := filepath.Rel(to, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
