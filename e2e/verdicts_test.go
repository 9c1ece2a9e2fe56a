package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/run/setup"
	"browserproof/internal/show/console"
	"browserproof/proof"
	"browserproof/schema"
)

func TestVerdicts(t *testing.T) {
	cases := onDevice(loadVerdictCases(t))
	inBothBrowsers(t, func(t *testing.T, browser string) { proveVerdictCases(t, cases, browser) })
}

// proveVerdictCases lets the cases share the browser as suites, one for each set of flags that they need.
func proveVerdictCases(t *testing.T, cases []verdictCase, browser string) {
	isFirefox := setup.BrowserName(browser) == "firefox"
	dir := t.TempDir()
	suites := map[suiteFlags]*verdictSuite{}
	for i, c := range cases {
		if strings.HasSuffix(t.Name(), "/full") && !*wide && i%40 != 0 && !c.dependsOnTheBrowser() {
			continue
		}
		if isFirefox {
			c = c.inFirefox()
		}
		// Only the subtests that -run chooses are entered, and so only their cases join a suite.
		t.Run(c.name, func(t *testing.T) {
			server := httptest.NewServer(c)
			defer server.Close()
			defer server.CloseClientConnections()
			file := c.name + ".json"
			must(t, os.WriteFile(filepath.Join(dir, file), []byte(c.specFor(server.URL)), 0o644))
			if c.verdict == "invalid" {
				run := in(t, dir, "run", file, "--browser", browser).wantExit(t, verdicts[c.verdict].exit)
				c.wantSaid(t, run.stderr)
				c.wantNoSecret(t, "the output", run.stdout+run.stderr)
				return
			}
			flags := c.suiteFlags()
			suite := cmp.Or(suites[flags], new(verdictSuite))
			suites[flags] = suite
			suite.files = append(suite.files, file)
			// This waits until the parent's function has returned, and so until the suites have run.
			t.Parallel()
			evidence := suite.evidence(t, file)
			c.checkEvidence(t, evidence)
			c.checkSecrets(t, suite, evidence)
		})
	}
	for flags, suite := range suites {
		suite.run(t, dir, "--browser", browser, fmt.Sprint("--strict=", flags.strict), fmt.Sprint("--jobs=", flags.jobs))
	}
}

// dependsOnTheBrowser reports whether a case uses something that full Chromium does differently from the headless shell.
func (c verdictCase) dependsOnTheBrowser() bool {
	return slices.ContainsFunc([]string{"{{OTHER}}", "<embed", "<object", "download", "serviceWorker", "window.open", "_blank"}, func(feature string) bool {
		return c.uses(feature) || strings.Contains(c.spec, feature)
	})
}

type suiteFlags struct {
	strict bool
	jobs   int
}

func (c verdictCase) suiteFlags() suiteFlags {
	// A case spends most of its time waiting, so a core has room for two.
	flags := suiteFlags{strict: verdicts[c.verdict].strict, jobs: 2 * runtime.GOMAXPROCS(0)}
	if c.alone {
		flags.jobs = 1
	}
	return flags
}

// A verdictSuite is one run of the binary that proves many cases.
type verdictSuite struct {
	files []string
	// out is the suite's evidence folder, and output is all that the run printed.
	out, output string
	summary     schema.Summary
}

func (s *verdictSuite) run(t *testing.T, dir string, flags ...string) {
	var err error
	s.out, err = os.MkdirTemp(t.ArtifactDir(), "suite")
	must(t, err)
	// The shard makes a suite even of one file.
	args := []string{"run", "--shard=1/1", "--report-only", "-o", s.out}
	run := call{args: slices.Concat(args, flags, s.files), dir: dir, limit: 20 * time.Minute}.run(t).wantExit(t, 0)
	s.output, s.summary = run.stdout+run.stderr, readSummary(t, s.out)
}

// evidence returns the folder of a spec's proof. A second attempt would hide that the browser was lost.
func (s *verdictSuite) evidence(t *testing.T, file string) string {
	i := slices.IndexFunc(s.summary.Specs, func(entry schema.Entry) bool { return entry.File == file })
	if i < 0 {
		t.Fatal("the suite did not run this case")
	}
	attempts := s.summary.Specs[i].Attempts
	if len(attempts) != 1 {
		t.Fatalf("want one attempt, got %+v", attempts)
	}
	return filepath.Join(s.out, attempts[0].Dir)
}

func (c verdictCase) checkEvidence(t *testing.T, evidence string) {
	data, err := os.ReadFile(filepath.Join(evidence, "report.json"))
	must(t, err)
	must(t, schema.ValidateReport(data))
	report, passes := readReport(t, evidence), verdicts[c.verdict].exit == 0
	failures := console.Failures(&report)
	if report.Passed != passes || report.Error != "" {
		t.Fatalf("want %s, got %s %s\n%s%v", c.verdict, report.Verdict, report.Error, failures, report.Warnings)
	}
	verification, err := proof.Verify(evidence, proof.VerifyOptions{})
	must(t, err)
	if !verification.Authentic || verification.Passed != passes {
		t.Errorf("verifying gives passed: %t, with the problems %v", verification.Passed, verification.Problems)
	}
	for _, name := range []string{"report.html", "final.png"} {
		_, err := os.Stat(filepath.Join(evidence, name))
		must(t, err)
	}
	c.wantSaid(t, failures)
	if c.verdict == "warn" {
		wantOnlyWarned(t, report, c.warns)
	}
	if (passes || c.verdict == "warn") && c.uses("#ff00aa") && !showsMarker(t, evidence) {
		t.Error("no picture shows the marked element")
	}
}

func (c verdictCase) wantSaid(t *testing.T, output string) {
	t.Helper()
	for _, text := range c.says {
		wantContains(t, output, text)
	}
}

// checkSecrets searches the suite's output, the suite's own files and every file of the case's proof.
func (c verdictCase) checkSecrets(t *testing.T, suite *verdictSuite, evidence string) {
	if len(c.secrets) == 0 {
		return
	}
	c.wantNoSecret(t, "the output", suite.output)
	paths := []string{filepath.Join(suite.out, "summary.json"), filepath.Join(suite.out, "index.html")}
	must(t, filepath.WalkDir(evidence, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		c.wantNoSecret(t, path, path+"\n"+string(data))
	}
}

func (c verdictCase) wantNoSecret(t *testing.T, where, text string) {
	t.Helper()
	for _, secret := range c.secrets {
		if strings.Contains(text, secret) {
			t.Errorf("%s holds the secret %q", where, secret)
		}
	}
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
