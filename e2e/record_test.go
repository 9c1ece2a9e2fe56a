package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var recordPages = map[string]string{
	"/": `<title>Shop</title><h1>Sign in</h1>
		<form onsubmit="event.preventDefault(); if (word.value == 'tr0ub4dor&3') location = '/orders/' + Date.now()">
		<label>User <input id=user></label> <label>Password <input id=word type=password></label>
		<button type=button id=reveal onclick="word.type = 'text'">Show</button> <button>Sign in</button></form>`,
	"/list": `<title>List</title><style>li button {display: none} li:hover button {display: inline} li, p, label {display: block; margin: 8px}</style>
		<ul><li id=r1><input type=checkbox> Milk <button onclick="parentNode.remove()">Delete</button>
		<li id=r2><input type=checkbox> Bread <button onclick="parentNode.remove()">Delete</button></ul>
		<label>Size <select id=size><option value=1>Small<option value=2>Large</select></label>
		<button id=order onclick="if (confirm('Sure?')) said.textContent = 'Ordered for $' + '{env:HOME}'">Order</button>
		<p><span id=said onclick="this.remove()">Nothing yet</span></p><iframe id=pay src=OTHER/frame></iframe>
		<button id=forged hidden>Forged</button><label id=label><input id=box type=checkbox> Forged box</label><input id=field aria-label="Forged field">
		<script>
			changes = 0
			new MutationObserver((list) => changes += list.length).observe(document.documentElement, {childList: true, attributes: true})
			function forge() {
				for (const type of ['pointerdown', 'pointerup', 'click']) forged.dispatchEvent(new PointerEvent(type, {bubbles: true}))
				box.click(); label.click(); field.focus(); document.execCommand('insertText', false, 'Forged')
				return typeof browserproofWatcher + typeof onPicked + document.documentElement.children.length + changes
			}
		</script>`,
	"/board": `<title>Board</title><style>div {margin: 8px; padding: 20px; border: 1px solid}</style>
		<div id=card draggable=true>Card</div><div id=done ondragover="return false" ondrop="this.append('Moved')">Done</div>
		<div id=file ondblclick="this.append(' opened')" oncontextmenu="this.append(' with a menu'); return false">File</div>
		<div id=notes contenteditable role=textbox aria-label=Notes></div><a id=help href=/once target=_blank>Help</a>`,
	"/frame": `<button style="position: fixed; inset: 0; width: 100%" onclick="this.textContent = 'Paid'">Pay</button>`,
	"/once":  `<h1>Offer</h1><button id=take onclick="outcome.append(navigator.userAgent.includes('Headless') ? 'Gone' : 'Yours')">Take</button><p id=outcome></p><p><a id=next href=/frame>Next</a>`,
}

