package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

// writeFiles saves files, by their paths, in a new folder.
func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

// seeing is a spec that wants a text at an address. more holds further keys.
func seeing(address, text, more string) string {
	return fmt.Sprintf(`{"url": %q, "timeoutMs": 1500, %s "assertions": [{"type": "text", "value": %q}]}`, address, more, text)
}

func in(t testing.TB, dir string, args ...string) result {
	t.Helper()
	return call{args: args, dir: dir}.run(t)
}

func readSummary(t testing.TB, dir string) (summary schema.Summary) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "summary.json"))
	must(t, err)
	must(t, json.Unmarshal(data, &summary))
	return summary
}

func wantVerdicts(t testing.TB, summary schema.Summary, want map[string]schema.Verdict) {
	t.Helper()
	got := map[string]schema.Verdict{}
	for _, entry := range summary.Specs {
		got[entry.File] = entry.Verdict
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("verdicts (-want +got):\n%s", diff)
	}
}

var suitePages = map[string]string{
	"/":      `<p id=p></p><script>p.textContent = localStorage.seen ? 'Again' : 'Fresh'; localStorage.seen = 1</script>`,
	"/stuck": `Stuck<script>setTimeout(() => { for (;;); }, 0)</script>`,
}

func TestASuiteGivesEachSpecItsOwnProof(t *testing.T) {
	t.Parallel()
	site := featureSite(t, suitePages)
	dir := writeFiles(t, map[string]string{
		"specs/a/home.json": seeing(site, "Fresh", `"tags": ["smoke"],`), "specs/b/home.json": seeing(site, "Fresh", `"story": "US-7",`),
		"specs/b/Home.yaml": seeing(site, "Absent <b>", ""), "specs/a-stuck.json": seeing(site+"/stuck", "Never", ""),
		"specs/package.json": `{"name": "shop", "version": "1.0.0"}`, "specs/node_modules/x/spec.json": seeing(site, "Absent", ""),
		"specs/compose.yaml": "services:\n  web: {image: shop}\n",
	})
	run := in(t, dir, "run", "specs", "-o", "specs/out", "--zip", "suite.zip").wantExit(t, 1)
	wantContains(t, run.stdout, "FAIL 4 specs: 2 passed, 1 failed, 1 could not be checked")
	out := filepath.Join(dir, "specs", "out")
	summary := readSummary(t, out)
	wantVerdicts(t, summary, map[string]schema.Verdict{
		"specs/a/home.json": "passed", "specs/b/home.json": "passed", "specs/b/Home.yaml": "failed", "specs/a-stuck.json": "error",
	})
	index, err := os.ReadFile(filepath.Join(out, "index.html"))
	must(t, err)
	if page := string(index); strings.Index(page, "Home.yaml") > strings.Index(page, "a/home.json") || strings.Contains(page, "Absent <b>") || !strings.Contains(page, "final.png") {
		t.Errorf("the index is:\n%s", page)
	}
	wantContains(t, in(t, dir, "verify", out).wantExit(t, 1).stdout, "AUTHENTIC, NOT A PASS")
	in(t, dir, "verify", "suite.zip").wantExit(t, 1)

	// The evidence among the specs is passed over, and replaced.
	in(t, dir, "run", "specs", "-o", "specs/out", "--tag", "smoke").wantExit(t, 0)
	if proofs, _ := os.ReadDir(filepath.Join(out, "proofs")); len(proofs) != 1 {
		t.Errorf("the folder holds %v", proofs)
	}
	in(t, dir, "verify", out, "--strict").wantExit(t, 0)
	wantContains(t, in(t, dir, "run", "specs/**/*.json", "--story", "US-7", "--json").wantExit(t, 0).stdout, `"file": "specs/b/home.json"`)
	in(t, dir, "run", "specs/b", "--report-only").wantExit(t, 0)
	in(t, dir, "verify", "browserproof-artifacts").wantExit(t, 1)
}

