package htmlreport_test

import (
	"strings"
	"testing"

	"browserproof/schema"
)

func TestAProjectsProofShowsWhatItWasGiven(t *testing.T) {
	p := bare(schema.VerdictFailed)
	p.addPicture("final.png", "page", shopPNG)
	plain := p.html()
	p.Variant, p.ServerOutput, p.Inputs.Environment = "<i>dark", "panic: <script>\r\n", "staging"
	p.Browser.IgnoreHTTPSErrors, p.Browser.Emulation = true, &schema.Emulation{Device: "iPad Mini"}
	p.Steps = []schema.StepResult{
		{Status: "passed", Step: []byte(`{"as": "order"}`), Remembered: "<b>7"},
		{Status: "failed", Line: 5, Flow: []schema.Location{{File: "pay.yaml", Line: 3}}},
	}
	p.Teardown = []schema.StepResult{{Status: "failed", Error: "it answered 500"}}
	html := p.html()
	for _, part := range []string{
		"&lt;i&gt;dark", "<pre>panic: &lt;script&gt;\n</pre>", "staging", "not checked (ignoreHTTPSErrors)", "iPad Mini",
		"&lt;b&gt;7", "pay.yaml:3, used at checkout.json:5", `id="teardown"`, "it answered 500",
		"--width:640px", // The picture is 1280 wide, at a pixel ratio of 2.
	} {
		if !strings.Contains(html, part) || strings.Contains(plain, part) {
			t.Errorf("want %q in a project's report, and only there", part)
		}
	}
}
