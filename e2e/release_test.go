package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// twoReleases runs a shop's suite before and after a release that breaks it. The first is old.zip, and the second is merged from shards into new/.
func twoReleases(t *testing.T) (dir, unreachable string) {
	t.Helper()
	var released atomic.Bool
	var visits atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/slow" && released.Load() && visits.Add(1) == 1:
			fmt.Fprint(w, "Loading")
		case strings.HasPrefix(r.URL.Path, "/gone") && released.Load():
			panic(http.ErrAbortHandler)
		default:
			fmt.Fprint(w, "Ready")
		}
	}))
	t.Cleanup(site.Close)
	spec := func(path, more string) string {
		return "url: " + path + "\nsettleMs: 0\nassertions: [{type: text, value: Ready}]\n" + more
	}
	dir = writeFiles(t, map[string]string{
		"browserproof.yaml": "specs: [specs]\nenvironments: {staging: {baseUrl: " + site.URL + "}}",
		"specs/cart.yaml":   spec("/gone/cart", "story: US-1"), "specs/slow.yaml": spec("/slow", "story: US-2\ntags: [smoke]\ntimeoutMs: 8000"),
	})
	in(t, dir, "run", "--env", "staging", "--zip", "old.zip").wantExit(t, 0)
	released.Store(true)
	must(t, os.WriteFile(filepath.Join(dir, "specs/pay.yaml"), []byte(spec("/gone/pay", "story: US-1")), 0o644))
	in(t, dir, "run", "--env", "staging", "--shard", "1/2", "--retries", "1", "-o", "shards/1").wantExit(t, 3)
	in(t, dir, "run", "--env", "staging", "--shard", "2/2", "-o", "shards/2").wantExit(t, 3)
	in(t, dir, "merge", "shards", "-o", "new").wantExit(t, 3)
	return dir, site.URL + "/gone/cart"
}

const indexTour = `
url: /new/index.html
settleMs: 0
steps:
  - action: assert
    assertions:
      - {type: accessibility, bestPractice: true}
      - {type: text, selector: header, value: "staging"}
      - {type: text, selector: header, value: "sha256:"}
      - {type: text, selector: "#causes", value: "In 2 specs"}
      - {type: text, selector: "#story-1", value: "UNREACHABLE"}
  - {action: fill, label: Search, value: "us-1 PAY.yaml"}
  - {action: assert, assertions: [{type: text, value: "1 of 3 shown"}, {type: text, value: slow.yaml, not: true}]}
  - {action: fill, label: Search, value: ""}
  - {action: select, selector: "#tag", value: smoke}
  - {action: assert, assertions: [{type: text, value: "1 of 3 shown"}, {type: text, value: Shared causes, not: true}]}
  - {action: click, role: radio, name: Could not check}
  - {action: assert, assertions: [{type: text, value: "0 of 3 shown"}]}
  - {action: click, role: radio, name: Flaky}
  - {action: click, role: link, name: specs/slow.yaml}
  - action: assert
    assertions:
      - {type: accessibility, bestPractice: true}
      - {type: text, selector: "#earlier", value: "Flaky: it passed only on attempt 2"}
      - {type: text, selector: "#earlier", value: "it is not in the page"}
  - {action: click, role: link, name: Report of attempt 1}
  - {action: click, role: link, name: All results of the suite}
assertions:
  - {type: text, value: "3 specs: 1 passed (1 flaky), 2 could not be checked"}
  - {type: text, at: /new/FLAKY/report.html, value: All results of the suite}
  - {type: text, at: /alone/report.html, value: All results of the suite, not: true}
  - {type: text, at: /alone/report.html, value: Report of attempt 1, not: true}
  - {type: text, at: /alone/report.html, value: "it passed only on attempt 2"}
  - {type: noErrors}
`

func TestAReleaseCanBeHandedOver(t *testing.T) {
	t.Parallel()
	dir, unreachable := twoReleases(t)

	t.Run("index", func(t *testing.T) {
		flaky := readSummary(t, filepath.Join(dir, "new")).Specs[2].Last().Dir
		must(t, os.CopyFS(filepath.Join(dir, "alone"), os.DirFS(filepath.Join(dir, "new", flaky))))
		server := httptest.NewServer(http.FileServer(http.Dir(dir)))
		defer server.Close()
		tour := strings.NewReplacer("UNREACHABLE", unreachable, "FLAKY", flaky).Replace(indexTour)
		runFeature(t, server.URL, tour).wantExit(t, 0)
		runFeature(t, server.URL, "url: /new/index.html\nsettleMs: 0\ndevice: Pixel 7\ncolorScheme: dark\nassertions: [{type: accessibility, bestPractice: true}]").wantExit(t, 0)
	})

	t.Run("compare", func(t *testing.T) {
		wantContains(t, in(t, dir, "compare", "old.zip", "new").wantExit(t, 1).stdout, "Something broke: 1 broke, 1 came, 1 became flaky, 0 unchanged")
		wantContains(t, in(t, dir, "compare", "new", "old.zip", "--markdown").wantExit(t, 0).stdout, "#### Mended (1)\n\n- ` specs/cart.yaml `")
		var partial struct{ Unknown []struct{ File string } }
		must(t, json.Unmarshal([]byte(in(t, dir, "compare", "old.zip", "shards/2", "--json").wantExit(t, 3).stdout), &partial))
		if len(partial.Unknown) != 2 {
			t.Errorf("got %+v", partial)
		}
		in(t, dir, "compare", "old.zip", filepath.Join("new", readSummary(t, filepath.Join(dir, "new")).Specs[0].Last().Dir)).wantExit(t, 2)
		must(t, os.WriteFile(filepath.Join(dir, "new", "index.html"), []byte("Passed"), 0o644))
		if r := in(t, dir, "compare", "old.zip", "new").wantExit(t, 4); r.stdout != "" {
			t.Errorf("it lists what is not authentic:\n%s", r.stdout)
		}
	})
}

func TestASuiteOfTheFirstReleaseCanBeCompared(t *testing.T) {
	t.Parallel()
	samples, err := filepath.Abs("../proof/testdata/compatible")
	must(t, err)
	wantContains(t, in(t, samples, "compare", "suite.zip", "suite.zip", "--trust", "key.pub", "--strict").wantExit(t, 0).stdout, "Nothing broke: 2 unchanged")
	in(t, samples, "compare", "suite.zip", "suite.zip").wantExit(t, 4)
}
