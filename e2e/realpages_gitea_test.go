//go:build apps

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

func TestAppRealPagesOfGitea(t *testing.T) {
	t.Parallel()
	const signIn = `[
		{"action": "fill", "selector": "#user_name", "value": "tester"},
		{"action": "fill", "selector": "#password", "value": "${secret:GITEA_PASSWORD}"},
		{"action": "click", "role": "button", "name": "Sign In", "exact": true}
	]`
	gitea := testapps.StartGitea(t)
	create := func(path string, fields map[string]any) {
		if status := gitea.API(t, http.MethodPost, path, fields, nil); status != http.StatusCreated {
			t.Fatalf("POST %s answers %d", path, status)
		}
	}
	create("/user/repos", map[string]any{"name": "garden", "description": "Plans for the allotment", "auto_init": true, "readme": "Default"})
	create("/repos/tester/garden/issues", map[string]any{
		"title": "The hose leaks",
		"body":  "It drips at the **tap**.\n\n- [ ] Replace the washer\n\n```python\nlitres = 12 * days\n```",
	})
	for page, phrases := range realPages(t, "gitea.txt") {
		t.Run(page, func(t *testing.T) {
			if path, signedIn := strings.CutPrefix(page, "signed in "); signedIn {
				wantShown(t, gitea.URL+"/user/login?redirect_to="+path, signIn, phrases, "GITEA_PASSWORD="+gitea.Password)
			} else {
				wantShown(t, gitea.URL+path, "[]", phrases)
			}
		})
	}
}
