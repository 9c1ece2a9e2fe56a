package bidi

import (
	"context"
	"encoding/json"
	"errors"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// readInternals relies on preload.js, since the protocol has no accessibility tree to ask.
const readInternals = `function () {
	return JSON.stringify({value: (` + engine.ValueProperty + `).call(this), states: this[Symbol.for("browserproof states")]?.() ?? {}});
}`

func (r *realm) Internals(ctx context.Context, method string, args ...any) (internals engine.Internals, err error) {
	element, err := r.invoke(ctx, "(element) => element", method, args)
	if err != nil {
		return internals, err
	}
	value, err := r.tab.callFunction(ctx, wire.Params{"context": r.frameID}, readInternals, wire.Params{"this": nodeArgument(element)})
	if _, thrown := errors.AsType[*engine.ScriptError](err); err != nil && !thrown {
		return internals, err
	}
	// The page's own code has a part in the answer. One that it spoils tells nothing.
	_ = json.Unmarshal([]byte(valueOf[string](value)), &internals)
	return internals, nil
}
