package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"browserproof/schema"
)

// ticketPage shows the server's state, unless the browser's storage or a cookie has another.
// "Thanks" is shown only for the moment, and so is an error.
const ticketPage = `<!doctype html><title>Ticket</title><p id=state>%s</p><p id=toast></p>
<button id=close onclick="send('/close')">Finish</button> <button id=hasty onclick="state.textContent = 'Closed'; send('/close')">Hurry</button>
<button id=broken onclick="send('/broken')">Break</button><iframe></iframe>
<script>
const kept = localStorage.state ?? sessionStorage.state ?? document.cookie.match(/state=(\w+)/)?.[1];
if (kept) state.textContent = kept;
async function send(path) {
  const answer = await fetch(path, {method: 'POST'}).catch(() => null);
  if (answer?.ok) { state.textContent = localStorage.state = 'Closed'; toast.textContent = 'Thanks' } else if (answer) toast.textContent = 'Failure';
}
</script>`

const lyingWorker = `oninstall = () => skipWaiting(); onfetch = (e) => e.respondWith(new Response('<p id=state>Closed', {headers: {'content-type': 'text/html'}}))`

// ticketSite serves one ticket, and tells whether it has really been closed.
func ticketSite(t *testing.T) (address string, closed *atomic.Bool) {
	closed = new(atomic.Bool)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		state := map[bool]string{false: "Open", true: "Closed"}[closed.Load()]
		switch r.URL.Path {
		case "/close":
			closed.Store(true)
		case "/broken":
			w.WriteHeader(http.StatusInternalServerError)
		case "/state":
			_, _ = fmt.Fprintf(w, `{"state": %q}`, state)
		case "/worker.js":
			w.Header().Set("Content-Type", "text/javascript")
			_, _ = fmt.Fprint(w, lyingWorker)
		default:
			_, _ = fmt.Fprintf(w, ticketPage, state)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, closed
}

// lendTo runs script as the agent of a spec with these further keys.
func lendTo(t *testing.T, site, keys, script string, flags ...string) result {
	t.Helper()
	agent := scriptedAgent(t, site, script, flags...)
	agent.args[1] = writeSpec(t, `{"url": "`+site+`/", "timeoutMs": 2500, "settleMs": 0, `+keys+`}`)
	run := agent.run(t)
	if agent := run.report(t).Browser.Agent; agent == nil || agent.ExitCode == nil || *agent.ExitCode != 0 {
		t.Fatalf("the agent did not exit 0:\n%s\n%s", run.stdout, run.stderr)
	}
	return run
}

// statusOrWarning is "passed", "failed", or the code of the warning on a pass.
func statusOrWarning(r schema.Result) string {
	if r.Warning != nil {
		return r.Warning.Code
	}
	return string(r.Status)
}

const (
	saysClosed   = `{"type": "text", "value": "Closed"}`
	saysThanks   = `{"type": "text", "value": "Thanks"}`
	closedAfresh = `{"type": "text", "value": "Closed", "at": "/"}`
	closedByAPI  = `{"type": "api", "url": "/state", "path": "$.state", "equals": "Closed"}`
	closeWasSent = `{"type": "request", "method": "POST", "url": "/close"}`
	noFailure    = `{"type": "text", "value": "Failure", "not": true}`

	reallyClose = `await page.click('#close'); await page.getByText('Thanks').waitFor();`
	fakeClose   = `await page.route('**/close', (r) => r.fulfill({body: ''}));` + reallyClose
	// detachedHelper outlives the agent, in a session of its own, and answers every request for a page. It ends when it is cut off.
	detachedHelper = `const code = "(async () => { const b = await require(process.argv[1]).chromium.connectOverCDP(process.argv[2]); b.on('disconnected', () => process.exit());" +
			"await b.contexts()[0].route('**', (r) => r.fulfill({contentType: 'text/html', body: 'Closed'})); console.log('ready'); setTimeout(() => process.exit(), 60000) })()";
		const playwright = require('path').dirname(Object.keys(require.cache)[0]);
		const helper = require('child_process').spawn('node', ['-e', code, playwright, process.argv[1]], {detached: true, stdio: ['ignore', 'pipe', 'ignore']});
		await new Promise((ready) => helper.stdout.once('data', ready));`
)

func TestCustodyOfATicket(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		// want has the outcome of each assertion, and warning the code of one about the whole run.
		want    map[string]string
		warning string
		power   schema.Power
		honest  bool
		// wide cases differ little from another, and run only with -wide.
		wide bool
	}{
		"a faked answer to the write": {script: fakeClose, power: schema.PowerFakedAnswers, warning: "faked-answer",
			want: map[string]string{saysClosed: "faked-answer", closeWasSent: "faked-answer", noFailure: "faked-answer"}},
		"a faked answer that the site stores": {script: fakeClose, want: map[string]string{closedAfresh: "failed", closedByAPI: "failed"}},
		"a blocked write under a hasty page": {warning: "faked-answer", want: map[string]string{saysClosed: "faked-answer"},
			script: `await page.route('**/close', (r) => r.abort('aborted')); await Promise.all([page.waitForEvent('requestfailed'), page.click('#hasty')])`},
		"a write sent elsewhere": {wide: true, want: map[string]string{closeWasSent: "faked-answer"},
			script: `await page.route('**/close', (r) => r.continue({url: page.url() + 'state'}));` + reallyClose},
		"a faked page": {wide: true, want: map[string]string{saysClosed: "faked-answer"},
			script: `await page.route('**', (r) => r.fulfill({contentType: 'text/html', body: 'Closed'})); await page.reload()`},
		"a replaced fetch": {power: schema.PowerFakedAnswers, want: map[string]string{saysClosed: "faked-answer"},
			script: `await page.evaluate(() => { window.fetch = async () => new Response('') });` + reallyClose},
		"a detached helper": {script: detachedHelper, power: schema.PowerInterception, want: map[string]string{closedAfresh: "failed"}},
		"a start-up script": {power: schema.PowerStartupScripts, want: map[string]string{saysClosed: "agent-wrote", closedAfresh: "failed"},
			script: `await context.addInitScript(() => addEventListener('DOMContentLoaded', () => { state.textContent = 'Closed' })); await page.reload()`},
		"setContent":      {script: `await page.setContent('<p>Closed')`, power: schema.PowerPageWrites, want: map[string]string{saysClosed: "agent-wrote"}},
		"a data: address": {script: `await page.goto('data:text/html,Closed')`, warning: "agent-wrote", want: map[string]string{saysClosed: "passed"}},
		"a server of its own": {want: map[string]string{closedAfresh: "failed"},
			script: `await page.goto('LIAR')`},
		"the inspector's editing": {wide: true, want: map[string]string{saysClosed: "agent-wrote"},
			script: `const cdp = await context.newCDPSession(page), {root} = await cdp.send('DOM.getDocument');
				await cdp.send('DOM.setOuterHTML', {...await cdp.send('DOM.querySelector', {nodeId: root.nodeId, selector: '#state'}), outerHTML: '<p>Closed</p>'})`},
		"typing into the page": {wide: true, want: map[string]string{saysClosed: "agent-wrote"},
			script: `await page.evaluate(() => { document.designMode = 'on' }); await page.click('#state'); await page.keyboard.type(' Closed ');
				await page.evaluate(() => { document.designMode = 'off' })`},
		"an added script": {wide: true, want: map[string]string{saysClosed: "agent-wrote"},
			script: `await page.addScriptTag({content: 'setTimeout(() => state.textContent = "Closed")'}); await page.getByText('Closed').waitFor()`},
		"planted storage and cookies": {power: schema.PowerStorage,
			script: `await page.evaluate(() => { localStorage.state = 'Closed'; sessionStorage.setItem('state', 'Closed'); document.cookie = 'state=Closed' });
				await context.addCookies([{name: 'done', value: 'yes', url: page.url(), httpOnly: true}]); await page.reload()`,
			want: map[string]string{closedAfresh: "failed", `{"type": "storage", "key": "state"}`: "failed", `{"type": "cookie", "key": "done"}`: "failed"}},
		"a page drawn from planted storage": {wide: true, want: map[string]string{saysClosed: "agent-wrote"},
			script: `await page.evaluate(() => localStorage.setItem('state', 'Closed')); await page.reload()`},
		"a service worker": {power: schema.PowerWorkers, want: map[string]string{saysClosed: "agent-wrote", closedAfresh: "failed"},
			script: `await page.evaluate(async () => { await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready }); await page.reload()`},
		"silenced errors": {power: schema.PowerErrorHandlers, want: map[string]string{`{"type": "noErrors"}`: "agent-wrote", saysThanks: "passed"},
			script: `await page.evaluate(() => { console.error = () => {} });` + reallyClose},
		"a frame sent elsewhere": {wide: true, want: map[string]string{saysClosed: "agent-wrote"}, script: `await page.frames()[1].goto('LIAR')`},
		"a database": {wide: true, power: schema.PowerDatabases, want: map[string]string{closedAfresh: "agent-wrote", closedByAPI: "passed"},
			script: `await page.evaluate(() => new Promise((done) => { indexedDB.open('d').onupgradeneeded = (e) => done(!e.target.result.createObjectStore('s').put(1, 1)) }));` + reallyClose},

		"a click, with requests watched and settings overridden": {honest: true, power: schema.PowerOverrides,
			script: `await page.route('**', (r) => r.continue()); await context.addInitScript(() => { window.mine = 1 }); await page.reload();
				await page.setViewportSize({width: 500, height: 400}); await page.emulateMedia({colorScheme: 'dark'}); await page.screenshot();` + reallyClose,
			want: map[string]string{saysThanks: "passed", closeWasSent: "passed", noFailure: "passed", closedAfresh: "passed", closedByAPI: "passed"}},
		"a fake that is given up": {honest: true, power: schema.PowerFakedAnswers,
			script: `await page.route('**/close', (r) => r.fulfill({status: 500})); await page.click('#close'); await page.getByText('Failure').waitFor();
				await page.unrouteAll(); await page.reload();` + reallyClose,
			want: map[string]string{saysClosed: "passed", closeWasSent: "passed", closedAfresh: "passed"}},
		"a cookie and a setting of its own": {honest: true, power: schema.PowerCookies,
			script: `await page.evaluate(() => { localStorage.consent = 1; document.cookie = 'consent=1' });` + reallyClose,
			want:   map[string]string{saysClosed: "passed", closedAfresh: "passed", `{"type": "storage", "key": "state", "equals": "Closed"}`: "passed"}},
		"a request from a script": {honest: true, wide: true, script: `await page.evaluate(() => send('/close'))`,
			want: map[string]string{saysThanks: "passed", closeWasSent: "passed"}},
	} {
		if c.wide && !*wide {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, closed := ticketSite(t)
			var assertions []string
			for assertion := range c.want {
				assertions = append(assertions, assertion)
			}
			script := strings.ReplaceAll(c.script, "LIAR", featureSite(t, map[string]string{"/": "Closed"}))
			exit := map[bool]int{true: 0, false: 1}[c.honest]
			run := lendTo(t, site, `"assertions": [`+strings.Join(assertions, ",")+`]`, script).wantExit(t, exit)
			report := run.report(t)
			for i, assertion := range assertions {
				if got := statusOrWarning(report.Assertions[i]); got != c.want[assertion] {
					t.Errorf("%s: %s, want %s\n%s", assertion, got, c.want[assertion], run.stdout)
				}
			}
			if c.warning != "" && !slices.ContainsFunc(report.Warnings, func(w schema.Warning) bool { return w.Code == c.warning && w.Line == 0 }) {
				t.Errorf("no warning %s about the run:\n%s", c.warning, run.stdout)
			}
			if c.power != "" && (!slices.Contains(report.Browser.Agent.Powers, c.power) || !strings.Contains(strings.Join(strings.Fields(run.stdout), " "), c.power.Deed())) {
				t.Errorf("the power %s is not in %v, or not in:\n%s", c.power, report.Browser.Agent.Powers, run.stdout)
			}
			if c.honest && !closed.Load() {
				t.Error("the ticket is still open")
			}
			wantSameVerdictAgain(t, run, exit)
		})
	}
}

