package htmlreport_test

import (
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

func TestNumbersCoverNeitherThePictureNorEachOther(t *testing.T) {
	crowded := passing()
	for i := range 12 {
		for _, y := range []int{0, 700} {
			place := schema.Place{Picture: "final.png", X: i * 100, Y: y + i, Width: 100, Height: 20}
			crowded.Assertions = append(crowded.Assertions, schema.Result{Status: "failed", Observation: seenAt(place)})
		}
	}
	const misplaced = `() => {
		const img = document.querySelector('#page img').getBoundingClientRect(), frame = document.querySelector('#page .frame');
		const {left, top} = frame.getBoundingClientRect();
		let bottom = top;
		return [...frame.querySelectorAll('.numbers b')].filter(b => {
			const box = b.getBoundingClientRect(), above = bottom;
			bottom = box.bottom;
			return box.right > img.left || box.left < left - 1 || box.top < above - 1;
		}).length;
	}`
	for _, c := range []struct {
		proof   proof
		options playwright.BrowserNewPageOptions
	}{{crowded, desktop}, {crowded, phone}, {huge(), desktop}} {
		if got := must(open(t, c.proof.html(), c.options).Evaluate(misplaced)); got != 0 {
			t.Errorf("%v of %d numbers cover something", got, len(c.proof.Assertions))
		}
	}
	page := open(t, failing().html(), desktop)
	if number, outline := boxOf(page, ".numbers:has(+ .failed)"), boxOf(page, ".outline.failed"); number.Y != outline.Y {
		t.Errorf("a number with room is at %v, and its outline at %v", number, outline)
	}
}

func TestOutlinesTurnOffAndAPictureOpensWithoutScripts(t *testing.T) {
	page := open(t, failing().html(), playwright.BrowserNewPageOptions{JavaScriptEnabled: new(false), Viewport: phone.Viewport})
	wantCount(t, page, "#page .outline:visible, #page .numbers:visible", 4)
	check(page.Locator("#page .outlines").Press("Space"))
	wantCount(t, page, "#page .outline:visible, #page .numbers:visible", 0)
	for _, enlarge := range []func() error{
		func() error { return page.Locator("#page img").Click() },
		func() error { return page.Locator("#page .tools button").Press("Enter") },
	} {
		check(enlarge())
		if got := boxOf(page, "#page img").Width; got != 1280 {
			t.Errorf("the open picture is %d px wide", got)
		}
		wantCount(t, page, ".close:visible:focus", 1)
		check(page.Keyboard().Press("Escape"))
		wantCount(t, page, ".close:visible", 0)
	}
}

func TestAComparisonSaysWhatToDoNext(t *testing.T) {
	const command = "browserproof run 'qa/my cart.yaml' --update-baselines --env staging"
	changed, unwanted, written, mixed := compared(400), compared(400), compared(400), compared(400)
	changed.SpecFile, changed.Inputs.Environment = "qa/my cart.yaml", "staging"
	unwanted.Assertions[0].Assertion = []byte(`{"type": "screenshot", "not": true}`)
	for _, p := range []proof{written, mixed} {
		p.Assertions[0].Status, p.Assertions[0].Observation.Visual.Written = "unchecked", true
	}
	mixed.Assertions[1].Status = "failed"
	page := open(t, changed.html(), desktop)
	wantText(t, page, "#why", command)
	wantText(t, page, "#check-1", command)
	wantCount(t, open(t, unwanted.html(), desktop), "text=--update-baselines", 0)
	wantText(t, open(t, written.html(), desktop), "header, #why", "Baseline written", "wrote 1 baseline, so it proves nothing yet", "What to do next")
	wantText(t, open(t, mixed.html(), desktop), "h1", "Failed")
}
