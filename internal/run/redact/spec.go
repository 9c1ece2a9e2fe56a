package redact

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"

	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// withheld stands in the recorded spec for a secret that was written into it.
// As a variable, it keeps the spec loadable.
const withheld = "${secret:WITHHELD}"

var (
	// jsonString finds a string in JSON, with the key before it if it is a member's value.
	jsonString = regexp.MustCompile(`("(?:[^"\\]|\\.)*")(?:\s*:\s*("(?:[^"\\]|\\.)*")?)?`)
	variables  = regexp.MustCompile(`\$\$\{|\$\{(env|secret|var|run|totp):(\w+)\}`)
	// keywords are the keys whose values come from a list of ours.
	keywords = []string{"$schema", "type", "action", "role", "is", "part", "state", "area", "to", "dialog", "button", "viewport", "colorScheme", "browser", "method"}
	compared = []string{"value", "equals", "contains", "matches"}
)

// hideSpec takes the secrets out of the recorded spec and of its parts in the results.
func (r Redactor) hideSpec() {
	var parts []*json.RawMessage
	whole := map[string][]string{}
	r.eachResult(func(a schema.Assertion, result *schema.Result) {
		parts = append(parts, &result.Assertion)
		for a, o := range a.Observed(&result.Observation) {
			password := slices.ContainsFunc(o.Matches, func(m schema.Match) bool { return m.Secret })
			if a.Traits().SecretValue || password {
				whole[string(a.Source.Written)] = compared
			}
			if expected := firstOf(a.Equals, a.Contains); password {
				r.Secrets.Add(expected)
			} else if a.Traits().SecretValue {
				r.Secrets.AddLikely(expected)
			}
		}
	})
	for i, step := range r.Spec.AllSteps() {
		parts = append(parts, &r.Report.StepResult(i).Step)
		// A fill that never reached its field may have been meant for a password's.
		if r.TypedSecret[i] || step.Traits().Types && step.Value != "" && r.Report.StepResult(i).Status != schema.StatusPassed {
			whole[string(step.Source.Written)] = []string{"value", "key"}
		}
	}
	r.Report.Inputs.Env = maps.Clone(r.Report.Inputs.Env)
	for _, part := range append(parts, &r.Report.Spec) {
		for written, keys := range whole {
			*part = bytes.ReplaceAll(*part, []byte(written), rewrite([]byte(written), func(key, text string) string { return r.hideWhole(keys, key, text) }))
		}
		*part = rewrite(*part, r.hideWithin)
	}
}

// Written returns a spec's JSON with the secrets in its values withheld.
func (r Redactor) Written(spec []byte) []byte { return rewrite(spec, r.hideWithin) }

func firstOf(texts ...*string) string {
	if i := slices.IndexFunc(texts, func(text *string) bool { return text != nil }); i >= 0 {
		return *texts[i]
	}
	return ""
}

// hideWhole withholds all of a value under one of keys, but for the names of its variables.
func (r Redactor) hideWhole(keys []string, key, text string) string {
	if !slices.Contains(keys, key) || text == "" {
		return text
	}
	for _, variable := range variables.FindAllStringSubmatch(text, -1) {
		if variable[1] == "env" {
			r.Report.Inputs.Env[variable[2]] = secret.Mark
		}
	}
	if variable := variables.FindString(text); variable == text && variable != "$${" {
		return text
	}
	return withheld
}

// hideWithin withholds the secrets in a value, and leaves its variables as they are.
func (r Redactor) hideWithin(key, text string) string {
	if slices.Contains(keywords, key) {
		return text
	}
	taken := variables.FindAllStringIndex(text, -1)
	return secret.Replace(text, slices.DeleteFunc(r.Secrets.Places(text), func(at []int) bool {
		return slices.ContainsFunc(taken, func(variable []int) bool { return at[0] < variable[1] && variable[0] < at[1] })
	}), withheld)
}

// rewrite changes the string values of a JSON text, and keeps its keys and their order. key is "" in a list.
func rewrite(data []byte, change func(key, text string) string) []byte {
	return jsonString.ReplaceAllFunc(data, func(found []byte) []byte {
		groups := jsonString.FindSubmatch(found)
		var key, text string
		quoted := groups[1]
		if len(found) > len(quoted) {
			_ = json.Unmarshal(quoted, &key)
			quoted = groups[2]
		}
		if json.Unmarshal(quoted, &text) != nil {
			return found
		}
		changed := change(key, text)
		if changed == text {
			return found
		}
		replacement, _ := json.Marshal(changed)
		return slices.Concat(found[:len(found)-len(quoted)], replacement)
	})
}