// recordSite has a page for each order, and serves the list at /private to whoever has the credentials and has seen an order.
func recordSite(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := recordPages[r.URL.Path]
		_, password, _ := r.BasicAuth()
		switch _, signedOut := r.Cookie("user"); {
		case strings.HasPrefix(r.URL.Path, "/orders/"):
			http.SetCookie(w, &http.Cookie{Name: "user", Value: "ada", Path: "/"})
			page = "<title>Order</title><h1>Welcome back</h1>"
		case r.URL.Path == "/private" && password != "backstage":
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/private" && signedOut == nil:
			page = recordPages["/list"]
		}
		fmt.Fprint(w, "<!doctype html><meta charset=utf-8>"+strings.ReplaceAll(page, "OTHER", "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func wantLines(t *testing.T, spec string, lines ...string) {
	t.Helper()
	_, entries, _ := strings.Cut(spec, "steps:\n")
	if want := strings.Join(lines, "\n") + "\n"; strings.ReplaceAll(entries, "  - ", "") != want {
		t.Errorf("the spec is:\n%s\nwant the steps:\n%s", spec, want)
	}
}

func TestRecordASignIn(t *testing.T) {
	t.Parallel()
	site := recordSite(t)
	p := startRecording(t, call{args: []string{"record", site + "/?token=letmein", "-o", "spec.yaml"}})
	p.enter("#user", "ada")
	p.xdotool("key", "Tab", "type", "tr0ub")
	p.click("#reveal")
	p.enter("#word", "4dor&3")
	p.xdotool("key", "Return")
	p.awaitPage(`document.title == "Order"`)
	p.press("address")
	p.point("text", "h1")
	p.picture("sign-in")
	if kept := fileText(filepath.Join(p.dir, "spec.yaml.recording")) + p.panelText(); strings.Contains(kept, "tr0ub") || !strings.Contains(kept, "assertions:") {
		t.Errorf("the backup and the panel hold:\n%s", kept)
	}
	p.press("finish")
	r := p.result().wantExit(t, 0)
	spec := fileText(filepath.Join(p.dir, "spec.yaml"))
	wantContains(t, spec, "/?token=${secret:URL_SECRET}")
	wantLines(t, spec,
		`{action: fill, label: "User", value: "ada"}`,
		`{action: click, role: button, name: "Show"}`,
		`{action: fill, label: "Password", value: "${secret:PASSWORD}"}`,
		`{action: press, label: "Password", key: "Enter"}`,
		`assertions:`,
		`{type: url, part: path, matches: "^/orders/\\d+$"}`,
		`{type: text, value: "Welcome back"}`)
	wantContains(t, r.stdout, "PASS")
	wantContains(t, r.stderr, "set PASSWORD and URL_SECRET")
	if left, _ := os.ReadDir(p.dir); len(left) != 1 || strings.Contains(r.stdout+r.stderr, "tr0ub") {
		t.Errorf("record left %v, and said:\n%s%s", left, r.stdout, r.stderr)
	}
	call{args: []string{"run", "spec.yaml", "--strict"}, dir: p.dir, env: []string{"PASSWORD=tr0ub4dor&3", "URL_SECRET=x"}}.run(t).wantExit(t, 0)
}

func TestRecordInAProjectWithRowsFramesAndDialogs(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "browserproof.yaml"), []byte("baseUrl: "+recordSite(t)+`
defaults: {timeoutMs: 30000}
access: {httpCredentials: {username: qa, password: "${secret:STAGING}"}}
sessions:
  ada:
    url: /
    steps: [{action: fill, label: Password, value: "${secret:ADA}"}, {action: press, key: Enter}]
    assertions: [{type: text, value: Welcome back}]
`), 0o644))
	p := startRecording(t, call{args: []string{"record", "/private", "--session", "ada", "-o", "spec.yaml"}, dir: dir, env: []string{"ADA=tr0ub4dor&3", "STAGING=backstage"}})
	if got := p.ask(p.tab(false), "forge()"); got != "undefinedundefined20" {
		t.Errorf("the page can tell the recorder: %s", got)
	}
	p.click("#r2 input")
	p.moveTo(false, "#r1")
	p.click("#r1 button")
	p.click("#pay")
	p.awaitPanel("Pay")
	p.point("text", "#pay")
	p.click("#order")
	p.acceptDialog()
	p.awaitPage(`said.textContent.startsWith("Ordered")`)
	p.xdotool("key", "shift+Tab", "Down")
	p.awaitPanel("Large")
	p.point("text", "#said") // a click that reached the page would remove it
	p.point("visible", "#order")
	p.press("undo")
	p.point("value", "#r2 input")
	p.point("value", "#size")
	p.picture("list")
	p.press("finish")
	p.result().wantExit(t, 0)
	spec := fileText(filepath.Join(dir, "spec.yaml"))
	wantContains(t, spec, "url: \"/private\"\nsession: \"ada\"\n")
	wantLines(t, spec,
		`{action: check, selector: "li:has-text(\"Bread\") >> role=checkbox"}`,
		`{action: hover, selector: "#r1"}`,
		`{action: click, role: button, name: "Delete"}`,
		`{action: click, role: button, name: "Pay", frame: "#pay"}`,
		`{action: assert, assertions: [{type: text, frame: "#pay", value: "Paid"}]}`,
		`{action: click, role: button, name: "Order", dialog: accept}`,
		`{action: select, label: "Size", value: "Large"}`,
		`assertions:`,
		`{type: text, value: "Ordered for $${env:HOME}"}`,
		`{type: state, selector: "li:has-text(\"Bread\") >> role=checkbox", is: checked}`,
		`{type: value, label: "Size", equals: "2"}`)
}

