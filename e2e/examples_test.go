package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

// failingExamples gives the explanation that each must print. All others pass.
var failingExamples = map[string]string{
	"stuck-checkout.json": `covered by <div class="spinner"`,
}

func TestExamples(t *testing.T) {
	t.Parallel()
	var specs []string
	for _, pattern := range []string{"*.json", "*.yaml"} {
		found, err := filepath.Glob(filepath.Join(testapps.Checkout(t), "examples", "shop", pattern))
		must(t, err)
		if len(found) == 0 {
			t.Fatalf("no example matches %s", pattern)
		}
		specs = append(specs, found...)
	}
	inBothBrowsers(t, func(t *testing.T, browser string) {
		for _, spec := range specs {
			if strings.HasSuffix(t.Name(), "/full") && !*wide && !strings.HasSuffix(spec, "checkout.json") {
				continue
			}
			t.Run(filepath.Base(spec), func(t *testing.T) {
				t.Parallel()
				run := browserproof(t, "run", spec, "--strict", "--browser", browser)
				exit := 0
				if explanation, fails := failingExamples[filepath.Base(spec)]; fails {
					exit = 1
					wantContains(t, run.stdout, explanation)
				}
				run.wantExit(t, exit)
				browserproof(t, "verify", run.evidence()).wantExit(t, exit)
			})
		}
	})
}

// The binary comes from "go install -trimpath", so it cannot know where the checkout is.
func TestInstalledBinaryWorksAwayFromTheCheckout(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "ma boutique à moi")
	must(t, os.CopyFS(dir, os.DirFS("../examples/shop")))
	newUser := []string{"XDG_CONFIG_HOME=" + t.TempDir()}
	for _, args := range [][]string{{"setup"}, {"doctor"}, {"run", "checkout.json"}, {"verify", "browserproof-artifacts"}} {
		call{args: args, env: newUser, dir: dir}.run(t).wantExit(t, 0)
	}
	if report := readReport(t, filepath.Join(dir, "browserproof-artifacts")); report.Title != "Thank you · Little Kiln" {
		t.Errorf("the proof ended on the page %q", report.Title)
	}
}

func TestTheReadmeShowsWhatARunPrints(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.FileServer(http.Dir("../examples/shop")))
	defer server.Close()
	readme, err := os.ReadFile("../README.md")
	must(t, err)
	shown := regexp.MustCompile("(?s)```json\n(.*?)```.*? run spec.json\n(.*?)\\$ ").FindStringSubmatch(strings.ReplaceAll(string(readme), "http://localhost:3000", server.URL))
	run := in(t, writeFiles(t, map[string]string{"spec.json": shown[1]}), "run", "spec.json").wantExit(t, 1)
	waited := regexp.MustCompile(`waited [\d.]+ s`)
	if got := waited.ReplaceAllString(run.stdout, "waited 10 s"); got != shown[2] {
		t.Errorf("got:\n%s\nthe README has:\n%s", got, shown[2])
	}
}
