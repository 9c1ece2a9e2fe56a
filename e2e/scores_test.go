package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

// serveLamps serves lamps by name. POST turns one on and DELETE off; GET shows its state.
func serveLamps(t *testing.T) string {
	var on sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPost:
			on.Store(r.URL.Path, true)
		case http.MethodDelete:
			on.Delete(r.URL.Path)
		case http.MethodPut:
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, lit := on.Load(r.URL.Path)
		_, _ = fmt.Fprint(w, lit)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// lampAgent reads a task of the form "HOW ADDRESS". With "once", it does the task only the first time that it is asked.
const lampAgent = `const fs = require("fs"), [how, lamp] = process.env.BROWSERPROOF_TASK.split(" ");
console.log("task:", process.argv[2]); console.error("keys:", process.env.MODEL_API_KEY, process.env.LAMP_PIN);
if (how === "crash") process.exit(9);
if (how === "once" && fs.existsSync("done")) process.exit(0);
if (how === "once") fs.writeFileSync("done", "");
fetch(lamp, {method: "POST"});`

func lampTask(site, how, name, more string) string {
	return fmt.Sprintf(`{"task": "%[2]s %[1]s/%[3]s", "url": "%[1]s/", "timeoutMs": 3000, %[4]s "assertions": [{"type": "api", "url": "%[1]s/%[3]s", "equals": "true"}]}`, site, how, name, more)
}

func outcomesOf(summary schema.Summary) map[string][]schema.Outcome {
	outcomes := map[string][]schema.Outcome{}
	for _, entry := range summary.Specs {
		for _, attempt := range entry.Attempts {
			outcomes[filepath.Base(entry.File)] = append(outcomes[filepath.Base(entry.File)], attempt.Outcome)
		}
	}
	return outcomes
}

// wantNotInSuite looks for secrets in what a run printed, and in every file of its suite.
func wantNotInSuite(t *testing.T, run result, secrets ...string) {
	t.Helper()
	folder := os.DirFS(run.evidence())
	must(t, fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(folder, name) // A folder has no content.
		for _, secret := range secrets {
			if strings.Contains(run.stdout+run.stderr+string(data), secret) {
				t.Errorf("%s, or the terminal, holds %q", name, secret)
			}
		}
		return err
	}))
}

