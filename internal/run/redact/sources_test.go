package redact

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/assert"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

const signInFlow = "params: [who, word]\nsteps:\n  - {action: fill, label: User, value: \"${param:who}\"}\n  - {action: fill, label: Code, value: \"${param:word}\"}\n"

// shownSpec returns the text that the evidence has of a spec whose first steps passed and whose others were skipped.
func shownSpec(t *testing.T, name, text string, passed int, known ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file, content := range map[string]string{name: text, "flow.yaml": signInFlow} {
		if err := os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spec, err := schema.Load(filepath.Join(dir, name), schema.LoadOptions{Env: func(string) (string, bool) { return "from-outside", true }})
	if err != nil {
		t.Fatal(err)
	}
	report := &schema.Report{Spec: spec.Written, SpecFile: spec.File, URL: spec.URL, Inputs: spec.Inputs, Assertions: make([]schema.Result, len(spec.Assertions))}
	for i, step := range spec.Steps {
		report.Steps = append(report.Steps, schema.StepResult{Step: step.Source.Written, Status: schema.StatusSkipped})
		if i < passed {
			report.Steps[i].Status = schema.StatusPassed
		}
	}
	assert.Conclude(spec, report)
	secrets := new(secret.Set)
	secrets.Add(known...)
	Redactor{Spec: spec, Report: report, Secrets: secrets}.Redact()
	if len(report.Sources) == 0 || report.Sources[0].File != spec.File {
		return ""
	}
	return strings.Join(report.Sources[0].Lines, "\n")
}

func TestTheSpecsTextLosesItsSecretsAndNothingElse(t *testing.T) {
	const head, tail, gone = "url: https://shop.test/ # the shop\nsteps:\n", "\nassertions: [{type: title, contains: plum}]", `"${secret:WITHHELD}"`
	for name, c := range map[string]struct {
		steps, want string
		passed      int
		known       []string
	}{
		"no secret":          {steps: "  # Search first.\n\n  -   {action: fill, label: Find,   value: 'plum'}", passed: 1},
		"a variable":         {steps: `  - {action: fill, label: Password, value: "${secret:WORD}"}`},
		"an open argument":   {steps: "  - {action: use, flow: flow.yaml, with: {who: clerk, word: plum}}", passed: 2},
		"a skipped fill":     {steps: "  - {action: fill, label: plum, value: pear}", want: "  - {action: fill, label: plum, value: " + gone + "}"},
		"an asserted value":  {steps: "  - action: fill\n    label: A\n    value: plum # ripe", want: "  - action: fill\n    label: A\n    value: " + gone + " # ripe"},
		"a number":           {steps: "  - {action: fill, label: A, value: 1234}", want: "  - {action: fill, label: A, value: " + gone + "}"},
		"quotes":             {steps: "  - {action: fill, label: A, value: 'it''s $1'}", want: "  - {action: fill, label: A, value: " + gone + "}"},
		"a block":            {steps: "  - action: fill\n    value: |\n      one\n      two\n    label: A", want: "  - action: fill\n    value: |\n      ${secret:WITHHELD}\n\n    label: A"},
		"a skipped argument": {steps: "  - {action: use, flow: flow.yaml, with: {who: clerk, word: pear}}", passed: 1, want: "  - {action: use, flow: flow.yaml, with: {who: clerk, word: " + gone + "}}"},
		"a known secret": {steps: "  - {action: navigate, url: /a/Zq81-kkkk} # Zq81-kkkk", known: []string{"Zq81-kkkk"},
			want: `  - {action: navigate, url: "/a/${secret:WITHHELD}"} # [secret]`},
		"a step that was commented out": {steps: "  # - {action: fill, label: A, value: pear}\n  - {action: click, selector: '#password'} # the password is pear",
			want: "  # [withheld]\n  - {action: click, selector: '#password'} # [withheld]"},
	} {
		if c.want == "" {
			c.want = c.steps
		}
		if got := shownSpec(t, "spec.yaml", head+c.steps+tail, c.passed, c.known...); got != head+c.want+tail {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestASpecIsShownWhateverItWasSavedAs(t *testing.T) {
	const want = "{\n\t\"url\": \"https://shop.test/\",\n\t\"assertions\": [{\"type\": \"cookie\", \"key\": \"sid\", \"equals\": \"${secret:WITHHELD}\"}]\n}"
	saved := "\ufeff" + strings.NewReplacer("\n", "\r\n", "${secret:WITHHELD}", "abc").Replace(want)
	if got := shownSpec(t, "spec.json", saved, 0); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestASpecWhoseSecretCannotBeFoundInItsTextIsLeftOut(t *testing.T) {
	for _, value := range []string{`"pe\x61r"`, "pear\n      tree\n      top"} {
		text := "url: https://shop.test/\nsteps:\n  - action: fill\n    label: A\n    value: " + value + "\nassertions: [{type: title, contains: Shop}]"
		if got := shownSpec(t, "spec.yaml", text, 0); got != "" {
			t.Errorf("got\n%s", got)
		}
		if got := shownSpec(t, "spec.yaml", text, 1); got != text {
			t.Errorf("with no secret, got\n%s", got)
		}
	}
}