func TestASuiteIsRefusedWhole(t *testing.T) {
	t.Parallel()
	good := seeing("http://127.0.0.1:1", "Fresh", "")
	for name, c := range map[string]struct {
		files map[string]string
		flags []string
		says  string
	}{
		"no spec":        {map[string]string{"package.json": `{"name": "shop"}`}, nil, "no spec was found"},
		"no such tag":    {map[string]string{"a.json": good}, []string{"--tag", "x"}, "no spec has"},
		"a comma":        {map[string]string{"a.json": good, "b.json": strings.Replace(good, "}]", "},]", 1)}, nil, "b.json:1"},
		"cut short":      {map[string]string{"a.json": good, "b.json": good[:20]}, nil, "b.json"},
		"empty":          {map[string]string{"a.json": good, "b.yaml": ""}, nil, "b.yaml"},
		"a misspelling":  {map[string]string{"a.json": good, "b.json": strings.Replace(good, "assertions", "asertions", 1)}, nil, "b.json"},
		"no assertions":  {map[string]string{"a.json": good, "b.yaml": "url: http://127.0.0.1:1\nname: Later\n"}, nil, "b.yaml"},
		"only steps":     {map[string]string{"a.json": good, "b.yaml": "title: x\nsteps:\n  - {action: reload}\n"}, nil, "b.yaml"},
		"only a test id": {map[string]string{"a.json": good, "b.yaml": "test_id: AGENTIC-1\n"}, nil, "b.yaml"},
		"a shard from 0": {map[string]string{"a.json": good}, []string{"--shard", "0/2"}, "I from 1"},
	} {
		t.Run(name, func(t *testing.T) {
			run := in(t, writeFiles(t, c.files), append([]string{"run", ".", "--report-only"}, c.flags...)...).wantExit(t, 2)
			wantContains(t, run.stderr, c.says)
			if _, err := os.Stat(run.evidence()); err == nil {
				t.Error("something was run")
			}
		})
	}
}

func TestAPassAfterAFailureIsFlaky(t *testing.T) {
	t.Parallel()
	var visits atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, "Visit ", visits.Add(1))
		}
	}))
	defer site.Close()
	run := browserproof(t, "run", writeSpec(t, seeing(site.URL, "Visit 2", "")), "--retries", "3").wantExit(t, 0)
	wantContains(t, run.stdout, "! flaky")
	entry := readSummary(t, run.evidence()).Specs[0]
	if !entry.Flaky || len(entry.Attempts) != 2 {
		t.Fatalf("%+v", entry)
	}
	first := filepath.Join(run.evidence(), entry.Attempts[0].Dir)
	browserproof(t, "verify", first).wantExit(t, 1)
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
	// The failed attempt cannot be dropped, nor the pass put in its place.
	must(t, os.RemoveAll(first))
	browserproof(t, "verify", run.evidence()).wantExit(t, 4)
	must(t, os.CopyFS(first, os.DirFS(filepath.Join(run.evidence(), entry.Attempts[1].Dir))))
	browserproof(t, "verify", run.evidence()).wantExit(t, 4)
}

func manySpecs(t testing.TB, n int, spec string) string {
	files := map[string]string{}
	for i := range n {
		files[fmt.Sprintf("specs/%04d.json", i)] = spec
	}
	return writeFiles(t, files)
}

func TestShardsMergeOnlyWhenWhole(t *testing.T) {
	t.Parallel()
	spec := seeing(featureSite(t, suitePages), "Fresh", "")
	// Each machine has its own checkout.
	dir, elsewhere := manySpecs(t, 2, spec), manySpecs(t, 2, spec)
	in(t, dir, "run", "specs", "--shard", "1/3", "-o", "shards/1").wantExit(t, 0)
	in(t, filepath.Join(elsewhere, "specs"), "run", "0001.json", "0000.json", "--shard", "2/3", "--zip", filepath.Join(dir, "shards/2.zip"), "-o", "../out").wantExit(t, 0)
	in(t, dir, "run", "specs", "--shard", "3/3", "-o", "shards/3").wantExit(t, 0)
	wantContains(t, in(t, dir, "merge", "shards").wantExit(t, 0).stdout, "PASS 2 specs: 2 passed")
	in(t, dir, "verify", "browserproof-artifacts", "--strict").wantExit(t, 0)
	// A part is no proof of the whole, and an empty one of nothing.
	wantContains(t, in(t, dir, "verify", "shards/1").wantExit(t, 0).stdout, "only shard 1 of 3")
	in(t, dir, "verify", "shards/1", "--strict").wantExit(t, 1)
	in(t, dir, "verify", "shards/3").wantExit(t, 1)

	must(t, os.WriteFile(filepath.Join(elsewhere, "specs/0000.json"), []byte(strings.Replace(spec, "Fresh", "Fres", 1)), 0o644))
	in(t, elsewhere, "run", "specs", "--shard", "3/3", "-o", filepath.Join(dir, "foreign")).wantExit(t, 0)
	for says, last := range map[string][]string{"3/3 is missing": nil, "1/3 is there twice": {"shards/3", "shards/1"}, "of another run": {"foreign"}} {
		wantContains(t, in(t, dir, append([]string{"merge", "shards/1", "shards/2.zip"}, last...)...).wantExit(t, 3).stdout, says)
		in(t, dir, "verify", "browserproof-artifacts").wantExit(t, 1)
	}
	in(t, dir, "merge", "shards").wantExit(t, 0)
	in(t, dir, "key", "--new", "other.key").wantExit(t, 0)
	in(t, dir, "run", "specs", "--shard", "3/3", "-o", "shards/3", "--key", "other.key").wantExit(t, 0)
	in(t, dir, "merge", "shards").wantExit(t, 4)
	in(t, dir, "verify", "browserproof-artifacts").wantExit(t, 4)
}

