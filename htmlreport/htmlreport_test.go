package htmlreport_test

import (
	"encoding/base64"
	"errors"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/htmlreport"
	"browserproof/schema"
)

var (
	desktop   = playwright.BrowserNewPageOptions{}
	phone     = playwright.BrowserNewPageOptions{Viewport: &playwright.Size{Width: 320, Height: 640}}
	noScripts = playwright.BrowserNewPageOptions{JavaScriptEnabled: new(false)}
)

func TestFailureReadsWithoutScripts(t *testing.T) {
	page := open(t, failing().html(), noScripts)
	for selector, want := range map[string][]string{
		"header": {"Failed Checkout completes 1 of 6 checks failed, and 1 could not be made. The run raised 1 warning.",
			"https://shop.test/checkout", "4 Mar 2026, 10:30:00 UTC, took 11 s"},
		"#why":             {`Check 3 expected: text "Order confirmed" (The buyer is told)`, `covered by <div class="spinner">`, "A likely cause POST /api/pay answered 502 Waited 10 s"},
		"#warnings":        {"held before the steps", "Check 2 already-true"},
		"#checks":          {"The steps hold 1 more check."},
		"#check-1":         {`Expected title contains "Checkout" Observed Checkout`, "checkout.json:10", "Passed"},
		"#check-3":         {"Show where it would be", "Failed"},
		"#check-4":         {"the tab did not load", "Not checked"},
		"#check-5":         {"A mask hides it in the pictures."},
		"#step-1":          {`click button "Pay" at 352 ms, took 1.3 s`},
		"#step-2":          {`2.1 Expected button "Pay" is visible`, "pictures/step-2.png"},
		"#close-ups":       {"pictures/close-up-1.png"},
		"#diagnostics":     {"HTTP error at 900 ms A likely cause POST answered 502", "3 more records did not fit"},
		"#notes":           {"taller than its pictures"},
		"#run":             {"Chromium 140.0, started and held by browserproof", "3591afa0c4d1e2f3a4b5", "https://ci.test/runs/7", "n-42"},
		"#verify":          {"cannot vouch for itself", "browserproof verify <folder>", "card.png"},
		"#verify tbody tr": {"report.json ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
	} {
		wantText(t, page, selector, want...)
	}
	check(page.Locator("summary").Click())
	wantText(t, page, "details", `"value": "Order confirmed"`)
	wantCount(t, page, "script", 0)
}

func TestEachKindOfOutcomeIsExplained(t *testing.T) {
	strict, stuck, unchecked := passing(), broken(), broken()
	strict.Verdict, strict.Strict, strict.Warnings = schema.VerdictFailed, true, failing().Warnings
	stuck.Verdict, stuck.Error, stuck.Steps[0].Status, stuck.Steps[0].Error = schema.VerdictFailed, "", "failed", "2 buttons match"
	unchecked.Verdict, unchecked.Error = schema.VerdictFailed, ""
	for want, p := range map[string]proof{
		"Passed Checkout completes Both checks passed.":            passing(),
		"Both checks passed. In strict mode, 1 warning failed the": strict,
		`Step 1 could not be done: click button "Pay" 2 buttons`:   stuck,
		`Check 1 could not be made: text "Order confirmed"`:        unchecked,
		"Could not check The run broke off, so it proves nothing.": broken(),
	} {
		wantText(t, open(t, p.html(), desktop), "header, #why", want)
	}
	wantText(t, open(t, broken().html(), desktop), "main", "connection refused is the server running?", "No picture could be taken.")
}

func TestOutlinesLieOnTheirPlaces(t *testing.T) {
	for _, c := range []struct {
		proof   proof
		check   int
		link    string
		options playwright.BrowserNewPageOptions
	}{{failing(), 1, "#check-2 a", desktop}, {failing(), 2, "#check-3 a", phone}, {huge(), 999, "#check-1000 a", desktop}} {
		page := open(t, c.proof.html(), c.options)
		check(page.Locator(c.link).Click())
		got, img := must(page.Locator(".outline:target").BoundingBox()), must(page.Locator("#page img").BoundingBox())
		want, scale := c.proof.Assertions[c.check].Observation.Matches[0].Place, 1280/img.Width
		for _, d := range []float64{(got.X-img.X)*scale - float64(want.X), (got.Y-img.Y)*scale - float64(want.Y),
			got.Width*scale - float64(want.Width), got.Height*scale - float64(want.Height)} {
			if math.Abs(d) > 1 {
				t.Errorf("%s: the outline is %.1f px off", c.link, d)
			}
		}
		if got.Y < 0 || got.Y+got.Height > float64(page.ViewportSize().Height) {
			t.Errorf("%s: the link leaves the outline out of view, at %.0f", c.link, got.Y)
		}
	}
}

func TestCrowdedAndStrayPlaces(t *testing.T) {
	p := passing()
	for range 7 {
		p.Assertions = append(p.Assertions, p.Assertions[1])
	}
	p.Assertions[8].Status = schema.StatusFailed
	p.Assertions[2].Observation = seenAt(schema.Place{Picture: "final.png", Y: 900, Width: 9, Height: 9})
	p.Assertions[3].Observation = seenAt(schema.Place{Picture: "gone.png", Width: 9, Height: 9})
	for i := range 30 {
		m := schema.Match{Seen: true, Place: &schema.Place{Picture: "final.png", X: 600, Y: i * 20, Width: 9, Height: 9}}
		p.Assertions[0].Observation.Matches = append(p.Assertions[0].Observation.Matches, m)
	}
	page := open(t, p.html(), desktop)
	wantText(t, page, ".numbers:has(+ .failed)", "9 ✗ 2 5 6 7 +1")
	wantText(t, page, "#check-1", "25 of its 30 places are outlined.")
	wantCount(t, page, ".outline", 26)
	wantCount(t, page, "#check-3 a, #check-4 a", 0)
}

func TestEachPictureIsEmbeddedOnceAndUnchanged(t *testing.T) {
	p := failing()
	p.Steps[1].Picture, p.Steps[0].Picture = p.Steps[2].Picture, "final.png"
	html := p.html()
	if n := strings.Count(html, `"data:image/png;base64,`+base64.StdEncoding.EncodeToString(shopPNG)+`"`); n != 3 {
		t.Errorf("found %d pictures, want the page, the step's and the close-up", n)
	}
	sound := `[...document.images].every(i => i.naturalWidth === 1280) &&
		[...document.querySelectorAll('a[href^="#"]')].every(a => document.getElementById(a.hash.slice(1)))`
	if must(open(t, html, desktop).Evaluate(sound)) != true {
		t.Error("a picture does not load, or a link leads nowhere")
	}
}

func TestPageTextStaysText(t *testing.T) {
	for _, s := range []string{`"'></title></pre><img id=x src=/x><script>1</script>`, "javascript:void(0)", "file:///report", "//shop.test/"} {
		for _, html := range []string{saying(s).html(), saying(s).card(nil)} {
			page := open(t, html, desktop)
			wantText(t, page, "header", s)
			wantCount(t, page, `#x, script, a:not([href^="#"])`, 0)
		}
	}
	wantText(t, open(t, saying("a\u202eb\x00שלום").html(), desktop), ".name", `a\u202eb\u0000שלום`)
}

func TestQuotedTextKeepsItsDirection(t *testing.T) {
	page := open(t, saying(`text "שלום!" in "a\"b" and "`).html(), desktop)
	wantText(t, page, "#check-1 .strong", `text "שלום!" in "a\"b" and "`)
	wantText(t, page, "#check-1 .strong bdi:dir(rtl)", "שלום!")
	wantText(t, page, "#check-1 .strong bdi:dir(ltr)", `a\"b`)
}

func TestPolicyForbidsTheNetwork(t *testing.T) {
	for _, html := range []string{passing().html(), passing().card(shopPNG)} {
		edited := strings.Replace(html, "</main>", `<img src="/x"><script>document.body.remove()</script></main>`, 1)
		wantCount(t, open(t, edited, desktop), "body", 1)
	}
}

func TestNothingOverflowsAPhone(t *testing.T) {
	const overflows = `[...document.querySelectorAll('body *')]
		.filter(e => e.getBoundingClientRect().right > innerWidth + 1).map(e => e.tagName).join()`
	for _, s := range []string{"https://shop.test/" + strings.Repeat("w", 4000), strings.Repeat("تم تأكيد الطلب ", 30)} {
		page := open(t, saying(s).html(), phone)
		check(page.Locator("summary").Click())
		if got := must(page.Evaluate(overflows)); got != "" {
			t.Errorf("these reach past the screen: %v", got)
		}
	}
}

func TestDarkOnScreenButNotOnPaper(t *testing.T) {
	page := open(t, failing().html(), playwright.BrowserNewPageOptions{ColorScheme: playwright.ColorSchemeDark})
	const paper = `getComputedStyle(document.body).backgroundColor`
	screen := must(page.Evaluate(paper))
	check(page.EmulateMedia(playwright.PageEmulateMediaOptions{Media: playwright.MediaPrint}))
	if printed := must(page.Evaluate(paper)); screen != "rgb(18, 22, 28)" || printed != "rgb(255, 255, 255)" {
		t.Errorf("the background is %v on a dark screen and %v in print", screen, printed)
	}
	wantText(t, page, "details", "Order confirmed")
}

func TestCardFitsWhateverItHolds(t *testing.T) {
	crowded := saying(strings.Repeat("long\nword", 400))
	for range 10 {
		crowded.Assertions = append(crowded.Assertions, crowded.Assertions[2])
	}
	for _, html := range []string{passing().card(shopPNG), broken().card(nil), crowded.card(tallPNG)} {
		page := open(t, html, playwright.BrowserNewPageOptions{Viewport: &playwright.Size{Width: 1200, Height: 200}})
		size := must(page.Evaluate(`[document.documentElement.scrollWidth, document.documentElement.scrollHeight]`)).([]any)
		if size[0] != 1200 || size[1].(int) > 1600 {
			t.Errorf("the card measures %v", size)
		}
	}
	page := open(t, huge().card(shopPNG), desktop)
	wantText(t, page, "header", "Failed", "4 Mar 2026, 10:30:00 UTC", "https://shop.test/cart", "10 of 1000 checks failed.")
	wantText(t, page, "li:first-child", `text "Row 100" it is not in the page Failed`)
	wantText(t, page, "ul", "993 more checks not shown: 3 failed, 990 passed.")
}

func TestErrorsAreReturned(t *testing.T) {
	p := passing()
	r, w := io.Pipe()
	check(r.Close())
	if err := htmlreport.Write(w, p.Report, p.files); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("writing to a closed pipe gave %v", err)
	}
	delete(p.files, "final.png")
	if err := htmlreport.Write(io.Discard, p.Report, p.files); err == nil || !strings.Contains(err.Error(), `"final.png"`) {
		t.Errorf("a missing picture gave %v", err)
	}
}

func BenchmarkWrite(b *testing.B) {
	heavy := passing()
	heavy.files["final.png"] = make([]byte, 20<<20)
	for name, p := range map[string]proof{"typical": failing(), "1000 checks": huge(), "20 MiB picture": heavy} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check(htmlreport.Write(io.Discard, p.Report, p.files))
			}
		})
	}
}
