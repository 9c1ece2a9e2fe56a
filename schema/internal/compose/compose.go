// Package compose resolves the tree of a spec: it adds a project's defaults, puts
// the steps of each flow in the place of the step that uses it, and splits a matrix into
// its combinations. The result is a plain spec that needs no other file to be understood.
// Of the variables, only ${param:…} is filled in here.
package compose

import (
	"slices"

	"browserproof/schema/internal/read"
)

// A File is one that a spec is made from.
type File struct {
	// Name is its path as messages show it, and Dir its absolute folder.
	Name, Dir string
	// IsProjects is true for the project file and the flows that it leads to.
	IsProjects bool
}

// stepLists are the keys of a spec that hold steps.
var stepLists = []string{"setup", "steps", "teardown"}

// Steps returns all the steps of a spec.
func Steps(root *read.Node) (steps []*read.Node) {
	for _, key := range stepLists {
		steps = append(steps, root.Get(key).Items()...)
	}
	return steps
}

// textOf returns the text of an object's key as it is written, or "".
func textOf(n *read.Node, key string) string {
	if value := n.Get(key); value != nil {
		return value.Text
	}
	return ""
}

func isUse(step *read.Node) bool { return textOf(step, "action") == "use" }

// Unresolved returns a spec's matrix or its first "use" step, or nil if it has neither.
func Unresolved(root *read.Node) *read.Node {
	steps := Steps(root)
	if i := slices.IndexFunc(steps, isUse); i >= 0 {
		return steps[i]
	}
	return root.Get("matrix")
}

// borrow returns a copy of a node of another file, as the step caller brings it into the spec.
func borrow(n *read.Node, file string, caller *read.Node) *read.Node {
	n = n.Clone()
	n.Walk(func(n *read.Node) {
		n.Flow = append(slices.Clip(caller.Flow), read.Location{File: file, Line: n.Line})
		n.Line = caller.Line
	})
	return n
}
