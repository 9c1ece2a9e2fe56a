package htmlreport_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/htmlreport"
	"browserproof/internal/run/setup"
	"browserproof/schema"
)

var (
	browser playwright.Browser
	// shopPNG and tallPNG are screenshots of shop; headingBox and payBox are places in them.
	shopPNG, tallPNG   []byte
	headingBox, payBox schema.Place
)

const shop = `<body style="margin:0;font:18px sans-serif;background:#faf7f2">
<div style="background:#27374d;color:#fff;padding:20px 200px">Corner Shop</div>
<div style="padding:20px 200px"><h1><span>Checkout</span></h1><p>Two teapots, 48.00</p>
<button style="font:inherit;padding:10px 40px">Pay</button></div>`

func TestMain(m *testing.M) {
	programs := must(setup.Locate("", false))
	check(os.Setenv("PLAYWRIGHT_NODEJS_PATH", programs.Node))
	pw := must(playwright.Run(&playwright.RunOptions{DriverDirectory: programs.Driver}))
	browser = must(pw.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &programs.Browser}))
	page := must(browser.NewPage())
	check(page.SetContent(shop))
	shopPNG, headingBox, payBox = must(page.Screenshot()), boxOf(page, "h1 span"), boxOf(page, "button")
	check(page.SetContent(shop + `<div style="position:absolute;top:19900px;height:100px">The end</div>`))
	tallPNG = must(page.Screenshot(playwright.PageScreenshotOptions{FullPage: new(true)}))
	code := m.Run()
	check(browser.Close())
	check(pw.Stop())
	os.Exit(code)
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func boxOf(page playwright.Page, selector string) schema.Place {
	b := must(page.Locator(selector).BoundingBox())
	return schema.Place{Picture: "final.png", X: int(b.X), Y: int(b.Y), Width: int(b.Width), Height: int(b.Height)}
}

type proof struct {
	*schema.Report
	files map[string][]byte
}

func (p proof) addPicture(path, kind string, data []byte) {
	size := must(png.DecodeConfig(bytes.NewReader(data)))
	p.Pictures = append(p.Pictures, schema.Picture{Path: path, Kind: kind, Width: size.Width, Height: size.Height})
	p.files[path] = data
}

func (p proof) html() string {
	var b strings.Builder
	check(htmlreport.Write(&b, p.Report, p.files))
	return b.String()
}

func (p proof) card(view []byte) string {
	var b strings.Builder
	check(htmlreport.Card(&b, p.Report, view))
	return b.String()
}

func seenAt(place schema.Place) schema.Observation {
	return schema.Observation{Matches: []schema.Match{{Seen: true, Place: &place}}}
}

func bare(verdict schema.Verdict) proof {
	start := time.Date(2026, 3, 4, 11, 30, 0, 0, time.FixedZone("", 3600))
	return proof{&schema.Report{
		FormatVersion: 1, RulesVersion: 1, ToolVersion: "0.1.0", Verdict: verdict, Passed: verdict == schema.VerdictPassed,
		StartedAt: start, FinishedAt: start.Add(11400 * time.Millisecond), URL: "https://shop.test/cart",
		Spec: json.RawMessage(`{"url":"/cart","assertions":[{"type":"text","value":"Order confirmed"}]}`), SpecFile: "checkout.json",
		Browser: schema.Browser{Reached: "launched", Version: "Chromium 140.0", Viewport: schema.Viewport{Width: 1280, Height: 720}},
	}, map[string][]byte{"report.json": []byte("abc")}}
}

func passing() proof {
	p := bare(schema.VerdictPassed)
	p.Name, p.FinalURL, p.Title = "Checkout completes", "https://shop.test/checkout", "Checkout"
	p.Assertions = []schema.Result{
		{Status: "passed", Line: 10, Expected: `title contains "Checkout"`, Actual: "Checkout"},
		{Status: "passed", Line: 11, Expected: `text "Checkout"`, Actual: "Checkout", Observation: seenAt(headingBox)},
	}
	p.addPicture("final.png", "page", shopPNG)
	return p
}

