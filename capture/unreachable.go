package capture

import (
	"context"
	"slices"
	"strings"

	"browserproof/capture/internal/devtools"
	"browserproof/internal/leaf/limits"
)

// What no script can reach, and the DevTools protocol has to hand to the observer.

type domNode struct {
	BackendNodeID         int
	ShadowRootType        string
	ChildNodeCount        int
	Children, ShadowRoots []domNode
}

// findClosedRoots tells the observer of the document's closed shadow roots.
func (w *world) findClosedRoots(ctx context.Context) error {
	// Markup is far cheaper to get than a tree of nodes, and most pages have no closed root.
	var markup struct{ OuterHTML string }
	err := w.protocol(ctx, "DOM.getOuterHTML", devtools.Params{"objectId": w.document, "includeShadowDOM": true}, &markup)
	if err != nil || !strings.Contains(markup.OuterHTML, `shadowrootmode="closed"`) {
		return err
	}
	return w.walkRoots(ctx, devtools.Params{"objectId": w.document})
}

// walkRoots goes down a few levels at a time, since the protocol cannot carry deep nesting.
func (w *world) walkRoots(ctx context.Context, start devtools.Params) error {
	start["depth"], start["pierce"] = 40, true
	var described struct{ Node domNode }
	if err := w.protocol(ctx, "DOM.describeNode", start, &described); err != nil {
		return err
	}
	for queue := []domNode{described.Node}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		var err error
		switch {
		case node.ShadowRootType == "user-agent":
			continue
		case node.ChildNodeCount > len(node.Children) && node.BackendNodeID != described.Node.BackendNodeID:
			err = w.walkRoots(ctx, devtools.Params{"backendNodeId": node.BackendNodeID})
		case node.ShadowRootType == "closed":
			err = w.tell(ctx, "addClosedRoot", node.BackendNodeID)
		}
		if err != nil {
			return err
		}
		queue = append(append(queue, node.ShadowRoots...), node.Children...)
	}
	return nil
}

func (w *world) tell(ctx context.Context, method string, backendNodeID int, args ...any) error {
	node, err := w.resolve(ctx, backendNodeID)
	if err != nil {
		return err
	}
	return w.call(ctx, nil, method, append([]any{node}, args...)...)
}

type snapshotDocument struct {
	FrameID int
	Nodes   struct {
		ParentIndex, BackendNodeID []int
		PseudoType                 struct{ Index, Value []int }
	}
	Layout struct{ NodeIndex, Text []int }
}

// findLaidOutText tells the observer what counters and quotes in generated content came to.
func (w *world) findLaidOutText(ctx context.Context) error {
	var snapshot struct {
		Documents []snapshotDocument
		Strings   []string
	}
	if err := w.protocol(ctx, "DOMSnapshot.captureSnapshot", devtools.Params{"computedStyles": []string{}}, &snapshot); err != nil {
		return err
	}
	at := slices.IndexFunc(snapshot.Documents, func(d snapshotDocument) bool { return snapshot.Strings[d.FrameID] == w.frameID })
	if at < 0 {
		return errChanged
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
			if err := w.tell(ctx, "addLaidOut", document.Nodes.BackendNodeID[document.Nodes.ParentIndex[node]], "::"+kind, text); err != nil {
				return err
			}
		}
	}
	return nil
}
