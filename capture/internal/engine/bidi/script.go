package bidi

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// sandboxName names the isolated world that our scripts run in.
const sandboxName = "browserproof"

// isolatedIn is the target for our world in whichever document a frame has.
func isolatedIn(frameID string) wire.Params {
	return wire.Params{"context": frameID, "sandbox": sandboxName}
}

// A remoteValue is a JavaScript value as the protocol describes it. Handle refers to an object
// in one world, and SharedID to a node in all the worlds of its document.
type remoteValue struct {
	Type, Handle, SharedID string
	Value                  json.RawMessage
}

// valueOf decodes what the protocol gives as a value's own. What does not fit T is left at its zero value.
func valueOf[T any](v remoteValue) (value T) {
	_ = json.Unmarshal(v.Value, &value)
	return value
}

func textArgument(text string) wire.Params { return wire.Params{"type": "string", "value": text} }

func nodeArgument(v remoteValue) wire.Params { return wire.Params{"sharedId": v.SharedID} }

// callFunction calls a function in a world, and waits for it. more has the command's other parameters.
func (t *tab) callFunction(ctx context.Context, target wire.Params, function string, more wire.Params) (remoteValue, error) {
	params := wire.Params{"target": target, "functionDeclaration": function, "awaitPromise": true, "serializationOptions": wire.Params{"maxObjectDepth": 0}}
	maps.Copy(params, more)
	var evaluation struct {
		Type             string
		Result           remoteValue
		ExceptionDetails struct{ Text string }
	}
	if err := t.call(ctx, "script.callFunction", params, &evaluation); err != nil {
		return remoteValue{}, asChange(err)
	}
	switch firstLine, _, _ := strings.Cut(evaluation.ExceptionDetails.Text, "\n"); {
	case evaluation.Type == "success":
		return evaluation.Result, nil
	case firstLine == "Error: PageChanged": // our scripts throw that to ask for another look
		return remoteValue{}, engine.ErrChanged
	default:
		return remoteValue{}, &engine.ScriptError{Message: firstLine}
	}
}

// asChange turns the browser's refusal of a call into [engine.ErrChanged]: it refuses when a document or a node is gone.
func asChange(err error) error {
	if wire.Refusal(err) != nil {
		return fmt.Errorf("%w (%w)", engine.ErrChanged, err)
	}
	return err
}
