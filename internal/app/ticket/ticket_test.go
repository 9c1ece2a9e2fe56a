package ticket

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/proof"
	"browserproof/schema"
)

const markup = "x\n```\n/close\r/merge\n@other #2 ![a](/a.png) <b>b</b> {NoFormat} [~other] :smile: \x1b[2J"

// testParcel has a report.html of 5000 bytes, which is larger than its zip.
func testParcel(t *testing.T, pictures ...string) *Parcel {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range append(pictures, "final.png", "report.html") {
		w, _ := archive.Create(name)
		_, _ = io.WriteString(w, name)
		if name == "report.html" {
			_, _ = io.WriteString(w, strings.Repeat(" ", 5000-len(name)))
		}
	}
	report := &schema.Report{Verdict: schema.VerdictFailed, Name: markup, URL: "http://shop.test/", ScreenshotPath: "final.png"}
	for range 1000 {
		report.Assertions = append(report.Assertions, schema.Result{Expected: markup, Error: strings.Repeat("long ", 900)})
	}
	err := archive.Close()
	p, parcelErr := proofParcel(packed.Bytes(), &proof.Verification{Report: report, Signer: "sha256:abc"})
	if err := errors.Join(err, parcelErr); err != nil {
		t.Fatal(err)
	}
	return p
}

// publish returns the outcomes in order, and then the error if there is one.
func publish(t *testing.T, open func(string, string) (Ticket, error), issue string, p *Parcel, dryRun bool) string {
	var told []string
	ticket, err := open(issue, "")
	if err == nil {
		err = Publish(t.Context(), ticket, p, dryRun, func(e Event) { told = append(told, string(e.Outcome)) })
	}
	if err != nil {
		told = append(told, err.Error())
	}
	return strings.Join(told, ", ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) || strings.Contains(got, testToken) {
		t.Errorf("got %q, want %q and no token", got, want)
	}
}

func TestJiraGetsEachPartOnce(t *testing.T) {
	for _, cloud := range []bool{true, false} {
		s, p := startJira(t, cloud), testParcel(t)
		s.comments = []any{"a", "b", "c", "d", "e"}
		equal(t, publish(t, Jira, "shop-12", p, true), "would send, would send, would send, would send")
		equal(t, s.posts, 0)
		equal(t, publish(t, Jira, "SHOP-12", p, false), "sent, sent, sent, sent")
		equal(t, publish(t, Jira, "SHOP-12", p, false), "already there, already there, already there, already there")
		equal(t, s.files, p.files)
		equal(t, len(s.comments), 6)
		equal(t, publish(t, Jira, "SHOP-12", testParcel(t, "card.png"), false), "sent, sent, sent, sent")
		equal(t, string(s.files[5].Data), "card.png")
	}
}

func TestAStrangersCommentIsNotOursInJira(t *testing.T) {
	for _, cloud := range []bool{true, false} {
		s, p := startJira(t, cloud), testParcel(t)
		s.comments, s.strangers = []any{"PASS " + p.mark}, 1
		equal(t, publish(t, Jira, "SHOP-12", p, false), "sent, sent, sent, sent")
		equal(t, publish(t, Jira, "SHOP-12", p, false), "already there, already there, already there, already there")
		equal(t, len(s.comments), 2)
	}
}

