package e2e

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/show/console"
	"browserproof/schema"
)

var verdictExits = map[string]int{"clean": 0, "pass": 0, "warn": 1, "fail": 1, "invalid": 2}

// Each case is a run of its own in the headless shell. Full Chromium takes long to start, so there they share it, as a suite.
func TestVerdicts(t *testing.T) {
	cases := loadVerdictCases(t)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		dir, together := t.TempDir(), strings.HasSuffix(t.Name(), "/full")
		// suites has the chosen cases' specs, by whether they are strict.
		suites, evidence := map[bool][]string{}, map[string]string{}
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				server := httptest.NewServer(c)
				defer server.Close()
				defer server.CloseClientConnections()
				file, strict := c.name+".json", c.verdict == "clean" || c.verdict == "warn"
				must(t, os.WriteFile(filepath.Join(dir, file), []byte(c.specFor(server.URL)), 0o644))
				if together && c.verdict != "invalid" {
					suites[strict] = append(suites[strict], file)
					t.Parallel() // it goes on once the suites have run
					c.checkEvidence(t, evidence[file])
					return
				}
				t.Parallel()
				run := browserproof(t, "run", filepath.Join(dir, file), "--browser", browser, fmt.Sprint("--strict=", strict)).wantExit(t, c.exit(t))
				for _, text := range c.says {
					wantContains(t, run.stdout+run.stderr, text)
				}
				if c.verdict != "invalid" {
					c.checkEvidence(t, run.evidence())
				}
			})
		}
		for strict, files := range suites {
			out := t.TempDir()
			args := []string{"run", "--shard=1/1", "--report-only", "--browser", browser, fmt.Sprint("--strict=", strict), "-o", out}
			call{args: append(args, files...), dir: dir, limit: 20 * time.Minute}.run(t).wantExit(t, 0)
			for _, entry := range readSummary(t, out).Specs {
				evidence[entry.File] = filepath.Join(out, entry.Attempts[0].Dir)
			}
		}
	})
}

func (c verdictCase) exit(t *testing.T) int {
	exit, known := verdictExits[c.verdict]
	if !known {
		t.Fatalf("unknown verdict %q", c.verdict)
	}
	return exit
}

func (c verdictCase) checkEvidence(t *testing.T, evidence string) {
	data, err := os.ReadFile(filepath.Join(evidence, "report.json"))
	must(t, err)
	must(t, schema.ValidateReport(data))
	report := readReport(t, evidence)
	if report.Passed != (c.exit(t) == 0) || report.Error != "" {
		t.Fatalf("want %s, got %s %s\n%s%v", c.verdict, report.Verdict, report.Error, console.Failures(&report), report.Warnings)
	}
	browserproof(t, "verify", evidence).wantExit(t, c.exit(t))
	for _, name := range []string{"report.html", "final.png"} {
		_, err := os.Stat(filepath.Join(evidence, name))
		must(t, err)
	}
	if c.verdict == "fail" && len(c.says) == 0 && !refuted(report) {
		t.Errorf("it failed, but nothing was found to be false:\n%s", console.Failures(&report))
	}
	if c.verdict == "warn" {
		wantOnlyWarned(t, report, c.warns)
	}
	if c.verdict != "fail" && c.uses("#ff00aa") && !showsMarker(t, evidence) {
		t.Error("no picture shows the marked element")
	}
}

// refuted tells a real failure from an observer that broke and left everything unchecked.
func refuted(report schema.Report) bool {
	return slices.ContainsFunc(report.Assertions, func(r schema.Result) bool { return r.Status == "failed" }) ||
		slices.ContainsFunc(report.Steps, func(s schema.StepResult) bool { return s.Status == "failed" })
}

func wantOnlyWarned(t *testing.T, report schema.Report, code string) {
	t.Helper()
	for _, result := range report.Assertions {
		if !result.Passed {
			t.Errorf("%s: %s", result.Expected, result.Error)
		}
	}
	if !slices.ContainsFunc(report.Warnings, func(w schema.Warning) bool { return w.Code == code }) {
		t.Errorf("no warning %q in %v", code, report.Warnings)
	}
}

func showsMarker(t *testing.T, evidence string) bool {
	for _, picture := range readReport(t, evidence).Pictures {
		data, err := os.ReadFile(filepath.Join(evidence, picture.Path))
		must(t, err)
		img, err := png.Decode(bytes.NewReader(data))
		must(t, err)
		for y := range img.Bounds().Dy() {
			for x := range img.Bounds().Dx() {
				if r, g, b, _ := img.At(x, y).RGBA(); r == 0xffff && g == 0 && b == 0xaaaa {
					return true
				}
			}
		}
	}
	return false
}
