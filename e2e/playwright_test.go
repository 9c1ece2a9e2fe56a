//go:build apps

package e2e

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/run/setup"
	"browserproof/internal/testapps"
	"browserproof/schema"
)

// A playwrightProject is a copy of testdata/playwright, with the npm package and the real Playwright Test installed.
type playwrightProject struct {
	dir string
	env []string
}

const doorCode = "door-4711-code"

func newPlaywrightProject(t *testing.T, env ...string) playwrightProject {
	t.Helper()
	dir, checkout := t.TempDir(), testapps.Checkout(t)
	must(t, os.CopyFS(dir, os.DirFS("testdata/playwright")))
	must(t, os.CopyFS(filepath.Join(dir, "node_modules/browserproof"), os.DirFS(filepath.Join(checkout, "integrations/npm"))))
	for _, name := range []string{"@playwright", "playwright", "playwright-core"} {
		must(t, os.Symlink(filepath.Join(checkout, ".cache/peers/node_modules", name), filepath.Join(dir, "node_modules", name)))
	}
	site := httptest.NewServer(http.FileServer(http.Dir("testdata/playwright/site")))
	t.Cleanup(site.Close)
	shell, errShell := setup.FindBrowser("", false)
	full, errFull := setup.FindBrowser("", true)
	must(t, errors.Join(errShell, errFull))
	return playwrightProject{dir, append([]string{
		"ADDRESS=" + site.URL, "SHELL_BROWSER=" + shell, "FULL_BROWSER=" + full, "BROWSERPROOF_BINARY=" + binary, "DOOR_CODE=" + doorCode, "FORCE_COLOR=0",
	}, env...)}
}

func (p playwrightProject) node(t *testing.T, args ...string) result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, "node", args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.dir, append(os.Environ(), p.env...), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), p.dir}
}

// test runs Playwright Test, with the reporter's options given as JSON.
func (p playwrightProject) test(t *testing.T, reporter string, args ...string) result {
	t.Helper()
	p.env = append(slices.Clone(p.env), "REPORTER_OPTIONS="+reporter)
	return p.node(t, append([]string{"node_modules/@playwright/test/cli.js", "test"}, args...)...)
}

func (p playwrightProject) browserproof(t *testing.T, args ...string) result {
	t.Helper()
	return call{args: args, dir: p.dir}.run(t)
}

// textOf joins all the files of a folder or a zip.
func textOf(t *testing.T, files fs.FS) string {
	t.Helper()
	var all strings.Builder
	must(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := files.Open(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(&all, file)
		return errors.Join(err, file.Close())
	}))
	return all.String()
}

func TestAppPlaywrightPageIsJudgedAndLeftAlone(t *testing.T) {
	t.Parallel()
	p := newPlaywrightProject(t)
	run := p.test(t, `{"nonce": "n1"}`, "--project=shell", "--project=full").wantExit(t, 0)
	wantContains(t, run.stderr, "PASS 5 tests: 5 passed\n")
	p.browserproof(t, "verify", "browserproof-artifacts", "--nonce", "n1").wantExit(t, 0)

	archive, err := zip.OpenReader(filepath.Join(p.dir, "trace.zip"))
	must(t, err)
	defer func() { _ = archive.Close() }()
	trace := textOf(t, archive)
	wantContains(t, trace, `"method":"click"`)
	if strings.Contains(trace, "sendMessageToTarget") {
		t.Error("the proof's own calls are in Playwright's trace")
	}
	if strings.Contains(trace+textOf(t, os.DirFS(run.evidence())), doorCode) {
		t.Error("the spec's secret is in the trace or in the evidence")
	}
}