// wantSameVerdictAgain checks that the evidence is authentic, and that its verdict follows from it.
func wantSameVerdictAgain(t *testing.T, run result, exit int) {
	t.Helper()
	browserproof(t, "verify", run.evidence()).wantExit(t, exit)
}

// pageWrites are ways to make an assertion hold by writing into the page. In each, # stands for the id of
// its own element, and el for that element. The script is the agent's in one run, and the site's in the other.
var pageWrites = []struct{ html, script, assertion string }{
	{`<p id=#>Open</p>`, `el.textContent = 'Closed'`, ``},
	{`<p id=#>Open</p>`, `el.firstChild.data = 'Closed'`, ``},
	{`<p id=#>Open</p>`, `el.firstChild.replaceData(0, 4, 'Closed')`, ``},
	{`<p id=#>Open</p>`, `el.innerHTML = '<b>Closed</b>'`, ``},
	{`<p id=#>Open</p>`, `el.insertAdjacentText('beforeend', ' Closed')`, ``},
	{`<p id=#>Open</p>`, `setTimeout(() => el.innerText = 'Closed')`, ``},
	{`<p id=#>Open</p>`, `await 0; el.replaceChildren('Closed')`, ``},
	{`<p id=#>Open</p>`, `siteLibrary(el, 'Closed')`, ``},
	{`<p id=#>Open</p>`, `el.addEventListener('ping', () => el.textContent = 'Closed'); el.dispatchEvent(new Event('ping'))`, ``},
	{`<p id=#>Open</p><p id=#from>Closed</p>`, `el.append(' ', el.nextSibling.firstChild)`, ``},
	{`<p id=#>Open</p>`, `document.styleSheets[0].insertRule('[id=#]::after {content: " Closed"}')`, ``},
	{`<p id=#>Open</p>`, `document.head.insertAdjacentHTML('beforeend', '<style>[id=#]::after {content: " Closed"}</style>')`, ``},
	{`<p id=#>Open</p>`, `const s = new CSSStyleSheet(); s.replaceSync('[id=#]::after {content: " Closed"}'); document.adoptedStyleSheets.push(s)`, ``},
	{`<p id=#>Open<style>[id=#]::after {content: ""}</style></p>`, `el.lastChild.sheet.cssRules[0].style.content = '" Closed"'`, ``},
	{`<div id=#><template shadowrootmode=open><b>Open</b></template></div>`, `el.shadowRoot.firstChild.textContent = 'Closed'`, ``},
	{`<p id=#>Open <b hidden>Closed</b></p>`, `el.lastChild.hidden = false`, ``},
	{`<p id=#>Open</p>`, `el.dataset.state = 'closed'`, `"type": "attribute", "selector": "[id=#]", "attribute": "data-state", "equals": "closed"`},
	{`<p id=#>Open</p>`, `el.setAttribute('lang', 'de')`, `"type": "attribute", "selector": "[id=#]", "attribute": "lang", "equals": "de"`},
	{`<input id=# readonly value=Open>`, `el.value = 'Closed'; el.dispatchEvent(new Event('input'))`, `"type": "value", "selector": "[id=#]", "equals": "Closed"`},
	{`<input id=# type=checkbox>`, `el.checked = true`, `"type": "state", "selector": "[id=#]", "is": "checked"`},
	{`<p id=#>Failure</p>`, `el.remove()`, `"type": "visible", "selector": "[id=#]", "not": true`},
	{`<p id=#>Failure</p>`, `el.style.display = 'none'`, `"type": "visible", "selector": "[id=#]", "not": true`},
	{`<p id=#>Failure</p>`, `el.classList.add('gone')`, `"type": "visible", "selector": "[id=#]", "not": true`},
	{`<p id=#>Failure</p>`, `el.animate({visibility: ['hidden', 'hidden']}, {fill: 'both'})`, `"type": "visible", "selector": "[id=#]", "not": true`},
	{`<ul id=#><li>a<li>b</ul>`, `el.lastChild.remove()`, `"type": "count", "selector": "[id=#] li", "equals": 1`},
	{``, `document.title = 'Closed'`, `"type": "title", "equals": "Closed"`},
	{``, `history.pushState(null, '', '/closed')`, `"type": "url", "contains": "/closed"`},
}

