package ticket

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

const allPresent = "already there, already there, already there, already there"

func TestGitLabGetsEachPartOnce(t *testing.T) {
	for kind, name := range map[string]string{"issues": "shop/team/web#12", "merge_requests": "shop/team/web!12"} {
		f, p := startGitLab(t, kind), testParcel(t)
		f.add(1, stranger, p.mark+" [zip](/uploads/0/"+p.files[0].Name+")")
		equal(t, publish(t, GitLab, name, p, true), "would send, would send, would send, would send")
		equal(t, publish(t, GitLab, name, p, false), "sent, sent, sent, sent")
		f.add(120, stranger, "hidden")
		equal(t, publish(t, GitLab, name, p, false), allPresent)
		equal(t, f.writes, 4)

		markdown := outsideTheBlock(t, f.comments[1].body)
		equal(t, strings.ContainsAny(markdown, "@#"), false)
		links := regexp.MustCompile(`(?m)^(!?)\[[\w.-]+\]\((.*)\)$`).FindAllStringSubmatch(markdown, -1)
		equal(t, len(links), 3)
		for i, link := range links {
			equal(t, f.uploads[link[2]], p.files[i].Data)
			equal(t, link[1] == "!", i == 2)
		}

		f.comments[1].body = p.mark
		equal(t, publish(t, GitLab, name, p, false), "sent, sent, sent, sent")
		equal(t, publish(t, GitLab, name, p, false), allPresent)
	}
}

func TestGitLabsRefusals(t *testing.T) {
	const name = "shop/team/web#12"
	f, p := startGitLab(t, "issues"), testParcel(t)
	contains(t, publish(t, GitLab, "shop/team/web!12", p, false), "!N a merge request")
	f.limit = 100
	contains(t, publish(t, GitLab, name, p, false), "takes no upload of this size")
	equal(t, len(f.comments), 0)

	f.limit = 4999
	for want, refuse := range map[string]func(http.ResponseWriter){
		"403 Forbidden: insufficient_scope; It needs more.\nGITLAB_TOKEN needs the scope api": func(w http.ResponseWriter) {
			answer(w, 403, object{"error": "insufficient_scope", "error_description": "It needs more."})
		},
		"400 Bad Request: is empty":       func(w http.ResponseWriter) { answer(w, 400, object{"message": object{"file": []string{"is empty"}}}) },
		"does not answer as GitLab's API": func(w http.ResponseWriter) { answer(w, 201, object{"url": "/uploads/0/a)\n/close"}) },
	} {
		f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.Method == http.MethodPost {
				refuse(w)
			}
			return r.Method == http.MethodPost
		}
		contains(t, publish(t, GitLab, name, p, false), want)
	}
	f.intercept = nil
	equal(t, publish(t, GitLab, name, p, false), "sent, left out, sent, sent")
	f.writes = 0
	equal(t, publish(t, GitLab, name, p, false), "already there, left out, already there, already there")
	equal(t, f.writes, 0)
	t.Setenv("GITLAB_TOKEN", "of-a-job")
	contains(t, publish(t, GitLab, name, p, false), "CI_JOB_TOKEN cannot comment")
}

// Opening a ticket sends nothing, so these addresses are never reached.
func TestATokenHasNoDefaultHost(t *testing.T) {
	for _, name := range []string{"GITHUB_API_URL", "GITLAB_URL"} {
		t.Setenv(name, "")
	}
	for _, name := range []string{"GITHUB_TOKEN", "GITLAB_TOKEN"} {
		t.Setenv(name, testToken)
	}
	contains(t, fmt.Sprint(GitHub("a/b#1", "")), "GITHUB_API_URL is not set")
	contains(t, fmt.Sprint(GitLab("a/b#1", "")), "GITLAB_URL is not set")
	contains(t, fmt.Sprint(GitHub("a/b#1", "http://git.test")), "unencrypted")
	contains(t, fmt.Sprint(GitLab("a/../b#1", "https://git.test")), "takes GROUP/PROJECT#N")
}
