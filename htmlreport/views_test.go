package htmlreport_test

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

func flatPNG(width, height int, grey uint8) []byte {
	var b bytes.Buffer
	check(png.Encode(&b, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.Gray{Y: grey}})))
	return b.Bytes()
}

// replayed has three frames, of which the last is the final page.
func replayed(text string) proof {
	p := passing()
	in := func(picture string, x int) *schema.Place {
		return &schema.Place{Picture: picture, X: x, Y: 72, Width: 128, Height: 36}
	}
	p.Steps = []schema.StepResult{{Status: "passed", Summary: "fill Name", AtMs: 90, DurationMs: 90}, {Status: "passed", Summary: "click Pay", AtMs: 200, DurationMs: 90}}
	p.Timeline = []schema.Event{
		{AtMs: 10, Kind: "navigation", Text: "https://shop.test/cart"},
		{AtMs: 90, Kind: "action", Text: "fill Name", Value: text, Before: "1.png", After: "2.png", TargetBefore: in("1.png", 128), TargetAfter: in("2.png", 128)},
		{AtMs: 100, Kind: "frame", Picture: "1.png"},
		{AtMs: 200, Kind: "action", Text: "click Pay", Before: "2.png", After: "3.png", TargetBefore: in("2.png", 640)}, {AtMs: 230, Kind: "frame", Picture: "2.png"},
		{AtMs: 400, Kind: "error", Text: text, After: "3.png"}, {AtMs: 900, Kind: "frame", Picture: "3.png"},
	}
	p.addPicture("1.png", "frame", flatPNG(1280, 720, 1))
	p.addPicture("2.png", "frame", flatPNG(1280, 720, 2))
	p.addPicture("3.png", "frame", shopPNG)
	return p
}

func compared(baselineWidth int) proof {
	p := passing()
	v := &schema.Visual{ActualPicture: "a.png", BaselinePicture: "b.png"}
	p.addPicture("a.png", "actual", flatPNG(400, 200, 255))
	p.addPicture("b.png", "baseline", flatPNG(baselineWidth, 200, 0))
	if baselineWidth == 400 {
		v.DiffPixels, v.MoreRegions = 9, 4
		v.Regions = []schema.Place{{Picture: "a.png", X: 100, Y: 50, Width: 20, Height: 10}}
	}
	v.DiffPicture = "d.png"
	p.addPicture("d.png", "diff", flatPNG(baselineWidth, 200, 99))
	p.Verdict, p.Assertions[0] = schema.VerdictFailed, schema.Result{Status: "failed", Observation: schema.Observation{Visual: v}}
	return p
}

func TestEachEntryOfTheReplayShowsItsOwnResult(t *testing.T) {
	p := replayed("Ann")
	page := open(t, p.html(), desktop)
	const shown = `stage => [stage.querySelector('img')?.src.split(',')[1] ?? '', ...[...stage.querySelectorAll('.outline')].map(o => o.style.left)].join(' ')`
	for _, c := range []struct{ click, key, position, caption, after, before string }{
		{"", "", "2 of 5. Step 1: fill Name with Ann", "After step 1", "2.png 10%", "1.png 10%"},
		{"button:text('Previous')", "", "1 of 5. Navigation: https://shop.test/cart", "No picture shows this moment.", "", ""},
		{"", "ArrowLeft", "1 of 5", "No picture", "", ""},
		{"button:has-text('Step 2')", "", "3 of 5. Step 2: click Pay", "After step 2", "3.png", "2.png 50%"},
		{"", "ArrowDown", "4 of 5. Error: Ann", "After this error", "3.png", ""},
		{"", "Home", "1 of 5", "No picture", "", ""},
	} {
		if c.click != "" {
			check(page.Locator(c.click).Click())
		} else if c.key != "" {
			check(page.Keyboard().Press(c.key))
		}
		wantText(t, page, ".position", c.position)
		wantText(t, page, ".stage.result", c.caption)
		for stage, want := range map[string]string{".stage.result": c.after, ".stage.start": c.before} {
			name, _, _ := strings.Cut(want, " ")
			if got := must(page.Locator(stage).Evaluate(shown, nil)); got != strings.Replace(want, name, base64.StdEncoding.EncodeToString(p.files[name]), 1) {
				t.Errorf("at %s, %s does not show %q", c.position, stage, want)
			}
		}
	}
	wantCount(t, page, "#close-ups", 0)
}

