package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"browserproof/schema"
)

const everyStepPage = `<title>Steps</title><p id=log></p><script>const say = (s) => log.append(s + "; ")</script>
<button onclick="say('click ' + event.shiftKey)" oncontextmenu="say('right'); return false">Once</button>
<button ondblclick="say('twice')">Twice</button><b onmouseenter="say('hover')">Over</b>
<label>Name <input onkeydown="event.key.length > 1 && say(event.key)"></label>
<select id=one><option>-<option value=no>Norway</select><select id=many multiple><option>a<option>b<option>c</select>
<input type=checkbox id=on><input type=checkbox id=off checked>
<input type=file id=file onchange="say('file ' + files[0].size)"><button onclick="hid.click()">Choose</button>
<input type=file id=hid hidden onchange="say('chosen ' + files[0].name)">
<button onclick="say('confirm ' + confirm('Sure?'))">Ask</button><button onclick="say(prompt('Who?'))">Who</button>
<button onclick="setTimeout(() => { this.remove(); localStorage.saved = 'yes'; say('late'); location.hash = 'done' }, 100)">Vanish</button>
<div id=panel style="height:40px;overflow:auto" onscroll="this.dataset.at = scrollTop"><p style="height:400px;margin:0"></div>
<iframe src=OTHER/inner></iframe><p id=end style="margin-top:1000px">End</p>
<script>onscroll = () => end.dataset.scrolled = scrollY > 0; onresize = () => end.dataset.width = innerWidth</script>`

func TestEveryStep(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{
		"/": everyStepPage, "/inner": "<input>",
		"/next": `<body><script>document.write("Saved " + localStorage.saved + ", visit " + (sessionStorage.n = +(sessionStorage.n ?? 0) + 1))</script>`,
	})
	run := runFeature(t, site, `url: /
settleMs: 50
setup:
- {action: fill, label: Name, value: Ann}
steps:
- {action: press, label: Name, key: Enter}
- {action: press, key: Escape}
- {action: click, role: button, name: Once, modifiers: [Shift], screenshot: true}
- {action: click, selector: button, nth: 0, button: right}
- {action: dblclick, selector: text=Twice}
- {action: hover, selector: b}
- {action: select, selector: "#one", value: Norway}
- {action: select, selector: "#many", values: [a, c]}
- {action: check, selector: "#on"}
- {action: uncheck, selector: "#off"}
- {action: upload, selector: "#file", files: note.txt}
- {action: upload, role: button, name: Choose, exact: true, files: [note.txt]}
- {action: waitFor, selector: "#log", text: chosen}
- {action: click, role: button, name: Ask}
- {action: click, role: button, name: Ask, dialog: accept}
- {action: click, role: button, name: Who, dialog: accept, promptText: Bo}
- {action: fill, frame: iframe, selector: input, value: framed}
- {action: click, role: button, name: Vanish}
- {action: waitFor, selector: text=Vanish, state: detached}
- {action: waitFor, selector: "#hid", state: attached}
- {action: waitFor, selector: "#hid", state: hidden}
- {action: waitFor, url: "#done"}
- {action: scroll, selector: "#panel", to: bottom}
- {action: scroll, selector: "#end"}
- {action: waitFor, selector: "[data-scrolled=true]", state: attached}
- {action: scroll, to: top}
- {action: waitFor, selector: "[data-scrolled=false]", state: attached}
- {action: resize, viewport: tablet}
- {action: screenshot}
- action: assert
  assertions:
  - {type: text, value: "Enter; Escape; Shift; click true; right; twice; hover; file 5; chosen note.txt; confirm false; confirm true; Bo; late;"}
  - {type: value, selector: "#one", value: "no"}
  - {type: value, selector: "#many", value: "a,c"}
  - {type: value, frame: iframe, selector: input, value: framed}
  - {type: state, selector: "#on", is: checked}
  - {type: state, selector: "#off", is: checked, not: true}
  - {type: attribute, selector: "#panel", attribute: data-at, value: "360"}
  - {type: attribute, selector: "#end", attribute: data-width, value: "834"}
- {action: navigate, url: /next}
- {action: reload}
assertions:
- {type: text, value: "Saved yes, visit 2"}
- {type: text, value: "Saved yes, visit 3", at: .}
- {type: noErrors}
`, "--strict").wantExit(t, 0)
	report := run.report(t)
	for _, i := range []int{3, 29, 30} {
		if info, err := os.Stat(filepath.Join(run.evidence(), report.Steps[i].Picture)); err != nil || info.IsDir() {
			t.Errorf("%q left no picture", report.Steps[i].Summary)
		}
	}
	if !report.Steps[0].Setup || report.Steps[1].Setup || len(report.Diagnostics.Records) != 3 {
		t.Errorf("want one setup step and three dialogs: %+v", report.Diagnostics)
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
}

func TestNewTabs(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{
		"/":      `<title>Home</title><a href=/help target=_blank>Help</a><button onclick="window.open('/login')">Sign in</button><p id=who>`,
		"/help":  `<title>Manual</title>Read me`,
		"/login": `<button onclick="opener.who.append('Signed in'); window.close()">Allow</button>`,
	})
	inBothBrowsers(t, func(t *testing.T, browser string) {
		runFeature(t, site, `url: /
settleMs: 50
steps:
- {action: click, role: link}
- {action: assert, assertions: [{type: title, equals: Home}]}
- {action: switchTab}
- {action: waitFor, text: Read me}
- {action: switchTab, index: 0}
- {action: switchTab, title: Manual}
- {action: switchTab, title: Home}
- {action: click, role: button}
- {action: switchTab, url: /login}
- {action: click, role: button, name: Allow}
assertions: [{type: text, value: Signed in}]
`, "--browser", browser).wantExit(t, 0)
	})
}

func TestFailedStepsSayWhy(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": `<button>Save draft</button><button disabled>Send</button><select><option>a</select>
<p style="position:relative"><a href=# id=under>Under</a><span class=veil style="position:absolute;inset:0"></span>`})
	for step, want := range map[string]string{
		`click, role: button, name: Save daft`:       `nothing matches button "Save daft"; the nearest is button "Save draft"`,
		`click, selector: button`:                    "it has 2 matches; narrow it, or pick one with nth\nnth 0: <button>Save draft",
		`click, role: button, name: Send`:            "is not enabled",
		`click, selector: "#under"`:                  `covered by <span class="veil">`,
		`select, selector: select, value: b`:         "it has no such option",
		`waitFor, selector: select, state: detached`: "select is still in the page",
		`switchTab`: "no such tab is open",
		`assert, assertions: [{type: title, equals: Missing}]`: "",
	} {
		t.Run(step, func(t *testing.T) {
			t.Parallel()
			report := runFeature(t, site, "url: /\nsteps: [{timeoutMs: 1500, action: "+step+"}, {action: reload}]\nassertions: [{type: text, value: Send}]").wantExit(t, 1).report(t)
			wantContains(t, report.Steps[0].Error, want)
			if report.Steps[0].Status != schema.StatusFailed || report.Steps[1].Status != schema.StatusSkipped || report.Assertions[0].Status != schema.StatusUnchecked || report.ScreenshotPath == "" {
				t.Errorf("want a failed step, the rest left undone, and a picture: %+v", report)
			}
		})
	}
}
