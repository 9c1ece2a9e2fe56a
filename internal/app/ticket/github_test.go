package ticket

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

const testRun = "https://github.test/shop/web/actions/runs/7"

func testLinked(t *testing.T, link Link) *Parcel {
	p := testParcel(t)
	p.files, p.zips, p.link = nil, 0, &link
	return p
}

func TestGitHubsCommentIsUpdatedInPlace(t *testing.T) {
	for _, root := range []string{"", "/api/v3"} {
		for _, bot := range []bool{false, true} {
			f := startGitHub(t, root)
			first, second := testLinked(t, Link{URL: testRun + "/artifacts/1"}), testLinked(t, Link{URL: testRun + "/artifacts/2"})
			copied := githubBody(first.comment(nil))
			f.bot = bot
			f.add(150, stranger, copied)
			f.add(1, us, "Another workflow saw:\n"+copied)
			equal(t, publish(t, GitHub, "shop/web#12", first, true), "would send")
			equal(t, publish(t, GitHub, "shop/web#12", first, false), "sent")
			equal(t, publish(t, GitHub, "shop/web#12", first, false), "already there")
			equal(t, publish(t, GitHub, "shop/web#12", second, true), "would update")
			equal(t, publish(t, GitHub, "shop/web#12", second, false), "updated")
			equal(t, []int{f.writes, len(f.comments)}, []int{2, 152})
			equal(t, f.comments[0].body, copied)
			equal(t, outsideTheBlock(t, f.comments[151].body),
				"<!-- browserproof comment= -->\n**browserproof: FAIL, 0 of 1000 assertions held**\n\n\n[Download the evidence](<"+testRun+"/artifacts/2>)")
		}
	}
}

func TestEachNameHasItsOwnGitHubComment(t *testing.T) {
	f := startGitHub(t, "")
	for _, want := range []string{"sent", "already there"} {
		for _, name := range []string{"phone", "", "phones", "--> @other"} {
			equal(t, publish(t, GitHub, "shop/web#12", testLinked(t, Link{Name: name}), false), want)
		}
	}
	equal(t, strings.Contains(outsideTheBlock(t, f.comments[3].body), "@"), false)
}

func TestGitHubsRefusals(t *testing.T) {
	inAnHour := strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10)
	for want, header := range map[string]http.Header{
		"from a fork":                  {"X-Ratelimit-Remaining": {"4999"}, "X-Ratelimit-Reset": {inAnHour}},
		"rate limit: publish again in": {"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {inAnHour}},
		"sent":                         {"Retry-After": {"0"}},
	} {
		f := startGitHub(t, "")
		f.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			for name := range header {
				w.Header().Set(name, header.Get(name))
			}
			answer(w, 403, object{"message": "no " + testToken})
			f.intercept = nil
			return true
		}
		got := publish(t, GitHub, "shop/web#12", testLinked(t, Link{}), false)
		contains(t, got, want)
		equal(t, got == "sent", want == "sent")
	}
}

func TestNoGitHubCommentIsOursIfItsUserIsUnknown(t *testing.T) {
	f, p := startGitHub(t, ""), testLinked(t, Link{})
	f.bot = true
	f.add(1, stranger, githubMark(p.link))
	f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/graphql" {
			answer(w, 200, object{"data": nil, "errors": []object{{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}}})
		}
		return r.URL.Path == "/graphql"
	}
	contains(t, publish(t, GitHub, "shop/web#12", p, false), "did not name the token's user: API rate limit exceeded")
	equal(t, f.writes, 0)
}

func TestWhereALinkLeads(t *testing.T) {
	t.Setenv("GITHUB_SERVER_URL", "https://github.test")
	t.Setenv("GITHUB_REPOSITORY", "shop/web")
	t.Setenv("GITHUB_RUN_ID", "8")
	equal(t, Link{URL: "https://files.test/a.zip"}.orRun(testRun).URL, "https://files.test/a.zip")
	equal(t, Link{}.orRun(testRun).URL, testRun+"#artifacts")
	equal(t, Link{}.orRun("https://jenkins.test/job/1/").URL, "https://github.test/shop/web/actions/runs/8#artifacts")
	t.Setenv("GITHUB_RUN_ID", "")
	equal(t, Link{}.orRun("https://a.test/>) @other /actions/runs/7").URL, "")
	for address, valid := range map[string]bool{
		"": true, testRun + "/artifacts/1": true, "https://files.test:8443/a(1).zip?x=%20&y": true,
		"javascript:alert(1)": false, "https://a.test/>) @other": false, "https://a.test/\n/close": false, "https://me:pw@a.test/": false,
	} {
		equal(t, Link{URL: address}.Validate() == nil, valid)
	}
}
