package realm

import (
	"context"
	"fmt"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// Internals implements [engine.InternalsReader].
func (r *Realm) Internals(ctx context.Context, method string, args ...any) (internals engine.Internals, err error) {
	element, err := r.apply(ctx, "function (m, ...a) { return this[m](...a) }", append([]any{method}, args...)...)
	if err != nil {
		return internals, err
	}
	var described struct{ Node struct{ BackendNodeID int } }
	if err := r.protocol(ctx, "DOM.describeNode", devtools.Params{"objectId": element.Result.ObjectID}, &described); err != nil {
		return internals, err
	}
	var inPage struct{ Object struct{ ObjectID objectID } }
	if err := r.protocol(ctx, "DOM.resolveNode", devtools.Params{"backendNodeId": described.Node.BackendNodeID, "objectGroup": r.objectGroup()}, &inPage); err != nil {
		return internals, err
	}
	var property struct{ Result struct{ Value *string } }
	var tree struct {
		Nodes []struct {
			Properties []struct {
				Name  string
				Value struct{ Value any }
			}
		}
	}
	err = r.session.Batch(ctx,
		devtools.Call{Method: "Runtime.callFunctionOn", Params: devtools.Params{"objectId": inPage.Object.ObjectID, "functionDeclaration": engine.ValueProperty, "silent": true}, Result: &property},
		devtools.Call{Method: "Accessibility.getPartialAXTree", Params: devtools.Params{"backendNodeId": described.Node.BackendNodeID, "fetchRelatives": false}, Result: &tree},
	)
	internals = engine.Internals{Value: property.Result.Value, States: map[string]string{}}
	for _, node := range tree.Nodes {
		for _, p := range node.Properties {
			internals.States[p.Name] = fmt.Sprint(p.Value.Value)
		}
	}
	return internals, devtools.AsChange(err)
}