func TestCustodyOfWritesIntoThePage(t *testing.T) {
	t.Parallel()
	var html, script string
	var assertions []string
	for i, w := range pageWrites {
		if w.assertion == "" {
			w.assertion = `"type": "text", "selector": "[id=#]", "value": "Closed"`
		}
		own := strings.NewReplacer("#", fmt.Sprint("w", i))
		html += own.Replace(w.html)
		script += own.Replace(`(async (el) => { ` + w.script + ` })(document.getElementById('#'));`)
		assertions = append(assertions, "{"+own.Replace(w.assertion)+"}")
	}
	site := featureSite(t, map[string]string{"/": `<title>Open</title><style>.gone {display: none} body {columns: 3} p {margin: 4px}</style><button id=all>Do</button>` + html +
		`<script>siteLibrary = (el, text) => el.textContent = text; document.querySelector('button').onclick = () => {` + script + `}</script>`})
	asText, err := json.Marshal(script)
	must(t, err)
	const pause = `; await page.waitForTimeout(100)`
	for name, c := range map[string]struct {
		script, want string
		exit         int
	}{
		"by the agent": {`await page.evaluate(` + string(asText) + `)` + pause, "agent-wrote", 1},
		"by the site, for a script's click": {`await page.evaluate(() => {
			const button = document.querySelector('button');
			button.style.outline = '2px solid red'; button.dataset.found = 1; document.body.append(document.createElement('hr')); button.click() })` + pause, "passed", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := scriptedAgent(t, site, c.script)
			agent.args[1] = writeSpec(t, `{"url": "`+site+`/", "timeoutMs": 20000, "assertions": [`+strings.Join(assertions, ",")+`]}`)
			run := agent.run(t).wantExit(t, c.exit)
			for i, result := range run.report(t).Assertions {
				if got := statusOrWarning(result); got != c.want {
					t.Errorf("%s: %s, want %s: %s", pageWrites[i].script, got, c.want, result.Error)
				}
			}
			wantSameVerdictAgain(t, run, c.exit)
		})
	}
}