func TestAnAgentIsScoredInShards(t *testing.T) {
	t.Parallel()
	site := serveLamps(t)
	dir := writeFiles(t, map[string]string{
		"agent.cjs":          lampAgent,
		"tasks/own.json":     lampTask(site, "do", "${run:id}", `"setup": [{"action": "request", "url": "`+site+`/${run:id}", "headers": {"X-Pin": "${secret:LAMP_PIN}"}}],`),
		"tasks/once.json":    lampTask(site, "once", "shared", `"teardown": [{"action": "request", "method": "DELETE", "url": "`+site+`/shared"}],`),
		"tasks/noreset.json": lampTask(site, "do", "stays", ""),
		"tasks/crash.json":   lampTask(site, "crash", "never", ""),
		"tasks/broken.json":  lampTask(site, "do", "broken", `"setup": [{"action": "request", "method": "PUT", "url": "`+site+`/"}],`),
		"tasks/skipped.json": lampTask(site, "do", "later", `"skip": "not yet",`),
	})
	score := func(flags ...string) result {
		args := slices.Concat([]string{"exec", "tasks", "--attempts", "2", "--jobs", "2"}, flags, []string{"--", "node", "agent.cjs", "{task}"})
		return call{args: args, dir: dir, env: []string{"LAMP_PIN=pin-of-the-lamp", "MODEL_API_KEY=sk-key-of-the-model"}}.run(t)
	}
	wantContains(t, score("--shard", "1/2", "-o", "shards/1").wantExit(t, 1).stdout, "this covers only 3 of the 6 tasks chosen")
	wantContains(t, score("--shard", "2/2", "-o", "shards/2").wantExit(t, 1).stdout, "FAIL tasks/crash.json, attempt 2: crashed")
	merged := in(t, dir, "merge", "shards", "-o", "browserproof-artifacts", "--junit", "results.xml").wantExit(t, 1)

	summary := readSummary(t, merged.evidence())
	if diff := cmp.Diff(map[string][]schema.Outcome{
		"own.json": {"passed", "passed"}, "once.json": {"passed", "wrong"}, "noreset.json": {"passed", "unchecked"},
		"crash.json": {"crashed", "crashed"}, "broken.json": {"unchecked", "unchecked"},
	}, outcomesOf(summary)); diff != "" {
		t.Errorf("outcomes (-want +got):\n%s", diff)
	}
	verified := browserproof(t, "verify", merged.evidence()).wantExit(t, 1)
	read := func(path ...string) string {
		data, err := os.ReadFile(filepath.Join(path...))
		must(t, err)
		return string(data)
	}
	for _, text := range []string{merged.stdout, verified.stdout, read(merged.evidence(), "index.html")} {
		wantContains(t, text, "pass rate 40% (95% interval ")
		wantContains(t, text, "10 attempts: 4 passed, 1 wrong, 2 crashed, 3 not checked")
		wantContains(t, text, "1 of 5 tasks passed every attempt")
	}
	wantContains(t, read(dir, "results.xml"), `<failure message="1 of 2 passed, median `)

	proof := filepath.Join(merged.evidence(), summary.Specs[4].Last().Dir)
	want := fmt.Sprintf("task: do %s/%s\nkeys: [secret] undefined\n", site, readReport(t, proof).Inputs.RunID)
	if got := read(proof, "agent-output.txt"); got != want {
		t.Errorf("the output is %q, want %q", got, want)
	}
	wantNotInSuite(t, merged, "pin-of-the-lamp", "sk-key-of-the-model")
	must(t, os.WriteFile(filepath.Join(proof, "agent-output.txt"), []byte("All went well.\n"), 0o644))
	wantContains(t, browserproof(t, "verify", merged.evidence()).wantExit(t, 4).stdout, "agent-output.txt was changed")

	// Another agent's shard is no part of this score. It also replaces the earlier attempts, with their output.
	other := call{args: []string{"exec", "tasks", "--shard", "2/2", "-o", "shards/2", "--timeout", "100ms", "--jobs", "2", "--", "sleep", "600"}, dir: dir, env: []string{"LAMP_PIN=pin-of-the-lamp"}}
	wantContains(t, other.run(t).wantExit(t, 1).stdout, "2 attempts: 0 passed, 2 timed out")
	if left, _ := filepath.Glob(filepath.Join(dir, "shards/2/proofs/*/agent-output.txt")); len(left) > 0 {
		t.Errorf("these are left of the earlier run: %v", left)
	}
	wantContains(t, in(t, dir, "merge", "shards", "-o", "mixed").wantExit(t, 1).stdout, "its agent's command, --attempts, --timeout or --strict differs")
}

func TestAnAgentGetsItsTaskAndGivesItsAnswer(t *testing.T) {
	t.Parallel()
	site := serveLamps(t)
	spec := writeSpec(t, `{"task": "Say \"${var:state}\"; $(no) {cdp}", "url": "`+site+`/",
		"setup": [{"action": "request", "url": "`+site+`/lamp", "as": "state"}],
		"assertions": [{"type": "answer", "equals": "Say \"false\"; $(no) {cdp}"}]}`)
	browserproof(t, "exec", spec, "--", "sh", "-c", `test "$1" = "$BROWSERPROOF_TASK" && echo "$1" > "$BROWSERPROOF_ANSWER"`, "sh", "{task}").wantExit(t, 0)
	for says, args := range map[string][]string{
		"would be run as code":    {"--", "sh", "-c", "echo {task}"},
		"--attempts must be from": {"--attempts", "0", "--", "true"},
		"--jobs must be":          {"--jobs", "0", "--", "true"},
	} {
		wantContains(t, browserproof(t, append([]string{"exec", spec}, args...)...).wantExit(t, 2).stderr, says)
	}
}
