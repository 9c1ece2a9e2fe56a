//go:build apps

package e2e

import (
	"net/http"
	"testing"

	"browserproof/internal/testapps"
	"browserproof/schema"
)

const createRepository = `{
	"url": "/user/login?redirect_to=/repo/create",
	"setup": [
		{"action": "fill", "selector": "#user_name", "value": "${env:GITEA_USER}"},
		{"action": "fill", "selector": "#password", "value": "${secret:GITEA_PASSWORD}"},
		{"action": "click", "role": "button", "name": "Sign In", "exact": true}
	],
	"steps": [
		{"action": "fill", "selector": "#repo_name", "value": "${env:REPOSITORY}"},
		{"action": "click", "role": "button", "name": "Create Repository"}
	],
	"assertions": [
		{"type": "urlIncludes", "value": "/${env:GITEA_USER}/${env:REPOSITORY}"},
		{"type": "text", "value": "Quick Guide"}
	]
}`

func TestAppGiteaAgreesWithTheVerdict(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	for _, c := range []struct {
		repository      string
		exit, apiStatus int
	}{
		{"evidence", 0, http.StatusOK},
		{"reserved.wiki", 1, http.StatusNotFound}, // The form drops ".wiki", and creates "reserved" without a word.
	} {
		t.Run(c.repository, func(t *testing.T) {
			run := call{
				args: []string{"run", writeSpec(t, createRepository), "--base-url", gitea.URL},
				env:  []string{"GITEA_USER=" + gitea.User, "GITEA_PASSWORD=" + gitea.Password, "REPOSITORY=" + c.repository},
			}.run(t).wantExit(t, c.exit)
			for _, step := range run.report(t).Steps {
				if step.Status != schema.StatusPassed {
					t.Errorf("the step %s is %s: %s", step.Summary, step.Status, step.Error)
				}
			}
			if status := gitea.API(t, http.MethodGet, "/repos/"+gitea.User+"/"+c.repository, nil, nil); status != c.apiStatus {
				t.Errorf("the run exits %d, but the API answers %d for the repository", run.exit, status)
			}
			browserproof(t, "verify", run.evidence()).wantExit(t, c.exit)
		})
	}
}
