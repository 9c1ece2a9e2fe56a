package schema

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func using(steps string) []byte { return []byte(done + "url: http://a.test/\nsteps:\n" + steps) }

func TestFlows(t *testing.T) {
	dir := inFolder(t, map[string]string{
		"flows/outer.yaml": `params: [who, file]
steps:
  - {action: navigate, url: "./page.html?a=//b"}
  - {action: use, flow: in/inner.json, with: {text: "Hi ${param:who}", n: 2, mine: own.txt, theirs: "${param:file}"}}`,
		"flows/in/inner.json": `{"params": ["text", "n", "mine", "theirs"], "steps": [
			{"action": "fill", "label": "A", "nth": "${param:n}", "value": "${param:text} $${param:text} ${param:n}"},
			{"action": "upload", "label": "B", "files": ["${param:mine}", "${param:theirs}", "deep.txt"]}]}`,
		"flows/page.html": "", "flows/own.txt": "", "flows/in/deep.txt": "", "qa/given.txt": "",
	})
	spec, err := Parse(using("  - {action: reload}\n  - {action: use, flow: ../flows/outer.yaml, with: {who: '${env:NESTED} ${secret:PASS} $${param:n}', file: given.txt}}"), "qa/a.yaml", options)
	must(t, err)
	fill := spec.Steps[2]
	same(t, []any{"Hi ${env:WHO} " + secretValue + " ${param:n} ${param:text} 2", 2, 5, true}, []any{fill.Value, *fill.Nth, fill.Source.Line, fill.Source.Secret})
	same(t, []Location{{File: filepath.FromSlash("flows/outer.yaml"), Line: 4}, {File: filepath.FromSlash("flows/in/inner.json"), Line: 2}}, fill.Source.Flow)
	same(t, []string{filepath.Join(dir, "flows/own.txt"), filepath.Join(dir, "qa/given.txt"), filepath.Join(dir, "flows/in/deep.txt")}, spec.Steps[3].Files)
	if !strings.HasSuffix(spec.Steps[1].URL, "/flows/page.html?a=//b") || strings.Contains(string(spec.Written), secretValue) || strings.Contains(string(spec.Written), dir) {
		t.Errorf("got %s in %s", spec.Steps[1].URL, spec.Written)
	}
	again, err := Parse(spec.Written, "qa/a.json", options)
	must(t, err)
	same(t, []any{fill.Value, spec.Steps[3].Files, spec.Steps[1].URL}, []any{again.Steps[2].Value, again.Steps[3].Files, again.Steps[1].URL})
}

func TestFlowProblems(t *testing.T) {
	files := map[string]string{
		"a.yaml":     "steps:\n  - {action: use, flow: b.yaml}",
		"b.yaml":     "steps:\n  - {action: reload}\n  - {action: use, flow: ./a.yaml}",
		"typo.yaml":  "steps:\n  - {action: reload}\n  - {action: clik}",
		"via.yaml":   "steps: [{action: use, flow: typo.yaml}]",
		"user.yaml":  "params: [user]\nsteps: [{action: fill, label: A, value: '${param:user}'}]",
		"usr.yaml":   "params: [user]\nsteps: [{action: fill, label: A, value: '${param:usr}'}]",
		"two.yaml":   "params: [a, b]\nsteps: [{action: fill, label: A, value: '${param:a}${param:b}'}]",
		"empty.yaml": "steps: []", "list.yaml": "- action: reload", "broken.json": "{\n\"steps\": [,]}", "map.yaml": "params: {a: b}\nsteps: [{action: reload}]",
		"wide9.yaml": "steps: [{action: reload}]", "deep12.yaml": "steps: [{action: reload}]",
	}
	for i := range 12 {
		files[fmt.Sprintf("deep%d.yaml", i)] = fmt.Sprintf("steps: [{action: use, flow: deep%d.yaml}]", i+1)
		if i < 9 {
			files[fmt.Sprintf("wide%d.yaml", i)] = "steps:\n" + strings.Repeat(fmt.Sprintf("  - {action: use, flow: wide%d.yaml}\n", i+1), 30)
		}
	}
	inFolder(t, files)
	for keys, want := range map[string]string{
		"flow: a.yaml":                                  "b.yaml:3: the flows form a cycle: a.yaml → b.yaml → a.yaml (used at a.yaml:2, from s.yaml:4)",
		"flow: via.yaml":                                `typo.yaml:3: "action" cannot be "clik" (used at via.yaml:1, from s.yaml:4)`,
		"flow: gone.yaml":                               `s.yaml:4: cannot read the flow "gone.yaml"`,
		"flow: .":                                       "not a plain file",
		"with: {}":                                      `needs "flow"`,
		"flow: '${env:WHO}'":                            "cannot come from a variable",
		"flow: user.yaml":                               `s.yaml:4: the flow user.yaml needs the parameter "user"`,
		"flow: user.yaml, with: {usr: a}":               `did you mean "user"?`,
		"flow: user.yaml, with: {user: [a]}":            `"user" must be text`,
		"flow: user.yaml, with: a":                      `: "with" must be an object`,
		"flow: user.yaml, wiht: {user: a}":              `did you mean "with"?`,
		"flow: user.yaml, with: {user: '${param:a}'}":   "is outside a flow",
		"flow: user.yaml, with: {user: '${env:UNSET}'}": "user.yaml:2: the variable UNSET is not set (used at s.yaml:4)",
		"flow: usr.yaml, with: {user: a}":               `usr.yaml:2: the flow has no parameter "usr"`,
		"flow: two.yaml, with: {a: $, b: '${env:WHO}'}": "a $ comes right before a variable",
		"flow: empty.yaml":                              "empty.yaml:1: the flow has no steps",
		"flow: list.yaml":                               "must be an object",
		"flow: broken.json":                             "broken.json:2: ",
		"flow: map.yaml":                                "must be a list of names",
		"flow: deep0.yaml":                              "more than 10 deep",
		"flow: wide0.yaml":                              "the spec grows by more than",
		"flow: wide7.yaml":                              "more than 500 steps",
	} {
		_, err := Parse(using("  - {action: use, "+keys+"}"), "s.yaml", options)
		wantRefusal(t, err, want)
	}
	spec, err := Parse(using("  - {action: use, flow: deep11.yaml}\n  - {action: use, flow: deep11.yaml}\n  - {action: use, flow: two.yaml, with: {a: $, b: '{env:WHO}'}}"), "s.yaml", options)
	must(t, err)
	same(t, "${env:WHO}", spec.Steps[2].Value)

	confined := options
	confined.Confine = t.TempDir()
	_, err = Parse(using("  - {action: use, flow: deep12.yaml}"), "s.yaml", confined)
	wantRefusal(t, err, "not a file under the working folder")
	recorded := []byte(withStep(`{"action": "use", "flow": "deep12.yaml"}`))
	_, err = (&Report{Spec: recorded}).Claim()
	wantRefusal(t, err, "a recorded claim cannot")
	_, err = Parse(recorded, "", LoadOptions{Portable: true})
	wantRefusal(t, err, "a recorded claim cannot")
}

