package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/leaf/limits"
)

// Whatever shows a secret is marked, so a marked pixel in a picture is a leak.
const leakyPage = `<!doctype html><meta charset=utf-8><title>Sign in</title><style>b, .card { background: #ff00aa } input { color: #ff00aa; font: bold 30px serif }</style>
<label>Password <input id=p type=password style="color: #000"></label><label>Key <input id=k></label>
<button onclick="go()">Go</button><p id=out></p><p class=card>Ada's card</p>
<iframe srcdoc="<p class=card style='background:#ff00aa'>In a frame</p>"></iframe><div style="height:2000px"></div><p id=far></p>
<script>
function go() {
  const show = (text) => '<b>' + text.replaceAll('&', '&amp;') + '</b>';
  out.innerHTML = 'Signed in with ' + [p.value, btoa(k.value), document.cookie.match(/sid=([^;]*)/)[1]].map(show).join(' and ');
  far.innerHTML = 'Far down ' + show(k.value);
  document.title = 'Hello ' + p.value;
  history.pushState(0, '', '/in?' + new URLSearchParams({echo: p.value}));
  fetch('/missing?k=' + encodeURIComponent(k.value), {headers: {Authorization: 'Bearer header-token-77'}});
  console.error('sent header-token-77', JSON.stringify({key: k.value}));
  throw new Error('bad password ' + p.value);
}
</script>`

func serveLeakyPage(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/missing" {
			http.NotFound(w, r)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "cookie-0123456789abcdef"})
		http.SetCookie(w, &http.Cookie{Name: "pin", Value: "zq9x"})
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, leakyPage)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func wantNoLeak(t *testing.T, run result, secrets ...string) {
	t.Helper()
	texts := map[string]string{"the terminal": run.stdout + run.stderr}
	must(t, filepath.WalkDir(run.evidence(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) != ".png" {
			data, err := os.ReadFile(path)
			texts[entry.Name()] = string(data)
			return err
		}
		return err
	}))
	for name, text := range texts {
		for _, secret := range secrets {
			for _, form := range []string{secret, url.QueryEscape(secret), base64.RawStdEncoding.EncodeToString([]byte(secret))} {
				if at := strings.Index(text, form); at >= 0 {
					t.Errorf("%s holds %q: %s", name, form, text[max(0, at-80):at+len(form)])
				}
			}
		}
	}
	if showsMarker(t, run.evidence()) {
		t.Error("a picture shows a secret or a masked element")
	}
}

func TestSecretsStayOut(t *testing.T) {
	t.Parallel()
	const password, key = "tr0ub&dor horse", `sk/live+4242"key`
	site := serveLeakyPage(t)
	spec := writeSpec(t, `{"url": "`+site+`/?access_token=url-token-55", "mask": [".card"],
		"steps": [
			{"action": "fill", "label": "Password", "value": "`+password+`"},
			{"action": "fill", "label": "Key", "value": "${secret:KEY}", "screenshot": true},
			{"action": "click", "role": "button", "screenshot": true}],
		"assertions": [
			{"type": "text", "value": "Signed in with"},
			{"type": "text", "value": "Far down ${secret:KEY}"},
			{"type": "text", "value": "Ada's card"},
			{"type": "titleIncludes", "value": "Hello"},
			{"type": "value", "label": "Password", "value": "`+password+`"},
			{"type": "cookie", "key": "pin", "equals": "zq9x"},
			{"type": "cookie", "key": "sid"},
			{"type": "aria", "selector": "body", "snapshot": "- button \"Go\""}]}`)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		run := call{args: []string{"run", spec, "--card", "--zip", "proof.zip", "--browser", browser}, env: []string{"KEY=" + key}}.run(t).wantExit(t, 0)
		wantNoLeak(t, run, password, "tr0ub", key, "live+4242", "0123456789abcdef", `"zq9x`, "header-token-77", "url-token-55")
		report := run.report(t)
		wantContains(t, report.Title, "Hello [secret]")
		for i, want := range []bool{false, true, false, false, true, true, false, false} {
			if got := report.Assertions[i].Observation.Withheld; got != want {
				t.Errorf("assertion %d: withheld is %v", i, got)
			}
		}
		if !report.Assertions[2].Observation.Matches[0].Masked || report.Assertions[0].Observation.Matches[0].Masked {
			t.Error("the report is wrong about what a mask hides")
		}
		browserproof(t, "verify", filepath.Join(run.dir, "proof.zip")).wantExit(t, 0)
		// The spec states two secrets openly, and a withheld value cannot stand in for those.
		wantContains(t, browserproof(t, "verify", filepath.Join(run.dir, "proof.zip"), "--spec", spec).wantExit(t, 4).stdout, "is withheld in the proof")
	})
}

func TestAFillThatNeverReachedItsFieldIsWithheld(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"url": "`+serveLeakyPage(t)+`", "timeoutMs": 1500, "mask": [".card"], "steps": [
		{"action": "fill", "label": "Passphrase", "value": "first-literal"},
		{"action": "fill", "label": "Password", "value": "${env:LATER}"}],
		"assertions": [{"type": "text", "value": "Signed in"}]}`)
	run := call{args: []string{"run", spec}, env: []string{"LATER=from-the-environment"}}.run(t).wantExit(t, 1)
	wantNoLeak(t, run, "first-literal", "from-the-environment")
	browserproof(t, "verify", run.evidence()).wantExit(t, 1)
}

func TestABadMaskLeavesNoPicture(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"url": "`+serveLeakyPage(t)+`", "mask": [".card["], "assertions": [{"type": "text", "value": "Password"}]}`)
	run := browserproof(t, "run", spec).wantExit(t, 3)
	wantContains(t, run.stdout, "the mask .card[ could not be looked up")
	wantNoLeak(t, run)
}

