package compare

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// suiteOf makes a suite of specs written as "FILE[#VARIANT] OUTCOME [CLAIM]". A spec's claim is its own unless one is named.
// The word "part" makes the suite a shard that lacks a spec.
func suiteOf(specs string, differences ...string) *Suite {
	summary, claims := &schema.Summary{}, map[string]claim{}
	for i, text := range strings.Split(specs, ", ") {
		summary.Plan.Specs++
		if text == "part" {
			summary.Shard = &schema.Shard{Index: 1, Total: 2}
			continue
		}
		words := strings.Fields(text)
		file, variant, _ := strings.Cut(words[0], "#")
		entry, dir := schema.Entry{File: file, Variant: variant}, fmt.Sprint("proofs/", i)
		failure := schema.Attempt{Dir: dir, Verdict: "failed", Reasons: []schema.Reason{{Line: 3, Message: "no total"}}}
		switch outcome := words[1]; outcome {
		case "skipped":
			entry.Skip = "later"
		case "unbegun":
		case "failed":
			entry.Attempts = []schema.Attempt{failure}
		case "flaky":
			entry.Attempts = []schema.Attempt{failure, {Dir: dir, Verdict: "passed"}}
		default:
			entry.Attempts = []schema.Attempt{{Dir: dir, Verdict: schema.Verdict(outcome)}}
		}
		claims[dir] = claim{"url": append(words, words[0])[2]}
		summary.Specs = append(summary.Specs, entry)
	}
	summary.Conclude()
	return newSuite(summary, claims, differences)
}

func listed(c *Comparison) string {
	var parts []string
	for _, s := range c.sections() {
		for _, change := range s.changes {
			parts = append(parts, s.title+": "+change.Label)
		}
	}
	return strings.Join(parts, "; ")
}

func TestWhatBecameOfASpec(t *testing.T) {
	const ok, failed, doubt = schema.VerdictPassed, schema.VerdictFailed, schema.VerdictError
	for _, c := range []struct {
		before, after, want string
		verdict, strictly   schema.Verdict
	}{
		{"a passed", "a passed", "", ok, ok},
		{"a passed", "a failed", "Broke: a", failed, failed},
		{"a passed", "a error", "Broke: a", failed, failed},
		{"a flaky", "a failed", "Broke: a", failed, failed},
		{"a passed", "a flaky", "Became flaky: a", ok, failed},
		{"a flaky", "a flaky", "", ok, ok},
		{"a failed", "a flaky", "Mended: a", ok, ok},
		{"a error", "a passed", "Mended: a", ok, ok},
		{"a failed", "a error", "Still not passing: a", ok, ok},
		{"a failed", "a passed weaker", "Mended: a; Claim changed: a", ok, failed},
		{"a passed", "a failed harder", "Broke: a; Claim changed: a", failed, failed},
		{"a passed", "a passed weaker", "Claim changed: a", ok, failed},

		{"z passed", "z passed, a passed", "Came: a", ok, ok},
		{"z passed", "z passed, a failed", "Came: a", ok, failed},
		{"z passed, a passed", "z passed", "Went: a", ok, failed},
		{"z passed, a passed", "z passed, a skipped", "Went: a", ok, failed},
		{"z passed, a failed", "z passed, a skipped", "Went: a", ok, failed},
		{"z passed, a skipped", "z passed, a failed", "Came: a", ok, failed},
		{"z passed, a skipped", "z passed, a skipped", "", ok, ok},
		{"z passed, a skipped", "z passed", "Went: a", ok, ok},

		// A suite that is incomplete cannot say that nothing broke.
		{"z passed, a passed", "z passed, part", "May have broken: a", doubt, doubt},
		{"z passed, a passed", "z passed, a unbegun", "May have broken: a", doubt, doubt},
		{"z passed, part", "z passed, a failed", "May have broken: a", doubt, doubt},
		{"z passed, a unbegun", "z passed, a failed", "May have broken: a", doubt, doubt},
		{"z passed, a passed", "z failed, part", "Broke: z; May have broken: a", failed, failed},
		{"z passed, part", "z passed, part", "", ok, ok},
		{"a passed", "b passed", "Came: b; Went: a", doubt, failed},

		// A failure does not get away under another name.
		{"qa/a passed, qa/x/b passed", "/ci/qa/a failed, /ci/qa/x/b passed qa/x/b", "Broke: /ci/qa/a; Claim changed: /ci/qa/a", failed, failed},
		{"z passed, a passed same", "z passed, moved/b failed same", "Broke: moved/b", failed, failed},
		{"z passed, x/a passed", "z passed, y/a failed", "Came: y/a; Went: x/a", ok, failed},
		{"a#dark passed, a#light passed", "a#light passed, a#dark failed", "Broke: a [dark]", failed, failed},
		{"a#dark passed", "a#dark passed, a#light failed", "Came: a [light]", ok, failed},
		{"a passed", "a#dark failed, a#light passed", "Broke: a [dark]; Came: a [light]; Claim changed: a [dark]", failed, failed},
		{"z passed, a failed", "z passed, a#dark failed", "Came: a [dark]; Went: a", ok, failed},
	} {
		got, strictly := Compare(suiteOf(c.before), suiteOf(c.after), false), Compare(suiteOf(c.before), suiteOf(c.after), true)
		if listed(got) != c.want || got.Verdict != c.verdict || strictly.Verdict != c.strictly {
			t.Errorf("%s → %s:\ngot  %q, %s, strictly %s\nwant %q, %s, strictly %s", c.before, c.after, listed(got), got.Verdict, strictly.Verdict, c.want, c.verdict, c.strictly)
		}
	}
}

