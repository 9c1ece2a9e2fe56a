package realm

import (
	"context"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/internal/leaf/limits"
)

// This file finds what no script can: closed shadow roots, and the text of counters and quotes.

type domNode struct {
	BackendNodeID         int
	ShadowRootType        string
	ChildNodeCount        int
	Children, ShadowRoots []domNode
}

// FindClosedRoots implements [engine.Realm].
func (r *Realm) FindClosedRoots(ctx context.Context, method string) error {
	// Markup is far cheaper to get than a tree of nodes, and most pages have no closed root.
	var markup struct{ OuterHTML string }
	err := r.protocol(ctx, "DOM.getOuterHTML", devtools.Params{"objectId": r.document, "includeShadowDOM": true}, &markup)
	if err != nil || !strings.Contains(markup.OuterHTML, `shadowrootmode="closed"`) {
		return err
	}
	return r.walkRoots(ctx, method, devtools.Params{"objectId": r.document})
}

// walkRoots goes down a few levels at a time, since the protocol cannot carry deep nesting.
func (r *Realm) walkRoots(ctx context.Context, method string, start devtools.Params) error {
	start["depth"], start["pierce"] = 40, true
	var described struct{ Node domNode }
	if err := r.protocol(ctx, "DOM.describeNode", start, &described); err != nil {
		return err
	}
	for queue := []domNode{described.Node}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		var err error
		switch {
		case node.ShadowRootType == "user-agent":
			continue
		case node.ChildNodeCount > len(node.Children) && node.BackendNodeID != described.Node.BackendNodeID:
			err = r.walkRoots(ctx, method, devtools.Params{"backendNodeId": node.BackendNodeID})
		case node.ShadowRootType == "closed":
			err = r.passNode(ctx, method, node.BackendNodeID)
		}
		if err != nil {
			return err
		}
		queue = append(append(queue, node.ShadowRoots...), node.Children...)
	}
	return nil
}

// passNode calls a method of the script with a node that the protocol found.
func (r *Realm) passNode(ctx context.Context, method string, backendNodeID int, args ...any) error {
	var resolved struct{ Object struct{ ObjectID objectID } }
	params := devtools.Params{"backendNodeId": backendNodeID, "executionContextId": r.contextID, "objectGroup": r.objectGroup()}
	if err := r.protocol(ctx, "DOM.resolveNode", params, &resolved); err != nil {
		return err
	}
	return r.Call(ctx, nil, method, append([]any{resolved.Object.ObjectID}, args...)...)
}

type snapshotDocument struct {
	FrameID int
	Nodes   struct {
		ParentIndex, BackendNodeID []int
		PseudoType                 struct{ Index, Value []int }
	}
	Layout struct{ NodeIndex, Text []int }
}

// FindGeneratedText implements [engine.Realm].
func (r *Realm) FindGeneratedText(ctx context.Context, method string) error {
	var snapshot struct {
		Documents []snapshotDocument
		Strings   []string
	}
	if err := r.protocol(ctx, "DOMSnapshot.captureSnapshot", devtools.Params{"computedStyles": []string{}}, &snapshot); err != nil {
		return err
	}
	at := slices.IndexFunc(snapshot.Documents, func(d snapshotDocument) bool { return snapshot.Strings[d.FrameID] == r.frameID })
	if at < 0 {
		return engine.ErrChanged
	}
	document, texts := snapshot.Documents[at], map[int]string{}
	for i, node := range document.Layout.NodeIndex {
		if text := document.Layout.Text[i]; text >= 0 {
			texts[node] += snapshot.Strings[text]
		}
	}
	pseudos := document.Nodes.PseudoType
	for i, node := range pseudos.Index[:min(len(pseudos.Index), limits.Matches)] {
		kind := snapshot.Strings[pseudos.Value[i]]
		if text := texts[node]; (kind == "before" || kind == "after") && text != "" {
			if err := r.passNode(ctx, method, document.Nodes.BackendNodeID[document.Nodes.ParentIndex[node]], "::"+kind, text); err != nil {
				return err
			}
		}
	}
	return nil
}
