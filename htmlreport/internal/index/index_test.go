package index

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

func summaryOf(entries ...schema.Entry) *schema.Summary {
	s := &schema.Summary{Plan: schema.Plan{Specs: len(entries)}, Specs: entries}
	s.Conclude()
	return s
}

func entry(file string, attempts ...schema.Attempt) schema.Entry {
	return schema.Entry{File: file, Attempts: attempts}
}

func ending(verdict schema.Verdict, message string) schema.Attempt {
	return schema.Attempt{Dir: "proofs/a", Verdict: verdict, Reasons: []schema.Reason{{Message: message}}}
}

var pass = schema.Attempt{Dir: "proofs/a", Verdict: "passed", Picture: "final.png"}

func html(t *testing.T, s *schema.Summary) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, s); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func wantAll(t *testing.T, page string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(page, part) {
			t.Errorf("%q is not in:\n%s", part, page[strings.Index(page, "<body>"):strings.Index(page, "<script>")])
		}
	}
}

func TestFailuresWithOneCauseAreTogether(t *testing.T) {
	after := func(request string, a schema.Attempt) schema.Attempt { a.ServerError = request; return a }
	inFlow := func(line int, message string) schema.Attempt {
		return schema.Attempt{Verdict: "failed", Reasons: []schema.Reason{{Flow: schema.Location{File: "pay.yaml", Line: line}, Message: message}}}
	}
	signIn := ending("error", "no form")
	signIn.FailedSignIn = "clerk"
	silent := schema.Entry{File: "t", Test: &schema.Test{}, Attempts: []schema.Attempt{
		{Verdict: "failed", Test: &schema.TestRun{}, Reasons: []schema.Reason{{Message: "the test failed"}}},
	}}
	s := summaryOf(
		entry("a", ending("error", "cannot open http://shop.test/a?x=1: refused")), entry("b", ending("error", "cannot open http://shop.test/: refused")),
		entry("other site", ending("error", "cannot open http://blog.test/a: refused")),
		entry("c", after("POST /pay answered 502", ending("failed", "no receipt"))), entry("d", after("POST /pay answered 502", ending("failed", "no order"))),
		entry("e", inFlow(4, "order 1")), entry("f", inFlow(4, "order 2")), entry("other step", inFlow(5, "order 3")),
		entry("g", ending("failed", "no logo")), entry("h", ending("failed", "no logo\nnearest: Log")), entry("i", ending("failed", "no logo")),
		entry("j", signIn),
		entry("beacon 1", after("GET /beacon answered 500", ending("failed", "no cart"))), entry("beacon 2", after("GET /beacon answered 500", ending("failed", "no menu"))),
		entry("beacon 3", after("GET /beacon answered 500", pass)),
		entry("url 1", ending("failed", "url is http://shop.test/a")), entry("url 2", ending("failed", "url is http://shop.test/b")),
		entry("flaky", ending("failed", "no logo"), pass), silent, silent,
	)
	var got []string
	for _, c := range causesOf(s, rowsOf(s)) {
		line := c.Title + ": " + c.Text + ":"
		for _, r := range c.Rows {
			line += " " + r.File
		}
		got = append(got, line)
	}
	if diff := cmp.Diff([]string{
		"The same failure: no logo: g h i", "The same request failed: POST /pay answered 502: c d", "Stopped at pay.yaml:4: order 1: e f",
		"The same error: cannot open http://shop.test: refused: a b", "Sign-in failed for the session clerk: no form: j",
	}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestStoriesThatNeedAttentionComeFirst(t *testing.T) {
	of := func(story string, e schema.Entry) schema.Entry { e.Story = story; return e }
	var got []string
	for _, s := range storiesOf(rowsOf(summaryOf(
		entry("a", pass), of("US-10", entry("b", pass)), of("US-9", entry("c", pass)), of("US-9", schema.Entry{File: "d", Skip: "later"}),
		of("US-30", entry("e", pass)), of("US-30", entry("f", ending("failed", "no"))), of("US-20", entry("g")), of("US-40", schema.Entry{File: "h", Skip: "later"}),
	))) {
		got = append(got, fmt.Sprint(s.Name, " ", s.Verdict, " ", s.Rows[0].File))
	}
	if diff := cmp.Diff([]string{"US-30 failed f", "US-20 error g", "US-9 passed d", "US-10 passed b", "US-40 skipped h", " passed a"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheRecordIsAtTheTop(t *testing.T) {
	staged := pass
	staged.Site, staged.Environment = "https://shop.test", "staging"
	s := summaryOf(entry("a", staged))
	s.StartedAt = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	s.FinishedAt, s.Commit, s.Signer, s.CIRun = s.StartedAt.Add(185*time.Second), "0123abc", "sha256:99", "https://ci.test/7"
	header, _, _ := strings.Cut(html(t, s), "</header>")
	wantAll(t, header+"<script>", "https://shop.test", "staging", "0123abc", "sha256:99", "3 min 5 s", "1 Mar 2026, 12:03:05 UTC", `href="https://ci.test/7"`)
	s.Signer = schema.SignerNone
	wantAll(t, html(t, s), "Not signed")
}

func TestTheBrowsersAreNamed(t *testing.T) {
	chromium, firefox := pass, pass
	chromium.Browser, firefox.Browser = "HeadlessChrome/156.0", "Firefox/153.0"
	ofAMatrix := entry("c.yaml", firefox)
	ofAMatrix.Variant = "firefox"
	page := html(t, summaryOf(entry("a.yaml", chromium), entry("b.yaml", firefox), ofAMatrix))
	const chip = `</bdi><span class="chip">firefox</span></a>`
	wantAll(t, page, "<dt>Browsers</dt><dd>Firefox/153.0, HeadlessChrome/156.0</dd>", "a.yaml</bdi></a>", "b.yaml"+chip, "c.yaml"+chip)
}

func TestARowSaysWhatItLeavesOut(t *testing.T) {
	cut := ending("failed", "no total")
	cut.MoreReasons, cut.FinalURL = 3, "chrome-error://chromewebdata/"
	page := html(t, summaryOf(entry("a", cut), entry("b", ending("failed", "too slow"), pass)))
	wantAll(t, page, ">and 3 more<", `Before it passed:</p><p class="reason">too slow`)
	if strings.Contains(page, "chrome-error") {
		t.Error("the browser's error page is listed")
	}
}

func TestTextFromASpecStaysText(t *testing.T) {
	const text = `"><x-evil>` + "\u202e"
	failure := ending("failed", text)
	failure.Site, failure.Environment, failure.FinalURL, failure.ServerError, failure.Picture = text, text, text, text, "final.png"
	e := schema.Entry{File: text, Name: text, Variant: text, Story: text, Tags: []string{text}, Attempts: []schema.Attempt{failure}}
	s := summaryOf(e, e, schema.Entry{Skip: text})
	s.Error, s.Commit, s.Nonce, s.Signer, s.CIRun = text, text, text, text, "javascript:alert(1)"
	if page := html(t, s); strings.Contains(page, "<x-evil") || strings.Contains(page, "\u202e") || strings.Contains(page, `href="javascript`) {
		t.Errorf("got:\n%s", page)
	}
}

func thousandSpecs() *schema.Summary {
	var entries []schema.Entry
	for i := range 1000 {
		e := entry(fmt.Sprintf("specs/%04d.yaml", i), pass)
		if e.Story = fmt.Sprint("US-", i%100); i%10 == 9 {
			e.Attempts = []schema.Attempt{{Dir: "proofs/failed", Verdict: "failed", Picture: "final.png", Reasons: []schema.Reason{{Message: fmt.Sprint("no order ", i%7)}}}}
		}
		entries = append(entries, e)
	}
	return summaryOf(entries...)
}

func TestFailuresGetTheThumbnailsOfALargeSuite(t *testing.T) {
	page := html(t, thousandSpecs())
	if failed, passed := strings.Count(page, `src="proofs/failed/`), strings.Count(page, `src="proofs/a/`); failed != 100+7 || passed != 0 {
		t.Errorf("got %d of failures and causes, and %d of passes", failed, passed)
	}
	wantAll(t, page, "leaves out the pictures of 900 specs")
}

func BenchmarkWriteThousandSpecs(b *testing.B) {
	s := thousandSpecs()
	for b.Loop() {
		if err := Write(io.Discard, s); err != nil {
			b.Fatal(err)
		}
	}
}
