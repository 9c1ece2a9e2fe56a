//go:build apps && unix

package ticket

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

func TestAppGitea(t *testing.T) {
	g := testapps.StartGitea(t)
	const issues = "/repos/tester/web/issues"
	equal(t, g.API(t, "POST", "/user/repos", object{"name": "web", "private": true}, nil), 201)
	for range 2 {
		equal(t, g.API(t, "POST", issues, object{"title": "Checkout"}, nil), 201)
	}
	// More than one page of any other list.
	for range 51 {
		equal(t, g.API(t, "POST", issues+"/1/comments", object{"body": "earlier"}, nil), 201)
	}
	fetch := func(method, address, body string) string {
		request, _ := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
		request.SetBasicAuth(g.User, g.Password)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		data, _ := io.ReadAll(response.Body)
		return string(data)
	}
	tokenFor := func(scope string) string {
		made := fetch("POST", g.URL+"/api/v1/users/tester/tokens", `{"name":"`+strings.ReplaceAll(scope, `"`, "")+`","scopes":["`+scope+`"]}`)
		return regexp.MustCompile(`[0-9a-f]{40}`).FindString(made)
	}
	p := testParcel(t)
	t.Setenv("GITEA_URL", g.URL)
	t.Setenv("GITEA_TOKEN", testToken)
	contains(t, publish(t, Gitea, "tester/web#1", p, false), "check that GITEA_TOKEN is a current")
	t.Setenv("GITEA_TOKEN", tokenFor("read:issue"))
	contains(t, publish(t, Gitea, "tester/web#1", p, false), "needs the scope write:issue")
	t.Setenv("GITEA_TOKEN", tokenFor("write:issue"))
	contains(t, publish(t, Gitea, "tester/web#9", p, false), "404 Not Found")

	equal(t, publish(t, Gitea, "tester/web#1", p, true), "would send, left out, would send, would send")
	cut, _ := Gitea("tester/web#1", "")
	equal(t, cut.attach(t.Context(), p.files[0]), nil)
	equal(t, refusesFile(cut.attach(t.Context(), p.files[1])), true)
	equal(t, publish(t, Gitea, "tester/web#1", p, false), "already there, left out, sent, sent")
	equal(t, publish(t, Gitea, "tester/web#1", p, false), "already there, left out, already there, already there")

	var assets []struct {
		URL string `json:"browser_download_url"`
	}
	var comments []struct{ Body string }
	g.API(t, "GET", issues+"/1/assets", nil, &assets)
	g.API(t, "GET", issues+"/1/comments", nil, &comments)
	if len(assets) != 2 || len(comments) != 52 {
		t.Fatalf("%d attachments and %d comments, want 2 and 52", len(assets), len(comments))
	}
	equal(t, fetch("GET", assets[0].URL, ""), string(p.files[0].Data))
	equal(t, fetch("GET", assets[1].URL, ""), "final.png")

	body := comments[51].Body
	equal(t, strings.Contains(body, "report.html"), false)
	html := fetch("POST", g.URL+"/api/v1/markdown/raw", body)
	contains(t, html, "@other #2 ![a](/a.png) &lt;b&gt;")
	equal(t, regexp.MustCompile(`<(a|img|b)[ >]`).FindString(html), "")

	// A token that may ask who its user is writes nothing on a repeat, and a stranger's copy of the mark counts for neither token.
	equal(t, g.API(t, "POST", "/admin/users", object{"username": "other", "email": "other@shop.test", "password": g.Password, "must_change_password": false}, nil), 201)
	equal(t, g.API(t, "PUT", "/repos/tester/web/collaborators/other", object{}, nil), 204)
	for i, token := range []string{os.Getenv("GITEA_TOKEN"), tokenFor(`write:issue","read:user`)} {
		t.Setenv("GITEA_TOKEN", token)
		number := strconv.Itoa(3 + i)
		equal(t, g.API(t, "POST", issues, object{"title": "Cart"}, nil), 201)
		equal(t, g.API(t, "POST", issues+"/"+number+"/comments?sudo=other", object{"body": body}, nil), 201)
		equal(t, publish(t, Gitea, "tester/web#"+number, p, false), "sent, left out, sent, sent")
		equal(t, publish(t, Gitea, "tester/web#"+number, p, false), "already there, left out, already there, already there")
		g.API(t, "GET", issues+"/"+number+"/comments", nil, &comments)
		equal(t, len(comments), 2)
	}
	equal(t, publish(t, Gitea, "tester/web#4", p, true), "already there, left out, already there, already there")

	// The page's "#2" made no reference, where the same words as Markdown do.
	var timeline []object
	g.API(t, "GET", issues+"/2/timeline", nil, &timeline)
	equal(t, len(timeline), 0)
	g.API(t, "POST", issues+"/1/comments", object{"body": "@other #2"}, nil)
	g.API(t, "GET", issues+"/2/timeline", nil, &timeline)
	equal(t, len(timeline), 1)
}
