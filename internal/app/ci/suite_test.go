package ci

import (
	"strings"
	"testing"

	"browserproof/schema"
)

// projectRun has a skipped spec, a failure in a flow under one variant, and two specs that could not sign in.
func projectRun() *schema.Summary {
	heldUp := []schema.Attempt{{Verdict: schema.VerdictError, FailedSignIn: "clerk", Reasons: []schema.Reason{{Message: "wrong password"}}}}
	inFlow := schema.Reason{Line: 5, Flow: schema.Location{File: "pay.yaml", Line: 3}, Message: "no button"}
	s := &schema.Summary{Plan: schema.Plan{Specs: 5}, Specs: []schema.Entry{
		{File: "a.yaml", Skip: "waits for <b>`x`"},
		{File: "b.yaml", Name: "Pay", Variant: "light", Attempts: []schema.Attempt{{Verdict: schema.VerdictPassed}}},
		{File: "b.yaml", Name: "Pay", Variant: "dark", Attempts: []schema.Attempt{{Verdict: schema.VerdictFailed, Reasons: []schema.Reason{inFlow}}}},
		{File: "c.yaml", Attempts: heldUp}, {File: "d.yaml", Attempts: heldUp},
	}}
	s.Conclude()
	return s
}

func TestAnnotationsOfAProject(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	var out strings.Builder
	Annotate(&out, projectRun())
	const want = `::error title=browserproof::wrong password%0Ait held up 2 specs: c.yaml, d.yaml
::notice file=a.yaml,title=browserproof::skipped: waits for <b>` + "`x`" + `
::error file=pay.yaml,line=3,title=browserproof::[dark] no button%0Aused at b.yaml:5
::error file=b.yaml,line=5,title=browserproof::[dark] no button%0Ain the flow pay.yaml:3
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestJUnitAndStepSummaryOfAProject(t *testing.T) {
	var junit strings.Builder
	if err := JUnit(&junit, projectRun(), ""); err != nil {
		t.Fatal(err)
	}
	for text, parts := range map[string][]string{
		junit.String(): {`skipped="1"`, `<skipped message="waits for &lt;b&gt;`, `name="Pay [light]"`, `name="Pay [dark]"`, "pay.yaml:3, used at line 5: no button"},
		markdown(projectRun()): {
			"5 specs: 1 passed, 1 failed, 2 could not be checked, 1 skipped", "**skipped** ` a.yaml `: ` waits for <b>'x' `",
			"**failed** ` b.yaml [dark] `", "pay.yaml:3, used at line 5", "wrong password", "c.yaml, d.yaml",
		},
	} {
		for _, part := range parts {
			if strings.Count(text, part) != 1 {
				t.Errorf("want %s once in\n%s", part, text)
			}
		}
	}
}