func TestAPassThatIsJudgedDifferentlyIsNoPass(t *testing.T) {
	c := Compare(suiteOf("a passed, ab passed"), suiteOf("a passed, ab passed", "ab: check 1 fails"), false)
	if listed(c) != "Broke: ab" {
		t.Errorf("got %s", listed(c))
	}
}

func TestASuitesOwnErrorIsADoubt(t *testing.T) {
	after := suiteOf("a passed")
	after.Error = "interrupted"
	if c := Compare(suiteOf("a passed"), after, false); c.Verdict != schema.VerdictError {
		t.Errorf("got %+v", c)
	}
}

func TestWhatChangesAClaim(t *testing.T) {
	const a, b = `{"type":"text","value":"A"}`, `{"type":"text","value":"B"}`
	report := func(spec string) *schema.Report { return &schema.Report{Spec: json.RawMessage(spec)} }
	with := func(in schema.Inputs) *schema.Report { return &schema.Report{Spec: json.RawMessage(`{}`), Inputs: in} }
	for name, c := range map[string]struct {
		before, after *schema.Report
		want          []string
	}{
		"words for people": {
			report(`{"name": "A", "story": "S-1", "steps": [{"action": "assert", "assertions": [{"type": "noErrors", "description": "quiet"}]}]}`),
			report(`{"tags": ["smoke"], "description": "B", "steps": [{"assertions": [{"type": "noErrors"}], "action": "assert", "description": "C"}]}`), nil,
		},
		"a description that is sent": {
			report(`{"setup": [{"json": {"description": "A"}}]}`), report(`{"setup": [{"json": {"description": "B"}}]}`),
			[]string{`- setup: {"json":{"description":"A"}}`, `+ setup: {"json":{"description":"B"}}`},
		},
		"the order of assertions": {report(`{"assertions": [` + a + `,` + b + `]}`), report(`{"assertions": [` + b + `,` + a + `]}`), nil},
		"the order of steps":      {report(`{"steps": [` + a + `,` + b + `]}`), report(`{"steps": [` + b + `,` + a + `]}`), []string{"- steps: " + b, "+ steps: " + b}},
		"an assertion less":       {report(`{"assertions": [` + a + `,` + b + `]}`), report(`{"assertions": [` + b + `]}`), []string{"- assertions: " + a}},
		"a setting":               {report(`{"timeoutMs": 0}`), report(`{"mask": [".total"]}`), []string{`+ mask: [".total"]`, "- timeoutMs: 0"}},
		"the site and the run":    {with(schema.Inputs{BaseURL: "http://a.test", RunID: "1"}), with(schema.Inputs{BaseURL: "http://b.test", RunID: "2"}), nil},
		"the default browser":     {report(`{}`), report(`{"browser": "chromium"}`), nil},
		"another browser":         {report(`{}`), report(`{"browser": "firefox"}`), []string{`+ browser: "firefox"`}},
		"a variable":              {with(schema.Inputs{}), with(schema.Inputs{Env: map[string]string{"TOTAL": "9"}}), []string{`+ env.TOTAL: "9"`}},
		"a baseline": {
			with(schema.Inputs{Baselines: map[string]string{"a.png": "1"}}), with(schema.Inputs{Baselines: map[string]string{"a.png": "2"}}),
			[]string{`- baseline.a.png: "1"`, `+ baseline.a.png: "2"`},
		},
	} {
		got := claimDetails(Change{Claim: differences([]claim{must(claimOf(c.before))}, []claim{must(claimOf(c.after))})})
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestATestThatStopsProvingHasAnotherClaim(t *testing.T) {
	test := func(proofs ...schema.Attempt) *Suite {
		run := schema.Attempt{Verdict: "passed", Test: &schema.TestRun{Status: "passed", ExpectedStatus: "passed", Proofs: proofs}}
		summary := &schema.Summary{Plan: schema.Plan{Specs: 1}, Specs: []schema.Entry{{File: "a.ts", Name: "pays", Test: &schema.Test{}, Attempts: []schema.Attempt{run}}}}
		summary.Conclude()
		return newSuite(summary, map[string]claim{"p": {"url": "/"}}, nil)
	}
	proof := schema.Attempt{Dir: "p", Verdict: "passed"}
	if same, fewer := listed(Compare(test(proof), test(proof), false)), listed(Compare(test(proof), test(), false)); same != "" || fewer != "Claim changed: a.ts › pays" {
		t.Errorf("got %q and %q", same, fewer)
	}
}

func TestTextFromASpecStaysText(t *testing.T) {
	after := suiteOf("a passed, b failed")
	after.specs[1].outcome.Reasons[0].Message, after.specs[1].outcome.MoreReasons = "`@all` \x1b[2J ##[error] <img>\n::error::x", 3
	c := Compare(suiteOf("a passed, b passed"), after, false)
	var terminal, markdown strings.Builder
	must(0, c.Print(&terminal))
	must(0, c.Markdown(&markdown))
	for got, want := range map[string]string{
		terminal.String(): "\nBroke\n  ✗ b (passed → failed)\n      line 3: `@all` \\u001b[2J ##\\[error] <img>\n      and 3 more\n" +
			"      report: proofs/1/report.html in the new suite\n\nSomething broke: 1 broke, 1 unchanged\n",
		markdown.String(): "\n#### Broke (1)\n\n- ` b `: passed → failed\n  - ` line 3: '@all' \\u001b[2J ##\\[error] <img> `\n  - ` and 3 more `\n",
	} {
		if !strings.HasSuffix(got, want) {
			t.Errorf("got:\n%s\nwant it to end in:\n%s", got, want)
		}
	}
}

func TestMarkdownFitsAComment(t *testing.T) {
	var specs []string
	for i := range 5000 {
		specs = append(specs, fmt.Sprintf("specs/%04d.yaml passed", i))
	}
	all := strings.Join(specs, ", ")
	var text strings.Builder
	must(0, Compare(suiteOf(all), suiteOf(strings.ReplaceAll(all, "passed", "failed")), false).Markdown(&text))
	if got := text.String(); len(got) > 65536 || !strings.Contains(got, "5000 broke") || !strings.HasSuffix(got, " more\n") {
		t.Errorf("got %d bytes, which end in %q", len(got), got[len(got)-100:])
	}
}
