package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/assert"
	"browserproof/internal/run/fault"
	"browserproof/proof"
	"browserproof/schema"
)

func sealForVerify(t *testing.T, dir string, report schema.Report) {
	t.Helper()
	report.FormatVersion = max(report.FormatVersion, 1)
	report.Passed = report.Verdict == schema.VerdictPassed
	report.FinalURL = "http://shop.test/\x1b[2J"
	report.Spec = []byte(`{"url": "http://shop.test/", "assertions": [{"type": "title", "equals": "Shop"}]}`)
	if report.Passed && report.Assertions == nil {
		report.Assertions = []schema.Result{{Status: schema.StatusPassed, Passed: true, Observation: schema.Observation{Text: new("Shop")}}}
	}
	data, jsonErr := json.Marshal(report)
	signer, keyErr := proof.DefaultSigner()
	folder, err := proof.Begin(dir)
	if err := errors.Join(jsonErr, keyErr, err); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(folder.Write("report.json", data), folder.Write("report.html", nil), folder.Seal(t.Context(), &report, signer), folder.Close()); err != nil {
		t.Fatal(err)
	}
}

func TestVerifyExitCodesAndWords(t *testing.T) {
	t.Chdir(t.TempDir())
	useNewKey := func() string {
		home := t.TempDir()
		for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
			t.Setenv(name, home)
		}
		config, _ := os.UserConfigDir()
		return filepath.Join(config, "browserproof", "key.pub")
	}
	pass := schema.Report{Verdict: schema.VerdictPassed}
	theirKey := useNewKey()
	sealForVerify(t, "theirs", pass)
	ourKey := useNewKey()
	for _, dir := range []string{"pass", "extra", "changed"} {
		sealForVerify(t, dir, pass)
	}
	sealForVerify(t, "fail", schema.Report{Verdict: schema.VerdictFailed})
	sealForVerify(t, "error", schema.Report{Verdict: schema.VerdictError, Error: "unreachable"})
	sealForVerify(t, "warned", schema.Report{Verdict: schema.VerdictPassed, Warnings: []schema.Warning{{Code: "odd"}}})
	for dir, o := range map[string]schema.Observation{"misjudged": {Text: new("Error")}, "withheld": {Withheld: true}} {
		sealForVerify(t, dir, schema.Report{Verdict: schema.VerdictPassed, Assertions: []schema.Result{{Status: schema.StatusPassed, Passed: true, Observation: o}}})
	}
	sealForVerify(t, "newer-rules", schema.Report{Verdict: schema.VerdictPassed, RulesVersion: assert.RulesVersion + 1})
	for _, reached := range []string{"launched", "remote", "attached", "lent", "driven"} {
		sealForVerify(t, reached, schema.Report{Verdict: schema.VerdictPassed, RulesVersion: 2, ObserverVersion: 7, Browser: schema.Browser{Reached: reached}})
	}
	skipped := []schema.StepResult{{Status: schema.StatusSkipped}}
	sealForVerify(t, "skipped", schema.Report{Verdict: schema.VerdictPassed, Browser: schema.Browser{Reached: "launched"}, Steps: skipped})
	sealForVerify(t, "stopped", schema.Report{Verdict: schema.VerdictFailed, Browser: schema.Browser{Reached: "launched"}, Steps: skipped})
	sealForVerify(t, "newer", schema.Report{FormatVersion: schema.FormatVersion + 1})
	if err := errors.Join(os.WriteFile("extra/notes.txt", nil, 0o600), os.WriteFile("changed/report.html", []byte("x"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		args []string
		code int
		want string
	}{
		{[]string{"pass"}, 0, `AUTHENTIC PASS http://shop.test/\u001b[2J`},
		{[]string{"pass/report.html", "--strict"}, 0, "all 2 signed files"},
		{[]string{"pass", "--json"}, 0, `"authentic": true`},
		{[]string{"fail"}, 1, "AUTHENTIC, NOT A PASS"},
		{[]string{"error"}, 1, "could not check the page: unreachable"},
		{[]string{"misjudged"}, 1, "judge the evidence differently"},
		{[]string{"withheld"}, 0, "the signer's word, since a secret was withheld: 1 of 1"},
		{[]string{"pass", "--origin", "http://shop.test"}, 0, "judged, on http://shop.test"},
		{[]string{"pass", "--nonce", "n"}, 4, "NOT THE PROOF REQUIRED"},
		{[]string{"pass", "--nonce", ""}, 2, "--nonce is empty"},
		{[]string{"pass", "--origin", ""}, 2, "is not an origin"},
		{[]string{"pass", "--max-age", "7d"}, 4, "more than 168h"},
		{[]string{"pass", "--max-age", "0s"}, 2, "above zero"},
		{[]string{"pass", "--max-age", "7"}, 2, "a unit"},
		{[]string{"pass", "--commit", "main"}, 2, "is not a commit"},
		{[]string{"pass", "--spec", "nowhere"}, 2, "cannot read the spec"},
		{[]string{"pass", "--base-url", "http://shop.test"}, 2, "add --spec"},
		{[]string{"warned"}, 0, "! warning odd"},
		{[]string{"warned", "--strict"}, 1, "--strict refuses"},
		{[]string{"extra"}, 0, "no part of the proof: notes.txt"},
		{[]string{"extra", "--strict"}, 1, "--strict refuses"},
		{[]string{"changed"}, 4, "report.html was changed"},
		{[]string{"changed", "--json"}, 4, `"code": "changed"`},
		{[]string{"."}, 4, "nothing here is signed"},
		{[]string{"theirs"}, 4, "not a trusted key"},
		{[]string{"theirs", "--trust", ourKey, "--trust", theirKey}, 0, "AUTHENTIC PASS"},
		{[]string{"pass", "--trust", theirKey}, 4, "not a trusted key"},
		{[]string{"newer"}, 3, "a newer browserproof"},
		{[]string{"newer-rules"}, 3, "a newer browserproof"},
		{[]string{"launched", "--own-steps"}, 0, "versions: rules 2, observer 7"},
		{[]string{"remote", "--own-steps"}, 0, "run by a remote Playwright server"},
		{[]string{"attached"}, 0, "browser: held by someone else"},
		{[]string{"attached", "--own-steps"}, 4, "in other hands (attached)"},
		{[]string{"lent", "--own-steps"}, 4, "NOT THE PROOF REQUIRED"},
		{[]string{"driven", "--own-steps", "--json"}, 4, `"code": "wrong-steps"`},
		{[]string{"skipped", "--own-steps"}, 4, "1 of 1 steps were skipped"},
		{[]string{"stopped", "--own-steps"}, 1, "steps: 1 of 1 were skipped"},
		{[]string{"nowhere"}, 2, "cannot open the proof"},
		{[]string{"extra/notes.txt"}, 2, "neither a folder nor a zip"},
		{[]string{"pass", "--trust", "nowhere"}, 2, "cannot read the key"},
		{nil, 2, "takes one evidence folder"},
	} {
		var out strings.Builder
		cmd := rootCommand()
		cmd.SetOut(&out)
		cmd.SetArgs(append([]string{"verify"}, c.args...))
		kind, cause := fault.Split(cmd.Execute())
		if cause != nil {
			out.WriteString(cause.Error())
		}
		if int(kind) != c.code || !strings.Contains(out.String(), c.want) {
			t.Errorf("verify %q: exit %d, want %d and %q:\n%s", c.args, int(kind), c.code, c.want, &out)
		}
	}
}
