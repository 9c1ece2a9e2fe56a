package mcp

import (
	"strings"
	"testing"

	"browserproof/schema"
)

const paid = `"assertions": [{"type": "text", "value": "Paid"}]`

func click(selector string) string { return `{"action": "click", "selector": "` + selector + `"}` }

// outline gives a spec's address, its setup and its steps.
func outline(spec *schema.Spec) string {
	text := spec.URL
	for _, steps := range [][]schema.Step{spec.Setup, spec.Steps} {
		text += " |"
		for _, step := range steps {
			text += " " + strings.TrimSpace(step.Action+" "+step.Selector+step.URL)
		}
	}
	return text
}

func (c *client) wantProved(claim, replay string) {
	c.t.Helper()
	c.call("prove", `{`+paid+`}`, "PASS")
	if gotClaim, gotReplay := outline(c.page.claim.Spec), outline(c.page.replay); gotClaim != claim || gotReplay != replay {
		c.t.Errorf("the claim is\n%s\nand the replay\n%s", gotClaim, gotReplay)
	}
}

func TestAProofThatPassesEndsTheTask(t *testing.T) {
	withOpenPage(t, func(_ *testing.T, c *client) {
		c.call("act", `{"steps": [`+click("#one")+`]}`, "OK")
		c.call("prove", `{"name": "wrong", `+paid+`}`, "FAIL")
		c.call("act", `{"steps": [`+click("#mend")+`]}`, "OK")
		const first, second = "http://shop.test/ | | click #one click #mend", "http://shop.test/orders?q=${x} | | click #two"
		c.wantProved(first, first)
		c.wantProved(first, first) // nothing has been done since
		c.call("act", `{"steps": [`+click("#two")+`]}`, "OK")
		c.wantProved(second, second)
	})
}

func TestALaterTasksReplayStillSignsIn(t *testing.T) {
	withOpenPage(t, func(_ *testing.T, c *client) {
		c.call("act", `{"steps": [{"action": "fill", "selector": "#password", "value": "hunter2"}, `+click("#enter")+`,
			{"action": "resize", "viewport": "mobile"}, `+click("#one")+`]}`, "OK")
		c.call("prove", `{`+paid+`}`, "PASS")
		for _, selector := range []string{"#two", "#three"} {
			c.call("act", `{"steps": [`+click(selector)+`]}`, "OK")
			c.wantProved("http://shop.test/orders?q=${x} | | click "+selector,
				"http://shop.test/ | fill #password click #enter navigate http://shop.test/orders?q=${x} resize | click "+selector)
		}
	})
}

func TestAnAnswerGoesIntoTheClaim(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		if c.call("prove", `{"answer": "12", `+paid+`}`, "PASS"); c.page.claim.Answer == nil || *c.page.claim.Answer != "12" {
			t.Errorf("the answer is %v", c.page.claim.Answer)
		}
	})
}
