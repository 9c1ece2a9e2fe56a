package ticket

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

// A forge is the issue 12 of one project, as the REST reference of GitHub or of GitLab describes it.
type forge struct {
	url string

	sync.Mutex
	comments []forgeComment
	uploads  map[string][]byte
	// limit is GitLab's largest upload, and bot is true for the token of a GitHub workflow.
	limit int
	bot   bool
	// writes counts the requests that change something.
	writes int
	// intercept returns true if it has answered a request itself.
	intercept func(w http.ResponseWriter, r *http.Request) bool
}

type forgeComment struct {
	author int
	body   string
}

// These are the authors.
const (
	us = iota + 1
	stranger
)

func (f *forge) start(t *testing.T, header, value string, mux *http.ServeMux) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.Lock()
		defer f.Unlock()
		switch {
		case r.Header.Get(header) != value:
			answer(w, 401, object{"message": "Bad credentials"})
		case f.intercept == nil || !f.intercept(w, r):
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
}

// page returns the places of one page of comments, and the number of the next page or "".
func (f *forge) page(r *http.Request, usual int) (from, to int, next string) {
	size, err := strconv.Atoi(r.FormValue("per_page"))
	if err != nil {
		size = usual
	}
	number, _ := strconv.Atoi(r.FormValue("page"))
	size, number = min(size, 100), max(number, 1)
	from, to = min((number-1)*size, len(f.comments)), min(number*size, len(f.comments))
	if to < len(f.comments) {
		next = strconv.Itoa(number + 1)
	}
	return from, to, next
}

func readBody(r *http.Request, limit int) (body string, ok bool) {
	var in struct{ Body string }
	err := json.NewDecoder(r.Body).Decode(&in)
	return in.Body, err == nil && in.Body != "" && utf8.RuneCountInString(in.Body) <= limit && r.Header.Get("Content-Type") == "application/json"
}

// startGitHub has its API at root, which is "/api/v3" for Enterprise Server.
func startGitHub(t *testing.T, root string) *forge {
	f, mux := &forge{}, http.NewServeMux()
	login := func(author int) string {
		if author == us && f.bot {
			return "github-actions[bot]"
		}
		return map[int]string{us: "qa", stranger: "github-actions"}[author]
	}
	mux.HandleFunc("GET "+root+"/user", func(w http.ResponseWriter, _ *http.Request) {
		if f.bot {
			answer(w, 403, object{"message": "Resource not accessible by integration"})
			return
		}
		answer(w, 200, object{"login": login(us)})
	})
	mux.HandleFunc("POST "+map[string]string{"": "/graphql", "/api/v3": "/api/graphql"}[root], func(w http.ResponseWriter, _ *http.Request) {
		answer(w, 200, object{"data": object{"viewer": object{"login": login(us)}}})
	})
	issues := root + "/repos/shop/web/issues"
	mux.HandleFunc("GET "+issues+"/12/comments", func(w http.ResponseWriter, r *http.Request) {
		from, to, next := f.page(r, 30)
		list := []object{}
		for i := from; i < to; i++ {
			list = append(list, object{"id": 5_000_000_000 + i, "body": f.comments[i].body, "user": object{"login": login(f.comments[i].author)}})
		}
		if next != "" {
			// Nothing is served at this path: the link is there to be read, not followed.
			w.Header().Set("Link", fmt.Sprintf(`<%s/elsewhere?page=%s>; rel="next"`, f.url, next))
		}
		answer(w, 200, list)
	})
	// Whoever may write to a repository may edit anyone's comment, so the server does not refuse that.
	write := func(w http.ResponseWriter, r *http.Request) {
		f.writes++
		id, _ := strconv.Atoi(r.PathValue("id"))
		switch body, ok := readBody(r, 65536); {
		case !ok:
			answer(w, 422, object{"message": "Validation Failed", "errors": []object{{"code": "unprocessable", "message": "Body is not valid"}}})
		case r.Method == http.MethodPost:
			f.comments = append(f.comments, forgeComment{us, body})
			answer(w, 201, object{"body": body})
		default:
			f.comments[id-5_000_000_000].body = body
			answer(w, 200, object{"body": body})
		}
	}
	mux.HandleFunc("POST "+issues+"/12/comments", write)
	mux.HandleFunc("PATCH "+issues+"/comments/{id}", write)
	f.start(t, "Authorization", "Bearer "+testToken, mux)
	t.Setenv("GITHUB_API_URL", f.url+root)
	t.Setenv("GITHUB_TOKEN", testToken)
	return f
}

// startGitLab has the project shop/team/web, where 12 is one of kind: "issues" or "merge_requests".
func startGitLab(t *testing.T, kind string) *forge {
	f, mux := &forge{uploads: map[string][]byte{}, limit: 100 << 20}, http.NewServeMux()
	const project = "/api/v4/projects/shop%2Fteam%2Fweb"
	mux.HandleFunc("GET /api/v4/user", func(w http.ResponseWriter, _ *http.Request) { answer(w, 200, object{"id": us}) })
	mux.HandleFunc("GET "+project+"/"+kind+"/12/notes", func(w http.ResponseWriter, r *http.Request) {
		from, to, next := f.page(r, 20)
		list := []object{}
		for i := from; i < to; i++ {
			// The newest comes first, and what the user may not see is dropped after the page is cut.
			if c := f.comments[len(f.comments)-1-i]; c.body != "hidden" {
				list = append(list, object{"body": c.body, "author": object{"id": c.author}})
			}
		}
		w.Header().Set("X-Next-Page", next)
		answer(w, 200, list)
	})
	mux.HandleFunc("POST "+project+"/"+kind+"/12/notes", func(w http.ResponseWriter, r *http.Request) {
		f.writes++
		body, ok := readBody(r, 1_000_000)
		if !ok {
			answer(w, 400, object{"error": "body is missing"})
			return
		}
		f.comments = append(f.comments, forgeComment{us, body})
		answer(w, 201, object{"body": body})
	})
	mux.HandleFunc("POST "+project+"/uploads", func(w http.ResponseWriter, r *http.Request) {
		f.writes++
		switch part, header, err := r.FormFile("file"); {
		case err != nil:
			answer(w, 400, object{"error": "file is missing"})
		case header.Size > int64(f.limit):
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		default:
			address := fmt.Sprintf("/uploads/%032x/%s", f.writes, header.Filename)
			f.uploads[address], _ = io.ReadAll(part)
			answer(w, 201, object{"url": address, "full_path": "/-/project/7" + address})
		}
	})
	f.start(t, "PRIVATE-TOKEN", testToken, mux)
	t.Setenv("GITLAB_URL", f.url)
	t.Setenv("GITLAB_TOKEN", testToken)
	return f
}

func (f *forge) add(count, author int, body string) {
	for range count {
		f.comments = append(f.comments, forgeComment{author, body})
	}
}

// outsideTheBlock returns the Markdown around a comment's code block. It fails the test if a line could end the block early, or be a quick action.
func outsideTheBlock(t *testing.T, body string) string {
	t.Helper()
	before, rest, _ := strings.Cut(body, "\n```text\n")
	inside, after, _ := strings.Cut(rest, "\n```")
	contains(t, inside, "@other #2")
	for _, line := range strings.FieldsFunc(inside+after, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.ContainsAny(strings.TrimSpace(line)[:1], "/`~>") {
			t.Errorf("the line %q starts with markup", line)
		}
	}
	return before + after
}