// A token with scopes works only through Atlassian's gateway, which holds each operation to its scope.
func TestAJiraTokenWithScopes(t *testing.T) {
	s, p := startJira(t, true), testParcel(t)
	const gateway = "/ex/jira/11223344-a1b2-3b33-c444-def123456789"
	granted := "read:jira-work"
	s.intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
		needed := "read:jira-work"
		if r.Method != http.MethodGet {
			needed = "write:jira-work"
		} else if strings.HasSuffix(r.URL.Path, "/myself") {
			needed = "read:jira-user"
		}
		switch throughGateway := strings.HasPrefix(r.URL.Path, gateway); {
		case throughGateway && strings.Contains(granted, needed):
			http.StripPrefix(gateway, serve).ServeHTTP(w, r)
		case throughGateway:
			answer(w, 401, object{"code": 401, "message": "Unauthorized; scope does not match"})
		case strings.HasSuffix(r.URL.Path, "/serverInfo"):
			serve.ServeHTTP(w, r)
		default:
			refuse(w, 404, "Issue does not exist or you do not have permission to see it.")
		}
	}
	contains(t, publish(t, Jira, "SHOP-12", p, false), "works only at https://api.atlassian.com/ex/jira/CLOUD_ID")
	t.Setenv("JIRA_URL", s.url+gateway)
	contains(t, publish(t, Jira, "SHOP-12", p, false), "needs read:jira-work, write:jira-work")
	granted += " write:jira-work"
	equal(t, publish(t, Jira, "SHOP-12", p, false), "sent, sent, sent, sent")
	contains(t, publish(t, Jira, "SHOP-12", p, false), "cannot tell whose the earlier comment is: Jira answered 401")
	granted += " read:jira-user"
	equal(t, publish(t, Jira, "SHOP-12", p, false), "already there, already there, already there, already there")
}

func TestPageTextStaysTextInJira(t *testing.T) {
	cloud := startJira(t, true)
	publish(t, Jira, "SHOP-12", testParcel(t), false)
	blocks := cloud.comments[0].(object)["content"].([]any)
	equal(t, len(blocks), 2)
	contains(t, fmt.Sprint(blocks[0]), "text:browserproof: FAIL, 0 of 1000 assertions held type:text")
	equal(t, blocks[1].(object)["type"], "codeBlock")
	contains(t, fmt.Sprint(blocks[1]), "{NoFormat} [~other] :smile: \\u001b[2J")

	center := startJira(t, false)
	publish(t, Jira, "SHOP-12", testParcel(t), false)
	body := center.comments[0].(string)
	equal(t, strings.Count(strings.ToLower(body), "{noformat"), 2)
	equal(t, strings.Contains(body, "[~"), false)
	contains(t, body, "not proved: 995 more, in the report")
}

func TestACutPublicationIsCompleted(t *testing.T) {
	for cut := 1; cut <= 4; cut++ {
		for _, stored := range []bool{false, true} {
			s, p := startJira(t, true), testParcel(t)
			s.intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
				if r.Method != http.MethodPost || s.posts != cut {
					serve.ServeHTTP(w, r)
					return
				}
				if stored {
					serve.ServeHTTP(httptest.NewRecorder(), r)
				}
				panic(http.ErrAbortHandler)
			}
			contains(t, publish(t, Jira, "SHOP-12", p, false), "no answer from")
			publish(t, Jira, "SHOP-12", p, false)
			equal(t, s.files, p.files)
			equal(t, len(s.comments), 1)
		}
	}
}