func TestARecordingIsNeverLost(t *testing.T) {
	t.Parallel()
	site := recordSite(t)
	start := func(t *testing.T) *person {
		t.Parallel()
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "browserproof.yaml"), []byte("baseUrl: "+site+"\ndefaults: {timeoutMs: 8000}\n"), 0o644))
		p := startRecording(t, call{args: []string{"record", site + "/once", "-o", "spec.yaml"}, dir: dir, env: []string{"TMPDIR=" + shortTemp(t)}})
		p.click("#take")
		p.awaitPanel("Take")
		return p
	}
	const take = `{action: click, role: button, name: "Take"}`
	t.Run("the run fails, and the name has been taken", func(t *testing.T) {
		p := start(t)
		p.point("text", "#outcome")
		must(t, os.WriteFile(filepath.Join(p.dir, "spec.yaml"), []byte("mine"), 0o644))
		p.press("finish")
		r := p.result().wantExit(t, 3)
		wantContains(t, r.stdout, "FAIL")
		wantContains(t, r.stderr, "the recording is in spec.yaml.recording")
		wantLines(t, fileText(filepath.Join(p.dir, "spec.yaml.recording")), take, "assertions:", `{type: text, value: "Yours"}`)
		if mine := fileText(filepath.Join(p.dir, "spec.yaml")); mine != "mine" {
			t.Errorf("the file was overwritten with %s", mine)
		}
	})
	if *wide {
		t.Run("it is interrupted after rarer gestures", func(t *testing.T) { testRarerGestures(t, site) })
	}
	t.Run("the window is closed after the browser's own buttons", func(t *testing.T) {
		p := start(t)
		p.click("#next")
		p.awaitPage(`location.pathname == "/frame"`)
		p.shortcut("alt+Left")
		p.awaitPanel("back")
		p.shortcut("F5")
		p.awaitPanel("reload")
		p.enterAddress(site + "/list?a=1")
		p.awaitPanel("navigate")
		p.xdotool("key", "ctrl+w")
		wantContains(t, p.result().wantExit(t, 1).stderr, "nothing is checked")
		wantLines(t, fileText(filepath.Join(p.dir, "spec.yaml")), take, `{action: click, role: link, name: "Next"}`,
			"{action: back}", "{action: reload}", `{action: navigate, url: "/list?a=1"}`, "assertions: []")
		call{args: []string{"run", "spec.yaml"}, dir: p.dir}.run(t).wantExit(t, 2)
	})
}

func testRarerGestures(t *testing.T, site string) {
	t.Parallel()
	p := startRecording(t, call{args: []string{"record", site + "/board", "-o", "spec.yaml"}})
	p.moveTo(false, "#card")
	p.xdotool("mousedown", "1", "sleep", "0.3", "mousemove_relative", "0", "15", "sleep", "0.5", "mousemove_relative", "0", "15", "sleep", "0.5", "mousemove_relative", "0", "38", "sleep", "1", "mouseup", "1")
	p.awaitPanel("drag")
	p.moveTo(false, "#file")
	p.xdotool("click", "--repeat", "2", "1", "sleep", "1", "click", "3")
	p.awaitPanel("right")
	p.click("#notes")
	p.xdotool("type", "Hi")
	p.awaitPanel("Hi")
	p.point("text", "#file")
	p.click("#help")
	p.awaitPage(`location.pathname == "/once"`)
	p.click("#take")
	p.awaitPanel("Take")
	p.press("address")
	p.awaitPanel("/once")
	must(t, p.cmd.Process.Signal(os.Interrupt))
	wantContains(t, p.result().wantExit(t, 3).stderr, "interrupted")
	spec := fileText(filepath.Join(p.dir, "spec.yaml"))
	for _, part := range []string{`{action: drag, selector: "#card", `, `to: {selector: "#done", `, "}}}\n  - {action: dblclick", `{action: fill, role: textbox, name: "Notes", value: "Hi"}`, "File opened with a menu", "{action: switchTab, index: 1}"} {
		wantContains(t, spec, part)
	}
	call{args: []string{"run", "spec.yaml"}, dir: p.dir}.run(t).wantExit(t, 0)
}

