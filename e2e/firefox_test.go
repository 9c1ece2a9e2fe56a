package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	goapi "browserproof"
	"browserproof/schema"
)

// The tests whose names start with TestFirefox are the part that every run of the tests does in Firefox.
// "make test-firefox" adds the other tests of run, with -firefox.

func TestFirefoxAndChromiumShareASuite(t *testing.T) {
	t.Parallel()
	d := serveDesk(t)
	c := d.project(t, map[string]string{
		"kept":  strings.Replace(signedIn("clerk", "/kept", deskKeptInFirefox), "{", "{matrix: {browser: [chromium, firefox]}, ", 1),
		"roles": strings.Replace(deskTwoRoles, "{", "{browser: firefox, ", 1),
	}, "run", "--jobs", "2", "--browser=")
	run := c.run(t).wantExit(t, 0)
	d.wantAttempts(t, map[string]int{"clerk": 2, "boss": 1})

	var inFirefox []string
	for _, entry := range readSummary(t, run.evidence()).Specs {
		if strings.HasPrefix(entry.Attempts[0].Browser, "Firefox/") {
			inFirefox = append(inFirefox, entry.Label())
		}
	}
	if want := []string{"qa/kept.yaml [firefox]", "qa/roles.yaml"}; !slices.Equal(inFirefox, want) {
		t.Errorf("in Firefox: %v, want %v", inFirefox, want)
	}
	wantContains(t, in(t, c.dir, "verify", run.evidence(), "--spec", "qa/kept.yaml").wantExit(t, 0).stdout, "each of the 2 combinations")
	wantContains(t, in(t, c.dir, "verify", run.evidence(), "--browser", "firefox").wantExit(t, 4).stdout, "and Firefox is required")
}

func TestFirefoxIsNotNeededUntilASpecNamesIt(t *testing.T) {
	t.Parallel()
	site := standardSite(t)
	dir := writeFiles(t, map[string]string{"a.json": standardSpec(site), "b.json": `{"browser": "firefox", "tags": ["fox"], ` + standardSpec(site)[1:]})
	without := func(args ...string) result {
		return call{args: append([]string{"run", "a.json", "b.json", "--browser="}, args...), dir: dir, env: []string{"BROWSERPROOF_FIREFOX=absent"}}.run(t)
	}
	without("--tag", "!fox").wantExit(t, 0)
	run := without().wantExit(t, 3)
	wantVerdicts(t, readSummary(t, run.evidence()), map[string]schema.Verdict{"a.json": "passed", "b.json": "error"})
}

const firefoxOrder = `<html lang=en><title>Order</title><link rel=icon href="data:,">
	<main><h1>Order</h1><p class=price style="width:200px">Total $18.50</p><p class=card style="background:#ff00aa">Card 4242</p>
	<label>Token <input oninput="echo.textContent = this.value"></label><p id=echo style="color:#ff00aa"></p>
	<a download=order.csv href="data:text/csv,id,total%0A7,18.50">Export</a><div id=host></div>
	<iframe title=Bank src="OTHER/bank"></iframe><p style="margin-top:5000px">The small print</p>
	<p style="position:relative">Refunded<span style="position:absolute;inset:0;background:#ccc"></span></p></main>
	<script>host.attachShadow({mode: 'closed'}).innerHTML = '<b>In stock</b>'</script>`

const firefoxOrderSpec = `
url: /
timeoutMs: 20000
mask: [.card]
steps:
  - {action: fill, label: Token, value: "${secret:TOKEN}"}
  - {action: click, role: link, name: Export}
  - {action: click, selector: text=The small print, description: the window must not stay at the page's end}
assertions:
  - {type: download, filename: order.csv, content: "7,18.50"}
  - {type: text, value: In stock}
  - {type: text, value: Approved by the bank}
  - {type: text, value: The small print}
  - {type: text, value: Refunded, not: true}
  - {type: text, value: Approved, at: /bank}
  - {type: accessibility, selector: h1}
  - {type: screenshot, baseline: price.png, selector: .price}
`

