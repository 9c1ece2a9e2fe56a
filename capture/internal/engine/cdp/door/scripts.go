package door

import (
	"bytes"
	"encoding/json"
	"strings"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// ScriptName is what every script of an agent's is called in a stack. The witness tells them from the site's by it.
const ScriptName = "agent-script"

// scriptParameters names, for each method that runs a script, the parameter that holds it.
var scriptParameters = map[string]string{
	"Runtime.evaluate": "expression", "Runtime.compileScript": "expression", "Runtime.callFunctionOn": "functionDeclaration",
	"Debugger.evaluateOnCallFrame": "expression", "Page.addScriptToEvaluateOnNewDocument": "source",
	"Page.addScriptToEvaluateOnLoad": "scriptSource", "Page.reload": "scriptToEvaluateOnLoad",
}

// nameScript ends the script of a call with its name, and reports whether there is one. Of several names, the last counts.
func nameScript(m *call) bool {
	key, runs := scriptParameters[m.Method]
	var params map[string]json.RawMessage
	if !runs || json.Unmarshal(m.Params, &params) != nil || len(params[key]) <= len(`""`) || params[key][0] != '"' {
		return false
	}
	// The text is not decoded, since Go would replace half a surrogate pair.
	params[key] = append(bytes.TrimSuffix(params[key], []byte(`"`)), `\n//# sourceURL=`+ScriptName+`\n"`...)
	m.Params, _ = json.Marshal(params)
	return true
}

func isScriptAddress(address string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(address)), "javascript:")
}

// witnessFutureWorlds has the witness run first in each isolated world that a start-up script of the client's will make.
func (c *client) witnessFutureWorlds(m call) {
	var p struct {
		WorldName      string
		RunImmediately bool
	}
	if m.Method == "Page.addScriptToEvaluateOnNewDocument" && json.Unmarshal(m.Params, &p) == nil && p.WorldName != "" {
		params, _ := json.Marshal(devtools.Params{"source": c.door.witness, "worldName": p.WorldName, "runImmediately": p.RunImmediately})
		c.send(call{SessionID: m.SessionID, Method: m.Method, Params: params})
	}
}

// witnessNewWorld starts the witness in an isolated world that the client has made, before the client is told that it has.
func (c *client) witnessNewWorld(answered call, answer devtools.Message) {
	var created struct{ ExecutionContextID int }
	if answered.Method == "Page.createIsolatedWorld" && json.Unmarshal(answer.Result, &created) == nil {
		params, _ := json.Marshal(devtools.Params{"expression": c.door.witness, "contextId": created.ExecutionContextID})
		c.send(call{SessionID: answered.SessionID, Method: "Runtime.evaluate", Params: params})
	}
}
