//go:build apps

package e2e

import (
	"net/http"
	"testing"

	"browserproof/internal/testapps"
)

const milestoneTask = `{
	"task": "Add the milestone Launch, due on 31 December 2030. Which milestones are open then?",
	"url": "/user/login?redirect_to=/${env:GITEA_USER}/plans/milestones/new",
	"timeoutMs": 8000,
	"setup": [
		{"action": "fill", "selector": "#user_name", "value": "${env:GITEA_USER}"},
		{"action": "fill", "selector": "#password", "value": "${secret:GITEA_PASSWORD}"},
		{"action": "click", "role": "button", "name": "Sign In", "exact": true}
	],
	"steps": [
		{"action": "fill", "selector": "[name=title]", "value": "Launch"},
		{"action": "fill", "selector": "[name=deadline]", "value": "2030-12-31"},
		{"action": "click", "role": "button", "name": "Create Milestone"}
	],
	"assertions": [
		{"type": "answer", "list": ["Launch", "Beta"], "ignoreCase": true},
		{"type": "request", "url": "/user/login", "method": "POST", "body": {"password": "${secret:GITEA_PASSWORD}"}},
		{"type": "request", "url": "/milestones/new", "method": "POST", "last": true, "body": {"title": "Launch", "deadline": {"$date": "31 Dec 2030"}}},
		{"type": "api", "url": "/api/v1/repos/${env:GITEA_USER}/plans/milestones", "path": "$[*].title", "list": ["Launch", "Beta"]},
		{"type": "text", "role": "link", "name": "Open", "number": 2},
		{"type": "anyOf", "assertions": [{"type": "text", "value": "Overdue"}, {"type": "text", "date": "2030-12-31"}]}
	]
}`

func TestAppGiteaTaskIsJudgedByValue(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	gitea.API(t, http.MethodPost, "/user/repos", map[string]any{"name": "plans"}, nil)
	gitea.API(t, http.MethodPost, "/repos/"+gitea.User+"/plans/milestones", map[string]any{"title": "Beta"}, nil)
	spec := writeSpec(t, milestoneTask)
	run := call{
		args: []string{"run", spec, "--base-url", gitea.URL, "--strict", "--answer", "beta and launch."},
		env:  []string{"GITEA_USER=" + gitea.User, "GITEA_PASSWORD=" + gitea.Password},
	}.run(t).wantExit(t, 0)
	wantNoLeak(t, run, gitea.Password)
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
}
