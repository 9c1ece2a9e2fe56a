package htmlreport_test

import (
	"strings"
	"testing"

	"browserproof/schema"
)

func TestAFailureShowsTheLinesThatItWasWrittenOn(t *testing.T) {
	p := failing()
	p.Sources = []schema.SourceFile{
		{File: "checkout.json", Lines: strings.Split(strings.Repeat("\n", 11)+"\t{\n\t\t\"type\": \"text\", \"value\": \"<b>\"\n\t},\n\t{}", "\n")},
		{File: "pay.yaml", Lines: []string{"steps:", "  - action: assert", "    assertions:", "      - type: visible", "        name: Pay", "      - {}"}},
	}
	inFlow := &p.Steps[2].Assertions[0]
	inFlow.Status, inFlow.Line, inFlow.Flow = "failed", 7, []schema.Location{{File: "pay.yaml", Line: 4}}
	page := open(t, p.html(), noScripts)
	wantText(t, page, "#why", "4 - type: visible 5 name: Pay Show in the picture pay.yaml:4, used at checkout.json:7", `12 { 13 "type": "text", "value": "<b>" 14 }, Show where`)
	check(page.Locator("#why .source").First().Click())
	wantText(t, page, "#spec :target", "4 - type: visible")
	wantCount(t, page, "#spec .failed", 5)

	p.Sources, p.Assertions[2].Assertion = nil, []byte(`{"type": "text"}`)
	wantText(t, open(t, p.html(), desktop), "#why", `{"type":"text"}`, "checkout.json:12")
}

func TestTheLikelyCauseComesFirstWithItsStack(t *testing.T) {
	p := failing()
	noise := schema.Diagnostic{Kind: "request", Message: "GET https://ads.example/a failed", URL: "https://ads.example/a", AtMs: 20}
	p.Moments[0].Writes = nil
	p.Diagnostics.Records = []schema.Diagnostic{noise, noise, {Kind: "exception", Message: "TypeError: no total", Stack: "at pay (<shop.js>:3:9)", AtMs: 2000}}
	page := open(t, p.html(), desktop)
	wantText(t, page, "#why", "A likely cause the page threw TypeError: no total at pay (<shop.js>:3:9) Waited 10 s 1 other error")
	wantText(t, page, ".diagnostic:first-child", "at pay (<shop.js>:3:9)")
	wantText(t, page, ".diagnostic:nth-child(2):last-child", "2 times in all")
}

func TestDescriptionAndStoryAreShown(t *testing.T) {
	p := passing()
	p.Spec = []byte(`{"description": "A buyer <i>pays</i>.", "story": "SHOP-12", "tags": ["smoke", "cart"]}`)
	page := open(t, p.html(), desktop)
	wantText(t, page, "header", "A buyer <i>pays</i>.", "Story SHOP-12")
	wantText(t, page, "#run", "Tags smoke, cart")
	wantText(t, open(t, p.card(nil), desktop), "header", "SHOP-12")
}
