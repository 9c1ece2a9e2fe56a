package importer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"browserproof/internal/app/transcript"
	"browserproof/schema"
)

const (
	opening = `{"type": "navigate", "url": "http://shop.test/", "assertedEvents": [{"type": "navigation", "url": "http://shop.test/", "title": "Shop"}]}`
	seen    = `{"type": "waitForElement", "selectors": ["#done"]}`
)

func importFile(t *testing.T, content string, o Options) (transcript.Spec, string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "flow.json")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	spec, notes, err := Import(path, "spec.yaml", o)
	return spec, strings.Join(notes, "\n"), err
}

func flow(steps ...string) string {
	return `{"title": "Flow", "steps": [` + strings.Join(steps, ",\r\n") + `]}`
}

func TestStepsAreCarriedOverOrNamed(t *testing.T) {
	for name, c := range map[string]struct{ steps, want, note string }{
		"a role":            {`{"type": "click", "selectors": [["#a"], ["aria/Pay[role=\"button\"]"]]}`, `{action: click, role: button, name: "Pay", exact: true}`, ""},
		"a test id":         {`{"type": "hover", "selectors": ["aria/Pay", "[data-testid='pay']"]}`, `{action: hover, testId: "pay"}`, ""},
		"a name and CSS":    {`{"type": "click", "button": "secondary", "selectors": [["aria/Pay"], ["#pay"]]}`, `{action: click, selector: "#pay", button: right, description: "Pay"}`, ""},
		"a counted id":      {`{"type": "click", "selectors": ["#mat-input-3", "xpath///main/input"]}`, `{action: click, selector: "xpath=//main/input"}`, ""},
		"a shadow root":     {`{"type": "click", "frame": [1, 0], "selectors": [["x-a", "pierce/b"]]}`, `{action: click, selector: "x-a >> b", frame: "iframe, frame >> nth=1 >>> iframe, frame >> nth=0"}`, ""},
		"a canvas":          {`{"type": "click", "selectors": ["canvas"], "offsetX": 3, "offsetY": 4.5}`, `{action: click, selector: "canvas", position: {x: 3, y: 4.5}}`, ""},
		"a double click":    {`{"type": "click", "selectors": ["b"]}, {"type": "doubleClick", "selectors": ["b"], "timeout": 20000}`, `{action: dblclick, selector: "b", timeoutMs: 20000}`, ""},
		"typing, in pieces": {`{"type": "click", "selectors": ["#q"]}, {"type": "change", "selectors": ["#q"], "value": "ab"}, {"type": "keyDown", "key": "Backspace"}, {"type": "change", "selectors": ["#q"], "value": "${a"}`, `{action: fill, selector: "#q", value: "$${a"}`, `typed into "#q"`},
		"a chord":           {`{"type": "keyDown", "key": "Meta"}, {"type": "keyDown", "key": "k"}, {"type": "keyUp", "key": "Meta"}, {"type": "keyDown", "key": " "}`, `{action: press, key: "ControlOrMeta+k"}|{action: press, key: "Space"}`, ""},
		"scrolls":           {`{"type": "scroll", "y": 300}, {"type": "scroll", "y": 200}, {"type": "scroll"}`, `{action: scroll, by: {x: 0, y: 300}}|{action: scroll, by: {x: 0, y: -100}}|{action: scroll, to: top}`, ""},
		"another tab":       {`{"type": "click", "target": "http://shop.test/help?a", "selectors": ["a"]}, {"type": "close"}`, `{action: switchTab, url: "/help"}|{action: click, selector: "a"}|{action: switchTab, index: 0}`, "step 3 (close) is left out"},
		"a checkpoint":      {`{"type": "waitForElement", "selectors": ["li"], "count": 3, "visible": false}, {"type": "navigate", "url": "http://shop.test/b"}`, `{action: assert, assertions: [{type: count, selector: "li", atMost: 2}]}|{action: navigate, url: "/b"}`, ""},
		"an expression":     {`{"type": "waitForExpression", "expression": "paid"}`, `{action: screenshot, unchecked: "The recording's step 2 (waitForExpression): a spec runs no JavaScript"}`, "step 2 (waitForExpression) is not carried over"},
		"a new type":        {`{"type": "wink"}`, `{action: screenshot, unchecked: "The recording's step 2 (wink): this type of step is unknown"}`, "step 2 (wink)"},
		"an empty count":    {`{"type": "waitForElement", "selectors": ["li"], "count": 0}`, `{action: screenshot, unchecked: "The recording's step 2 (waitForElement): a count that is >= 0 says nothing about the page"}`, "step 2"},
	} {
		t.Run(name, func(t *testing.T) {
			spec, notes, err := importFile(t, flow(opening, c.steps, seen), Options{})
			if err != nil {
				t.Fatal(err)
			}
			want := "steps:\n  - " + strings.ReplaceAll(c.want, "}|{", "}\n  - {") + "\nassertions:\n  - {type: visible, selector: \"#done\"}\n"
			if !strings.HasSuffix(string(spec.Data), want) || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("got:\n%s%s\nwant:\n%s%s", spec.Data, notes, want, c.note)
			}
			if _, err := spec.Load(schema.LoadOptions{}); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestNoSpecPassesOnNothing(t *testing.T) {
	const click = `{"type": "click", "selectors": ["a"]}`
	leadsTo := func(path string) string {
		return `{"type": "click", "selectors": ["a"], "assertedEvents": [{"type": "navigation", "url": "http://shop.test` + path + `"}]}`
	}
	for name, c := range map[string]struct {
		steps string
		loads bool
	}{
		"only a click":                {click, false},
		"only its own address":        {opening, false},
		"the address that it was at":  {leadsTo("/?again"), false},
		"an address, then more steps": {leadsTo("/thanks") + "," + click, false},
		"a check, then more steps":    {seen + "," + click, false},
		"only an absence":             {`{"type": "waitForElement", "selectors": ["p"], "visible": false}`, false},
		"a new address":               {leadsTo("/thanks") + `, {"type": "keyUp", "key": "Enter"}`, true},
		"a check":                     {click + "," + seen, true},
	} {
		spec, _, err := importFile(t, flow(opening, c.steps), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := spec.Load(schema.LoadOptions{}); (err == nil) != c.loads {
			t.Errorf("%s: loading gives %v for:\n%s", name, err, spec.Data)
		}
	}
}

func TestSecretsStayOut(t *testing.T) {
	for field, isSecret := range map[string]bool{
		"aria/Password": true, "#user_pass": true, "#loginPw": true, "aria/Kennwort": true, "aria/Mot de passe": true, "input[name=pin]": true, "#memorable": true,
		"#passenger": false, "#shipping": false, "aria/User": false,
	} {
		spec, notes, err := importFile(t, flow(opening,
			`{"type": "keyDown", "key": "h"}`,
			`{"type": "change", "value": "hunt", "selectors": ["`+field+`"]}`,
			`{"type": "change", "value": "hunter2", "selectors": ["`+field+`", "text/hunter2"]}`,
			`{"type": "click", "selectors": ["text/hunter2"]}`,
			`{"type": "customStep", "name": "hunter2"}`,
			`{"type": "navigate", "url": "http://ada:opensesame@shop.test/?token=letmein"}`, seen), Options{SecretFields: []string{"Memorable"}})
		all := string(spec.Data) + notes
		if err != nil || strings.Contains(all, "hunt") == isSecret || strings.Contains(all, `"h"`) == isSecret || strings.Contains(all, "letmein") || strings.Contains(all, "opensesame") {
			t.Errorf("%s gives %v:\n%s", field, err, all)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := flow(opening, seen)
	want, _, _ := importFile(t, clean, Options{})
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, content := range []string{"\ufeff" + clean, wide} {
		if got, _, err := importFile(t, content, Options{}); err != nil || string(got.Data) != string(want.Data) {
			t.Errorf("got %v:\n%s", err, got.Data)
		}
	}
	for content, says := range map[string]string{
		"":                   "is not JSON",
		clean[:len(clean)-9]: "is not JSON, from line 2",
		"[]":                 "is no Recorder file",
		"\xff{}":             "neither UTF-8",
		flow(seen):           "opens no http",
		flow(opening, "7"):   "step 2 of",
		flow(opening, `{"type": "click", "selectors": 3}`): "step 2 of",
		`{"url": "/", "assertions": []}`:                   "is a spec already",
		"const puppeteer = require('puppeteer');":          "is a Puppeteer script",
		clean + strings.Repeat(" ", 1<<20):                 "is larger than",
	} {
		if _, _, err := importFile(t, content, Options{}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