func TestAFailedRunOpensAtItsFailure(t *testing.T) {
	stuck, failed := replayed("an unrelated error"), replayed("an unrelated error")
	stuck.Verdict, stuck.Steps[1].Status, stuck.Steps[1].Error = schema.VerdictFailed, "failed", "it is covered"
	failed.Verdict, failed.Assertions[1].Status, failed.Assertions[1].Error = schema.VerdictFailed, "failed", "it is blurred"
	page := open(t, stuck.html(), desktop)
	wantText(t, page, ".replay", "3 of 5. Step 2: click Pay ✗ it is covered", "Where step 2 stopped", "Before step 2")
	page = open(t, failed.html(), desktop)
	wantText(t, page, ".position", `5 of 5. End`, `Check 2, text "Checkout": it is blurred`)
	wantCount(t, page, ".stage.result .outline.failed", 1)
	if list, row := boxOf(page, ".events"), boxOf(page, "[aria-current]"); row.Y+row.Height > list.Y+list.Height+1 {
		t.Errorf("the failure, at %v, is scrolled out of the list at %v", row, list)
	}
}

func TestNoTextOfTheReplayIsCutOffOnAPhone(t *testing.T) {
	const cutOff = `[...document.querySelectorAll('.replay *')].filter(e => e.checkVisibility() &&
		(e.getBoundingClientRect().right > innerWidth || getComputedStyle(e).overflow !== 'visible' && (e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight))).map(e => e.className).join()`
	if got := must(open(t, replayed(strings.Repeat("long words ", 25)).html(), phone).Evaluate(cutOff)); got != "" {
		t.Errorf("these are cut off: %v", got)
	}
}

func TestViewsReadWithoutScriptsAndInPrint(t *testing.T) {
	for _, options := range []playwright.BrowserNewPageOptions{noScripts, desktop} {
		replay, pair := open(t, replayed("it threw").html(), options), open(t, compared(400).html(), options)
		for _, page := range []playwright.Page{replay, pair} {
			if options.JavaScriptEnabled == nil {
				check(page.EmulateMedia(playwright.PageEmulateMediaOptions{Media: playwright.MediaPrint}))
			}
			wantCount(t, page, ".controls:visible, .stage:visible, .slider:visible", 0)
		}
		wantText(t, replay, ".events", "200 ms Step 2 click Pay Before: frame 2 After: frame 3 400 ms Error it threw")
		wantCount(t, replay, ".frames figure:visible", 3)
		wantText(t, pair, ".comparison", "1 changed region. The list was cut, and leaves out 4 more.", "Baseline b.png", "Actual a.png", "Difference, in red")
		if left, right := boxOf(pair, ".baseline img"), boxOf(pair, ".actual img"); left.X+left.Width > right.X {
			t.Errorf("the baseline at %v overlaps the actual picture at %v", left, right)
		}
	}
}

func TestViewsEmbedEachPictureOnce(t *testing.T) {
	same := compared(500)
	same.Pictures = same.Pictures[:len(same.Pictures)-1] // Equal pictures have no difference to show.
	same.files["b.png"] = same.files["a.png"]
	for _, p := range []proof{replayed(""), compared(400), same} {
		html := p.html()
		for _, picture := range p.Pictures {
			if n := strings.Count(html, base64.StdEncoding.EncodeToString(p.files[picture.Path])); n != 1 {
				t.Errorf("%s is embedded %d times", picture.Path, n)
			}
		}
	}
}

func TestSliderFollowsThePointer(t *testing.T) {
	page := open(t, compared(400).html(), desktop)
	sides := page.Locator(".sides")
	check(sides.Click(playwright.LocatorClickOptions{Position: &playwright.Position{X: 320, Y: 100}}))
	shot := must(png.Decode(bytes.NewReader(must(sides.Screenshot()))))
	left, _, _, _ := shot.At(310, 150).RGBA()
	right, _, _, _ := shot.At(330, 150).RGBA()
	if left != 0 || right != math.MaxUint16 {
		t.Errorf("the divider has %d on its left and %d on its right, want the black baseline and the white actual", left, right)
	}
	if img, mark := boxOf(page, ".actual img"), boxOf(page, ".actual .region"); mark.X-img.X != 100 || mark.Y-img.Y != 50 {
		t.Errorf("the region is marked at %v in %v", mark, img)
	}
}

