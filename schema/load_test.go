package schema

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
)

const (
	secretValue = "hunter2(" // Also invalid as a pattern, a role and an address.
	seen        = `{"type":"text","value":"Done"}`
)

var options = LoadOptions{Env: func(name string) (string, bool) {
	value, ok := map[string]string{"WHO": "Ada", "BLANK": " ", "EMPTY": "", "PASS": secretValue, "NESTED": "${env:WHO}"}[name]
	return value, ok
}}

func withAssertion(a string) string {
	return `{"url":"http://a.test/","assertions":[` + a + `,` + seen + `]}`
}

func withStep(step string) string {
	return `{"url":"http://a.test/","steps":[` + step + `],"assertions":[` + seen + `]}`
}

func withKeys(keys string) string { return `{` + keys + `,"assertions":[` + seen + `]}` }

func withYAML(lines string) string {
	return "url: http://a.test/\nassertions:\n  - type: text\n    " + lines + "\n"
}

func parse(t *testing.T, file, text string) *Spec {
	t.Helper()
	spec, err := Parse([]byte(text), file, options)
	must(t, err)
	return spec
}

func same(t *testing.T, want, got any, ignore ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, ignore...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

var noSource = cmpopts.IgnoreTypes(Source{})

func TestAssertionsAreRewritten(t *testing.T) {
	contains, equals := Comparison{Contains: new("x")}, Comparison{Equals: new("x")}
	for text, want := range map[string]Assertion{
		`{"type":"urlIncludes","value":"x"}`:                   {Type: "url", Comparison: contains},
		`{"type":"titleIncludes","value":"x"}`:                 {Type: "title", Comparison: contains},
		`{"type":"selectorVisible","selector":"a"}`:            {Type: "visible", Target: Target{Selector: "a"}},
		`{"type":"text","value":"x","frame":"f"}`:              {Type: "text", Target: Target{Frame: "f"}, Comparison: contains},
		`{"type":"title","value":"x","at":"."}`:                {Type: "title", At: ".", Comparison: equals},
		`{"type":"value","label":"a","value":""}`:              {Type: "value", Target: Target{Label: "a"}, Comparison: Comparison{Equals: new("")}},
		`{"type":"count","testId":"a","equals":0}`:             {Type: "count", Target: Target{TestID: "a"}, Range: Range{new(0), new(0)}},
		`{"type":"status","atMost":2.99e2}`:                    {Type: "status", Range: Range{AtMost: new(299)}},
		`{"type":"request","method":"post","status":201}`:      {Type: "request", Method: "POST", Status: Range{new(201), new(201)}},
		`{"type":"download","size":{"atLeast":1}}`:             {Type: "download", Size: Range{AtLeast: new(1)}},
		`{"type":"storage","key":"k"}`:                         {Type: "storage", Key: "k", Area: "local"},
		`{"type":"title","matches":"^.{0,60}$"}`:               {Type: "title", Comparison: Comparison{Matches: new("^.{0,60}$")}},
		`{"type":"url","matches":"^$","part":"query"}`:         {Type: "url", Part: "query", Comparison: Comparison{Matches: new("^$")}},
		`{"type":"text","value":"$${env:WHO} ${env:NESTED}$"}`: {Type: "text", Comparison: Comparison{Contains: new("${env:WHO} ${env:WHO}$")}},
	} {
		same(t, want, parse(t, "", withAssertion(text)).Assertions[0], noSource)
	}
}

func TestStepsGetTheirDefaults(t *testing.T) {
	file, err := filepath.Abs("spec.go")
	must(t, err)
	for text, want := range map[string]Step{
		`{"action":"press","key":"Enter"}`:                  {Action: "press", Key: "Enter"},
		`{"action":"waitFor","text":"a","selector":"b"}`:    {Action: "waitFor", Text: "a", State: "visible", Target: Target{Selector: "b"}},
		`{"action":"upload","label":"a","files":"spec.go"}`: {Action: "upload", Files: []string{file}, Target: Target{Label: "a"}},
		`{"action":"resize","viewport":"mobile"}`:           {Action: "resize", Viewport: Viewport{390, 844}},
		`{"action":"navigate","url":"/a"}`:                  {Action: "navigate", URL: "/a"},
		`{"action":"assert","assertions":[{"type":"urlIncludes","value":"a","not":true}]}`: {
			Action: "assert", Assertions: []Assertion{{Type: "url", Not: true, Comparison: Comparison{Contains: new("a")}}},
		},
	} {
		want.TimeoutMs = 10_000
		same(t, want, parse(t, "", withStep(text)).Steps[0], noSource)
	}
}

func TestWholeSpec(t *testing.T) {
	got := parse(t, "a.yaml", `# A comment.
---
name: For ${env:WHO}
tags: [1, no]
url: http://a.test/
viewport: {width: 800, height: 600}
timeoutMs: 50
settleMs: 0
locale: de-CH
timezone: Europe/Zurich
mask: [.a]
setup:
  - &fill {action: fill, label: a<b, value: "${secret:PASS}"}
steps:
  - <<: *fill
    value: b
assertions:
  - type: status
    equals: 200 # Also a comment.
`)
	fill, refill := `{"action":"fill","label":"a<b","value":"${secret:PASS}"}`, `{"value":"b","action":"fill","label":"a<b"}`
	status := `{"type":"status","equals":200}`
	same(t, &Spec{
		Name: "For Ada", Tags: []string{"1", "no"}, URL: "http://a.test/", Viewport: Viewport{800, 600},
		TimeoutMs: 50, SettleMs: new(0), Locale: "de-CH", Timezone: "Europe/Zurich", Mask: []string{".a"}, File: "a.yaml",
		Setup:      []Step{{Action: "fill", TimeoutMs: 50, Target: Target{Label: "a<b"}, Value: secretValue, Source: Source{Line: 13, Written: []byte(fill), Secret: true}}},
		Steps:      []Step{{Action: "fill", TimeoutMs: 50, Target: Target{Label: "a<b"}, Value: "b", Source: Source{Line: 15, Written: []byte(refill), Secret: false}}},
		Assertions: []Assertion{{Type: "status", Range: Range{new(200), new(200)}, Source: Source{Line: 18, Written: []byte(status), Secret: false}}},
		Inputs:     Inputs{Env: map[string]string{"WHO": "Ada"}}, Secrets: map[string]string{"PASS": secretValue},
	}, got, cmpopts.IgnoreFields(Spec{}, "Dir", "Written", "Sources"))
}

func TestYAMLScalarsMeanWhatWasTyped(t *testing.T) {
	for _, typed := range []string{"007", "no", "1.10", "0x1F", "0o7", "1e3", "1_000", "+41", "-0", "TRUE", "null", "Null", ".inf", ".NaN", "12:30", "2024-01-02", "99999999999999999999999", "a#b", "say “hi”", "50%"} {
		same(t, typed, *parse(t, "a.yml", withYAML("value: "+typed)).Assertions[0].Contains)
	}
	for typed, want := range map[string]string{"!!str 007": "007", `"“a”"`: "“a”", "|\n      “a”": "“a”\n", ">-\n      a\n      #1": "a #1"} {
		same(t, want, *parse(t, "a.yml", withYAML("value: "+typed)).Assertions[0].Contains)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mes spécs #1")
	must(t, os.Mkdir(dir, 0o700))
	must(t, os.WriteFile(filepath.Join(dir, "é 1.html"), nil, 0o600))
	for name, clean := range map[string]string{
		"a.json": "{\n\"url\": \"./é 1.html?a=b#c\",\n\"assertions\": [\n{\"type\": \"text\", \"value\": \"Café\"}]}\n",
		"a.YAML": "url: ./é 1.html?a=b#c\n\nassertions:\n- type: text\n  value: Café\n",
	} {
		load := func(text string) *Spec {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
			spec, err := Load(filepath.Join(dir, name), options)
			must(t, err)
			return spec
		}
		want := load(clean)
		if !strings.HasPrefix(want.URL, "file:///") || !strings.HasSuffix(want.URL, "/mes%20sp%C3%A9cs%20%231/%C3%A9%201.html?a=b#c") {
			t.Errorf("url is %s", want.URL)
		}
		same(t, 4, want.Assertions[0].Source.Line)
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		for _, saved := range []string{"\ufeff" + clean, crlf, little, big} {
			same(t, want, load(saved))
		}
	}
}

func TestBaseURL(t *testing.T) {
	for _, c := range []struct{ base, url, at, wantURL, wantAt string }{
		{"http://b.test:81", "/a?b#c", "/d", "http://b.test:81/a?b#c", "/d"},
		{"http://b.test/app/", "/a", "http://a.test/d", "http://b.test/app/a", "http://a.test/d"},
		{"http://b.test/app", "https://a.test/a", "HTTPS://A.test:443/d", "http://b.test/a", "http://b.test/d"},
		{"http://b.test", "https://u:p@a.test?a", "https://a.test.other.test/", "http://u:p@b.test?a", "https://a.test.other.test/"},
		{"http://b.test", "file:///a.html", "http://a.test/", "file:///a.html", "http://a.test/"},
	} {
		text := `{"url":"` + c.url + `","assertions":[{"type":"text","value":"a","at":"` + c.at + `"}]}`
		spec, err := Parse([]byte(text), "", LoadOptions{BaseURL: c.base})
		must(t, err)
		same(t, []string{c.wantURL, c.wantAt}, []string{spec.URL, spec.Assertions[0].At})
	}
	if _, err := Parse([]byte(withKeys(`"url":"/a"`)), "", LoadOptions{BaseURL: "localhost:3000"}); err == nil || !strings.Contains(err.Error(), "needs a scheme") {
		t.Errorf("a base without a scheme gives %v", err)
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	manual, err := os.ReadFile("../docs/spec.md")
	must(t, err)
	examples := regexp.MustCompile("(?s)```(json|yaml)\r?\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Fatal("no examples")
	}
	for _, example := range examples {
		anything := LoadOptions{BaseURL: "http://a.test", Env: func(string) (string, bool) { return "a", true }}
		_, err := Parse(example[2], "example."+string(example[1]), anything)
		must(t, err)
	}
}
