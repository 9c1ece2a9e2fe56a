//go:build apps

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/internal/run/setup"
	"browserproof/internal/testapps"
	"browserproof/schema"
)

// peer returns the command that runs Node.js with the packages that we are compared with.
func peer(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Env = append(cmd.Environ(), "NODE_PATH="+filepath.Join(testapps.Checkout(t), ".cache", "peers", "node_modules"))
	cmd.Stderr = os.Stderr
	return cmd
}

// A picturedApp is a real page behind a proxy that can add markup to it.
type picturedApp struct {
	dir   string
	added *atomic.Value
	// number and button are selectors of a text with a digit and of a control.
	number, button string
}

func newPicturedApp(t testing.TB, address, more, number, button string) picturedApp {
	target, err := url.Parse(address)
	must(t, err)
	app := picturedApp{added: new(atomic.Value), number: number, button: button}
	app.added.Store("")
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: func(r *http.Response) error {
			if strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") {
				r.Header.Del("Content-Length")
				page, err := io.ReadAll(r.Body)
				_ = r.Body.Close()
				r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(append(page, app.added.Load().(string)...))), -1
				return err
			}
			return nil
		},
	})
	t.Cleanup(proxy.Close)
	app.dir = writeFiles(t, map[string]string{"spec.json": fmt.Sprintf(`{"url": %q, "timeoutMs": 2500, %s
		"assertions": [{"type": "visible", "selector": %q}, {"type": "screenshot", "baseline": "page.png", "fullPage": true}]}`, proxy.URL+target.Path, more, number)})
	wantContains(t, in(t, app.dir, "run", "spec.json", "--update-baselines").wantExit(t, 1).stdout, "wrote the baseline")
	return app
}

// gardenIn makes a repository, and returns its address. Its commit is old, since the
// words for a young one's age change by the minute and move the columns beside them.
func gardenIn(t testing.TB, gitea *testapps.Gitea) string {
	repository, then := "/"+gitea.User+"/garden", "2020-01-01T12:00:00Z"
	readme := map[string]any{"content": []byte("# garden\n\nBeans, peas and leeks.\n"), "dates": map[string]string{"author": then, "committer": then}}
	for _, status := range []int{
		gitea.API(t, http.MethodPost, "/user/repos", map[string]any{"name": "garden"}, nil),
		gitea.API(t, http.MethodPost, "/repos"+repository+"/contents/README.md", readme, nil),
	} {
		if status != http.StatusCreated {
			t.Fatalf("making the repository answers %d", status)
		}
	}
	return gitea.URL + repository
}

func picturedApps(t testing.TB) map[string]picturedApp {
	const oneItem = `"steps": [{"action": "fill", "selector": "#new-todo", "value": "Buy milk"}, {"action": "press", "key": "Enter"}],`
	// Gitea's footer shows how long the page took. Its row of tabs is spaced by a script that
	// runs while the row is being parsed, so on a busy machine it reaches only some of them.
	const unsteady = `"mask": [".page-footer", "overflow-menu"],`
	return map[string]picturedApp{
		"TodoMVC": newPicturedApp(t, testapps.TodoMVC(t, "react"), oneItem, "#todo-count strong", "#filters li:last-child"),
		"Gitea":   newPicturedApp(t, gardenIn(t, testapps.StartGitea(t)), unsteady, ".repository-menu a.item b", ".js-btn-clone-panel"),
	}
}

// It has the machine to itself, because a real page must load and be pictured within a short timeout.
func TestAppChangesToRealPagesAreCaught(t *testing.T) {
	for name, app := range picturedApps(t) {
		t.Run(name, func(t *testing.T) {
			in(t, app.dir, "run", "spec.json", "--strict").wantExit(t, 0)
			for change, markup := range map[string]string{
				"a digit":  fmt.Sprintf(`<script>setInterval(() => { const e = document.querySelector(%q); if (e?.textContent === '1') e.textContent = '7' }, 10)</script>`, app.number),
				"a move":   "<style>" + app.button + " { position: relative; left: 3px }</style>",
				"a colour": "<style>" + app.number + " { color: #c33 !important }</style>",
			} {
				app.added.Store(markup)
				result := in(t, app.dir, "run", "spec.json").wantExit(t, 1).report(t).Assertions[1]
				if v := result.Observation.Visual; v == nil || v.DiffPixels == 0 || v.DiffPixels > 3000 {
					t.Errorf("%s: %s", change, result.Error)
				}
			}
		})
	}
}

// It has the machine to itself, because a real page must load and be scanned within a short timeout.
func TestAppFindingsAreThoseOfAxeForPlaywright(t *testing.T) {
	gitea := testapps.StartGitea(t)
	browser, err := setup.FindBrowser("", false)
	must(t, err)
	for _, address := range []string{gitea.URL + "/user/login", gardenIn(t, gitea), testapps.TodoMVC(t, "react"), testapps.TodoMVC(t, "vue")} {
		out, err := peer(t, "testdata/peers/axe.js", browser, address).Output()
		must(t, err)
		spec := writeSpec(t, `{"url": "`+address+`", "timeoutMs": 1500, "assertions": [{"type": "accessibility", "bestPractice": true}]}`)
		scan := browserproof(t, "run", spec).wantExit(t, 1).report(t).Assertions[0].Observation.Scan
		var ours []string
		for kind, findings := range map[string][]schema.Finding{"violation": scan.Violations, "undecided": scan.Undecided} {
			for _, f := range findings {
				ours = append(ours, kind+" "+f.Rule+" "+f.Selector+"\n")
			}
		}
		t.Logf("%d findings at %s", len(ours), address)
		if diff := cmp.Diff(slices.Sorted(strings.Lines(string(out))), slices.Sorted(slices.Values(ours))); diff != "" {
			t.Errorf("%s (-theirs +ours):\n%s", address, diff)
		}
	}
}
