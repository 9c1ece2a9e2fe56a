package e2e

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		browserproof(t, "verify", filepath.Join(run.dir, "proof.zip"), "--spec", spec).wantExit(t, 0)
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

func TestProvenanceIsRecorded(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"url": "`+serveLeakyPage(t)+`", "assertions": [{"type": "text", "value": "Password"}]}`)
	env := []string{"GITHUB_SHA=0123abcd", "GITHUB_RUN_ID=7", "GITHUB_SERVER_URL=https://forge.test", "GITHUB_REPOSITORY=shop/site"}
	report := call{args: []string{"run", spec, "--nonce", "n-1"}, env: env}.run(t).wantExit(t, 0).report(t)
	if report.Commit != "0123abcd" || report.CIRun != "https://forge.test/shop/site/actions/runs/7" || report.Nonce != "n-1" {
		t.Errorf("commit %q, run %q, nonce %q", report.Commit, report.CIRun, report.Nonce)
	}
}
