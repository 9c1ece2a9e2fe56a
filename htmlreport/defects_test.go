package htmlreport_test

import (
	"testing"

	"github.com/mxschmitt/playwright-go"

	"browserproof/schema"
)

func TestEachDefectStandsBesideItsCloseUp(t *testing.T) {
	const markup = "<img src=x>"
	p := passing()
	p.addPicture("d.png", "close-up", flatPNG(420, 140, 200))
	found := &schema.Inspection{More: 3, Defects: []schema.Defect{
		{Kind: "leftover-text", Message: markup, Selector: markup,
			Place: &schema.Place{Picture: "final.png", X: 10, Y: 10, Width: 40, Height: 20}, CloseUp: &schema.Place{Picture: "d.png", X: 190, Y: 60, Width: 40, Height: 20}},
		{Kind: "covered-control", Message: "it has gone since"},
	}}
	p.Verdict, p.Assertions[0] = schema.VerdictFailed, schema.Result{Status: "failed", Observation: schema.Observation{Inspection: found}}
	page := open(t, p.html(), playwright.BrowserNewPageOptions{})
	wantText(t, page, "#why", "5 defects (leftover-text, covered-control). The first: "+markup)
	wantText(t, page, "#check-1 .findings", "1-1", markup, "Show in the page", "it has gone since", "3 more defects")
	wantCount(t, page, "#check-1 .findings img", 1)
	wantCount(t, page, "#check-1 .findings .outline", 1)
	wantCount(t, page, `img[width="420"]`, 1)
}
