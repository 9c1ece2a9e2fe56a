//go:build apps

package e2e

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"browserproof/internal/testapps"
)

func TestAppTheGiteaProjectPassesTwiceAndLeavesNothing(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	passwords := map[string]string{"owner": rand.Text(), "reporter": rand.Text()}
	env := []string{"OWNER_AUTHORIZATION=Basic " + base64.StdEncoding.EncodeToString([]byte("owner:"+passwords["owner"]))}
	for user, password := range passwords {
		account := map[string]any{"username": user, "password": password, "email": user + "@example.test", "must_change_password": false}
		if status := gitea.API(t, http.MethodPost, "/admin/users", account, nil); status != http.StatusCreated {
			t.Fatalf("adding %s answered %d", user, status)
		}
		env = append(env, strings.ToUpper(user)+"_PASSWORD="+password)
	}
	project := filepath.Join(testapps.Checkout(t), "examples", "gitea", "browserproof.yaml")
	// Firefox emulates no phone.
	choice := pick(nil, []string{"--tag", "!phone"})
	for round := 1; round <= 2; round++ {
		run := call{args: append([]string{"run", "--config", project, "--base-url", gitea.URL, "--jobs", "2", "--strict"}, choice...), env: env, limit: 10 * time.Minute}.run(t).wantExit(t, 0)
		wantContains(t, run.stdout, pick("20 passed", "16 passed"))
		browserproof(t, "verify", run.evidence()).wantExit(t, 0)
		if signIns := strings.Count(gitea.AccessLog(t), "POST /user/login"); signIns != round*len(passwords) {
			t.Errorf("%d sign-ins after %d runs with %d roles", signIns, round, len(passwords))
		}
		var left struct{ Data []struct{ Name string } }
		if status := gitea.API(t, http.MethodGet, "/repos/search", nil, &left); status != http.StatusOK || len(left.Data) > 0 {
			t.Errorf("the search for repositories answered %d, and found %v", status, left.Data)
		}
	}
}