func TestMatrix(t *testing.T) {
	inFolder(t, map[string]string{"browserproof.yaml": "defaults: {colorScheme: dark, matrix: {locale: [de, fr], timezone: [UTC]}}"})
	o := inProject(t, "", options)
	load := func(keys string) (variants []string, err error) {
		specs, err := ParseAll([]byte("url: http://a.test/\n"+keys+"\nassertions: [{type: screenshot, baseline: a.png}]"), "s.yaml", o)
		for _, s := range specs {
			claim, err := (&Report{Spec: s.Written}).Claim()
			must(t, err)
			variants = append(variants, fmt.Sprintf("%s|%s|%d|%s", s.Variant, claim.ColorScheme, claim.Viewport.Width, claim.Assertions[0].Baseline))
		}
		return variants, err
	}
	for keys, want := range map[string][]string{
		"matrix: {viewport: [mobile, {width: 500, height: 400}], colorScheme: [light, dark]}": {"mobile, light|light|390|a-mobile-light.png",
			"mobile, dark|dark|390|a-mobile-dark.png", "500x400, light|light|500|a-500x400-light.png", "500x400, dark|dark|500|a-500x400-dark.png"},
		"":             {"de, UTC|dark|1280|a-de-utc.png", "fr, UTC|dark|1280|a-fr-utc.png"},
		"locale: it":   {"UTC|dark|1280|a-utc.png"},
		"matrix: null": {"|dark|1280|a.png"},
	} {
		got, err := load(keys)
		must(t, err)
		same(t, want, got)
	}
	for keys, want := range map[string]string{
		"matrix: {locale: []}":                    `s.yaml:2: "locale" is empty`,
		"matrix: {}":                              `"matrix" is empty`,
		"matrix: [a]":                             `"matrix" must be an object`,
		"matrix: {locale: de}":                    "must be a list",
		"matrix: {locale: '${env:WHO}'}":          "must be a list",
		"matrix: {devices: [a]}":                  `did you mean "device"?`,
		"matrix: {locale: [de, DE]}":              "is repeated",
		"locale: it\nmatrix: {locale: [de]}":      `is also in "matrix"`,
		"matrix:\n  device:\n  - Pixel 7\n  - No": `s.yaml:5: "No" is not a device`,
		"matrix: {locale: [a,b,c,d,e,f,g,h,i,j,k], timezone: [a,b,c,d,e,f,g,h,i,j]}": "more than 100 combinations",
	} {
		_, err := load(keys)
		wantRefusal(t, err, want)
	}
	_, err := Parse(using("  - {action: reload}"), "s.yaml", o)
	wantRefusal(t, err, "the spec's matrix has 2 combinations")
}

func TestSupportFiles(t *testing.T) {
	files := map[string]string{
		"flow.yaml": "steps: [{action: reload}]", "params.yaml": "params: [a]\nstep: []", "other.yaml": "baseUrl: http://a.test", "browserproof.yaml": "{",
		"spec-typo.yaml": "steps: []\nasertions: []", "spec-unfinished.yaml": "url: /a\nsteps: []", "spec-broken.yaml": "{",
		"spec.yaml": string(using("  - {action: use, flow: flow.yaml}\n  - {action: use, flow: gone.yaml}")),
	}
	dir := inFolder(t, files)
	for name := range files {
		if IsSupportFile(name) == strings.HasPrefix(name, "spec") {
			t.Errorf("%s is taken for the wrong kind of file", name)
		}
	}
	same(t, []string{filepath.Join(dir, "flow.yaml"), filepath.Join(dir, "gone.yaml"), "spec.yaml"}, SourceFiles("spec.yaml", options))
	_, err := Load("params.yaml", options)
	wantRefusal(t, err, "this is a flow")
}
