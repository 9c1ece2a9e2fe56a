package e2e

import (
	"encoding/json"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

func wantValidReport(t *testing.T, text string) {
	t.Helper()
	compiled, err := jsonschema.CompileString("report.schema.json", browserproof(t, "schema", "report").wantExit(t, 0).stdout)
	must(t, err)
	var report any
	must(t, json.Unmarshal([]byte(text), &report))
	must(t, compiled.Validate(report))
}

func TestEmulationStorageStateCardAndJSON(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/app/": `<body><script>document.write([screen.width, matchMedia("(prefers-color-scheme: dark)").matches,
navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, localStorage.user].join(" "))</script>`})
	state := writeSpec(t, `{"cookies": [{"name": "sid", "value": "abcdefgh12345", "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": true, "secure": false, "sameSite": "Lax"}],
"origins": [{"origin": "`+site+`", "localStorage": [{"name": "user", "value": "ann"}]}]}`)
	run := runFeature(t, site+"/app", `{url: /, viewport: mobile, colorScheme: dark, locale: de-CH, timezone: Europe/Zurich,
assertions: [{type: text, value: 390 true de-CH Europe/Zurich ann}, {type: cookie, key: sid}]}`, "--storage-state", state, "--card", "--json").wantExit(t, 0)
	wantValidReport(t, run.stdout)
	if size := evidencePicture(t, run, "final.png").Bounds().Size(); size.X != 390 || size.Y != 844 {
		t.Errorf("final.png is %v", size)
	}
	if size := evidencePicture(t, run, "card.png").Bounds().Size(); size.X != 1200 || size.Y < 400 {
		t.Errorf("card.png is %v", size)
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
}

func TestUnreachableAddressLeavesEvidenceOfNoPass(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(nil)
	server.Close()
	run := runFeature(t, server.URL, "{url: /, assertions: [{type: urlIncludes, value: http}]}", "--json", "--card").wantExit(t, 3)
	wantValidReport(t, run.stdout)
	if report := run.report(t); report.Verdict != schema.VerdictError || report.Assertions[0].Status != schema.StatusUnchecked {
		t.Errorf("got %+v", report)
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 1)
}

// It has the machine to itself, because thousands of errors must arrive within the timeout.
func TestDiagnosticsAndTheirCaps(t *testing.T) {
	site := featureSite(t, map[string]string{
		"/kinds": `<p>Ready</p><script>console.log("fine"); console.error("bad"); fetch("/gone"); fetch("OTHER/kinds").catch(() => {}); throw new TypeError("boom")</script>`,
		"/many":  `<p>Ready</p><script>for (let i = 0; i < 2500; i++) console.error("noise")</script>`,
		"/long":  `<p>Ready</p><script>for (let i = 0; i < 250; i++) console.error("noise".repeat(2000))</script>`,
	})
	kinds := map[string]string{}
	for _, d := range runFeature(t, site, "{url: /kinds, assertions: [{type: text, value: Ready}]}").wantExit(t, 0).report(t).Diagnostics.Records {
		kinds[d.Kind] += d.Message
	}
	for kind, want := range map[string]string{"console": "bad", "exception": "TypeError: boom", "http": "/gone answered 404", "request": "/kinds failed"} {
		wantContains(t, kinds[kind], want)
	}
	for path, errors := range map[string]int{"/many": 2500, "/long": 250} {
		run := runFeature(t, site, "{url: "+path+", timeoutMs: 3000, assertions: [{type: text, value: Ready}, {type: noErrors, ignore: [noise]}]}").wantExit(t, 1)
		data, err := os.ReadFile(filepath.Join(run.evidence(), "report.json"))
		must(t, err)
		var written struct{ Diagnostics json.RawMessage }
		must(t, json.Unmarshal(data, &written))
		report := run.report(t)
		d := report.Diagnostics
		if len(d.Records) > limits.DiagnosticRecords || len(d.Records)+d.Dropped != errors || len(written.Diagnostics) > limits.DiagnosticBytes {
			t.Errorf("%s: %d records in %d bytes, and %d dropped", path, len(d.Records), len(written.Diagnostics), d.Dropped)
		}
		if report.Assertions[1].Status != schema.StatusUnchecked {
			t.Errorf("%s: noErrors is %s although errors were dropped", path, report.Assertions[1].Status)
		}
	}
}