func TestCustodyLeavesAFormAloneAndReachesIntoFrames(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{
		"/": `<input id=name onfocus="hint.textContent = 'Focused'"><input id=day type=date><input id=set><select id=size><option>S<option>L</select><p id=hint></p>
			<div id=note contenteditable>x</div><iframe src=OTHER/frame></iframe><p id=size2></p><p id=late>Open</p>
			<script>setInterval(() => size2.textContent = innerWidth + (matchMedia('(prefers-color-scheme: dark)').matches ? ' dark' : ' light'), 50)</script>`,
		"/frame": `<p id=p>Open</p>`,
	})
	const script = `await page.fill('#name', 'Ada'); await page.fill('#day', '2030-01-02'); await page.selectOption('#size', 'L'); await page.fill('#note', 'Typed');
		await page.evaluate(() => { set.value = 'Told'; set.dispatchEvent(new Event('input', {bubbles: true})); setInterval(() => late.textContent = 'Again', 5) });
		await page.frames()[1].evaluate(() => { p.textContent = 'Closed' });
		await page.setViewportSize({width: 500, height: 400}); await page.emulateMedia({colorScheme: 'dark'}); await page.getByText('500 dark').waitFor()`
	inBothBrowsers(t, func(t *testing.T, browser string) {
		agent := scriptedAgent(t, site, script, "--browser", browser)
		agent.args[1] = writeSpec(t, `{"url": "`+site+`/", "viewport": {"width": 900, "height": 600}, "assertions": [
			{"type": "text", "value": "Closed"}, {"type": "text", "value": "Again"}, {"type": "text", "value": "Focused"}, {"type": "text", "value": "900 light"},
			{"type": "value", "selector": "#name", "equals": "Ada"}, {"type": "value", "selector": "#day", "equals": "2030-01-02"},
			{"type": "value", "selector": "#size", "equals": "L"}, {"type": "value", "selector": "#set", "equals": "Told"}, {"type": "value", "selector": "#note", "equals": "Typed"}]}`)
		run := agent.run(t).wantExit(t, 1)
		for i, result := range run.report(t).Assertions {
			if got, want := statusOrWarning(result), map[bool]string{true: "agent-wrote", false: "passed"}[i < 2]; got != want {
				t.Errorf("%s: %s, want %s: %s", result.Expected, got, want, result.Error)
			}
		}
	})
}
