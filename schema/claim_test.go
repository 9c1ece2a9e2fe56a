package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"
)

// claimOf takes a spec through report.json and back.
func claimOf(t *testing.T, spec *Spec) *Spec {
	t.Helper()
	r := Report{FormatVersion: FormatVersion, Spec: spec.Written, Inputs: spec.Inputs, URL: spec.URL}
	for _, a := range spec.Assertions {
		r.Assertions = append(r.Assertions, Result{Line: a.Source.Line})
	}
	data, err := json.MarshalIndent(r, "", "  ")
	must(t, err)
	read, err := ParseReport(data)
	must(t, err)
	claim, err := read.Claim()
	must(t, err)
	return claim
}

func TestClaimNeedsNoFileOrEnvironment(t *testing.T) {
	t.Setenv("WHO", "someone else")
	spec := parse(t, "", `{"url":"../schema/spec.go?a",
		"assertions":[{"type":"text","value":"${env:WHO}","at":"../go.mod"}]}`)
	claim := claimOf(t, spec)
	same(t, spec.URL, claim.URL)
	same(t, spec.Assertions, claim.Assertions)

	r := Report{Spec: []byte(`{"url":"${secret:A}","steps":[{"action":"upload","label":"a","files":"none"}],
		"assertions":[{"type":"text","role":"${secret:A}","matches":"[${secret:A}","at":"${secret:A}"}]}`)}
	claim, err := r.Claim()
	must(t, err)
	if a := claim.Assertions[0]; a.Role != "${secret:A}" || *a.Matches != "[${secret:A}" || !a.Source.Secret {
		t.Errorf("got %+v", a)
	}
	for _, forged := range []string{`{"assertions":[]}`, withAssertion(`{"type":"count","label":"a","equals":"${secret:A}"}`)} {
		if _, err := (&Report{Spec: []byte(forged)}).Claim(); err == nil {
			t.Errorf("accepted %s", forged)
		}
	}
}

func TestReportFiles(t *testing.T) {
	data, err := json.Marshal(Report{
		FormatVersion: 1, Verdict: VerdictPassed, Spec: []byte("{}"),
		Assertions: []Result{{Assertion: []byte(seen), Status: StatusPassed}},
		Warnings:   []Warning{}, Steps: []StepResult{}, Moments: []Moment{}, Notes: []string{}, Pictures: []Picture{},
		Diagnostics: Diagnostics{Records: []Diagnostic{}},
	})
	must(t, err)
	must(t, ValidateReport(data))
	if err := ValidateReport([]byte(strings.Replace(string(data), `"status":"passed"`, `"status":"fine"`, 1))); !strings.Contains(fmt.Sprint(err), "/assertions/0/status") {
		t.Errorf("a wrong status gives %v", err)
	}
	for text, want := range map[string]string{`{"url":[],"formatVersion":2}`: "newer", `{}`: "not a browserproof report", `{`: "cannot be read"} {
		if _, err := ParseReport([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", text, err)
		}
	}
}

func randomText(random *rand.Rand, pieces []string, most int) string {
	var text strings.Builder
	for range random.IntN(most + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func TestAnyTextSurvivesBothFormats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "0", " ", `"`, "'", `\`, "\n", "\t", "#", ": ", "-", "$", "{", "}", "é", "😀", "<", "&", "*", "“", "\u2028"}
	for range 200 {
		want := "x" + randomText(random, pieces, 8)
		quoted, err := json.Marshal(strings.ReplaceAll(want, "${", "$${"))
		must(t, err)
		fromJSON := parse(t, "", `{"url":"http://a.test/","assertions":[{"type":"text","value":`+string(quoted)+`}]}`)
		for _, spec := range []*Spec{fromJSON, parse(t, "a.yaml", withYAML("value: "+string(quoted))), claimOf(t, fromJSON)} {
			same(t, want, *spec.Assertions[0].Contains)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withStep(`{"action":"assert","assertions":[{"type":"count","role":"link","atLeast":1,"at":"/a"}]}`), false)
	f.Add(withAssertion(`{"type":"request","url":"${env:WHO}","status":{"atMost":299}}`), false)
	f.Add(withYAML("matches: &a !!str a+\nsteps:\n- &b {action: waitFor, text: *a}\n- <<: *b\n  timeoutMs: 5\nname: |\n  a"), true)
	f.Add(withAssertion(`{"type":"aria","snapshot":"- list:\n  - listitem: /a+/"},{"type":"cookie","key":"k","value":"${secret:PASS}"}`), false)
	f.Add(withKeys(`"url":"http://a.test","viewport":{"width":9,"height":9},"locale":"de-CH","timezone":"UTC","mask":["a"],"tags":["b"]`), false)
	f.Add(withYAML("value: >-\n      a text of some length\n    ? description\n    : 'it''s longer than a short key'\nsetup: [{action: fill, label: \"\\u00e9\", value: 007}] # c"), true)
	f.Fuzz(func(t *testing.T, text string, isYAML bool) {
		spec, err := Parse([]byte(text), map[bool]string{true: "a.yaml"}[isYAML], options)
		if err != nil {
			if refusal, ok := errors.AsType[*SpecError](err); !ok || len(refusal.Problems) == 0 || strings.ContainsAny(err.Error(), "\x1b\r") {
				t.Fatalf("a bad refusal: %q", err)
			}
			if strings.Contains(err.Error(), secretValue) && !strings.Contains(text, "nter2") {
				t.Fatalf("the refusal holds the secret: %s", err)
			}
			return
		}
		if !slices.ContainsFunc(spec.Assertions, func(a Assertion) bool { return !a.StatesAbsence() }) {
			t.Fatalf("a blank page would pass %s", spec.Written)
		}
		if spec.Secrets == nil && !strings.HasPrefix(spec.URL, "file:") && !strings.Contains(text, "./") {
			again, noLine := claimOf(t, spec), cmpopts.IgnoreFields(Source{}, "Line")
			noFile := cmpopts.IgnoreFields(Assertion{}, "BaselineFile", "BaselineSHA256")
			same(t, []any{spec.Setup, spec.Steps, spec.Assertions}, []any{again.Setup, again.Steps, again.Assertions}, noLine, noFile, cmpopts.IgnoreFields(Step{}, "Files"))
		}
	})
}

func BenchmarkParse(b *testing.B) {
	text := []byte(withStep(`{"action":"click","role":"button","name":"Pay"}`))
	for b.Loop() {
		_, err := Parse(text, "", options)
		must(b, err)
	}
}
