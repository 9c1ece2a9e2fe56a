package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const pageToDraft = `<!doctype html><meta charset=utf-8><title>Shop: it's "open" #now</title>
<nav><a href=/help>Help</a></nav>
<main><h1>2. Your basket</h1><h2 style="opacity:0">Ghost heading</h2>
<p>Write ${env:HOME} or $${x}: as is</p><p>3 items</p><p>Updated yesterday</p><p>Your password is swordfish</p>
<p id=ticker>Ticker</p><script>setInterval(() => ticker.append(' on'), 300)</script>
<label>Passphrase <input type=password placeholder=Yours value=Opensesame></label><p>Typed Opensesame</p>
<button>Pay: "now"</button></main>`

func serveDraftPage(t *testing.T, status int, page string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestInitDraftsWhatIsSeenSteadyAndPublic(t *testing.T) {
	t.Parallel()
	url := serveDraftPage(t, http.StatusOK, pageToDraft)
	for _, name := range []string{"spec.json", "spec.yaml"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			wantContains(t, browserproof(t, "init", url+"/basket?token=letmein", "-o", path).wantExit(t, 0).stderr, "URL_SECRET_1")
			spec, err := os.ReadFile(path)
			must(t, err)
			for _, part := range []string{`"/basket"`, "Shop: it's", "Your basket", "Write $${env:HOME}", "Passphrase", "Pay: ", "Help"} {
				wantContains(t, string(spec), part)
			}
			for _, part := range []string{"Ghost", "items", "yesterday", "swordfish", "Ticker", "Opensesame", "letmein"} {
				if strings.Contains(string(spec), part) {
					t.Errorf("the draft holds %q:\n%s", part, spec)
				}
			}
			call{args: []string{"run", path, "--strict"}, env: []string{"URL_SECRET_1=letmein"}}.run(t).wantExit(t, 0)
			wantContains(t, browserproof(t, "init", url, "-o", path).wantExit(t, 2).stderr, "already exists")
		})
	}
}

func TestInitOnALocalFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "my #1 page.html"), []byte("<h1>Order 1042 confirmed</h1>"), 0o644))
	spec := call{args: []string{"init", "my #1 page.html"}, dir: dir}.run(t).wantExit(t, 0).stdout
	wantContains(t, spec, `Order \\d+ confirmed`)
	must(t, os.WriteFile(filepath.Join(dir, "spec.json"), []byte(spec), 0o644))
	browserproof(t, "run", filepath.Join(dir, "spec.json"), "--strict").wantExit(t, 0)
}

func TestInitOffersIntactOnlyWhereItHolds(t *testing.T) {
	t.Parallel()
	wantContains(t, browserproof(t, "init", serveDraftPage(t, http.StatusOK, "<h1>Shop</h1>")).wantExit(t, 0).stdout, `"type": "intact"`)
	drafted := browserproof(t, "init", serveDraftPage(t, http.StatusOK, "<h1>Shop</h1><img src=logo.png alt=Logo>")).wantExit(t, 0)
	wantContains(t, drafted.stderr, "looks broken, with defects: 1 (broken-image)")
	if strings.Contains(drafted.stdout, "intact") {
		t.Errorf("the draft claims that a broken page is intact:\n%s", drafted.stdout)
	}
}

func TestInitOnAnErrorPage(t *testing.T) {
	t.Parallel()
	drafted := browserproof(t, "init", serveDraftPage(t, http.StatusNotFound, "<h1>No such page</h1>")).wantExit(t, 0)
	wantContains(t, drafted.stderr, "answered 404")
	browserproof(t, "run", writeSpec(t, drafted.stdout), "--strict").wantExit(t, 0)
}

func TestInitRefuses(t *testing.T) {
	t.Parallel()
	wantContains(t, browserproof(t, "init", "localhost:3000").wantExit(t, 2).stderr, "http://")
	blank := serveDraftPage(t, http.StatusOK, `<title>App</title><h1 style="opacity:0">Soon</h1>`)
	wantContains(t, browserproof(t, "init", blank).wantExit(t, 3).stderr, "blank")
}
