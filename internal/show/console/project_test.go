package console

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"browserproof/schema"
)

func TestAProofOfAProject(t *testing.T) {
	r := &schema.Report{
		Verdict: schema.VerdictFailed, URL: "https://shop.test/", SpecFile: "order.yaml", Variant: "dark", Spec: []byte(`{"session": "clerk"}`),
		Inputs: schema.Inputs{Environment: "staging", RunID: "k3x9"},
		Browser: schema.Browser{IgnoreHTTPSErrors: true, Emulation: &schema.Emulation{
			Device: "Pixel 7", Clock: time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC), Geolocation: &schema.Geolocation{Latitude: 52.5, Longitude: 13.4},
		}},
		Steps: []schema.StepResult{
			{Status: "passed", Step: []byte(`{"as": "order"}`), Remembered: "10\n42"},
			{Status: "passed", Step: []byte(`{"session": "manager"}`)},
			{Status: "failed", Summary: "click", Error: "it is not there", Line: 7, Flow: []schema.Location{{File: "outer.yaml", Line: 2}, {File: "inner.yaml", Line: 4}}},
		},
		Teardown:     []schema.StepResult{{Status: "passed"}, {Status: "failed", Summary: "request DELETE /a", Error: "it answered 500", Line: 12}},
		ServerOutput: "listening\r\n::error::panic\n",
	}
	want(t, printed(r, ""), `
FAIL https://shop.test/ [dark]
  ✗ step 3: click                              inner.yaml:4, used at outer.yaml:2, used at order.yaml:7
      it is not there
  ! teardown step 2: request DELETE /a         order.yaml:12
      it answered 500
  environment: staging
  session: clerk, then manager
  device: Pixel 7
  clock: fixed at 2026-03-04T09:00:00Z
  place: latitude 52.5, longitude 13.4
  run id: k3x9
  remembered: order = "10\n42"
  certificate: not checked (ignoreHTTPSErrors), so nothing shows which server answered
  server: its last output
      | listening
      | ::error::panic
`)
}

func TestASummaryGivesAFailedSignInOnce(t *testing.T) {
	heldUp := []schema.Attempt{{Dir: "proofs/b", Verdict: schema.VerdictError, FailedSignIn: "clerk", Reasons: []schema.Reason{{Message: "wrong password\ncheck it"}}}}
	s := &schema.Summary{Plan: schema.Plan{Specs: 9}, LastFailed: true, Specs: []schema.Entry{
		{File: "a.yaml", Skip: "later"}, {File: "b.yaml", Variant: "dark", Attempts: heldUp}, {File: "c.yaml", Attempts: heldUp},
	}}
	s.Conclude()
	var out strings.Builder
	PrintSummary(&out, s, "out")
	want(t, out.String(), `
ERROR 3 specs: 0 passed, 2 could not be checked, 1 skipped
  ! this is only what did not pass before (--last-failed): 3 of 9 specs
  ✗ wrong password
      | check it
      it held up 2 specs: b.yaml [dark], c.yaml
      report: `+filepath.Join("out", "proofs", "b", "report.html")+`
  – skipped: a.yaml: later
proof: `+filepath.Join("out", "index.html")+"\n")
}
