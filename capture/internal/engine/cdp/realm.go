package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// worldName names the isolated world that our scripts run in.
const worldName = "browserproof"

// A realm is our script in the isolated world of one document.
type realm struct {
	tab       *tab
	session   devtools.Session
	script    string
	frameID   string
	contextID int
	// Calls go through these ids and not through contextID, whose number can
	// come to mean a world of the page's own after a navigation.
	object, document objectID
	libraries        engine.Libraries
}

// An objectID refers to a value in a realm.
type objectID string

type evaluation struct {
	Result struct {
		Value    string
		ObjectID objectID
	}
	ExceptionDetails *struct {
		Exception struct{ ClassName, Description string }
	}
}

func (t *tab) Isolate(ctx context.Context, script string) (engine.Realm, error) {
	return t.realmOf(ctx, t.session, t.id, script)
}

// realmOf returns the realm of a frame's current document, and makes it if there is none yet.
func (t *tab) realmOf(ctx context.Context, session devtools.Session, frameID, script string) (engine.Realm, error) {
	t.mu.Lock()
	r := t.realms[frameID]
	if own, ok := t.frameSessions[frameID]; ok {
		session = own
	}
	t.mu.Unlock()
	if r != nil && r.isAlive(ctx) {
		return r, nil
	}
	r = &realm{tab: t, session: session, script: script, frameID: frameID, libraries: engine.Libraries{}}
	if err := r.create(ctx); err != nil {
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.realms[frameID] = r
	return r, nil
}

// objectGroup holds the page's objects that we refer to, so that they can be let go together.
// Each frame has its own, since frames that share a session are read at the same time.
func (r *realm) objectGroup() string { return worldName + r.frameID }

// isAlive reports whether the realm's document is still there. It also lets go of the nodes that earlier calls referred to.
func (r *realm) isAlive(ctx context.Context) bool {
	return r.session.Batch(ctx,
		devtools.Call{Method: "Runtime.callFunctionOn", Params: devtools.Params{"objectId": r.object, "functionDeclaration": "() => {}"}},
		devtools.Call{Method: "Runtime.releaseObjectGroup", Params: devtools.Params{"objectGroup": r.objectGroup()}},
	) == nil
}

func (r *realm) create(ctx context.Context) error {
	var created struct{ ExecutionContextID int }
	if err := r.protocol(ctx, "Page.createIsolatedWorld", devtools.Params{"frameId": r.frameID, "worldName": worldName}, &created); err != nil {
		return err
	}
	r.contextID = created.ExecutionContextID
	var object, document evaluation
	err := r.session.Batch(ctx,
		devtools.Call{Method: "Runtime.evaluate", Params: devtools.Params{"expression": r.script, "contextId": r.contextID}, Result: &object},
		devtools.Call{Method: "Runtime.evaluate", Params: devtools.Params{"expression": "window.document", "contextId": r.contextID}, Result: &document},
	)
	r.object, r.document = object.Result.ObjectID, document.Result.ObjectID
	return errors.Join(asChange(err), object.thrown())
}

// asChange turns the browser's refusal of a call into [engine.ErrChanged]: it refuses when a document or a node is gone.
func asChange(err error) error {
	if _, refused := errors.AsType[*devtools.Error](err); refused {
		return fmt.Errorf("%w (%w)", engine.ErrChanged, err)
	}
	return err
}

func (r *realm) protocol(ctx context.Context, method string, params devtools.Params, result any) error {
	return asChange(r.session.Call(ctx, method, params, result))
}

// thrown returns the exception of an evaluation. Our scripts throw a PageChanged to ask for another look.
func (e evaluation) thrown() error {
	switch {
	case e.ExceptionDetails == nil:
		return nil
	case e.ExceptionDetails.Exception.ClassName == "PageChanged":
		return engine.ErrChanged
	}
	firstLine, _, _ := strings.Cut(e.ExceptionDetails.Exception.Description, "\n")
	return &engine.ScriptError{Message: firstLine}
}

// apply calls function with the script's object as this.
func (r *realm) apply(ctx context.Context, function string, args ...any) (e evaluation, err error) {
	arguments := []devtools.Params{}
	for _, arg := range args {
		if id, ok := arg.(objectID); ok {
			arguments = append(arguments, devtools.Params{"objectId": id})
		} else {
			arguments = append(arguments, devtools.Params{"value": arg})
		}
	}
	err = r.protocol(ctx, "Runtime.callFunctionOn", devtools.Params{
		"objectId": r.object, "functionDeclaration": function, "arguments": arguments, "awaitPromise": true, "objectGroup": r.objectGroup(),
	}, &e)
	return e, errors.Join(err, e.thrown())
}

func (r *realm) Call(ctx context.Context, result any, method string, args ...any) error {
	// One JSON text travels far faster than the protocol's own encoding of an object.
	e, err := r.apply(ctx, "async function (m, ...a) { return JSON.stringify(await this[m](...a) ?? null) }", append([]any{method}, args...)...)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal([]byte(e.Result.Value), result)
}

func (r *realm) Frame(ctx context.Context, method string, args ...any) (engine.Realm, error) {
	owner, err := r.apply(ctx, "function (m, ...a) { return this[m](...a) }", append([]any{method}, args...)...)
	if err != nil {
		return nil, err
	}
	var described struct{ Node struct{ FrameID string } }
	if err := r.protocol(ctx, "DOM.describeNode", devtools.Params{"objectId": owner.Result.ObjectID}, &described); err != nil || described.Node.FrameID == "" {
		return nil, err
	}
	return r.tab.realmOf(ctx, r.session, described.Node.FrameID, r.script)
}

func (r *realm) Load(ctx context.Context, name string, source func() (string, error)) error {
	return r.libraries.Load(name, source, func(function string) error {
		_, err := r.apply(ctx, function)
		return err
	})
}
