package door

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/peer"
	"browserproof/schema"
)

func TestWhoIsLetIn(t *testing.T) {
	for _, c := range []struct {
		who             peer.Kind
		hasToken, letIn bool
	}{
		{peer.Ours, true, true}, {peer.Ours, false, true},
		{peer.Stranger, true, false}, {peer.Stranger, false, false},
		{peer.Unknown, true, true}, {peer.Unknown, false, false},
	} {
		if why := refusal(httptest.NewRequest(http.MethodGet, "http://127.0.0.1:9222/json", nil), c.who, c.hasToken); (why == "") != c.letIn {
			t.Errorf("%+v: the refusal is %q", c, why)
		}
	}
}

func TestAWrappedCallIsInspectedToo(t *testing.T) {
	var events []engine.Event
	c := &client{door: &Door{emit: func(e engine.Event) { events = append(events, e) }}}
	m := call{Method: "Target.sendMessageToTarget", Params: []byte(`{"sessionId": "S", "message": "{\"id\": 3, \"method\": \"Runtime.evaluate\", \"params\": {\"expression\": \"1\"}}"}`)}
	if err := c.inspect(&m, targetInfo{}); err != nil || !strings.Contains(string(m.Params), "sourceURL="+ScriptName) {
		t.Errorf("the call became %s: %v", m.Params, err)
	}
	if len(events) != 1 || events[0] != (engine.PowerUsed{Power: schema.PowerScripts}) {
		t.Errorf("the events are %+v", events)
	}
}

func TestNamingKeepsAScriptAsItIs(t *testing.T) {
	m := call{Method: "Runtime.evaluate", Params: []byte(`{"expression": "\"\ud83d\""}`)}
	if want := `{"expression":"\"\ud83d\"\n//# sourceURL=agent-script\n"}`; !nameScript(&m) || string(m.Params) != want {
		t.Errorf("got %s, want %s", m.Params, want)
	}
}