// startAndAwait starts a call, and returns once a line of its standard output holds text. wait gives the exit code.
func startAndAwait(t *testing.T, c call, text string) (process *os.Process, wait func() result) {
	t.Helper()
	cmd := c.command(t)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	var seen strings.Builder
	lines := bufio.NewScanner(stdout)
	for !strings.Contains(seen.String(), text) && lines.Scan() {
		seen.WriteString(lines.Text() + "\n")
	}
	return cmd.Process, func() result {
		for lines.Scan() {
			seen.WriteString(lines.Text() + "\n")
		}
		_ = cmd.Wait()
		return result{exit: cmd.ProcessState.ExitCode(), stdout: seen.String(), dir: cmd.Dir}
	}
}

func TestKillingTheBrowserLosesNoResult(t *testing.T) {
	t.Parallel()
	dir := manySpecs(t, 8, seeing(featureSite(t, suitePages), "Fresh", ""))
	process, wait := startAndAwait(t, call{args: []string{"run", "specs", "--jobs", "2"}, dir: dir}, "PASS")
	must(t, childOf(t, process.Pid, pick("chrom", "--remote-debugging-port")).Kill())
	run := wait().wantExit(t, 0)
	// Each job has a Firefox of its own, and the one that is killed may be between two specs.
	if summary := readSummary(t, run.evidence()); summary.Totals != (schema.Totals{Passed: 8}) || !*inFirefox && !strings.Contains(run.stdout, "ERROR") {
		t.Errorf("%+v\n%s", summary.Totals, run.stdout)
	}
	in(t, dir, "verify", run.evidence()).wantExit(t, 0)

	process, wait = startAndAwait(t, call{args: []string{"run", "specs", "--report-only"}, dir: dir}, "PASS")
	must(t, process.Signal(os.Interrupt))
	wait().wantExit(t, 3)
	wantContains(t, in(t, dir, "verify", run.evidence()).wantExit(t, 1).stdout, "interrupted")
}

func TestPruneRemovesOnlyOldEvidence(t *testing.T) {
	t.Parallel()
	dir := manySpecs(t, 1, seeing(featureSite(t, suitePages), "Fresh", ""))
	in(t, dir, "run", "specs", "-o", "all/suite").wantExit(t, 0)
	in(t, dir, "run", "specs/0000.json", "-o", "all/one").wantExit(t, 0)
	linked := t.TempDir()
	must(t, os.CopyFS(linked, os.DirFS(filepath.Join(dir, "all/one"))))
	must(t, os.Symlink(linked, filepath.Join(dir, "all/link")))
	must(t, os.CopyFS(filepath.Join(dir, "all"), os.DirFS(writeFiles(t, map[string]string{
		"one/notes.txt": "mine", "other/report.json": `{"finishedAt": "2001-01-01T00:00:00Z"}`, "other/summary.json": `{}`,
	}))))
	in(t, dir, "prune", "all").wantExit(t, 2)
	wantContains(t, in(t, dir, "prune", "all", "--older-than", "30d").wantExit(t, 0).stderr, "No evidence is that old")
	wantContains(t, in(t, dir, "prune", "all", "--older-than", "1ms", "--dry-run").wantExit(t, 0).stdout, "would remove all/suite\n")
	in(t, dir, "verify", "all/suite").wantExit(t, 0)
	in(t, dir, "prune", "all", "--older-than", "1ms").wantExit(t, 0)
	left, _ := filepath.Glob(filepath.Join(dir, "all/[os]*/*"))
	if want := []string{dir + "/all/one/notes.txt", dir + "/all/other/report.json", dir + "/all/other/summary.json"}; !cmp.Equal(left, want) {
		t.Errorf("left: %v", left)
	}
	in(t, dir, "verify", linked).wantExit(t, 0)
}