func failing() proof {
	p := passing()
	p.Verdict, p.Passed, p.Commit, p.CIRun, p.Nonce = schema.VerdictFailed, false, "3591afa0c4d1e2f3a4b5", "https://ci.test/runs/7", "n-42"
	inStep, inCloseUp := payBox, payBox
	inStep.Picture, inCloseUp.Picture = "pictures/step-2.png", "pictures/close-up-1.png"
	p.Assertions = append(p.Assertions,
		schema.Result{Status: "failed", Line: 12, Description: "The buyer is told", Expected: `text "Order confirmed"`, Actual: "Order confirmed",
			Error:       `it is in the page but not seen: covered by <div class="spinner">`,
			Observation: schema.Observation{Matches: []schema.Match{{Place: &schema.Place{Picture: "final.png", X: 200, Y: 340, Width: 260, Height: 30}}}}},
		schema.Result{Status: "unchecked", Line: 13, Expected: `text "Receipt" at /orders`, Error: "the tab did not load"},
		schema.Result{Status: "passed", Line: 14, Expected: `#card is visible`, Actual: "1 seen",
			Observation: schema.Observation{Matches: []schema.Match{{Seen: true, Masked: true, Place: &inCloseUp}}}})
	p.Steps = []schema.StepResult{
		{Setup: true, Status: "passed", Line: 4, Summary: `fill label "Password"`, AtMs: 310, DurationMs: 42},
		{Status: "passed", Line: 6, Summary: `click button "Pay"`, AtMs: 352, DurationMs: 1250},
		{Status: "passed", Line: 7, Summary: "checkpoint", AtMs: 1602, DurationMs: 510, Picture: inStep.Picture,
			Assertions: []schema.Result{{Status: "passed", Line: 8, Expected: `button "Pay" is visible`, Actual: "1 seen", Observation: seenAt(inStep)}}},
	}
	p.Warnings = []schema.Warning{{Code: "already-true", Message: "This held before the steps, so it does not show that they worked.", Line: 11}}
	p.Moments = []schema.Moment{{URL: p.FinalURL, Status: 200, WaitedMs: 10_000, Writes: []schema.Request{{Method: "POST", URL: "https://shop.test/api/pay", Status: 502}}}}
	p.Diagnostics = schema.Diagnostics{Dropped: 3, Records: []schema.Diagnostic{{Kind: "http", Message: "POST answered 502", URL: "https://shop.test/api/pay", AtMs: 900}}}
	p.Notes = []string{"The page is taller than its pictures."}
	p.addPicture(inStep.Picture, "step", shopPNG)
	p.addPicture(inCloseUp.Picture, "close-up", shopPNG)
	p.addPicture("card.png", "card", shopPNG)
	return p
}

func broken() proof {
	p := bare(schema.VerdictError)
	p.Error = "cannot reach https://shop.test/cart: connection refused\nis the server running?"
	p.Assertions = []schema.Result{{Status: "unchecked", Expected: `text "Order confirmed"`, Error: "the page did not load"}}
	p.Steps = []schema.StepResult{{Status: "skipped", Summary: `click button "Pay"`}}
	return p
}

// saying returns a failure in which every text that a page or a spec can set is s.
func saying(s string) proof {
	p := failing()
	p.Name, p.URL, p.FinalURL, p.Title, p.Error, p.SpecFile, p.Commit, p.CIRun, p.Nonce = s, s, s, s, s, s, s, s, s
	p.Spec, p.Notes = must(json.Marshal(s)), []string{s}
	p.Inputs = schema.Inputs{BaseURL: s, Env: map[string]string{s: s}}
	p.Warnings[0].Message, p.Pictures[0].Caption = s, s
	p.Diagnostics.Records[0].Message, p.Diagnostics.Records[0].URL = s, s
	p.Moments = append(p.Moments, schema.Moment{At: s, URL: s, Writes: []schema.Request{{Method: s, URL: s, Failure: s}}})
	for i := range p.Assertions {
		a := &p.Assertions[i]
		a.Description, a.Expected, a.Actual, a.Error = s, s, s, s
	}
	p.Steps[1] = schema.StepResult{Status: "failed", Line: 6, Description: s, Summary: s, Error: s}
	return p
}

// huge has 1,000 checks down a picture of 20,000 px. Each hundredth fails.
func huge() proof {
	p := bare(schema.VerdictFailed)
	p.addPicture("final.png", "page", tallPNG)
	for i := range 1000 {
		res := schema.Result{Status: "passed", Expected: fmt.Sprintf(`text "Row %d"`, i+1), Actual: "Row",
			Observation: seenAt(schema.Place{Picture: "final.png", X: 200 + i%4*250, Y: i * 20, Width: 120, Height: 20})}
		if i%100 == 99 {
			res.Status, res.Error = "failed", "it is not in the page"
		}
		p.Assertions = append(p.Assertions, res)
	}
	return p
}

// open serves html to a new tab, and fails the test if the page asks for anything more.
func open(t *testing.T, html string, options playwright.BrowserNewPageOptions) playwright.Page {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			t.Errorf("the page asked for %s", r.URL)
		}
		fmt.Fprint(w, html)
	}))
	page := must(browser.NewPage(options))
	t.Cleanup(func() {
		check(page.Close())
		server.Close()
	})
	must(page.Goto(server.URL))
	return page
}

func wantText(t *testing.T, page playwright.Page, selector string, want ...string) {
	t.Helper()
	got := strings.Join(strings.Fields(strings.Join(must(page.Locator(selector).AllInnerTexts()), " ")), " ")
	for _, w := range want {
		if !strings.Contains(got, w) {
			t.Errorf("%s shows %q, want %q in it", selector, got, w)
		}
	}
}

func wantCount(t *testing.T, page playwright.Page, selector string, want int) {
	t.Helper()
	if got := must(page.Locator(selector).Count()); got != want {
		t.Errorf("%s matches %d, want %d", selector, got, want)
	}
}
