package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/run/setup"
)

var livePages = map[string]string{
	"/app": `<title>App</title><h1 style="background:#ff00aa">Signed in</h1><input id=q><div style="height:3000px"></div><p>Far down</p>
		<script>document.cookie = 'who=ada'; changes = 0; resizes = 0; onresize = () => resizes++
		onload = () => new MutationObserver(() => changes++).observe(document, {subtree: true, childList: true, attributes: true, characterData: true})</script>`,
	"/who":   `<p id=p></p><script>p.textContent = 'Cookie: ' + document.cookie + ' at ' + innerWidth</script>`,
	"/other": `<title>Other</title><h1>Another tab</h1>`,
}

// agentsBrowser starts a browser as an agent's tool would, with a context that emulates a lot, and returns its port.
func agentsBrowser(t testing.TB, browser string) (playwright.BrowserContext, string) {
	t.Helper()
	programs, err := setup.LocateDriver()
	must(t, err)
	must(t, os.Setenv("PLAYWRIGHT_NODEJS_PATH", programs.Node)) // every test sets the same
	pw, err := playwright.Run(&playwright.RunOptions{DriverDirectory: programs.Driver})
	must(t, err)
	t.Cleanup(func() { _ = pw.Stop() })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port := fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
	must(t, listener.Close())
	launched, err := pw.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &browser, Args: []string{"--remote-debugging-port=" + port, "--disable-quic"}})
	must(t, err)
	t.Cleanup(func() { _ = launched.Close() })
	context, err := launched.NewContext(playwright.BrowserNewContextOptions{
		Viewport: &playwright.Size{Width: 900, Height: 500}, DeviceScaleFactor: new(2.0), ColorScheme: playwright.ColorSchemeDark,
	})
	must(t, err)
	return context, port
}

func openTab(t testing.TB, context playwright.BrowserContext, url string) playwright.Page {
	t.Helper()
	page, err := context.NewPage()
	must(t, err)
	_, err = page.Goto(url)
	must(t, err)
	return page
}

func TestALiveTabIsJudgedAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	site := featureSite(t, livePages)
	spec := writeSpec(t, `{"steps": [{"action": "fill", "selector": "#q", "value": "never typed"}], "assertions": [
		{"type": "text", "value": "Signed in"}, {"type": "text", "value": "Far down"}, {"type": "value", "selector": "#q", "value": "typed"},
		{"type": "cookie", "key": "who"}, {"type": "text", "value": "Cookie: who=ada at 900", "at": "/who"}]}`)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		context, port := agentsBrowser(t, browser)
		page := openTab(t, context, site+"/app")
		must(t, page.Locator("#q").Fill("typed"))
		state := func() any {
			got, err := page.Evaluate(`JSON.stringify([location.href, innerWidth, innerHeight, devicePixelRatio, scrollY, changes, resizes, document.activeElement.id,
				matchMedia('(prefers-color-scheme: dark)').matches, document.adoptedStyleSheets.length, CSS.highlights.size, document.getAnimations().length])`)
			must(t, err)
			return got
		}
		_, err := page.Evaluate(`scrollTo(0, 10)`)
		must(t, err)
		before := state()

		run := browserproof(t, "run", spec, "--cdp", port, "--strict", "--card").wantExit(t, 0)
		report := run.report(t)
		if report.Browser.Reached != "attached" || !showsMarker(t, run.evidence()) || evidencePicture(t, run, "final.png").Bounds().Dy() < 3000 {
			t.Errorf("reached %q; or final.png is not the whole tab", report.Browser.Reached)
		}
		wantContains(t, strings.Join(report.Notes, "\n"), "before attaching were not observed")
		browserproof(t, "verify", run.evidence()).wantExit(t, 0)
		// The tab has two pixels to a CSS pixel, and no language.
		pictured := writeSpec(t, `{"assertions": [{"type": "screenshot", "baseline": "tab.png", "selector": "h1"},
			{"type": "accessibility", "disableRules": ["html-has-lang", "label"]}]}`)
		wantContains(t, browserproof(t, "run", pictured, "--cdp", port, "--update-baselines").wantExit(t, 1).stdout, "wrote the baseline")
		browserproof(t, "run", pictured, "--cdp", port).wantExit(t, 0)
		if after := state(); after != before || len(context.Pages()) != 1 {
			t.Errorf("the tab was %v and is %v, with %d tabs open", before, after, len(context.Pages()))
		}

		download, err := page.ExpectDownload(func() error {
			_, err := page.Evaluate(`Object.assign(document.createElement('a'), {href: 'data:,kept', download: 'a.txt'}).click()`)
			return err
		})
		must(t, err)
		path, err := download.Path()
		must(t, err)
		if data, _ := os.ReadFile(path); string(data) != "kept" {
			t.Errorf("the agent's download holds %q", data)
		}
	})
}

