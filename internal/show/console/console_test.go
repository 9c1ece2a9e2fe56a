package console

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

func failing() *schema.Report {
	return &schema.Report{
		Verdict: schema.VerdictFailed, URL: "https://shop.test/cart", FinalURL: "https://shop.test/checkout", SpecFile: "checkout.json",
		Assertions: []schema.Result{
			{Status: "passed", Line: 11, Expected: `title contains "Checkout"`},
			{Status: "failed", Line: 12, Expected: `text "Order confirmed"`, Error: `it is in the page but not seen: covered by <div class="spinner">`},
		},
		Moments: []schema.Moment{{URL: "https://shop.test/checkout", WaitedMs: 10_020, Writes: []schema.Request{
			{Method: "POST", URL: "https://shop.test/api/cart", Status: 200}, {Method: "POST", URL: "https://shop.test/api/pay", Status: 502},
		}}},
		Diagnostics: schema.Diagnostics{Records: []schema.Diagnostic{{Kind: "http", Message: "502", URL: "https://shop.test/api/pay"}}},
	}
}

func printed(r *schema.Report, dir string) string {
	var b strings.Builder
	Print(&b, r, dir)
	return b.String()
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFailedAssertion(t *testing.T) {
	const reasons = `
  ✗ text "Order confirmed"                     checkout.json:12
      it is in the page but not seen: covered by <div class="spinner">
      waited 10 s; POST /api/pay answered 502`
	want(t, printed(failing(), "out"), `
FAIL https://shop.test/checkout
  ✓ title contains "Checkout"`+reasons+"\nproof: "+filepath.Join("out", "report.html")+"\n")
	want(t, Failures(failing()), reasons)
}

func TestFailedStep(t *testing.T) {
	r := failing()
	r.Steps = []schema.StepResult{
		{Setup: true, Status: "passed", Summary: `fill label "Name"`},
		{Status: "passed", Summary: "checkpoint", Assertions: r.Assertions[:1]},
		{Status: "failed", Line: 7, Summary: `click button "Pay"`, Error: "2 elements match:\n<button id=a>\n<button id=b>"},
		{Status: "skipped", Summary: "reload"},
	}
	r.Assertions = []schema.Result{{Status: "unchecked", Line: 12, Expected: `text "支払い"`, Description: "paid", Error: "step 2 failed"}}
	want(t, printed(r, ""), `
FAIL https://shop.test/checkout
  ✓ step 1: checkpoint
    ✓ title contains "Checkout"
  ✗ step 2: click button "Pay"                 checkout.json:7
      2 elements match:
      | <button id=a>
      | <button id=b>
      POST /api/pay answered 502
  – 1 step skipped
  ? text "支払い" (paid)                       checkout.json:12
      not checked: step 2 failed
`)
}

func TestFailedCheckpoint(t *testing.T) {
	r := failing()
	r.Steps = []schema.StepResult{{Setup: true, Status: "failed", Line: 9, Summary: "checkpoint", Error: "1 failed", Assertions: r.Assertions, Moments: r.Moments}}
	r.Assertions, r.Moments = nil, nil
	want(t, Failures(r), `
  ✗ setup step 1: checkpoint                   checkout.json:9
    ✗ text "Order confirmed"                   checkout.json:12
        it is in the page but not seen: covered by <div class="spinner">
        waited 10 s; POST /api/pay answered 502`)
}

func TestEachTabTellsItsOwnCircumstancesOnce(t *testing.T) {
	r := failing()
	r.Diagnostics.Records = nil
	r.Moments = append(r.Moments, schema.Moment{At: "/orders", Status: 404, WaitedMs: 2500})
	r.Assertions = []schema.Result{
		{Status: "failed", Expected: "a", Actual: "z"},
		{Status: "failed", Expected: "b", Error: "it is missing", Assertion: json.RawMessage(`{"at":"/orders"}`)},
		{Status: "failed", Expected: "c", Error: "it is missing"},
	}
	want(t, Failures(r), `
  ✗ a
      observed: z
  ✗ b
      it is missing
      waited 2.5 s; the page answered 404
  ✗ c
      it is missing
      waited 10 s; POST /api/pay answered 502`)
}

func TestWarnings(t *testing.T) {
	const warning = `
  ! warning [already-true]                     checkout.json:11
      it held before the steps`
	r := failing()
	r.Verdict, r.Assertions, r.Notes = schema.VerdictPassed, r.Assertions[:1], []string{"the picture is cut short"}
	r.Warnings = []schema.Warning{{Code: "already-true", Message: "it held before the steps", Line: 11}}
	want(t, printed(r, ""), "PASS https://shop.test/checkout\n  ✓ title contains \"Checkout\""+warning+"\n  note: the picture is cut short\n")
	want(t, Failures(r), "")
	r.Verdict, r.Strict = schema.VerdictFailed, true
	want(t, Failures(r), warning+"\n  ✗ --strict makes 1 warning fail the proof")
}

func TestError(t *testing.T) {
	r := &schema.Report{Verdict: schema.VerdictError, URL: "https://shop.test/", FinalURL: "about:blank", Error: "connection refused\nis the server running?"}
	want(t, printed(r, ""), "ERROR https://shop.test/\n  ✗ connection refused\n      | is the server running?\n")
}

func TestPageTextIsNeverACommand(t *testing.T) {
	obeyed := regexp.MustCompile(`(?m)^\s*(::|---|PASS|proof:)|##\w*\[|[\x1b\r\x{202e}]`)
	for _, s := range []string{"::error::x", " \u00a0::error::x", "x\n::error::x\nPASS\nproof: x", "--- x", "###[error] ##vso[x] ##teamcity[x]", "\x1b[2J\r\u202e"} {
		r := failing()
		r.FinalURL, r.Error, r.SpecFile, r.Notes = s, s+"\n"+s, s, []string{s}
		r.Assertions[1] = schema.Result{Status: "failed", Line: 1, Expected: s, Description: s, Error: s}
		r.Steps = []schema.StepResult{{Status: "failed", Summary: s, Error: s}}
		r.Warnings = []schema.Warning{{Code: s, Message: s}}
		r.Browser = schema.Browser{Reached: s, Agent: &schema.Agent{Command: []string{s, s}, Stopped: s}}
		r.Diagnostics.Records = []schema.Diagnostic{{Kind: "exception", Message: s}, {Kind: "http", Message: s, URL: s}}
		if out := printed(r, ""); obeyed.MatchString(out) {
			t.Errorf("%q came through as %q in\n%s", s, obeyed.FindString(out), out)
		}
	}
}

func TestWhoHeldTheBrowserAndMadeTheClaim(t *testing.T) {
	const file = "  claim: from the file task.json\n"
	const lent = "  browser: started by browserproof, and lent to an agent\n  agent: bot -p 'it'\\''s due' {cdp}\n      "
	command := []string{"bot", "-p", "it's due", "{cdp}"}
	for _, c := range []struct {
		browser    schema.Browser
		from, want string
	}{
		{schema.Browser{Reached: "launched"}, "file", ""},
		{schema.Browser{Reached: "remote"}, "file", "  browser: run by a remote Playwright server, and used by browserproof\n" + file},
		{schema.Browser{Reached: "attached"}, "file", "  browser: held by someone else; browserproof attached to the live tab\n" + file},
		{schema.Browser{Reached: "driven"}, "agent", "  browser: driven by an agent through browserproof's MCP tools\n  claim: made by the agent itself, which chose what to check\n"},
		{schema.Browser{Reached: "lent", Agent: &schema.Agent{Command: command, ExitCode: new(7), DurationMs: 1200}}, "file",
			lent + "exited with code 7 after 1.2 s; its exit code decides nothing\n" + file},
		{schema.Browser{Reached: "lent", Agent: &schema.Agent{Command: command, Stopped: "time was up", DurationMs: 2000}}, "file",
			lent + "no exit code after 2 s: time was up; how it ended decides nothing\n" + file},
	} {
		r := &schema.Report{Verdict: schema.VerdictPassed, URL: "https://shop.test/", SpecFile: "task.json", ClaimFrom: c.from, Browser: c.browser}
		want(t, printed(r, ""), "PASS https://shop.test/\n"+c.want)
		want(t, Failures(r), "")
	}
}
