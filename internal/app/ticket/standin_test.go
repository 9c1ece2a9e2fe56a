package ticket

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const testToken = "t0ken-of-the-test"

type object = map[string]any

// A standIn is the issue SHOP-12 as Jira's REST reference describes it. Cloud
// has versions 2 and 3 and basic authentication; Data Center has version 2,
// bearer tokens and a context path.
type standIn struct {
	url   string
	cloud bool

	sync.Mutex
	limit            int
	disabled, hidden bool
	files            []File
	comments         []any
	// strangers is how many of the first comments are another user's.
	strangers int
	posts     int
	// intercept may answer a request itself, or pass it to serve.
	intercept func(w http.ResponseWriter, r *http.Request, serve http.Handler)
}

func startJira(t *testing.T, cloud bool) *standIn {
	s := &standIn{cloud: cloud, limit: 10 << 20}
	root, email, authorization, versions := "/jira", "", "Bearer "+testToken, []string{"2"}
	if cloud {
		root, email, versions = "", "qa@example.test", []string{"2", "3"}
		authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(email+":"+testToken))
	}
	mux := http.NewServeMux()
	for _, version := range versions {
		api := root + "/rest/api/" + version
		mux.HandleFunc("GET "+api+"/serverInfo", func(w http.ResponseWriter, _ *http.Request) {
			answer(w, 200, object{"deploymentType": map[bool]string{true: "Cloud", false: "Server"}[cloud]})
		})
		mux.HandleFunc("GET "+api+"/attachment/meta", func(w http.ResponseWriter, _ *http.Request) {
			answer(w, 200, object{"enabled": !s.disabled, "uploadLimit": s.limit})
		})
		mux.HandleFunc("GET "+api+"/myself", func(w http.ResponseWriter, _ *http.Request) { answer(w, 200, s.user(true)) })
		mux.HandleFunc("GET "+api+"/issue/SHOP-12", s.getIssue)
		mux.HandleFunc("GET "+api+"/issue/SHOP-12/comment", s.getComments)
		mux.HandleFunc("POST "+api+"/issue/SHOP-12/comment", s.addComment)
		mux.HandleFunc("POST "+api+"/issue/SHOP-12/attachments", s.addAttachment)
		mux.HandleFunc(api+"/issue/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, 404, "Issue does not exist") })
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.Lock()
		defer s.Unlock()
		if r.Method == http.MethodPost {
			s.posts++
		}
		switch {
		case r.Header.Get("Authorization") != authorization:
			w.WriteHeader(http.StatusUnauthorized)
		case s.intercept != nil:
			s.intercept(w, r, mux)
		default:
			mux.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL + root
	t.Setenv("JIRA_URL", s.url+"/")
	t.Setenv("JIRA_EMAIL", email)
	t.Setenv("JIRA_TOKEN", testToken+"\r\n")
	return s
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func refuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, object{"errorMessages": []string{message}, "errors": object{}})
}

// user gives both users one display name, which anyone may choose.
func (s *standIn) user(ours bool) object {
	return object{map[bool]string{true: "accountId", false: "key"}[s.cloud]: strconv.FormatBool(ours), "displayName": "QA"}
}

func (s *standIn) getIssue(w http.ResponseWriter, _ *http.Request) {
	list := []object{}
	for _, file := range s.files {
		list = append(list, object{"filename": file.Name, "size": len(file.Data)})
	}
	fields := object{"attachment": list}
	if s.hidden || s.disabled {
		clear(fields)
	}
	answer(w, 200, object{"key": "SHOP-12", "fields": fields})
}

// getComments gives smaller pages than were asked for, as Jira may.
func (s *standIn) getComments(w http.ResponseWriter, r *http.Request) {
	start, _ := strconv.Atoi(r.FormValue("startAt"))
	page := []object{}
	for i, body := range s.comments[min(start, len(s.comments)):min(start+2, len(s.comments))] {
		page = append(page, object{"body": body, "author": s.user(start+i >= s.strangers)})
	}
	answer(w, 200, object{"startAt": start, "maxResults": 2, "total": len(s.comments), "comments": page})
}

func (s *standIn) addComment(w http.ResponseWriter, r *http.Request) {
	var in struct{ Body any }
	data, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(data, &in)
	_, valid := in.Body.(string)
	if strings.Contains(r.URL.Path, "/api/3/") {
		doc, _ := in.Body.(object)
		valid = doc["type"] == "doc" && doc["version"] == 1.0
	}
	if !valid || len(data) > 32767 || r.Header.Get("Content-Type") != "application/json" {
		answer(w, 400, object{"errors": object{"comment": "Comment body is not valid!"}})
		return
	}
	s.comments = append(s.comments, in.Body)
	answer(w, 201, object{"id": "10000", "body": in.Body})
}

func (s *standIn) addAttachment(w http.ResponseWriter, r *http.Request) {
	part, header, err := r.FormFile("file")
	switch {
	case r.Header.Get("X-Atlassian-Token") != "no-check" || s.disabled:
		refuse(w, 403, "blocked")
	case err != nil:
		refuse(w, 400, err.Error())
	case header.Size > int64(s.limit):
		refuse(w, 413, "too large")
	default:
		data, _ := io.ReadAll(part)
		s.files = append(s.files, File{header.Filename, header.Header.Get("Content-Type"), data})
		answer(w, 200, []object{{"id": "10001", "filename": header.Filename, "size": header.Size}})
	}
}