func TestFirefoxProvesEachFamilyAndKeepsItsOwnBaselines(t *testing.T) {
	t.Parallel()
	const token = "heron-4711-token"
	site := featureSite(t, map[string]string{"/": firefoxOrder, "/bank": "<html lang=en><title>Bank</title><p>Approved by the bank"})
	dir := writeFiles(t, map[string]string{"spec.yaml": firefoxOrderSpec})
	prove := func(args ...string) result {
		return call{args: append([]string{"run", "spec.yaml", "--base-url", site, "--browser", "firefox"}, args...), dir: dir, env: []string{"TOKEN=" + token}}.run(t)
	}
	wantContains(t, prove("--update-baselines").wantExit(t, 1).stdout, "look at price.firefox.png")
	if _, err := os.Stat(filepath.Join(dir, "price.png")); err == nil {
		t.Error("Firefox wrote Chromium's baseline")
	}

	run := prove("--card").wantExit(t, 0)
	wantContains(t, run.stdout, "browser: Firefox/")
	wantNoLeak(t, run, token)
	report := run.report(t)
	if report.Pictures[0].Height < 5000 || showsMarker(t, run.evidence()) {
		t.Errorf("the page's picture is %d px tall, or one shows what is masked", report.Pictures[0].Height)
	}
	if !slices.ContainsFunc(report.Timeline, func(e schema.Event) bool { return e.After != "" }) {
		t.Error("the replay has no picture of a step")
	}
	wantContains(t, in(t, dir, "verify", run.evidence(), "--spec", "spec.yaml", "--browser", "firefox").wantExit(t, 0).stdout, "it was made in Firefox/")
	in(t, dir, "verify", run.evidence(), "--spec", "spec.yaml", "--browser", "chromium").wantExit(t, 4)
}

func TestFirefoxGivesTheSettingsAndWithholdsWhatThePageMayNotRead(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/data": "", "/": `<body><script>
		const say = (...words) => document.body.append(Object.assign(document.createElement("p"), {textContent: words.join(" ")}));
		say(new Date().toISOString(), devicePixelRatio, navigator.userAgent.includes("Windows"));
		navigator.geolocation.getCurrentPosition((p) => say("at", p.coords.latitude));
		const asked = [{name: "notifications"}, {name: "screen-wake-lock"}, {name: "camera"}];
		Promise.all(asked.map((p) => navigator.permissions.query(p).then((p) => p.state, () => "unknown"))).then((all) => say(...all));
		fetch("OTHER/data?read").catch(() => {}); fetch("OTHER/data?sent", {method: "POST", mode: "no-cors"}); fetch("/data?own", {method: "POST"});
	</script>`})
	runFeature(t, site, `{url: /, timeoutMs: 20000, device: Desktop Firefox HiDPI, clock: 2031-03-01, geolocation: {latitude: 47.5, longitude: 8},
permissions: [notifications, screen-wake-lock], assertions: [
  {type: text, value: "2031-03-01T00:00:00.000Z 2 true"}, {type: text, value: at 47.5}, {type: text, value: granted granted denied},
  {type: request, url: "?sent", status: 200}, {type: request, url: "?own", status: 200}, {type: request, url: "?read", status: 200, not: true}]}`,
		"--browser", "firefox").wantExit(t, 0)
}

func TestFirefoxFromGo(t *testing.T) {
	t.Parallel()
	spec, err := schema.Parse([]byte(standardSpec(standardSite(t))), "", schema.LoadOptions{})
	must(t, err)
	result, err := goapi.Prove(t.Context(), spec, goapi.Options{Browser: firefoxPath(t), Out: t.TempDir()})
	must(t, err)
	claim, err := result.Report.Claim()
	must(t, err)
	if claim.Browser != "firefox" || !strings.HasPrefix(result.Report.Browser.Version, "Firefox/") || spec.Browser != "" {
		t.Errorf("the claim is for %q, the proof from %q, and the caller's spec now for %q", claim.Browser, result.Report.Browser.Version, spec.Browser)
	}
}

func TestFirefoxFaultsEndWithTheirCause(t *testing.T) {
	for _, f := range faults {
		if f.firefox = true; f.name == "an endless loop on a click" || f.name == "a killed browser" || f.name == "a crashed renderer" {
			t.Run(f.name, func(t *testing.T) {
				t.Parallel()
				f.inflict(t)
			})
		}
	}
}

func TestFirefoxEndsWithAKilledRun(t *testing.T) {
	t.Parallel()
	address, _, loaded := fault{}.site(t)
	run := startWatched(t, call{args: []string{"run", "--browser", "firefox", writeSpec(t, strings.Replace(seeing(address, "Never", ""), "1500", "60000", 1))}})
	eventually(t, "the page has loaded", func() bool {
		select {
		case <-loaded:
			return true
		default:
			return false
		}
	})
	must(t, run.Process.Kill())
	run.wantNoProcess(t)
	run.wait()
}

// TestFirefoxVerdicts samples the cases. TestVerdicts with -firefox has them all.
func TestFirefoxVerdicts(t *testing.T) {
	const oneIn = 60
	var sample []verdictCase
	for i, c := range loadVerdictCases(t) {
		if i%oneIn == 0 && !c.alone {
			sample = append(sample, c)
		}
	}
	proveVerdictCases(t, sample, firefoxPath(t))
}
