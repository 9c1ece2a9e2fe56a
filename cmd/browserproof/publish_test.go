package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"browserproof/internal/run/fault"
	"browserproof/proof"
	"browserproof/schema"
)

func TestPublishSendsOnlyAnAuthenticProof(t *testing.T) {
	t.Chdir(t.TempDir())
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	report := schema.Report{FormatVersion: 1, Verdict: schema.VerdictError, Error: "unreachable"}
	data, _ := json.Marshal(report)
	signer, keyErr := proof.DefaultSigner()
	for _, dir := range []string{"good", "changed"} {
		folder, err := proof.Begin(dir)
		if err := errors.Join(keyErr, err); err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(folder.Write("report.json", data), folder.Write("report.html", nil), folder.Seal(t.Context(), &report, signer), folder.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.WriteFile("changed/report.html", []byte("x"), 0o600), os.WriteFile("good/card.png", []byte("not signed"), 0o600)); err != nil {
		t.Fatal(err)
	}
	var posts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		if part, _, err := r.FormFile("attachment"); err == nil {
			data, _ := io.ReadAll(part)
			_ = os.WriteFile("received.zip", data, 0o600)
		}
		switch {
		case strings.Contains(r.URL.Path, "/issues/2"):
			w.WriteHeader(http.StatusNotFound)
		case strings.HasSuffix(r.URL.Path, "/comments") && r.Method == http.MethodGet:
			fmt.Fprint(w, `[]`)
		default:
			fmt.Fprint(w, `{"enabled": true, "allowed_types": ".zip,.png"}`)
		}
	}))
	defer server.Close()
	t.Setenv("GITEA_URL", server.URL)
	t.Setenv("GITEA_TOKEN", "t0ken")
	for _, name := range []string{"JIRA_URL", "GITHUB_API_URL", "GITHUB_RUN_ID"} {
		t.Setenv(name, "")
	}
	for _, c := range []struct {
		args, want  string
		code, posts int
	}{
		{"publish changed --gitea a/b#1", "report.html was changed", 4, 0},
		{"publish changed --gitea a/b#1 --dry-run", "not authentic", 4, 0},
		{"publish good --gitea a/b#1 --dry-run", "\n    error: unreachable\n", 0, 0},
		{"publish good --jira A-1 --dry-run", "not asked, since JIRA_URL is not set", 0, 0},
		{"publish good --jira A-1", "JIRA_URL is not set", 2, 0},
		{"publish good --jira A-1 --gitea a/b#1", "one of --jira, --gitea, --github and --gitlab", 2, 0},
		{"publish good --gitea a/b#1 --by-story", "takes a project and no issue", 2, 0},
		{"publish good --gitea a/b#1 --comment-name phone", "are for --github", 2, 0},
		{"publish good --github a/b#1 --dry-run --artifact-url evidence.zip", "not a web address", 2, 0},
		{"publish good --github a/b#1 --dry-run", "give --artifact-url\ndry run: a/b#1; the server was not asked", 0, 0},
		{"publish good --gitea a/b#1 --server=", "--server is empty", 2, 0},
		{"publish good --gitea a/b#2", "404 Not Found", 3, 0},
		{"publish good --gitea a/b#1", "it is in the zip\nsent           comment: browserproof: ERROR", 0, 2},
		{"verify received.zip --json", `"unsigned": []`, 1, 0},
		{"publish received.zip --gitea a/b#1", "published: a/b#1 on " + server.URL, 0, 2},
	} {
		var out strings.Builder
		cmd := rootCommand()
		cmd.SetOut(&out)
		cmd.SetArgs(strings.Fields(c.args))
		kind, cause := fault.Split(cmd.Execute())
		if cause != nil {
			out.WriteString(cause.Error())
		}
		if sent := int(posts.Swap(0)); int(kind) != c.code || sent != c.posts || !strings.Contains(out.String(), c.want) {
			t.Errorf("%s: exit %d after %d posts, want %d, %d and %q\n%s", c.args, int(kind), sent, c.code, c.posts, c.want, &out)
		}
	}
}