func TestAppPlaywrightFailedTestIsNeverAPass(t *testing.T) {
	t.Parallel()
	p := newPlaywrightProject(t)
	run := p.test(t, "{}", "--project=outcomes").wantExit(t, 1)
	wantContains(t, run.stdout, "it is in the page but not seen")
	wantContains(t, run.stdout, "> 18 |     await prove(page, unseen);")
	wantContains(t, run.stdout, "browserproof report (text/html)")
	wantContains(t, run.stderr, "FAIL 8 tests: 2 passed (1 flaky, 1 with no proof), 3 failed, 1 could not be checked, 2 skipped")

	want := map[string]struct {
		verdict schema.Verdict
		proofs  int
		reason  string
	}{
		"once › fails after its proof":   {schema.VerdictFailed, 1, "the test failed"},
		"once › claims what is not seen": {schema.VerdictFailed, 1, "not seen"},
		"once › catches the error":       {schema.VerdictFailed, 1, "do not catch"},
		"once › does not await":          {schema.VerdictError, 1, "await prove"},
		"is flaky":                       {schema.VerdictPassed, 2, ""},
		"makes no proof":                 {schema.VerdictPassed, 0, ""},
		"is skipped":                     {schema.VerdictSkipped, 0, "no printer"},
		"fails as expected":              {schema.VerdictSkipped, 0, "test.fail"},
	}
	for _, entry := range readSummary(t, run.evidence()).Specs {
		w, reasons := want[entry.Name], entry.Skip
		for _, reason := range entry.Deciding().Reasons {
			reasons += reason.Message
		}
		if entry.Verdict != w.verdict || len(entry.Proofs()) != w.proofs || !strings.Contains(reasons, w.reason) {
			t.Errorf("%s is %s with %d proofs and the reasons %q, want %+v", entry.Name, entry.Verdict, len(entry.Proofs()), reasons, w)
		}
	}
	if strings.Contains(textOf(t, os.DirFS(run.evidence())), "hunter2") {
		t.Error("a value from Playwright's error message is in the evidence")
	}
	wantContains(t, p.browserproof(t, "verify", "browserproof-artifacts").wantExit(t, 1).stdout, "fails after its proof [outcomes]: failed")

	// Playwright alone would call this run a pass.
	p.test(t, "{}", "--project=outcomes", "--grep=catches").wantExit(t, 1)

	// A run with no proof is no failure of the tests, and no passing suite. Listing the tests leaves it be.
	p.test(t, "{}", "--project=outcomes", "--grep=no proof").wantExit(t, 0)
	p.test(t, "{}", "--project=outcomes", "--list").wantExit(t, 0)
	wantContains(t, p.browserproof(t, "verify", "browserproof-artifacts").wantExit(t, 1).stdout, "nothing was proved")
}

func TestAppPlaywrightShardsMerge(t *testing.T) {
	t.Parallel()
	p := newPlaywrightProject(t)
	p.browserproof(t, "key", "--new", "ci.pem").wantExit(t, 0)
	p.test(t, `{"key": "ci.pem", "out": "shards/1"}`, "--project=shop", "--shard=1/2").wantExit(t, 0)
	p.test(t, `{"key": "ci.pem", "out": "shards/2"}`, "--project=shop", "--shard=2/2").wantExit(t, 0)
	merged := p.browserproof(t, "merge", "shards", "--key", "ci.pem", "--junit", "results.xml").wantExit(t, 0)
	wantContains(t, merged.stdout, "PASS 4 tests: 4 passed (3 with no proof)")
	p.browserproof(t, "verify", "browserproof-artifacts", "--trust", "ci.pub", "--strict").wantExit(t, 0)
	p.browserproof(t, "verify", "shards/2", "--trust", "ci.pub").wantExit(t, 1)
	wantContains(t, p.browserproof(t, "merge", "shards/1", "--key", "ci.pem", "-o", "half").wantExit(t, 3).stdout, "shard 2/2 is missing")

	// A run that cannot start does not leave the last one's pass standing.
	wantContains(t, p.test(t, `{"key": "missing.pem"}`, "--project=shop").wantExit(t, 1).stderr, "missing.pem")
	if _, err := os.Stat(filepath.Join(merged.evidence(), "summary.json")); err == nil {
		t.Error("the earlier suite is still there")
	}
}

func TestAppPlaywrightScript(t *testing.T) {
	t.Parallel()
	p := newPlaywrightProject(t)
	run := p.node(t, "script.mjs").wantExit(t, 0)
	p.browserproof(t, "verify", strings.TrimSpace(run.stdout), "--nonce", "n1").wantExit(t, 0)
}

func TestAppPlaywrightTypes(t *testing.T) {
	t.Parallel()
	p, tsc := newPlaywrightProject(t), filepath.Join(testapps.Checkout(t), ".cache/tsc/node_modules")
	must(t, os.Link(filepath.Join(p.dir, "types.mts"), filepath.Join(p.dir, "types.cts")))
	p.node(t, filepath.Join(tsc, ".bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "--target", "esnext",
		"--typeRoots", filepath.Join(tsc, "@types"), "--types", "node", "types.mts", "types.cts", "shop.spec.ts").wantExit(t, 0)
}

func TestAppPlaywrightOnGitea(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	p := newPlaywrightProject(t, "ADDRESS="+gitea.URL, "GITEA_USER="+gitea.User, "GITEA_PASSWORD="+gitea.Password)
	run := p.test(t, "{}", "--project=gitea", "--workers=1").wantExit(t, 1)
	wantContains(t, run.stderr, "FAIL 2 tests: 1 passed, 1 failed")
	for _, entry := range readSummary(t, run.evidence()).Specs {
		status := gitea.API(t, http.MethodGet, "/repos/"+gitea.User+"/"+strings.TrimPrefix(entry.Name, "creates "), nil, nil)
		if (status == http.StatusOK) != (entry.Verdict == schema.VerdictPassed) || len(entry.Proofs()) != 1 {
			t.Errorf("%q is %s with %d proofs, and the API answers %d\n%s", entry.Name, entry.Verdict, len(entry.Proofs()), status, run.stdout)
		}
	}
	p.browserproof(t, "verify", "browserproof-artifacts").wantExit(t, 1)
}
