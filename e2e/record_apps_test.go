//go:build apps

package e2e

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

// make test-record runs this, and make test-apps does not.
func TestRecordOnGitea(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	p := startRecording(t, call{args: []string{"record", gitea.URL + "/user/login", "-o", "spec.yaml"}})
	name := "notes-" + p.ask(p.tab(true), `document.querySelector("code").textContent`)
	p.enter("#user_name", gitea.User)
	p.enter("#password", gitea.Password)
	p.click("form button.primary")
	p.click("#navbar .dropdown:has(a[href='/repo/create']) .octicon-plus")
	p.click("#navbar a[href='/repo/create']")
	p.enter("#repo_name", name)
	p.click(".checkbox:has([name=private]) label")
	p.click("form button.primary")
	p.click("overflow-menu a[href$='/issues']")
	p.click("a[href$='/issues/new']")
	p.enter("#issue_title", "The door squeaks")
	p.enter("textarea[name=content]", "Oil it")
	p.click("#new-issue button.primary")
	p.awaitPage(`location.pathname.endsWith("/issues/1")`)
	p.point("text", ".render-content p")
	p.point("text", ".issue-state-label")
	p.press("address")
	p.awaitPanel("✓ url")
	p.picture("gitea")
	p.press("finish")
	p.result().wantExit(t, 0)
	spec := fileText(filepath.Join(p.dir, "spec.yaml"))
	t.Log(spec)
	wantContains(t, spec, `{action: fill, label: "Repository Name", value: "notes-${run:id}"}`)
	if strings.Contains(spec, gitea.Password) || strings.Contains(spec, ":nth-of-type") {
		t.Error("the spec holds the password, or names an element by its place")
	}
	var repositories []struct {
		Private bool
		Issues  int `json:"open_issues_count"`
	}
	gitea.API(t, http.MethodGet, "/user/repos", nil, &repositories)
	if len(repositories) != 2 || repositories[0] != repositories[1] || !repositories[1].Private || repositories[1].Issues != 1 {
		t.Errorf("the person and the run should each have made a private repository with an issue, and there are %+v", repositories)
	}
}
