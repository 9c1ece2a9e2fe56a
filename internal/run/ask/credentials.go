package ask

import (
	"encoding/json"
	"slices"
	"strings"

	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// LearnCredentials makes secrets of the passwords and tokens that are written into a spec's
// requests, so that the recorded spec lacks them even if those are never sent.
func LearnCredentials(secrets *secret.Set, spec *schema.Spec) {
	requests := spec.AllSteps()
	assertions := slices.Clone(spec.Assertions)
	for _, step := range requests {
		assertions = append(assertions, step.Assertions...)
	}
	for _, a := range assertions {
		requests = append(requests, RequestFor(a))
	}
	for _, step := range requests {
		var body any
		if json.Unmarshal(step.JSON, &body) == nil {
			learnCredentials(secrets, "", body)
		}
		for name, value := range step.Form {
			learnCredentials(secrets, name, value)
		}
		for name, value := range step.Headers {
			if isFilled(value) {
				secrets.AddHeader(name, value)
			}
		}
	}
}

// learnCredentials goes by the names of JSON's members.
func learnCredentials(secrets *secret.Set, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			learnCredentials(secrets, name, member)
		}
	case []any:
		for _, item := range value {
			learnCredentials(secrets, name, item)
		}
	case string:
		if isFilled(value) {
			secrets.AddStored(name, value)
		}
	}
}

// isFilled reports whether a text has no variable that still waits for its value.
func isFilled(text string) bool { return !strings.Contains(text, "${") }

// RequestFor returns the request that an api assertion makes.
func RequestFor(a schema.Assertion) schema.Step {
	return schema.Step{Method: "GET", URL: a.URL, Headers: a.Headers, Status: a.Status}
}
