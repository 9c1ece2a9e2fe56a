package playwright

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/schema"
)

// provedTest is a test that passed with one proof, whose folder has the files named.
func provedTest(t *testing.T, files ...string) Test {
	dir := t.TempDir()
	for _, name := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(`{"verdict": "passed"}`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Test{ID: "a", Title: "../pays", Results: []Result{{Status: schema.TestPassed, ExpectedStatus: schema.TestPassed, Calls: []Call{{Dir: dir}}}}}
}

func TestOnlyAWholeCleanRunPasses(t *testing.T) {
	proved := provedTest(t, "report.json", "proof.sigstore.json")
	notRun := Test{ID: "b", Results: []Result{{Status: schema.TestSkipped, ExpectedStatus: schema.TestPassed}}}
	for name, c := range map[string]struct {
		change func(*Run)
		passes bool
		says   string
	}{
		"clean":                   {func(*Run) {}, true, ""},
		"an error in a teardown":  {func(r *Run) { r.Status, r.Errors = "failed", 1 }, false, "outside the tests"},
		"failOnFlakyTests":        {func(r *Run) { r.Status = "failed" }, false, "though no test did"},
		"interrupted":             {func(r *Run) { r.Status = "interrupted" }, false, "interrupted"},
		"globalTimeout":           {func(r *Run) { r.Status = "timedout" }, false, "globalTimeout"},
		"a shard with no plan":    {func(r *Run) { r.Plan, r.Shard = nil, &schema.Shard{Index: 1, Total: 2} }, false, "update it"},
		"a test that was not run": {func(r *Run) { r.Plan, r.Tests = []string{"a", "b"}, append(r.Tests, notRun) }, false, ""},
		"a proof with no report":  {func(r *Run) { r.Tests[0] = provedTest(t) }, false, ""},
		"a proof never signed":    {func(r *Run) { r.Tests[0] = provedTest(t, "report.json") }, false, ""},
	} {
		run := Run{Status: "passed", Plan: []string{"a"}, Tests: []Test{proved}}
		c.change(&run)
		summary := run.Summary(Destination{Out: t.TempDir(), Signed: true})
		if summary.Conclude(); summary.Passed != c.passes || !strings.Contains(summary.Error, c.says) {
			t.Errorf("%s: the verdict is %s with the error %q", name, summary.Verdict, summary.Error)
		}
	}
}

func TestThePlanIsOfTheTestsAndNotOfTheirOrder(t *testing.T) {
	plan := func(ids ...string) schema.Plan { return (&Run{Plan: ids}).Summary(Destination{}).Plan }
	if plan("a", "b") != plan("b", "a") || plan("a", "b") == plan("a", "c") {
		t.Error("shards of one run could not be told from those of another")
	}
}
