package proof

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/app/verifier"
	"browserproof/internal/run/setup"
	"browserproof/proof/internal/layout"
)

// TestVerifierPage tests the page that the verifier command writes. It is here because the table of tamperings is.
func TestVerifierPage(t *testing.T) {
	programs := must(setup.Locate("", false))
	t.Setenv("PLAYWRIGHT_NODEJS_PATH", programs.Node)
	driver := must(playwright.Run(&playwright.RunOptions{DriverDirectory: programs.Driver}))
	defer func() { noError(driver.Stop()) }()
	browser := must(driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &programs.Browser}))
	defer func() { noError(browser.Close()) }()
	page := verifierPage{must(browser.NewPage())}
	page.SetDefaultTimeout(120_000)

	for name, cases := range tamperings {
		t.Run("Tampering/"+name, func(t *testing.T) { page.agreesWithVerify(t, cases(t)) })
	}
	t.Run("a suite's links and pictures work", page.followsLinks)
	t.Run("a signed report reaches nothing", page.confinesReports)
	t.Run("what it cannot check", page.namesTheCommand)
	t.Run("a file that is chosen again is checked again", page.checksAgain)
}

type verifierPage struct{ playwright.Page }

func (p verifierPage) open(t *testing.T, trust ...*PublicKey) {
	var keys []string
	for _, key := range trust {
		keys = append(keys, key.PEM())
	}
	var html strings.Builder
	noError(verifier.Write(&html, keys, "test"))
	must(p.Goto("file://" + put(t.TempDir(), "verifier.html", html.String())))
}

// dropEach drops zips on the page one after the other, and returns what it showed for each.
const dropEach = `async (zips) => {
	const status = document.querySelector('[role=status]'), shown = [];
	const until = (holds) => new Promise((resolve) => {
		const observer = new MutationObserver(() => holds() && resolve(observer.disconnect()));
		observer.observe(document.body, {childList: true, subtree: true});
	});
	for (const zip of JSON.parse(zips)) {
		const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([Uint8Array.fromBase64(zip)], 'proof.zip'));
		const done = until(() => status.textContent.startsWith('Authentic') ? document.querySelector('iframe') : !status.textContent.startsWith('Checking'));
		document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));
		await done;
		shown.push({
			status: status.textContent, report: Boolean(document.querySelector('iframe')),
			problems: [...document.querySelectorAll('[data-code]')].map(({dataset}) => dataset.code + ' ' + dataset.file),
			unsigned: document.querySelectorAll('.unsigned').length,
		});
	}
	return JSON.stringify(shown);
}`

type shownOnPage struct {
	Status   string
	Report   bool
	Problems []string
	Unsigned int
}

func (p verifierPage) drop(zips ...string) (shown []shownOnPage) {
	var encoded []string
	for _, data := range zips {
		encoded = append(encoded, base64.StdEncoding.EncodeToString([]byte(data)))
	}
	noError(json.Unmarshal([]byte(must(p.Evaluate(dropEach, string(must(json.Marshal(encoded))))).(string)), &shown))
	return shown
}

// statusFor returns how the page's status has to start for evidence on which Verify found v.
func statusFor(v *Verification) string {
	switch {
	case v == nil:
		return "Cannot check: the proof is newer"
	case v.Report != nil && v.Report.Passed, v.Summary != nil && v.Summary.Passed && v.Summary.Totals.Proved() > 0:
		return "Authentic, and recorded as a pass"
	case v.Authentic:
		return "Authentic, but not a pass"
	case v.Problems[0].Code == "unsigned":
		return "Cannot check: there is no signature"
	}
	return "Not authentic"
}

func (p verifierPage) agreesWithVerify(t *testing.T, cases []tampering) {
	byKey := map[string][]tampering{}
	for _, c := range cases {
		byKey[c.key().Fingerprint()] = append(byKey[c.key().Fingerprint()], c)
	}
	for _, cases := range byKey {
		p.open(t, testSigner().PublicKey(), cases[0].key())
		var zips []string
		for _, c := range cases {
			zips = append(zips, c.zipped())
		}
		for i, got := range p.drop(zips...) {
			c := cases[i]
			v := c.verifyZip(t, zips[i])
			want := statusFor(v)
			if c.page != "" {
				want = c.page
			}
			if !strings.HasPrefix(got.Status, want) || got.Report != (v != nil && v.Authentic) || !sameFindings(got, v) {
				t.Errorf("%s: want %q\nthe page shows %+v\nVerify found %+v", c.name, want, got, v)
			}
		}
	}
	t.Logf("%d cases", len(cases))
}

func sameFindings(got shownOnPage, v *Verification) bool {
	switch {
	case v == nil:
		return true
	case v.Authentic:
		return (got.Unsigned > 0) == (len(v.Unsigned) > 0)
	case v.Problems[0].Code == "unsigned", v.Problems[0].Code == "untrusted":
		return true // Verify stops there, and the page goes on to look for changes.
	}
	var want []string
	for _, problem := range v.Problems {
		want = append(want, problem.Code+" "+problem.File)
	}
	return slices.Equal(got.Problems, want)
}

func (p verifierPage) pick(t *testing.T, name, content string) {
	noError(p.GetByLabel("Choose a proof").SetInputFiles(put(t.TempDir(), name, content)))
}

func waitForText(t *testing.T, within playwright.Locator, text string) {
	t.Helper()
	if err := within.Filter(playwright.LocatorFilterOptions{HasText: text}).First().WaitFor(); err != nil {
		t.Fatalf("no %q: %v", text, err)
	}
}

