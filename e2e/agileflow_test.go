package e2e

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/internal/app/agileflow"
	"browserproof/schema"
)

const (
	libraryPIN    = "pin-4711-heron"
	scenarioHome  = ".agileflow/ui-review/specs/"
	librarySignIn = `steps:
  - action: navigate
    url: /desk
    screenshot: true
  - {action: fill, selector: "#card", value: reader}
  - {action: fill, selector: "#pin", value: ` + libraryPIN + `, name: Type ` + libraryPIN + `}
  - {action: click, selector: button}
  - action: assert
    selector: h1
`
)

// library serves a sign-in page. /warm-up says "Ready" from its second visit on, and /hang calls onHang.
func library(t *testing.T, onHang func()) string {
	var visits atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch {
		case r.URL.Path == "/hang":
			onHang()
			<-r.Context().Done()
		case r.URL.Path == "/warm-up" && visits.Add(1) > 1:
			fmt.Fprint(w, "<h1>Ready</h1>")
		default:
			fmt.Fprint(w, `<h1>Desk</h1><input id=card><input id=pin type=password>
<button onclick="document.querySelector('h1').textContent = 'Your loans'">Enter</button>`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func agileFlowProject(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func readAgileFlowFile[T any](t *testing.T, path ...string) (value T) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	must(t, json.Unmarshal(data, &value))
	return value
}

func filesOfRuns(t *testing.T, dir string) (files []string) {
	must(t, filepath.WalkDir(filepath.Join(dir, agileflow.RunsFolder), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	return files
}

func TestAgileFlowRun(t *testing.T) {
	t.Parallel()
	site, closed := library(t, nil), httptest.NewServer(nil)
	closed.Close()
	head := func(id, story string) string {
		return fmt.Sprintf("test_id: %s\nstory_id: %s\nurl: %s\n", id, story, site)
	}
	dir := agileFlowProject(t, map[string]string{
		scenarioHome + "good.yaml":  head("good", "US-1") + librarySignIn + "    text: Your loans\n",
		scenarioHome + "wrong.yaml": head("../wrong", "US-1") + "max_retries: 0\n" + librarySignIn + "    text: Your fines\n    timeout: 300ms\n",
		scenarioHome + "flaky.yaml": head("flaky", "US-2") + "pass_rate_threshold: 0.5\nsteps:\n- {action: navigate, url: /warm-up}\n- {action: assert, text: Ready, timeout: 1s}",
		scenarioHome + "idle.yaml":  head("idle", "US-9") + "steps:\n- {action: navigate, url: /desk}",
		scenarioHome + "early.yaml": head("early", "US-3") + "steps:\n- {action: click, selector: nav, timeout: 300ms}\n- {action: assert, text: Desk}",
		scenarioHome + "down.yaml":  "test_id: down\nstory_id: US-4\nmax_retries: 0\nsteps:\n- {action: navigate, url: '" + closed.URL + "'}\n- {action: assert, text: Desk}",
		"docs/07-testing/agentic/prose.yml": head("prose", "US-5") + `max_retries: 2
browsers: [chromium, firefox]
steps:
  - {name: Open, action: navigate, url: /desk, wait_for: "#card"}
  - {name: Judge, action: assert, assertion: The desk is welcoming, wait_for: h1}
  - {name: Sign in, action: fill, fields: [{selector: "#card", value: reader}, {selector: "#pin", value: ` + libraryPIN + `}]}
  - {name: Enter, action: click, selector: button}
  - {name: See loans, action: assert, selector: h1, text: Your loans}`,
		agileflow.StatusFile: `{"stories": {"US-1": {}, "US-2": {}, "US-3": {}, "US-4": {}, "US-5": {}, "US-6": {}}}`,
	})
	r := call{dir: dir, args: []string{"run", "--agileflow", "--junit", "junit.xml"}}.run(t).wantExit(t, 0)
	for _, line := range []string{"VALIDATED good: good (100% pass rate) US-1", "FAILED    ../wrong: ../wrong (0% pass rate)", "WARNING   prose: prose (not proved, though", "(50% pass rate, flaky", "(infrastructure error)", "wrong.yaml:12"} {
		wantContains(t, r.stdout, line)
	}
	wantContains(t, r.stderr, "has no story US-9")
	runs, _ := filepath.Glob(filepath.Join(dir, agileflow.RunsFolder, "????-??-??_??-??-??"))
	run := runs[0]

	t.Run("results", func(t *testing.T) {
		for id, want := range map[string]string{
			"good":  "validated 1 1 [passed passed passed passed passed] exit 0",
			"wrong": "failed 0 1 [passed passed passed passed failed] exit 1",
			"flaky": "validated 0.5 2 [passed passed] exit 0",
			"idle":  "warning 0 1 [passed] exit 1",
			"early": "failed 0 3 [failed skipped] exit 1",
			"down":  "not_run 0 1 [unchecked skipped] exit 1",
			"prose": "warning 0 1 [passed unchecked passed passed passed] exit 1",
		} {
			result := readAgileFlowFile[agileflow.Result](t, run, id, "results.json")
			var steps []schema.Status
			for _, step := range result.Steps {
				steps = append(steps, step.Status)
				_, err := os.Stat(filepath.Join(dir, result.EvidencePath, step.Screenshot))
				must(t, err)
			}
			got := fmt.Sprint(result.Status, " ", result.PassRate, result.Attempts, steps, " exit ", browserproof(t, "verify", filepath.Join(run, id)).exit)
			if got != want {
				t.Errorf("%s: got %s, want %s", id, got, want)
			}
		}
		browserproof(t, "verify", filepath.Join(run, "flaky.attempt-1")).wantExit(t, 1)
		browserproof(t, "verify", filepath.Join(run, "good"), "--spec", filepath.Join(dir, scenarioHome, "good.yaml")).wantExit(t, 0)
		s := readAgileFlowFile[agileflow.Summary](t, run, "summary.json")
		if diff := cmp.Diff([]int{7, 2, 2, 2, 1, 7}, []int{s.Total, s.Validated, s.Warnings, s.Failed, s.NotRun, len(s.Scenarios)}); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("unchecked in the signed report", func(t *testing.T) {
		report := readReport(t, filepath.Join(run, "prose"))
		var unchecked []string
		for _, step := range report.Steps {
			if step.Status == schema.StatusUnchecked && step.Assertions[0].Status == schema.StatusUnchecked {
				unchecked = append(unchecked, step.Assertions[0].Expected)
			}
		}
		want := []any{schema.VerdictFailed, true, []string{"The desk is welcoming", "the scenario holds in firefox (only Chromium was used)"}}
		if diff := cmp.Diff(want, []any{report.Verdict, report.Assertions[0].Passed, unchecked}); diff != "" {
			t.Error(diff)
		}
	})
	t.Run("stories", func(t *testing.T) {
		type status struct {
			Stories map[string]struct {
				Status string `json:"agentic_test_status"`
			}
		}
		wantContains(t, fmt.Sprint(readAgileFlowFile[status](t, dir, agileflow.StatusFile)),
			"map[US-1:{failed} US-2:{validated} US-3:{failed} US-4:{not_run} US-5:{warning} US-6:{}]")
	})
	t.Run("no secret", func(t *testing.T) {
		for _, file := range append(filesOfRuns(t, dir), filepath.Join(dir, "junit.xml")) {
			if data, err := os.ReadFile(file); err != nil || strings.Contains(string(data)+r.stdout+r.stderr, libraryPIN) {
				t.Errorf("the password is in the output or in %s (%v)", file, err)
			}
		}
	})
	t.Run("prune", func(t *testing.T) {
		theirs := []string{filepath.Join(run, "good", "notes.md"), filepath.Join(run, "idle", "results.json")}
		for _, file := range theirs {
			must(t, os.WriteFile(file, []byte(`{"test_id": "idle"}`), 0o644))
		}
		call{dir: dir, args: []string{"prune", "--older-than", "1ms"}}.run(t).wantExit(t, 0)
		if diff := cmp.Diff(theirs, filesOfRuns(t, dir)); diff != "" {
			t.Error(diff)
		}
	})
}

func TestAgileFlowScenariosAsOrdinarySpecs(t *testing.T) {
	t.Parallel()
	site := library(t, nil)
	dir := agileFlowProject(t, map[string]string{
		"specs/good.yaml":  "test_id: good\nstory_id: US-1\n" + librarySignIn + "    text: Your loans\n",
		"specs/prose.yaml": "test_id: prose\nsteps:\n- action: assert\n  assertion: All is well",
		"broken.yaml":      "test_id: broken\nsteps:\n- action: tap",
	})
	in := func(args ...string) result { return call{dir: dir, args: append(args, "--base-url", site)}.run(t) }
	in("check", "specs/good.yaml", "specs/prose.yaml").wantExit(t, 0)
	wantContains(t, in("check", "broken.yaml").wantExit(t, 2).stderr, `broken.yaml:3: "action" cannot be "tap"`)
	wantContains(t, in("run", "specs/prose.yaml", "--junit", "junit.xml").wantExit(t, 1).stdout, "All is well")
	wantContains(t, in("run", "specs").wantExit(t, 1).stdout, "PASS specs/good.yaml")
	wantContains(t, in("run", "--agileflow").wantExit(t, 2).stderr, "there is no .agileflow/ui-review/specs")
	in("run", "--agileflow", "specs", "broken.yaml").wantExit(t, 2)
	var summary agileflow.Summary
	must(t, json.Unmarshal([]byte(in("run", "--agileflow", "specs", "--story", "US-1", "--json").wantExit(t, 0).stdout), &summary))
	if _, err := os.Stat(filepath.Join(dir, "docs")); summary.Total != 1 || summary.Validated != 1 || err == nil {
		t.Errorf("the summary is %+v, and docs gives %v", summary, err)
	}
}

func TestAgileFlowSignal(t *testing.T) {
	t.Parallel()
	reached := make(chan struct{}, 8)
	site := library(t, func() { reached <- struct{}{} })
	const status = `{"stories": {"US-1": {}}}`
	dir := agileFlowProject(t, map[string]string{
		scenarioHome + "a.yaml": "test_id: a\nstory_id: US-1\nurl: " + site + "/hang\nsteps:\n- {action: assert, text: Desk}",
		agileflow.StatusFile:    status,
	})
	cmd := call{dir: dir, args: []string{"run", "--agileflow"}}.command(t)
	must(t, cmd.Start())
	go func() {
		<-reached
		_ = cmd.Process.Signal(os.Interrupt)
	}()
	err := cmd.Wait()
	if after, _ := os.ReadFile(filepath.Join(dir, agileflow.StatusFile)); cmd.ProcessState.ExitCode() != 3 || string(after) != status {
		t.Errorf("it ended with %v, and left %s", err, after)
	}
}
