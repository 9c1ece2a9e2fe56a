package suite

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/schema"
)

// specsOf makes specs from names such as "a.yaml" and "a.yaml|dark", which has a variant.
func specsOf(names ...string) (specs []*schema.Spec) {
	for _, name := range names {
		file, variant, _ := strings.Cut(name, "|")
		specs = append(specs, &schema.Spec{File: file, Dir: must(filepath.Abs(filepath.Dir(file))), Variant: variant, Written: []byte("{}")})
	}
	return specs
}

func chosen(plan *Plan, err error) string {
	if err != nil {
		return err.Error()
	}
	var labels []string
	for _, it := range plan.items {
		labels = append(labels, NewEntry(it.spec).Label())
	}
	return strings.Join(labels, " ")
}

func put(name, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o600)); err != nil {
		panic(err)
	}
}

func TestTagsChooseAndLeaveOut(t *testing.T) {
	specs := specsOf("a", "b", "c", "d")
	specs[0].Tags, specs[1].Tags, specs[2].Tags = []string{"smoke"}, []string{"smoke", "slow"}, []string{"slow"}
	for tags, want := range map[string]string{
		"smoke": "a b", "!slow": "a d", "smoke, !slow": "a", "!slow,!smoke": "d", "!other": "a b c d",
		"slow,!slow": "no spec is left to run with --tag slow,!slow", "!": "--tag has no tag after its \"!\"",
	} {
		if got, _, _ := strings.Cut(chosen(NewPlan(specs, Choice{Tags: strings.Split(tags, ",")})), "\n"); got != want {
			t.Errorf("%s: got %q, want %q", tags, got, want)
		}
	}
}

func TestVariantsStayApart(t *testing.T) {
	specs := specsOf("b.yaml|light", "b.yaml|dark", "b.yaml|Dark", "b.yaml|深色", "a.yaml")
	folders := map[string]bool{}
	for _, it := range must(NewPlan(specs, Choice{})).items {
		folders[strings.ToLower(it.folder(1))] = true
	}
	if len(folders) != len(specs) {
		t.Errorf("got the folders %v", folders)
	}
	if got := chosen(NewPlan(specs, Choice{Shard: &schema.Shard{Index: 2, Total: 2}})); got != "b.yaml [light] b.yaml [Dark]" {
		t.Errorf("the shard has %s", got)
	}
	if must(NewPlan(specsOf("a|x"), Choice{})).Plan == must(NewPlan(specsOf("a|y"), Choice{})).Plan {
		t.Error("two variants have one plan")
	}
	if got := chosen(NewPlan(specsOf("a|x", "a|x"), Choice{})); !strings.Contains(got, "twice") {
		t.Errorf("a repeated variant: got %s", got)
	}
}

func TestThePlansDigestTellsNoSecret(t *testing.T) {
	for written, matters := range map[string]bool{
		`{"setup": [{"action": "request", "headers": {"X-Key": "%s"}}]}`:           false,
		`{"steps": [{"action": "request", "json": {"user": [{"pin": %s}]}}]}`:      false,
		`{"steps": [{"action": "request", "form": {"password": "%s"}}]}`:           false,
		`{"teardown": [{"action": "request", "body": "pin=%s"}]}`:                  false,
		`{"assertions": [{"type": "api", "headers": {"Authorization": "%s"}}]}`:    false,
		`{"steps": [{"action": "type", "value": "%s"}]}`:                           false,
		`{"steps": [{"action": "request", "url": "https://ann:%s@shop.test/"}]}`:   false,
		`{"steps": [{"action": "request", "url": "/orders/%s"}]}`:                  true,
		`{"assertions": [{"type": "api", "url": "/orders", "equals": "paid %s"}]}`: true,
	} {
		digest := func(value string) string {
			specs := specsOf("a")
			specs[0].Written = fmt.Appendf(nil, written, value)
			return must(NewPlan(specs, Choice{})).SHA256
		}
		if differs := digest("123456") != digest("654321"); differs != matters {
			t.Errorf("%s: the digest differs: %t", written, differs)
		}
	}
}

func TestLastFailed(t *testing.T) {
	t.Chdir(t.TempDir())
	specs := specsOf("qa/a", "qa/b|light", "qa/b|dark", "qa/later", "other/a")
	specs[3].Skip = "not yet"
	suiteOf := func(entries string) string { return `{"formatVersion": 1, "specs": [` + entries + `]}` }
	for i, c := range []struct{ file, content, want string }{
		{"summary.json", suiteOf(`{"file": "qa/a", "verdict": "error"}, {"file": "qa/b", "variant": "dark", "verdict": "failed"},
			{"file": "qa/b", "variant": "light", "verdict": "passed", "flaky": true}`), "qa/a qa/b [dark]"},
		{"summary.json", suiteOf(`{"file": "qa/b", "variant": "sepia", "verdict": "failed"}`), "qa/b [light] qa/b [dark]"},
		{"summary.json", suiteOf(`{"file": "../qa/a", "verdict": "failed"}`), "qa/a"},
		{"summary.json", suiteOf(`{"file": "qa/a", "verdict": "skipped"}, {"file": "qa/later", "verdict": "skipped"}`), "qa/a"},
		{"summary.json", suiteOf(`{"file": "qa/a", "verdict": "passed"}, {"file": "qa/later", "verdict": "skipped"}`), "nothing failed"},
		{"summary.json", suiteOf(`{"file": "gone", "verdict": "failed"}`), "not among the specs chosen now: gone"},
		{"summary.json", `{"formatVersion": 1, "error": "shard 2/2 is missing"}`, "the run did not pass: shard 2/2"},
		{"report.json", `{"formatVersion": 1, "specFile": "./other/a", "verdict": "failed"}`, "other/a"},
		{"summary.json", `{"formatVersion": 1, "specs": [`, "cannot be read"},
		{"summary.json", `{"total": 3}`, "no earlier run"},
		{"notes.txt", "", "there is no earlier run"},
	} {
		dir := fmt.Sprint("out", i)
		put(filepath.Join(dir, c.file), c.content)
		var plan *Plan
		last, err := ReadLastRun(dir)
		if err == nil {
			plan, err = NewPlan(specs, Choice{LastFailed: last})
		}
		got := chosen(plan, err)
		if err == nil && (got != c.want || plan.Specs != len(specs)) || !strings.Contains(got, c.want) || errors.Is(err, ErrNothingFailed) != (c.want == "nothing failed") {
			t.Errorf("case %d: got %q, want %q", i, got, c.want)
		}
	}
}

func TestFindPassesOverFlowsAndTheProject(t *testing.T) {
	t.Chdir(t.TempDir())
	put("browserproof.yaml", "specs: [.]\nbaseUrl: http://localhost:1\n")
	put("flows/sign-in.yaml", "params: [user]\nsteps:\n  - {action: click, selector: a}\n")
	put("flows/bare.json", `{"steps": [{"action": "reload"}]}`)
	put("unfinished.yaml", "url: /\nsession: clerk\ndevice: Pixel 7\nskip: later\n")
	put("whole.yaml", "url: /\nassertions: [{type: title, equals: A}]\n")
	if got := strings.Join(must(Find([]string{"."})), " "); got != "unfinished.yaml whole.yaml" {
		t.Errorf("got %s", got)
	}
}
