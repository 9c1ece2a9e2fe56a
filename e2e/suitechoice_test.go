package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// projectOn saves files in a new folder, and returns a function that runs the binary there.
func projectOn(t *testing.T, files map[string]string) (dir string, run func(args ...string) result) {
	dir = t.TempDir()
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir, func(args ...string) result { return call{args: args, dir: dir}.run(t) }
}

func TestSkippingAndRunningAgainWhatFailed(t *testing.T) {
	var mended atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusOK
		if strings.HasPrefix(r.Header.Get("Accept-Language"), "de") && !mended.Load() {
			status = http.StatusNotFound
		}
		w.WriteHeader(status)
		fmt.Fprint(w, "<!doctype html><title>Shop</title><p>Shop")
	}))
	defer site.Close()
	claim := "url: " + site.URL + "\ntimeoutMs: 2000\nassertions: [{type: status, equals: 200}]\n"
	_, run := projectOn(t, map[string]string{
		"home.yaml": claim + "matrix: {locale: [en-GB, de-DE]}\n", "later.yaml": claim + "skip: not built yet\n", "slow.yaml": claim + "tags: [slow]\n",
	})
	again := []string{"run", ".", "--tag", "!slow", "--last-failed"}
	wantContains(t, run(again...).wantExit(t, 2).stderr, "no earlier run")

	first := run("run", ".", "--tag", "!slow").wantExit(t, 1)
	wantContains(t, first.stdout, "3 specs: 1 passed, 1 failed, 1 skipped")
	wantContains(t, first.stdout, "✗ home.yaml [de-DE]")
	wantContains(t, run("verify", first.evidence()).wantExit(t, 1).stdout, "later.yaml: skipped: not built yet")

	mended.Store(true)
	wantContains(t, run(again...).wantExit(t, 0).stdout, "PASS 1 spec: 1 passed\n  ! this is only what did not pass before")
	wantContains(t, run("verify", "--strict", first.evidence()).wantExit(t, 1).stdout, "1 of 3 specs")
	run("verify", first.evidence(), "--spec", "home.yaml").wantExit(t, 4)
	wantContains(t, run("merge", first.evidence(), "-o", "merged").wantExit(t, 3).stdout, "was run with --last-failed")
	nothing := run(again...).wantExit(t, 0)
	wantContains(t, nothing.stdout+nothing.stderr, "nothing failed")

	wantContains(t, run("run", "later.yaml").wantExit(t, 3).stdout, "every spec is skipped")
	for _, shard := range []string{"1", "2", "3"} {
		run("run", "home.yaml", "later.yaml", "--shard", shard+"/3", "-o", "shards/"+shard).wantExit(t, 0)
	}
	wantContains(t, run("merge", "shards", "-o", "merged").wantExit(t, 0).stdout, "skipped: later.yaml: not built yet")
	run("verify", "merged", "--spec", "home.yaml").wantExit(t, 0)
}

func TestASuiteGivesAFailedSignInOnce(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Closed</title><p>Closed")
	}))
	defer site.Close()
	const claim = "url: /\nsession: clerk\nassertions: [{type: title, equals: Closed}]\n"
	_, run := projectOn(t, map[string]string{"a.yaml": claim, "b.yaml": claim, "browserproof.yaml": "specs: [.]\nbaseUrl: " + site.URL + `
sessions:
  clerk: {url: /, steps: [{action: click, selector: "#enter", timeoutMs: 300}]}
`})
	r := run("run", "--retries", "2").wantExit(t, 3)
	index, err := os.ReadFile(filepath.Join(r.evidence(), "index.html"))
	must(t, err)
	for _, text := range []string{r.stdout, string(index)} {
		if strings.Count(text, "could not sign in as") != 1 || strings.Contains(text, "Attempt 2") || !strings.Contains(text, "held up 2 specs") {
			t.Errorf("want the cause once, and no retry:\n%s", text)
		}
	}
	if strings.Count(r.stdout, "ERROR a.yaml") != 1 {
		t.Errorf("want one attempt:\n%s", r.stdout)
	}
}
