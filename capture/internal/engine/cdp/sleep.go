package cdp

import (
	"context"
	_ "embed"
	"fmt"
	"strings"
	"time"

	"browserproof/capture/internal/engine/cdp/devtools"
)

//go:embed timers.js
var timersScript string

// timersKey names the symbol under which a page holds the function that timers.js gives it.
const timersKey = "browserproof.sleepsFor"

// countTimers has to run in the page's own world, since no other can see its timers.
var countTimers = devtools.Call{Method: "Page.addScriptToEvaluateOnNewDocument", Params: devtools.Params{
	"source": fmt.Sprintf("(() => {%s\ncountTimers(%q)})()", timersScript, timersKey),
}}

// noteRestlessness looks for the sources of change that no script in the page can see.
func (t *target) noteRestlessness(m devtools.Message) {
	restless := &t.context.interception.restless
	switch m.Method {
	case "Network.webSocketCreated", "Network.webTransportCreated", "Network.eventSourceMessageReceived":
		restless.Store(true)
	case "Network.responseReceived":
		for name := range devtools.ParamsOf[struct {
			Response struct{ Headers map[string]string }
		}](m).Response.Headers {
			if strings.EqualFold(name, "refresh") {
				restless.Store(true)
			}
		}
	}
}

func (t *tab) SleepsFor(ctx context.Context, d time.Duration) bool {
	if t.context.interception.restless.Load() {
		return false
	}
	var answer struct{ Result struct{ Value bool } }
	expression := fmt.Sprintf("globalThis[Symbol.for(%q)](%d)", timersKey, d.Milliseconds())
	err := t.session.Call(ctx, "Runtime.evaluate", devtools.Params{"expression": expression, "returnByValue": true, "silent": true}, &answer)
	return err == nil && answer.Result.Value
}
