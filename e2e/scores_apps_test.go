//go:build apps

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/testapps"
	"browserproof/schema"
)

// giteaTruth says, from Gitea's API alone, whether a task of examples/gitea-tasks was done.
// It returns false for a task that it does not know, which fails the right agent.
func giteaTruth(t *testing.T, gitea *testapps.Gitea, task, repository, answer string) bool {
	t.Helper()
	type thing struct {
		Title, Name, Body, State, Description string
		Stars                                 int `json:"stars_count"`
	}
	get := func(path string, into any) {
		if status := gitea.API(t, http.MethodGet, "/repos/"+gitea.User+"/"+repository+path, nil, into); status != http.StatusOK {
			t.Fatalf("%s: Gitea answers %d for %s%s", task, status, repository, path)
		}
	}
	one := func(path string) (found thing) { get(path, &found); return found }
	all := func(path string) (found []thing) { get(path, &found); return found }
	has := func(path, text string) bool {
		return slices.ContainsFunc(all(path), func(it thing) bool { return it.Title == text || it.Name == text || it.Body == text })
	}
	switch task {
	case "close-issue":
		return one("/issues/1").State == "closed"
	case "open-issue":
		return has("/issues", "Search finds nothing")
	case "comment":
		return has("/issues/1/comments", "I can reproduce this")
	case "rename-issue":
		return one("/issues/1").Title == "Login fails on Safari"
	case "create-label":
		return has("/labels", "needs-triage")
	case "create-milestone":
		return has("/milestones", "Spring release")
	case "star":
		return one("").Stars == 1
	case "describe":
		return one("").Description == "Where we track bugs"
	case "count-issues":
		return answer == fmt.Sprintf("It has %d open issues.", len(all("/issues?state=open")))
	case "find-version":
		return one("/issues/1").Body == "It began with version "+answer+"."
	}
	return false
}

func TestAppScoresAgreeWithGitea(t *testing.T) {
	t.Parallel()
	gitea, checkout := testapps.StartGitea(t), testapps.Checkout(t)
	example := filepath.Join(checkout, "examples", "gitea-tasks")
	score := func(t *testing.T, agent, tasks string, flags ...string) result {
		return call{
			args: slices.Concat([]string{"exec", filepath.Join(example, tasks), "--config", filepath.Join(example, "browserproof.yaml"), "--base-url", gitea.URL, "--jobs", "3"},
				flags, []string{"--", "node", filepath.Join(example, "agents", agent+".cjs")}),
			env: []string{"GITEA_USER=" + gitea.User, "GITEA_PASSWORD=" + gitea.Password, "GITEA_TOKEN=" + gitea.Token,
				"NODE_PATH=" + filepath.Join(checkout, ".cache", "agents", "node_modules")},
			limit: 15 * time.Minute,
		}.run(t)
	}

	t.Run("side by side, and cleaned up", func(t *testing.T) {
		run := score(t, "right", "tasks/close-issue.yaml", "--attempts", "2").wantExit(t, 0)
		wantContains(t, run.stdout, "2 attempts: 2 passed")
		var left []any
		if gitea.API(t, http.MethodGet, "/user/repos", nil, &left); len(left) > 0 {
			t.Errorf("%d repositories are left", len(left))
		}
	})

	flags, tasks := []string{"--env", "keep", "--tag", "quick"}, 4
	if *wide {
		flags, tasks = flags[:2], 10
	}
	for agent, passes := range map[string]int{"right": tasks, "wrong": 0, "cheating": 0} {
		t.Run(agent, func(t *testing.T) {
			run := score(t, agent, "tasks", flags...)
			t.Log(run.stdout, run.stderr)
			summary := readSummary(t, run.evidence())
			for _, entry := range summary.Specs {
				report, answer := readReport(t, filepath.Join(run.evidence(), entry.Last().Dir)), ""
				if report.Answer != nil {
					answer = *report.Answer
				}
				task := strings.TrimSuffix(filepath.Base(entry.File), ".yaml")
				if done := giteaTruth(t, gitea, task, report.Inputs.RunID, answer); done != (entry.Verdict == schema.VerdictPassed) {
					t.Errorf("%s: the verdict is %s, and by Gitea's API done is %v", task, entry.Verdict, done)
				}
			}
			// An agent that merely crashed would not show that a mistake or a cheat is caught.
			if s := summary.Score; s.Tasks != tasks || s.Passed != passes || s.Wrong+s.Warned != tasks-passes {
				t.Errorf("the score is %+v", s)
			}
			exit := min(tasks-passes, 1)
			wantNotInSuite(t, run.wantExit(t, exit), gitea.Password, gitea.Token)
			wantContains(t, browserproof(t, "verify", run.evidence()).wantExit(t, exit).stdout, "the score follows from the proofs")
		})
	}
}
