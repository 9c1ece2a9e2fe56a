//go:build components

package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"testing"

	"browserproof/internal/testapps"
)

// intactSites starts the applications of testdata/intact/pages.txt, and returns their origins by name.
func intactSites(t *testing.T) map[string]string {
	gitea := testapps.StartGitea(t)
	fillGitea(t, gitea)
	sites := map[string]string{
		"visitor":    plantingProxy(t, gitea.URL, nil),
		"member":     plantingProxy(t, gitea.URL, giteaCookies(t, gitea)),
		"python":     plantingProxy(t, testapps.PythonManual(t), nil),
		"components": plantingProxy(t, serveComponents(t), nil),
	}
	for _, name := range testapps.TodoMVCs {
		sites[name] = plantingProxy(t, testapps.TodoMVC(t, name), nil)
	}
	return sites
}

// fillGitea makes a repository with something on each of its pages.
func fillGitea(t *testing.T, gitea *testapps.Gitea) {
	type fields = map[string]any
	create := func(path string, body fields) {
		if status := gitea.API(t, http.MethodPost, path, body, nil); status != http.StatusCreated {
			t.Fatalf("POST %s answers %d", path, status)
		}
	}
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	const repo = "/repos/tester/garden"
	create("/user/repos", fields{"name": "garden", "description": "Plans for the allotment", "auto_init": true, "readme": "Default", "issue_labels": "Default"})
	create(repo+"/contents/water.py", fields{"message": "Work out how much water the beds need in a dry week", "content": encoded("def litres(days):\n    return 12 * days or float('NaN')  # {{ per bed }}\n")})
	create(repo+"/milestones", fields{"title": "Spring", "description": "All that must be done before the first sowing"})
	create(repo+"/issues", fields{"title": "The hose leaks", "labels": []int{1, 3}, "milestone": 1, "assignees": []string{"tester"},
		"body": "It drips at the **tap**.\n\n- [ ] Replace the washer\n\n```js\nlitres = undefined\n```\n\n| Bed | Litres |\n|---|---|\n| Beans | 12 |"})
	create(repo+"/issues", fields{"title": "Decide whether the runner beans or the sweet peas get the sunny fence behind the shed this year"})
	create(repo+"/issues/1/comments", fields{"body": "Zoë has a spare one, see #2."})
	create(repo+"/contents/beds.md", fields{"new_branch": "beds", "message": "List the beds", "content": encoded("# Beds\n\nBeans, leeks and chard.\n")})
	create(repo+"/pulls", fields{"title": "List the beds", "head": "beds", "base": "main"})
	create(repo+"/releases", fields{"tag_name": "v1.0", "name": "First harvest", "body": "Radishes only."})
	create(repo+"/wiki/new", fields{"title": "Home", "content_base64": encoded("# Rota\n\nWater on Mondays.\n")})
}

func giteaCookies(t *testing.T, gitea *testapps.Gitea) []*http.Cookie {
	jar, err := cookiejar.New(nil)
	must(t, err)
	answer, err := (&http.Client{Jar: jar}).PostForm(gitea.URL+"/user/login", url.Values{"user_name": {gitea.User}, "password": {gitea.Password}})
	must(t, err)
	must(t, answer.Body.Close())
	if answer.Request.URL.Path != "/" {
		t.Fatalf("signing in led to %s", answer.Request.URL)
	}
	return jar.Cookies(answer.Request.URL)
}

// plantingProxy serves a site as the user who has cookies sees it. A page that is asked for with
// ?plant=KINDS&seed=N gets plant.js. The addresses under /planted/ fail in the ways that it needs.
func plantingProxy(t *testing.T, site string, cookies []*http.Cookie) string {
	upstream, err := url.Parse(site)
	must(t, err)
	script, err := os.ReadFile("testdata/intact/plant.js")
	must(t, err)
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	routes.HandleFunc("/planted/{file}", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.PathValue("file"), "gone") {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, "<!doctype html><p>Welcome")
	})
	routes.Handle("/", &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(upstream)
			r.Out.Header.Del("Accept-Encoding")
			r.Out.Header.Del("Cookie")
			for _, cookie := range cookies {
				r.Out.AddCookie(cookie)
			}
		},
		ModifyResponse: func(answer *http.Response) error {
			if !strings.HasPrefix(answer.Header.Get("Content-Type"), "text/html") {
				return nil
			}
			page, err := io.ReadAll(answer.Body)
			// Gitea puts up a warning if its own address is not the page's.
			page = bytes.ReplaceAll(page, []byte(upstream.Host), []byte(server.Listener.Addr().String()))
			if query := answer.Request.URL.Query(); query.Has("plant") {
				page = fmt.Appendf(page, "<script>{const KINDS = %q.split(','), SEED = +%q;\n%s}</script>", query.Get("plant"), query.Get("seed"), script)
			}
			answer.Header.Del("Content-Length")
			defer answer.Body.Close()
			answer.Body = io.NopCloser(bytes.NewReader(page))
			return err
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	})
	return server.URL
}