func (p verifierPage) followsLinks(t *testing.T) {
	p.open(t, must(LoadPublicKey(samples+"key.pub")))
	p.pick(t, "suite.zip", string(must(os.ReadFile(samples+"suite.zip"))))
	frame, shown := p.FrameLocator("iframe"), p.Locator("#shown")
	must(frame.Locator("img[src^='blob:']").First().Evaluate("(image) => image.decode()", nil))

	noError(frame.Locator("a[href$='report.html']").First().Press("Enter"))
	waitForText(t, shown, "/report.html")
	noError(frame.Locator("a[href='#verify']").Click())
	noError(frame.Locator("#verify:target").WaitFor())
	noError(p.Locator("#home").Click())
	noError(frame.Locator("a[href$='report.html']:focus").WaitFor())
	must(p.Evaluate("history.back()"))
	waitForText(t, shown, "/report.html")

	// These are the other links that a report has.
	suite, summary := smallSuite()
	member := signedWith(with(smallProof("a"), layout.HTMLFile, []byte(`<a href="../../index.html#end">Index</a> <a href="./report.json">Data</a> <a href="notes.txt">Notes</a>`)), layout.ReportFile, suite["proofs/a/report.json"].Data)
	for name, file := range member {
		suite["proofs/a/"+name] = file
	}
	summary.Specs[0].Attempts[0].BundleSHA256 = layout.DigestOf(member[layout.BundleFile].Data)
	suite = with(with(suite, layout.IndexFile, []byte(`<a id=end href="proofs/a/report.html">Report</a>`)), "proofs/a/notes.txt", []byte("not signed"))
	p.open(t, fuzzSigner.PublicKey())
	p.drop(zipOf(signedSuite(suite, summary), strings.Clone))
	for _, click := range [][2]string{{"Report", "a/report.html"}, {"Index", "index.html"}, {"Report", "a/report.html"}} {
		noError(frame.GetByText(click[0]).Click())
		waitForText(t, shown, click[1])
	}
	noError(frame.GetByText("Notes").Click())
	waitForText(t, p.Locator("#note"), "out of the signed files")
	noError(frame.GetByText("Data").Click())
	waitForText(t, frame.Locator("pre"), `"formatVersion"`)
}

func (p verifierPage) confinesReports(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	report := strings.ReplaceAll(`<link rel=stylesheet href="SERVER"><script src="SERVER"></script><iframe src="SERVER"></iframe>
		<body style="background: url(SERVER)"><a href="SERVER">Away</a><p id=result></p><script>
		const attempts = [() => parent.document.title, () => fetch('SERVER', {mode: 'no-cors'}), () => open('SERVER').closed, () => top.location = 'SERVER',
			() => Object.assign(new Image(), {src: 'SERVER'}).decode()];
		Promise.allSettled(attempts.map(async (attempt) => attempt())).then((all) => result.textContent = all.filter((one) => one.reason).length + ' refused');
		result.onclick = () => location.href = 'SERVER';
		</script>`, "SERVER", server.URL)
	files := with(smallProof("a"), layout.HTMLFile, []byte(report))
	p.open(t, fuzzSigner.PublicKey())
	p.drop(zipOf(signedWith(files, layout.ReportFile, files[layout.ReportFile].Data), strings.Clone))
	frame := p.FrameLocator("#viewer iframe")
	waitForText(t, frame.Locator("#result"), "5 refused")
	noError(frame.GetByText("Away").Click())
	waitForText(t, p.Locator("#note"), server.URL)

	must(p.Evaluate("addEventListener('securitypolicyviolation', (event) => window.blocked = event.effectiveDirective)"))
	noError(frame.Locator("#result").DispatchEvent("click", nil))
	must(p.WaitForFunction("() => window.blocked === 'frame-src'", nil))
	if reached := must(p.Evaluate(fmt.Sprintf("fetch(%q, {mode: 'no-cors'}).then(() => true, () => false)", server.URL))); reached == true || requests.Load() > 0 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

func (p verifierPage) namesTheCommand(t *testing.T) {
	p.open(t)
	status, signed := p.GetByRole("status"), zipOf(smallProof("a"), strings.Clone)
	for _, c := range [][3]string{
		{"from-ci.zip", signed, "browserproof verify from-ci.zip --trust KEY.pub"},
		{"a; echo b.zip", signed, "browserproof verify PROOF.zip --trust KEY.pub"},
		{"report.html", "<p>", "browserproof pack FOLDER"},
		{"keyless.zip", otherSigners(t)[5].zipped(), "browserproof verify keyless.zip --identity IDENTITY --issuer ISSUER"},
		{"names.zip", zipOf(smallProof("a"), func(s string) string { return "../<b>\u202e" + s }), `"../<b>\u{202e}final.png" is not a path`},
	} {
		p.pick(t, c[0], c[1])
		waitForText(t, status, c[2])
	}
}

func (p verifierPage) checksAgain(t *testing.T) {
	p.open(t, fuzzSigner.PublicKey())
	dir, whole := t.TempDir(), smallProof("a")
	for _, c := range [][2]string{
		{zipOf(whole, strings.Clone), "Authentic, and recorded as a pass"},
		{zipOf(with(whole, "final.png", nil), strings.Clone), "Not authentic"},
	} {
		noError(p.GetByLabel("Choose a proof").SetInputFiles(put(dir, "proof.zip", c[0])))
		waitForText(t, p.GetByRole("status"), c[1])
	}
	if must(p.Locator("iframe").Count()) > 0 {
		t.Error("the earlier report is still shown")
	}
}