func TestRecordRefuses(t *testing.T) {
	t.Parallel()
	site, dir := recordSite(t), t.TempDir()
	for _, name := range []string{"taken.yaml", "killed.yaml.recording"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o644))
	}
	for _, c := range []struct {
		args, says string
		exit       int
	}{
		{site, "-o with the spec", 2},
		{site + " -o taken.yaml", "already exists", 2},
		{site + " -o killed.yaml", "holds an earlier recording", 2},
		{site + " -o new.yaml --session ada", "--session needs a project", 2},
		{"localhost:3000 -o new.yaml", "http://", 2},
		{site + " -o new.yaml", "there is no display for its window\n  record on a desktop", 3},
	} {
		r := call{args: strings.Fields("record " + c.args), dir: dir, env: []string{"DISPLAY=", "WAYLAND_DISPLAY="}}.run(t)
		wantContains(t, r.wantExit(t, c.exit).stderr, c.says)
	}
	if left, _ := os.ReadDir(dir); len(left) != 2 || fileText(filepath.Join(dir, "killed.yaml.recording")) != "mine" {
		t.Errorf("record left %v", left)
	}
}

func TestAnImportedRecordingRuns(t *testing.T) {
	t.Parallel()
	site, dir := recordSite(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "flow.json"), []byte(strings.ReplaceAll(`{"title": "Order", "timeout": 30000, "steps": [
		{"type": "setViewport", "width": 900, "height": 700, "deviceScaleFactor": 1, "isMobile": false, "hasTouch": false, "isLandscape": false},
		{"type": "navigate", "url": "SITE/", "assertedEvents": [{"type": "navigation", "url": "SITE/", "title": "Shop"}]},
		{"type": "change", "value": "tr0ub4dor&3", "target": "main", "selectors": [["aria/Password"], ["text/tr0ub4dor&3"]]},
		{"type": "keyDown", "target": "main", "key": "Enter"}, {"type": "keyUp", "target": "main", "key": "Enter"},
		{"type": "waitForElement", "selectors": ["text/Welcome"]},
		{"type": "navigate", "url": "SITE/list"},
		{"type": "emulateNetworkConditions", "download": 1, "upload": 1, "latency": 1},
		{"type": "click", "selectors": [["#size"]], "offsetX": 5, "offsetY": 5},
		{"type": "change", "value": "2", "selectors": [["aria/Size"], ["#size"], ["xpath///*[@id=\"size\"]"], ["pierce/#size"]]},
		{"type": "click", "frame": [0], "selectors": [["aria/Pay[role=\"button\"]"], ["button"]], "offsetX": 5, "offsetY": 5},
		{"type": "waitForElement", "frame": [0], "selectors": [["xpath//html/body/button"]], "properties": {"innerText": "Paid"}},
		{"type": "waitForElement", "selectors": ["#size"], "properties": {"value": "2"}},
		{"type": "waitForElement", "selectors": ["li"], "operator": "==", "count": 2}]}`, "SITE", site)), 0o644))
	in := func(args ...string) result {
		return call{args: args, dir: dir, env: []string{"PASSWORD=tr0ub4dor&3"}}.run(t)
	}
	for _, command := range []string{"run", "check"} {
		wantContains(t, in(command, "flow.json").wantExit(t, 2).stderr, "browserproof import")
	}
	said := in("import", "flow.json", "-o", "spec.yaml").wantExit(t, 0).stderr
	wantContains(t, said, "step 8 (emulateNetworkConditions) is left out")
	wantContains(t, said, "set PASSWORD")
	if spec := fileText(filepath.Join(dir, "spec.yaml")); strings.Contains(spec+said, "tr0ub") {
		t.Errorf("the password is in:\n%s%s", spec, said)
	}
	in("run", "spec.yaml", "--strict").wantExit(t, 0)
	wantContains(t, in("import", "flow.json", "-o", "spec.yaml").wantExit(t, 2).stderr, "already exists")
}
