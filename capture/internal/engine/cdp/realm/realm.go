// Package realm runs our script in the isolated world of one of Chromium's documents, where the page cannot reach it.
package realm

import (
	"context"
	"errors"
	"strings"

	"github.com/segmentio/encoding/json"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// World names the isolated world that our scripts run in.
const World = "browserproof"

// A Finder returns the realm of a frame that lies in a document of session.
type Finder func(ctx context.Context, session devtools.Session, frameID, script string) (engine.Realm, error)

// A Realm is our script in the isolated world of one document.
type Realm struct {
	findFrame Finder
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

// An Evaluation is the browser's answer to a script.
type Evaluation struct {
	Result struct {
		Value    string
		ObjectID objectID
	}
	ExceptionDetails *struct {
		Exception struct{ ClassName, Description string }
	}
}

// New runs a script in the present document of a frame. The realm's methods call those of the script's value.
func New(ctx context.Context, session devtools.Session, frameID, script string, findFrame Finder) (*Realm, error) {
	r := &Realm{findFrame: findFrame, session: session, script: script, frameID: frameID, libraries: engine.Libraries{}}
	var created struct{ ExecutionContextID int }
	if err := r.protocol(ctx, "Page.createIsolatedWorld", devtools.Params{"frameId": r.frameID, "worldName": World}, &created); err != nil {
		return nil, err
	}
	r.contextID = created.ExecutionContextID
	var object, document Evaluation
	err := r.session.Batch(ctx,
		devtools.Call{Method: "Runtime.evaluate", Params: devtools.Params{"expression": r.script, "contextId": r.contextID}, Result: &object},
		devtools.Call{Method: "Runtime.evaluate", Params: devtools.Params{"expression": "window.document", "contextId": r.contextID}, Result: &document},
	)
	r.object, r.document = object.Result.ObjectID, document.Result.ObjectID
	return r, errors.Join(devtools.AsChange(err), object.thrown())
}

// objectGroup holds the page's objects that we refer to, so that they can be let go together.
// Each frame has its own, since frames that share a session are read at the same time.
func (r *Realm) objectGroup() string { return World + r.frameID }

// IsAlive reports whether the realm's document is still there. It also lets go of the nodes that earlier calls referred to.
func (r *Realm) IsAlive(ctx context.Context) bool {
	return r.session.Batch(ctx,
		devtools.Call{Method: "Runtime.callFunctionOn", Params: devtools.Params{"objectId": r.object, "functionDeclaration": "() => {}"}},
		devtools.Call{Method: "Runtime.releaseObjectGroup", Params: devtools.Params{"objectGroup": r.objectGroup()}},
	) == nil
}

func (r *Realm) protocol(ctx context.Context, method string, params devtools.Params, result any) error {
	return devtools.AsChange(r.session.Call(ctx, method, params, result))
}

// thrown returns the exception of an evaluation. Our scripts throw a PageChanged to ask for another look.
func (e Evaluation) thrown() error {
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
func (r *Realm) apply(ctx context.Context, function string, args ...any) (e Evaluation, err error) {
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

// Call implements [engine.Realm].
func (r *Realm) Call(ctx context.Context, result any, method string, args ...any) error {
	// One JSON text travels far faster than the protocol's own encoding of an object.
	e, err := r.apply(ctx, "async function (m, ...a) { return JSON.stringify(await this[m](...a) ?? null) }", append([]any{method}, args...)...)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal([]byte(e.Result.Value), result)
}

// Frame implements [engine.Realm].
func (r *Realm) Frame(ctx context.Context, method string, args ...any) (engine.Realm, error) {
	owner, err := r.apply(ctx, "function (m, ...a) { return this[m](...a) }", append([]any{method}, args...)...)
	if err != nil {
		return nil, err
	}
	var described struct{ Node struct{ FrameID string } }
	if err := r.protocol(ctx, "DOM.describeNode", devtools.Params{"objectId": owner.Result.ObjectID}, &described); err != nil || described.Node.FrameID == "" {
		return nil, err
	}
	return r.findFrame(ctx, r.session, described.Node.FrameID, r.script)
}

// Load implements [engine.Realm].
func (r *Realm) Load(ctx context.Context, name string, source func() (string, error)) error {
	return r.libraries.Load(name, source, func(function string) error {
		_, err := r.apply(ctx, function)
		return err
	})
}
