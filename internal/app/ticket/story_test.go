package ticket

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/run/fault"
	"browserproof/proof"
	"browserproof/schema"
)

func system(flag string) System {
	return Systems[slices.IndexFunc(Systems, func(s System) bool { return s.Flag == flag })]
}

func TestWhichTicketAStoryNames(t *testing.T) {
	for _, c := range []struct{ flag, project, story, want string }{
		{"jira", "SHOP", "SHOP-12", "SHOP-12"},
		{"jira", "shop", " Shop-12 ", "shop-12"},
		{"jira", "SHOP", "SHOPS-12", ""},
		{"jira", "SHOP", "HR-12", ""},
		{"jira", "SHOP", "12", ""},
		{"jira", "SHOP", "SHOP-12/../1", ""},
		{"github", "shop/web", "12", "shop/web#12"},
		{"github", "shop/web", "#12", "shop/web#12"},
		{"github", "shop/web", "Shop/Web#12", "shop/web#12"},
		{"github", "shop/web", "shop/web2#12", ""},
		{"github", "shop/web", "other/web#12", ""},
		{"github", "shop/web", "!12", ""},
		{"github", "shop/web", "#0", ""},
		{"github", "shop/web", "", ""},
		{"gitea", "shop/web", "https://elsewhere.test/shop/web/issues/12", ""},
		{"gitlab", "shop/web", "!12", "shop/web!12"},
		{"gitlab", "shop/web", "shop/web/inner#12", ""},
		{"gitlab", "shop/web", "/inner#12", ""},
	} {
		project, err := system(c.flag).Project(c.project)
		if got := project.ticketOf(c.story); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
	for flag, issue := range map[string]string{"jira": "SHOP-12", "gitea": "shop/web#12", "gitlab": "shop"} {
		_, err := system(flag).Project(issue)
		contains(t, fmt.Sprint(err), "takes a project and no issue")
	}
}

func entryWith(story string, verdicts ...schema.Verdict) schema.Entry {
	entry := schema.Entry{File: "cart.yaml", Story: story}
	for _, verdict := range verdicts {
		entry.Attempts = append(entry.Attempts, schema.Attempt{Verdict: verdict, Reasons: []schema.Reason{{Message: markup}}, MoreReasons: 3, Environment: "staging"})
	}
	return entry
}

func testWith(story string, status schema.TestStatus) schema.Entry {
	run := &schema.TestRun{Status: status, ExpectedStatus: schema.TestPassed, Proofs: []schema.Attempt{{Verdict: schema.VerdictPassed}}}
	return schema.Entry{Story: story, Test: &schema.Test{}, Attempts: []schema.Attempt{{Test: run, Verdict: run.Verdict()}}}
}

func TestAStoryIsCalledAPassOnlyIfAllOfItPassed(t *testing.T) {
	const passed, failed = schema.VerdictPassed, schema.VerdictFailed
	type entries = []schema.Entry
	good, skipped := entryWith("#1", passed), schema.Entry{Story: "#1", Skip: "later"}
	for _, c := range []struct {
		want    string
		summary schema.Summary
	}{
		{"PASS, 2 specs: 2 passed", schema.Summary{Specs: entries{good, entryWith("shop/web#1", passed), entryWith("#2", failed)}}},
		{"PASS, 1 spec: 1 passed (1 flaky)", schema.Summary{Specs: entries{entryWith("1", failed, passed)}}},
		{"PASS, 2 specs: 1 passed, 1 skipped", schema.Summary{Specs: entries{good, skipped}}},
		{"FAIL, 2 specs: 1 passed, 1 failed", schema.Summary{Specs: entries{good, entryWith("1", failed)}}},
		{"ERROR, 1 spec: 0 passed, 1 skipped", schema.Summary{Specs: entries{skipped, entryWith("#2", passed)}}},
		{"ERROR, 2 specs: 1 passed, 1 could not be checked", schema.Summary{Specs: entries{good, entryWith("#1")}}},
		{"ERROR, 1 spec: 1 passed", schema.Summary{Specs: entries{good}, Error: "shard 2 is missing"}},
		{"INCOMPLETE, 1 spec: 1 passed", schema.Summary{Specs: entries{good}, Plan: schema.Plan{Specs: 1}, Shard: &schema.Shard{Index: 1, Total: 2}}},
		{"INCOMPLETE, 1 spec: 1 passed", schema.Summary{Specs: entries{good}, Plan: schema.Plan{Specs: 1}, LastFailed: true}},
		{"PASS, 1 test: 1 passed", schema.Summary{Specs: entries{testWith("#1", schema.TestPassed), testWith("", schema.TestPassed)}}},
		{"FAIL, 1 test: 0 passed, 1 failed", schema.Summary{Specs: entries{testWith("#1", schema.TestFailed)}}},
		{"INCOMPLETE, 1 test: 1 passed", schema.Summary{Specs: entries{testWith("#1", schema.TestPassed), testWith("", schema.TestFailed)}}},
	} {
		// The cases give the number of specs that are elsewhere.
		c.summary.Plan.Specs += len(c.summary.Specs)
		c.summary.Conclude()
		e := &Evidence{verified: &proof.Verification{Summary: &c.summary}}
		stories, err := e.Stories(Project{system("github"), "shop/web"})
		equal(t, err, nil)
		p, err := e.StoryParcel(stories[0], nil)
		equal(t, err, nil)
		equal(t, p.headline, "browserproof: "+c.want)
	}
}

func TestALargeSuiteFitsInJirasComment(t *testing.T) {
	summary := &schema.Summary{Plan: schema.Plan{Specs: 1000}, Specs: slices.Repeat([]schema.Entry{entryWith("", schema.VerdictFailed)}, 1000)}
	for i := range summary.Specs {
		summary.Specs[i].Name = strings.Repeat("\x1b", 900)
	}
	summary.Conclude()
	s, p := startJira(t, false), zipParcel("suite", []byte("zip"))
	p.headline, p.facts = describeSuite(&proof.Verification{Summary: summary, Judgement: &proof.Judgement{}})
	equal(t, publish(t, Jira, "SHOP-12", p, false), "sent, sent")
	contains(t, s.comments[0].(string), "FAIL, 1000 specs: 0 passed, 1000 failed")
	for _, want := range []string{"environment: staging\n", " (and 3 more)\n", "and: 980 more"} {
		contains(t, s.comments[0].(string), want)
	}
	outsideTheBlock(t, p.comment(nil).markdown())
}

// signedSuite has, for each story, a proof of a page that could not be reached. Each is a spec's, or else one test made them all.
func signedSuite(t *testing.T, oneTest bool, stories ...string) (dir string, trust proof.VerifyOptions) {
	dir, key := t.TempDir(), filepath.Join(t.TempDir(), "key")
	public, keyErr := proof.CreateKey(key, key+".pub", "")
	signer, signerErr := proof.LoadSigner(key)
	suite, err := proof.BeginSuite(dir)
	equal(t, errors.Join(keyErr, signerErr, err), nil)
	summary := &schema.Summary{FormatVersion: 1, Plan: schema.Plan{Specs: len(stories), SHA256: "0"}, CIRun: testRun}
	for i, story := range stories {
		attempt := schema.Attempt{Dir: fmt.Sprint("proofs/", i), Verdict: schema.VerdictError}
		report := &schema.Report{FormatVersion: 1, Verdict: schema.VerdictError, Name: attempt.Dir, Spec: fmt.Appendf(nil, `{"story": %q}`, story)}
		data, _ := json.Marshal(report)
		folder, err := proof.Begin(filepath.Join(dir, attempt.Dir))
		equal(t, err, nil)
		equal(t, errors.Join(folder.Write("report.json", data), folder.Write("report.html", data), folder.Seal(t.Context(), report, signer)), nil)
		attempt.ReportSHA256, attempt.BundleSHA256 = folder.Digests()
		equal(t, folder.Close(), nil)
		summary.Specs = append(summary.Specs, schema.Entry{File: fmt.Sprint(i, ".yaml"), Story: story, Attempts: []schema.Attempt{attempt}})
	}
	if oneTest {
		run := &schema.TestRun{Status: schema.TestFailed, ExpectedStatus: schema.TestPassed}
		for _, entry := range summary.Specs {
			run.Proofs = append(run.Proofs, entry.Attempts...)
		}
		summary.FormatVersion, summary.Plan.Specs = 2, 1
		summary.Specs = []schema.Entry{{Test: &schema.Test{}, Attempts: []schema.Attempt{{Test: run, Verdict: run.Verdict()}}}}
	}
	summary.Conclude()
	data, _ := json.Marshal(summary)
	equal(t, errors.Join(suite.Write("summary.json", data), suite.Write("index.html", nil), suite.SealSuite(t.Context(), summary, signer), suite.Close()), nil)
	return dir, proof.VerifyOptions{Trust: []*proof.PublicKey{public}}
}

// run returns the exit code, and all that was said.
func run(t *testing.T, p Publication, path string, trust proof.VerifyOptions) (int, string) {
	var out strings.Builder
	p.Out = &out
	kind, cause := fault.Split(p.Run(t.Context(), path, trust))
	return int(kind), fmt.Sprint(&out, cause)
}

func verifyAlone(t *testing.T, file File, trust proof.VerifyOptions) *proof.Verification {
	path := filepath.Join(t.TempDir(), file.Name)
	equal(t, os.WriteFile(path, file.Data, 0o600), nil)
	v, err := proof.Verify(path, trust)
	if err != nil || !v.Authentic {
		t.Fatalf("%s: %+v, %v", file.Name, v, err)
	}
	return v
}

func TestEachStoryGetsItsOwnProofs(t *testing.T) {
	dir, trust := signedSuite(t, false, "SHOP-13", "SHOP-12", "HR-12", "", "shop-12")
	s, byStory := startJira(t, false), Publication{System: system("jira"), Name: "SHOP", ByStory: true}
	for range 2 {
		code, said := run(t, byStory, dir, trust)
		equal(t, code, 3)
		for _, want := range []string{"SHOP-13 was not published: Jira answered 404", "published: SHOP-12", "1 spec of the story HR-12: no ticket of SHOP", "1 spec with no story"} {
			contains(t, said, want)
		}
		equal(t, []int{len(s.files), len(s.comments)}, []int{4, 1})
	}
	equal(t, verifyAlone(t, s.files[0], trust).Report.Name, "proofs/1")
	equal(t, verifyAlone(t, s.files[1], trust).Report.Name, "proofs/4")
	contains(t, s.comments[0].(string), "error: 4.yaml\n  proof: "+s.files[1].Name)

	code, _ := run(t, Publication{System: system("jira"), Name: "SHOP-12"}, dir, trust)
	equal(t, []int{code, len(s.comments), len(verifyAlone(t, s.files[4], trust).Summary.Specs)}, []int{0, 2, 5})

	requests := 0
	s.intercept = func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		requests++
		w.WriteHeader(http.StatusUnauthorized)
	}
	_, said := run(t, byStory, dir, trust)
	contains(t, said, "SHOP-13 was not published, nor any story after it")

	code, said = run(t, Publication{System: system("jira"), Name: "OPS", ByStory: true}, dir, trust)
	contains(t, fmt.Sprint(code, said), "2 no story of this suite is a ticket of OPS")
	code, said = run(t, byStory, filepath.Join(dir, "proofs/1"), trust)
	contains(t, fmt.Sprint(code, said), "2 --by-story takes a suite")
	equal(t, os.WriteFile(filepath.Join(dir, "proofs/2/report.html"), nil, 0o600), nil)
	code, _ = run(t, byStory, dir, trust)
	equal(t, []int{code, requests}, []int{4, 1})
}

func TestASuiteAndAStoryOnGitHub(t *testing.T) {
	dir, trust := signedSuite(t, false, "#12", "")
	f := startGitHub(t, "")
	for range 2 {
		for _, p := range []Publication{{Name: "shop/web#12"}, {Name: "shop/web", ByStory: true}} {
			p.System = system("github")
			code, said := run(t, p, dir, trust)
			contains(t, said, "links to "+testRun+"#artifacts")
			equal(t, code, 0)
		}
	}
	equal(t, f.writes, 2)
	contains(t, f.comments[0].body, "ERROR, 2 specs")
	contains(t, f.comments[1].body, "error: 0.yaml\n  proof: proofs/0\n")
}

func TestATestOfTwoStoriesGivesEachOnlyItsOwnProof(t *testing.T) {
	dir, trust := signedSuite(t, true, "HR-1", "SHOP-12")
	s := startJira(t, true)
	code, said := run(t, Publication{System: system("jira"), Name: "SHOP", ByStory: true}, dir, trust)
	contains(t, said, "comment: browserproof: ERROR, 1 test")
	equal(t, []int{code, len(s.files)}, []int{0, 2})
	equal(t, verifyAlone(t, s.files[0], trust).Report.Name, "proofs/1")
}