func TestDifferentSizesKeepOneScale(t *testing.T) {
	page := open(t, compared(800).html(), phone)
	wantText(t, page, ".comparison", "The sizes differ: the actual picture is 400 px narrower.", "stripes mark", "Baseline 800 × 200", "Actual 400 × 200")
	if base, actual := boxOf(page, ".baseline img"), boxOf(page, ".actual img"); base.Width/2 != actual.Width {
		t.Errorf("the baseline is drawn %d px wide, and the actual picture %d px", base.Width, actual.Width)
	}
}

func scanned(text string) proof {
	p := passing()
	alt := schema.Finding{Rule: "image-alt", Impact: "critical", Help: "Images need text", HelpURL: "https://help.test/alt", Element: "<img>", Place: &payBox}
	odd := schema.Finding{Rule: text, Impact: text, Help: text, HelpURL: text, Element: text, Selector: text, Summary: text}
	p.Assertions[0] = schema.Result{Status: "failed", Actual: "violations: 5", Error: "violations: 5\nimage-alt", Observation: schema.Observation{
		Scan: &schema.Scan{Violations: []schema.Finding{alt, alt}, MoreViolations: 3, Undecided: []schema.Finding{odd}},
	}}
	return p
}

func TestFindings(t *testing.T) {
	page := open(t, scanned("contrast").html(), noScripts)
	wantText(t, page, "#check-1", "Why 5 violations: Images need text", "A clean scan is not conformance")
	wantText(t, page, ".violations", "Impact: critical Rule: image-alt How to fix it 1-1 <img>", "1-2 <img>", "The list was cut: 3 more findings")
	wantText(t, page, ".undecided", "1 finding for a person to judge", "Rule: contrast", "Not in the pictures")
	wantCount(t, page, `.scan a[href="https://help.test/alt"]`, 1)
	check(page.Locator(".element a").First().Click())
	wantText(t, page, ".numbers:has(+ :target)", "1-1 ✗ 1-2 ✗")
}

func TestTextInViewsStaysText(t *testing.T) {
	for _, s := range []string{`"'></script><img id=x src=/x>`, "javascript:void(0)", "http://help.test/"} {
		page := open(t, scanned(s).html(), desktop)
		wantText(t, page, ".undecided", s)
		wantCount(t, page, "#x, .undecided a", 0)
		edited := strings.Replace(replayed(s).html(), "</main>", `<script>document.body.remove()</script></main>`, 1)
		page = open(t, edited, desktop)
		check(page.Locator(".events .failed button").Click())
		wantText(t, page, ".position", s)
		wantCount(t, page, "#x", 0)
	}
}

func TestHeaderSaysWhoHeldTheBrowser(t *testing.T) {
	lent, driven := passing(), passing()
	lent.Browser.Reached, lent.Browser.Agent = "lent", &schema.Agent{Command: []string{"bot", "pay <b>"}, ExitCode: new(7), DurationMs: 40}
	driven.Browser.Reached, driven.ClaimFrom = "driven", "agent"
	wantText(t, open(t, lent.html(), desktop), "header", "lent to an agent", "bot 'pay <b>'", "code 7 after 40 ms; its exit code decides nothing", "from the file checkout.json")
	wantText(t, open(t, driven.html(), desktop), "header", "driven by an agent through browserproof's MCP tools", "made by the agent itself")
}

func TestAFailureSaysItsSentenceOnce(t *testing.T) {
	p := passing()
	p.Assertions = []schema.Result{
		{Status: "failed", Actual: "it is not in the page", Error: "it is not in the page"},
		{Status: "failed", Actual: "9 pixels differ", Error: "9 pixels differ, and 0 may"},
		{Status: "failed", Actual: "2 seen", Error: "but it does hold: 2 seen"},
		{Status: "failed", Actual: "5", Error: "it is over 50"},
		{Status: "failed", Actual: "not in the page", Error: `it is not in the page; the nearest is "Paid"`},
		{Status: "failed", Actual: `The "Shop"`, Error: `it is "The \"Shop\""`},
	}
	page := open(t, p.html(), desktop)
	wantCount(t, page, "dt:text('Observed')", 1)
	wantText(t, page, "#check-4", "Observed 5 Why it is over 50")
}
