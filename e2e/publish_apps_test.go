//go:build apps && unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

func TestAppPublishASuite(t *testing.T) {
	t.Parallel()
	g, site := testapps.StartGitea(t), featureSite(t, suitePages)
	const issues = "/repos/tester/web/issues"
	g.API(t, "POST", "/user/repos", map[string]any{"name": "web"}, nil)
	for range 3 {
		g.API(t, "POST", issues, map[string]any{"title": "Checkout"}, nil)
	}
	dir := writeFiles(t, map[string]string{
		"specs/cart.json":  seeing(site, "Fresh", `"story": "#1", "name": "A cart is kept",`),
		"specs/home.json":  seeing(site, "Fresh", `"story": "tester/web#1",`),
		"specs/pay.json":   seeing(site, "Paid @tester #1", `"story": "2",`),
		"specs/other.json": seeing(site, "Later", `"story": "other/web#3", "skip": "not built yet",`),
	})
	in(t, dir, "run", "specs", "--zip", "suite.zip").wantExit(t, 1)
	env := []string{"GITEA_URL=" + g.URL, "GITEA_TOKEN=" + g.Token, "GITHUB_API_URL=" + g.URL + "/api/v1", "GITHUB_TOKEN=" + g.Token}
	publish := func(args string) string {
		said := call{args: strings.Fields("publish " + args), dir: dir, env: env}.run(t).wantExit(t, 0).stdout
		t.Log(said)
		return said
	}
	// The zip and the folder are the same evidence, so the second time nothing is sent.
	wantContains(t, publish("suite.zip --by-story --gitea tester/web"), "1 spec of the story other/web#3: no ticket")
	publish("browserproof-artifacts --by-story --gitea tester/web")
	publish("browserproof-artifacts --gitea tester/web#3")

	commentsOn := func(number, want int) (comments []struct{ Body string }) {
		if g.API(t, "GET", fmt.Sprint(issues, "/", number, "/comments"), nil, &comments); len(comments) != want {
			t.Fatalf("#%d has the comments %q, want %d", number, comments, want)
		}
		t.Log(comments[want-1].Body)
		return comments
	}
	for i, want := range []struct {
		headline   string
		zips, exit int
	}{{"PASS, 2 specs: 2 passed", 2, 0}, {"FAIL, 1 spec", 1, 1}, {"FAIL, 4 specs: 2 passed, 1 failed, 1 skipped", 1, 1}} {
		comment := commentsOn(i+1, 1)[0].Body
		wantContains(t, comment, "**browserproof: "+want.headline)
		var assets []struct {
			Name string
			URL  string `json:"browser_download_url"`
		}
		g.API(t, "GET", fmt.Sprint(issues, "/", i+1, "/assets"), nil, &assets)
		for _, asset := range assets {
			if strings.HasSuffix(asset.Name, ".zip") {
				want.zips--
				wantContains(t, comment, asset.Name)
				browserproof(t, "verify", downloadAsset(t, g, asset.URL)).wantExit(t, want.exit)
			}
		}
		if want.zips != 0 {
			t.Errorf("#%d has the files %v", i+1, assets)
		}
	}

	// Gitea has GitHub's API for comments.
	publish("browserproof-artifacts --github tester/web#3 --artifact-url " + site + "/first")
	wantContains(t, publish("browserproof-artifacts --github tester/web#3 --artifact-url "+site+"/second"), "updated ")
	wantContains(t, commentsOn(3, 2)[1].Body, "/second>)")
}

func downloadAsset(t *testing.T, g *testapps.Gitea, address string) string {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	must(t, err)
	request.SetBasicAuth(g.User, g.Password)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	path := filepath.Join(t.TempDir(), "download.zip")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}