// drawingPage draws the key in each way that is not a text node, in the colour that marks a leak. Green is what must stay.
const drawingPage = `<!doctype html><meta charset=utf-8><style>body { font: bold 30px sans-serif } .leak, .leak::placeholder, .leak::marker { color: #ff00aa; fill: #ff00aa; font: inherit }</style>
<h1>Keys</h1><img src=/none alt="Our logo" style="color: #00aa00">
<p><img class=leak src=/none alt=KEY> <img class=leak src=/none title=KEY width=400 height=50> <input class=leak type=image src=/none alt=KEY>
<p><input class=leak type=file id=f style="width: 700px"> <input class=leak type=password placeholder=KEY>
<p><select size=3 style="font: inherit"><optgroup class=leak label=KEY></optgroup></select>
<svg width=400 height=50><defs><text id=t y=30>KEY</text></defs><use class=leak href=#t /></svg>
<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='400' height='50'><text y='35' font-size='40' fill='%23ff00aa'>KEY</text></svg>">
<ul style="padding-left: 400px"><li class=leak style="list-style-type: 'KEY'"></ul>
<script>const files = new DataTransfer(); files.items.add(new File([''], 'KEY.txt')); f.files = files.files</script>`

func TestPicturesHideSecrets(t *testing.T) {
	t.Parallel()
	const key = "HM4WB8-NK2E7"
	site := featureSite(t, map[string]string{"/": strings.ReplaceAll(drawingPage, "KEY", key)})
	spec := writeSpec(t, `{"url": "`+site+`/", "assertions": [{"type": "text", "value": "Keys"}, {"type": "title", "equals": "${secret:KEY}", "not": true}]}`)
	run := call{args: []string{"run", spec}, env: []string{"KEY=" + key}}.run(t).wantExit(t, 0)
	wantNoLeak(t, run, key)
	wantHarmlessPart(t, run)
}

// wantHarmlessPart fails unless the full picture has some of the green that a page uses for what is no secret.
func wantHarmlessPart(t *testing.T, run result) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(run.evidence(), "final.png"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "final.png"), data, 0o644))
	img, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	for i, width := 0, img.Bounds().Dx(); i < width*img.Bounds().Dy(); i++ {
		if r, g, b, _ := img.At(i%width, i/width).RGBA(); r == 0 && g == 0xaaaa && b == 0 {
			return
		}
	}
	t.Error("a mask covers what is no secret")
}

func TestAFrameThatCannotBeReadIsPaintedOver(t *testing.T) {
	t.Parallel()
	const key = "HM4WB8-NK2E7"
	// A frame past the limit is unread for certain, and for the masks no different from one that answers too slowly.
	site := featureSite(t, map[string]string{"/": `<h1>Keys</h1><iframe srcdoc="<h1 style='color: #00aa00'>Harmless</h1>"></iframe>` +
		strings.Repeat("<embed hidden>", limits.Frames) + `<iframe srcdoc="<h1 style='color: #ff00aa'>` + key + `</h1>"></iframe>`})
	spec := writeSpec(t, `{"url": "`+site+`/", "timeoutMs": 30000, "assertions": [{"type": "text", "value": "Keys"}, {"type": "title", "equals": "${secret:KEY}", "not": true}]}`)
	run := call{args: []string{"run", spec}, env: []string{"KEY=" + key}}.run(t).wantExit(t, 0)
	wantNoLeak(t, run, key)
	wantHarmlessPart(t, run)
}

func TestAnAgentTypesTwoPasswordsKeyByKey(t *testing.T) {
	t.Parallel()
	site := featureSite(t, taskPages)
	run := scriptedAgent(t, site, `const first = ['Sav', 'oy-Elm'].join('');
		await page.type('#p', first); await page.click('h1');
		await page.evaluate(() => { console.error('was ' + p.value + ' before'); p.value = ''; p.type = 'text' });
		await page.type('#p', first + ['-Rive', 'r-4'].join(''));
		await page.evaluate(() => { console.error('is ' + p.value + ' now'); p.remove(); window.confirm = () => true }); await page.click('#save')`).run(t).wantExit(t, 0)
	wantNoLeak(t, run, "Savoy-Elm", "River")
	wantContains(t, fmt.Sprint(run.report(t).Diagnostics), "is [secret] now")
}

func TestProvenanceIsRecorded(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"url": "`+serveLeakyPage(t)+`", "assertions": [{"type": "text", "value": "Password"}]}`)
	env := []string{"GITHUB_SHA=0123abcd", "GITHUB_RUN_ID=7", "GITHUB_SERVER_URL=https://forge.test", "GITHUB_REPOSITORY=shop/site"}
	report := call{args: []string{"run", spec, "--nonce", "n-1"}, env: env}.run(t).wantExit(t, 0).report(t)
	if report.Commit != "0123abcd" || report.CIRun != "https://forge.test/shop/site/actions/runs/7" || report.Nonce != "n-1" {
		t.Errorf("commit %q, run %q, nonce %q", report.Commit, report.CIRun, report.Nonce)
	}
}
