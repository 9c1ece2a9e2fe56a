// Package e2e tests the real binary, with a real browser, against real servers.
//
// Most tests spend their time waiting, so they call t.Parallel, and the Makefile
// runs two for each core. A test that races a timeout leaves that call out, and
// so has the machine to itself.
package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/run/setup"
	"browserproof/schema"
)

// binary is the browserproof that TestMain installed outside the checkout.
var binary string

var wide = flag.Bool("wide", false, "run every verdict case in full Chromium too, and send many more signals")

func TestMain(m *testing.M) {
	if err := runWithBinary(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runWithBinary gives the tests the user's driver, but never the user's signing key.
func runWithBinary(m *testing.M) error {
	dir, err := os.MkdirTemp("", "browserproof-e2e")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	install := exec.Command("go", "install", "-trimpath", "../cmd/browserproof")
	install.Env = append(os.Environ(), "GOBIN="+filepath.Join(dir, "bin"))
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("go install: %w\n%s", err, out)
	}
	binary = filepath.Join(dir, "bin", "browserproof")
	if err := os.Setenv("XDG_CONFIG_HOME", filepath.Join(dir, "config")); err != nil {
		return err
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); ciVariable.MatchString(name) {
			if err := os.Unsetenv(name); err != nil {
				return err
			}
		}
	}
	m.Run()
	return nil
}

// ciVariable matches what the CI system that runs these tests may have set. The
// binary would annotate its output, write to the job's summary, or use the job's identity.
var ciVariable = regexp.MustCompile(`^((GITHUB|ACTIONS|CI|BUILDKITE|CIRCLE)_.*|CI|TF_BUILD|JENKINS_URL|TEAMCITY_VERSION|BUILD_URL|GIT_COMMIT|SIGSTORE_ID_TOKEN)$`)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A call is one use of the binary.
type call struct {
	args []string
	// env is added to the test's own environment.
	env []string
	// dir is the working directory; by default, a new empty one.
	dir string
	// limit is when it is interrupted; by default, after three minutes.
	limit time.Duration
}

type result struct {
	exit           int
	stdout, stderr string
	// dir is where it ran.
	dir string
}

// browserproof runs the binary in a new empty folder.
func browserproof(t testing.TB, args ...string) result {
	t.Helper()
	return call{args: args}.run(t)
}

// command is for a test that must reach the process while it runs.
func (c call) command(t testing.TB) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), cmp.Or(c.limit, 3*time.Minute))
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, inTheBrowserUnderTest(c.args)...)
	if cmd.Dir = c.dir; cmd.Dir == "" {
		cmd.Dir = t.TempDir()
	}
	// A test that starts Playwright in this process sets this variable, and the binary must not depend on it.
	inherited := slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "PLAYWRIGHT_NODEJS_PATH=") })
	cmd.Env = slices.Concat(inherited, c.env)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

func (c call) run(t testing.TB) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := c.command(t)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), cmd.Dir}
}

// wantExit ends the test on any other exit code.
func (r result) wantExit(t testing.TB, exit int) result {
	t.Helper()
	if r.exit != exit {
		t.Fatalf("exit %d, want %d\nstdout:\n%s\nstderr:\n%s", r.exit, exit, r.stdout, r.stderr)
	}
	return r
}

// evidence is the folder that a run without -o wrote.
func (r result) evidence() string { return filepath.Join(r.dir, "browserproof-artifacts") }

func (r result) report(t testing.TB) schema.Report {
	t.Helper()
	return readReport(t, r.evidence())
}

func readReport(t testing.TB, evidence string) schema.Report {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(evidence, "report.json"))
	must(t, err)
	var report schema.Report
	must(t, json.Unmarshal(data, &report))
	return report
}

// writeSpec saves a JSON spec in a new folder and returns its path.
func writeSpec(t testing.TB, spec string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "spec.json")
	must(t, os.WriteFile(path, []byte(spec), 0o644))
	return path
}

func wantContains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from:\n%s", part, text)
	}
}

// inBothBrowsers runs test with the path of the headless shell and of the full
// Chromium, which differ in how they treat frames and pictures. With -firefox, it runs it with Firefox's alone.
func inBothBrowsers(t *testing.T, test func(t *testing.T, browser string)) {
	t.Helper()
	if *inFirefox {
		t.Run("firefox", func(t *testing.T) { test(t, firefoxPath(t)) })
		return
	}
	shell, err := setup.FindBrowser("", false)
	must(t, err)
	full, err := setup.FindBrowser("", true)
	must(t, err)
	if shell == full {
		t.Fatalf("the only browser found is %s\nunset BROWSERPROOF_BROWSER, and run: make test-setup", full)
	}
	t.Run("shell", func(t *testing.T) { test(t, shell) })
	t.Run("full", func(t *testing.T) { test(t, full) })
}
