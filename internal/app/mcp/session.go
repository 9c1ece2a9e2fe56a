package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

// An object is a part of a spec as the agent wrote it.
type object = map[string]any

// A page is what the tools use of a [runner.Driven]. Tests put a fake in its place.
type page interface {
	Act(ctx context.Context, step schema.Step, secrets map[string]string) (report *schema.Report, typedSecret bool, err error)
	Check(ctx context.Context, assertions []schema.Assertion, timeoutMs int, baselines runner.Baselines, secrets map[string]string) *schema.Report
	Prove(ctx context.Context, claim runner.DrivenClaim, out string) runner.Outcome
	BeginTask() (address string)
	Where(ctx context.Context) (schema.Moment, error)
	Snapshot(ctx context.Context, target schema.Target) (string, error)
	Picture(ctx context.Context, target schema.Target, fullPage bool) (sheets [][]byte, notes []string, err error)
	Target(ctx context.Context, ref string) (schema.Target, error)
	Diagnostics() schema.Diagnostics
	Redact(text string) string
	AddSessions(map[string]*schema.Spec)
	Close()
}

// A session is an open page, and the spec that would get there again.
type session struct {
	page
	task
	wayIn
	// baseURL is what the opening's address was resolved against, if anything.
	baseURL string
	// typed are the passwords that the agent typed, by the names that stand for them in steps.
	typed map[string]string
	// diagnosticsShown is how many diagnostics the agent has been shown.
	diagnosticsShown int
}

// typedPrefix starts the name of the variable that stands for a typed password.
const typedPrefix = "TYPED_"

// placeholderAssertions let an address or a step be loaded as a spec, which must have an assertion. They are never judged.
var placeholderAssertions = []any{object{"type": "title", "contains": "-"}}

func (s *server) opened() (*session, error) {
	if s.session == nil {
		return nil, errors.New("no page is open\ncall browser_open first")
	}
	return s.session, nil
}

// loadOptions confine a spec to the web, the working folder and the variables that are allowed. typed may be nil.
func (s *server) loadOptions(typed map[string]string) schema.LoadOptions {
	return schema.LoadOptions{BaseURL: s.BaseURL, Browser: s.Browser, Project: s.Project, Confine: ".", Env: func(name string) (string, bool) {
		for _, values := range []map[string]string{typed, s.Secrets, s.Env} {
			if value, ok := values[name]; ok {
				return value, true
			}
		}
		return "", false
	}}
}

// parse loads opening with parts added to it, as a spec in file, which may be "".
func (s *server) parse(opening, parts object, file string, typed map[string]string) (*schema.Spec, error) {
	whole := object{"assertions": placeholderAssertions}
	maps.Copy(whole, opening)
	maps.Copy(whole, parts)
	data, err := json.MarshalIndent(whole, "", "  ")
	if err != nil {
		return nil, err
	}
	spec, err := schema.Parse(data, file, s.loadOptions(typed))
	if refusal, ok := errors.AsType[*schema.SpecError](err); ok {
		for i := range refusal.Problems {
			refusal.Problems[i].File, refusal.Problems[i].Line = "", 0
		}
	}
	return spec, s.checkLoaded(spec, err)
}

// checkLoaded takes the result of loading a spec, and also refuses what would show the agent a secret or a key.
func (s *server) checkLoaded(spec *schema.Spec, err error) error {
	if schema.HasProblem(err, schema.UnsetVariable) {
		return fmt.Errorf("%w\nthe user allows a variable by starting the server with --allow-env or --allow-secret", err)
	} else if err != nil {
		return err
	}
	if err := support.Check(support.MCP, spec); err != nil {
		return err
	}
	for name := range spec.Inputs.Env {
		// The project's own variables are in none of the agent's lists.
		_, isSecret := s.Secrets[name]
		if _, isPlain := s.Env[name]; !isPlain && (isSecret || strings.HasPrefix(name, typedPrefix)) {
			return fmt.Errorf("%s is a secret\nwrite ${secret:%[1]s}", name)
		}
	}
	for _, step := range spec.Steps {
		if slices.ContainsFunc(step.Files, holdsKey) {
			return errors.New("a file that holds a private key is not uploaded")
		}
	}
	return nil
}

// holdsKey reports whether a file holds a private key. The signing key may lie under the working folder.
func holdsKey(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, limits.KeyBytes))
	return bytes.Contains(start, []byte("PRIVATE KEY-----"))
}

// resolve puts a target in place of each snapshot reference in steps or assertions.
func (s *session) resolve(ctx context.Context, parts ...any) error {
	for _, part := range parts {
		fields, _ := part.(object)
		if inner, ok := fields["assertions"].([]any); ok {
			if err := s.resolve(ctx, inner...); err != nil {
				return err
			}
		}
		if err := s.resolveDrop(ctx, fields); err != nil {
			return err
		}
		ref, ok := fields["ref"].(string)
		if !ok {
			continue
		}
		for _, key := range []string{"selector", "role", "name", "label", "testId", "frame", "nth"} {
			if fields[key] != nil {
				return fmt.Errorf(`"ref" names an element by itself, and does not go with %q`, key)
			}
		}
		target, err := s.Target(ctx, ref)
		if err != nil {
			return err
		}
		delete(fields, "ref")
		delete(fields, "exact")
		writeTarget(fields, target)
	}
	return nil
}

// writeTarget adds a target's keys to fields. They quote the page, whose text must not read a variable.
func writeTarget(fields object, target schema.Target) {
	var keys object
	data, _ := json.Marshal(target)
	_ = decode(data, &keys)
	for key, value := range keys {
		if text, ok := value.(string); ok {
			value = literal(text)
		}
		fields[key] = value
	}
}

// resolveDrop is resolve for the second target of a drag.
func (s *session) resolveDrop(ctx context.Context, step object) error {
	if drop, ok := step["to"].(object); ok {
		return s.resolve(ctx, drop)
	}
	return nil
}

// record keeps a step that passed, for the replay. A password in it is replaced by a secret variable.
func (s *session) record(written object, step schema.Step, typedSecret bool) {
	key, value := "value", step.Value
	if step.Key != "" {
		key, value = "key", step.Key
	}
	if typedSecret && !step.Source.Secret && value != "" {
		name := fmt.Sprintf("%s%d", typedPrefix, len(s.typed)+1)
		for earlier, text := range s.typed {
			if text == value {
				name = earlier
			}
		}
		s.typed[name], written[key] = value, "${secret:"+name+"}"
	}
	s.steps = append(s.steps, doneStep{written, step, typedSecret})
}
