package bidi

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/bidi/wire"
)

// A realm is our script in the isolated world of one document.
type realm struct {
	tab             *tab
	script, frameID string
	// handle refers to the script's object. No other document knows it, so no call can reach the wrong one.
	handle    string
	libraries engine.Libraries
	// searching is true while closed shadow roots are searched for, and stays so if that is cut short.
	searching atomic.Bool
}

func (t *tab) Isolate(ctx context.Context, script string) (engine.Realm, error) {
	return t.realmOf(ctx, t.id, script)
}

// realmOf returns the realm of a frame's current document, and makes it if there is none yet.
func (t *tab) realmOf(ctx context.Context, frameID, script string) (engine.Realm, error) {
	t.mu.Lock()
	r := t.realms[frameID]
	t.mu.Unlock()
	if r != nil {
		if _, err := r.apply(ctx, "() => {}"); err == nil {
			return r, nil
		}
	}
	r, err := t.newRealm(ctx, frameID, script)
	if err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.realms[frameID] = r
	return r, nil
}

func (t *tab) newRealm(ctx context.Context, frameID, script string) (*realm, error) {
	object, err := t.callFunction(ctx, isolatedIn(frameID), "() => ("+script+")", wire.Params{"resultOwnership": "root"})
	return &realm{tab: t, script: script, frameID: frameID, handle: object.Handle, libraries: engine.Libraries{}}, err
}

// apply calls function with the script's object as this. Of a list that it returns, the items are described too.
func (r *realm) apply(ctx context.Context, function string, arguments ...wire.Params) (remoteValue, error) {
	return r.tab.callFunction(ctx, isolatedIn(r.frameID), function, wire.Params{
		"this": wire.Params{"handle": r.handle}, "arguments": append([]wire.Params{}, arguments...), "serializationOptions": wire.Params{"maxObjectDepth": 1},
	})
}

// invocation names the class of a PageChanged, which the protocol's account of an exception leaves out.
const invocation = `async function (method, encoded) {
	try {
		return (%s)(await this[method](...JSON.parse(encoded)));
	} catch (thrown) {
		throw thrown?.constructor?.name === "PageChanged" ? new Error("PageChanged") : thrown;
	}
}`

// invoke calls a method, and returns what the JavaScript function convert makes of its value.
// One JSON text travels far faster than the protocol's own encoding of an object.
func (r *realm) invoke(ctx context.Context, convert, method string, args []any) (remoteValue, error) {
	encoded, err := json.Marshal(append([]any{}, args...))
	if err != nil {
		return remoteValue{}, err
	}
	return r.apply(ctx, fmt.Sprintf(invocation, convert), textArgument(method), textArgument(string(encoded)))
}

func (r *realm) Call(ctx context.Context, result any, method string, args ...any) error {
	value, err := r.invoke(ctx, "(value) => JSON.stringify(value ?? null)", method, args)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal([]byte(valueOf[string](value)), result)
}

func (r *realm) Frame(ctx context.Context, method string, args ...any) (engine.Realm, error) {
	value, err := r.invoke(ctx, "(owner) => owner.contentWindow ?? owner", method, args)
	id := valueOf[struct{ Context string }](value).Context
	if err == nil && value.Type == "node" {
		id, err = r.frameOwnedBy(ctx, value)
	}
	if err != nil || id == "" {
		return nil, err
	}
	return r.tab.realmOf(ctx, id, r.script)
}

// frameOwnedBy is for an element that does not tell its window, as an <embed> does not. It returns "" if there is none.
func (r *realm) frameOwnedBy(ctx context.Context, owner remoteValue) (string, error) {
	for _, id := range r.tab.context.childrenOf(r.frameID) {
		var found struct{ Nodes []remoteValue }
		locator := wire.Params{"type": "context", "value": wire.Params{"context": id}}
		if err := r.tab.call(ctx, "browsingContext.locateNodes", wire.Params{"context": r.frameID, "locator": locator}, &found); err != nil {
			return "", asChange(err)
		}
		if len(found.Nodes) > 0 && found.Nodes[0].SharedID == owner.SharedID {
			return id, nil
		}
	}
	return "", nil
}

func (r *realm) Load(ctx context.Context, name string, source func() (string, error)) error {
	return r.libraries.Load(name, source, func(function string) error {
		_, err := r.apply(ctx, function)
		return err
	})
}