func TestLimitsAndRefusals(t *testing.T) {
	p := testParcel(t)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	// at answers the given POSTs itself, with a message that echoes the credentials.
	at := func(status int, header, value string, posts ...int) func(*standIn) {
		return func(s *standIn) {
			s.intercept = func(w http.ResponseWriter, r *http.Request, serve http.Handler) {
				if r.Method != http.MethodPost || !slices.Contains(posts, s.posts) {
					serve.ServeHTTP(w, r)
					return
				}
				w.Header().Set(header, value)
				refuse(w, status, "no\n"+r.Header.Get("Authorization")+" "+testToken)
			}
		}
	}
	for _, c := range []struct {
		prepare func(*standIn)
		want    string
		posts   int
	}{
		{func(s *standIn) { s.limit = 100 }, "the server's limit is 100 B\nnothing was sent", 0},
		{func(s *standIn) { s.limit = 4999 }, "sent, left out, sent, sent", 3},
		{func(s *standIn) { s.limit = 5000 }, "sent, sent, sent, sent", 4},
		{func(s *standIn) { s.disabled = true }, "attachments are turned off", 0},
		{func(s *standIn) { s.hidden = true }, "does not show its attachments", 0},
		{func(s *standIn) { s.files = []File{{Name: p.files[2].Name}} }, "has a different file named", 0},
		{func(*standIn) { t.Setenv("JIRA_EMAIL", "") }, "401 Unauthorized\nJira Cloud takes JIRA_EMAIL", 0},
		{at(403, "X", "", 1), "Basic [token] [token]\nthe token's user needs", 1},
		{at(413, "X", "", 1), "takes no upload of this size", 1},
		{at(413, "X", "", 2), "sent, left out, sent, sent", 4},
		{at(500, "X", "", 4), "the comment was not confirmed: Jira answered 500", 4},
		{at(429, "Retry-After", "0", 1, 2, 6), "sent, sent, sent, sent", 7},
		{at(429, "Retry-After", "0", 1, 2, 3, 4, 5), "rate limit: publish again later", 5},
		{at(429, "Retry-After", "3600", 1), "rate limit: publish again in 1h0m0s", 1},
		{at(307, "Location", elsewhere.URL+"/in?t=1", 1), "redirects to " + elsewhere.URL + "/in, and", 1},
		{at(302, "Location", "/login", 1), "follows no redirect", 1},
		{func(s *standIn) {
			s.intercept = func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { fmt.Fprint(w, "<h1>Sign in</h1>") }
		}, "does not answer as Jira's API does", 0},
	} {
		s := startJira(t, true)
		c.prepare(s)
		contains(t, publish(t, Jira, "SHOP-12", p, false), c.want)
		equal(t, s.posts, c.posts)
	}
	startJira(t, false)
	contains(t, publish(t, Jira, "SHOP-13", p, false), "404 Not Found: Issue does not exist\ncheck the issue")
}

// Opening a ticket sends nothing, so these addresses are never reached.
func TestSettingsAreChecked(t *testing.T) {
	t.Setenv("GITEA_URL", "")
	for _, c := range []struct{ issue, server, token, want string }{
		{"a/.b#1", "https://git.test/sub/", testToken, "a/.b#1 on https://git.test/sub"},
		{"a/b#1", "http://[::1]:3000", testToken, "a/b#1 on"},
		{"a/b#1", "http://localhost:3000", testToken, "a/b#1 on"},
		{"a/b#1", "http://git.test", testToken, "unencrypted"},
		{"a/b#1", "HTTP://localhost.git.test", testToken, "unencrypted"},
		{"a/b#1", "git.test", testToken, "not a web address"},
		{"a/b#1", "https://me:" + testToken + "@git.test", testToken, "has a user"},
		{"a/b#1", "https://git.test?token=" + testToken, testToken, "a query"},
		{"a/b#1", "", testToken, "GITEA_URL is not set"},
		{"a/b#1", "https://git.test", "", "GITEA_TOKEN is not set"},
		{"a/b#1", "https://git.test", "token " + testToken, "has a space"},
		{"a/..#1", "https://git.test", testToken, "takes OWNER/REPO#N"},
		{"a/b", "https://git.test", testToken, "takes OWNER/REPO#N"},
	} {
		t.Setenv("GITEA_TOKEN", c.token)
		contains(t, fmt.Sprint(Gitea(c.issue, c.server)), c.want)
	}
	contains(t, fmt.Sprint(Jira("SHOP-1/../2", "https://jira.test")), "takes an issue's key")
}

func TestGiteaAllows(t *testing.T) {
	for setting, want := range map[string]bool{"": true, "*/*": true, ".zip, .HTML": true, "image/png|text/*": true, "text/html": true, ".zip,.htm,image/*": false} {
		equal(t, giteaAllows(setting, File{Name: "a.html", MediaType: "text/html"}), want)
	}
}

func TestOnlyAVerifiedPassIsCalledOne(t *testing.T) {
	pass := &schema.Report{Verdict: schema.VerdictPassed, Passed: true, Assertions: []schema.Result{{Passed: true}}}
	equal(t, proofHeadline(pass, true), "browserproof: PASS, 1 of 1 assertion held")
	contains(t, proofHeadline(pass, false), "NOT A PASS")
	contains(t, proofHeadline(&schema.Report{Verdict: schema.VerdictError}, false), "ERROR")
}