func TestChoosingALiveTab(t *testing.T) {
	t.Parallel()
	site := featureSite(t, livePages)
	shell, err := setup.FindBrowser("", false)
	must(t, err)
	context, port := agentsBrowser(t, shell)
	app, other := openTab(t, context, site+"/app"), openTab(t, context, site+"/other")
	signedIn := `"timeoutMs": 2000, "assertions": [{"type": "text", "value": "Signed in"}`
	run := func(exit int, spec string, args ...string) string {
		t.Helper()
		return browserproof(t, append([]string{"run", writeSpec(t, "{"+spec+"]}"), "--cdp", "http://localhost:" + port}, args...)...).wantExit(t, exit).stdout
	}

	listing := run(3, signedIn)
	wantContains(t, listing, "ambiguous")
	wantContains(t, listing, site+"/other")
	wantContains(t, run(3, signedIn, "--tab", "nowhere"), "no tab matches")
	wantContains(t, run(1, signedIn+`, {"type": "noErrors"}, {"type": "request", "url": "/pay", "not": true}`, "--tab", "App"), "requests before attaching were not observed")
	wantContains(t, run(1, `"url": "https://shop.test/", `+signedIn, "--tab", "/a*p", "--strict"), "other-origin")
	wantContains(t, run(1, `"steps": [{"action": "assert", "assertions": [{"type": "text", "value": "Signed in"}]}], `+signedIn, "--tab", "App"), "checkpoint was left out")

	_, err = other.Evaluate(`setTimeout(() => location.search = 'moved', 1500)`)
	must(t, err)
	run(0, `"assertions": [{"type": "urlIncludes", "value": "?moved"}, {"type": "visible", "role": "heading"}`, "--tab", "Other")

	draft := filepath.Join(t.TempDir(), "draft.json")
	browserproof(t, "init", "--cdp", port, "--tab", "Other", "-o", draft).wantExit(t, 0)
	browserproof(t, "run", draft, "--cdp", port, "--tab", "Other", "--strict").wantExit(t, 0)

	dialogs := make(chan playwright.Dialog, 1)
	context.OnDialog(func(d playwright.Dialog) { dialogs <- d })
	_, err = other.Evaluate(`setTimeout(() => window.answer = confirm('Sure?'))`)
	must(t, err)
	dialog := <-dialogs
	run(0, signedIn) // a stuck other tab does not matter
	wantContains(t, run(3, signedIn, "--tab", "Other"), "a dialog is open")
	must(t, dialog.Accept())

	_, err = app.Evaluate(`addEventListener('scroll', () => window.answer = confirm('Leaving?'), {once: true})`)
	must(t, err)
	wantContains(t, run(3, signedIn, "--tab", "App"), "a dialog is open")
	must(t, (<-dialogs).Accept())
	for _, page := range []playwright.Page{app, other} {
		if answer, _ := page.Evaluate(`window.answer`); answer != true {
			t.Errorf("the dialog at %s was answered with %v", page.URL(), answer)
		}
	}
	_, err = app.WaitForFunction(`scrollY === 0`, nil)
	must(t, err)
}

func TestABadEndpoint(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"assertions": [{"type": "text", "value": "x"}]}`)
	browserproof(t, "run", spec, "--cdp", "").wantExit(t, 2)
	browserproof(t, "run", spec, "--cdp", "no such thing").wantExit(t, 2)
	wantContains(t, browserproof(t, "run", spec, "--cdp", t.TempDir()).wantExit(t, 3).stdout, "DevToolsActivePort")
	wantContains(t, browserproof(t, "run", spec, "--cdp", featureSite(t, nil)).wantExit(t, 3).stdout, "404")
}
