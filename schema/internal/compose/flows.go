package compose

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

var (
	flowKeys = []string{"$schema", "name", "description", "params", "steps"}
	useKeys  = []string{"action", "description", "flow", "with"}
)

// A Composer resolves one spec.
type Composer struct {
	*read.Problems
	Spec File
	// Read returns the content of a flow. isProjects is true if the project file led to it.
	Read func(path string, isProjects bool) ([]byte, error)
	// OnFlow, if set, is told of each flow that was read, by the name that its steps' locations give it.
	OnFlow func(name string, data []byte)

	project File
	// flows has those read so far by absolute path, with nil for one that has a problem.
	flows map[string]*flow
	// isTooLarge stops the work, which could otherwise take time exponential in the depth of the flows.
	isTooLarge bool
}

type flow struct {
	File
	params []string
	steps  []*read.Node
}

// IsFlow reports whether a file is a flow. A spec that merely lacks its assertions is not.
func IsFlow(root *read.Node) bool {
	foreign := func(n *read.Node) bool { return !slices.Contains(flowKeys, n.Key) }
	if root.Get("params") != nil {
		return root.Get("assertions") == nil
	}
	return root.Get("steps") != nil && !slices.ContainsFunc(root.Children, foreign)
}

// UseFlows replaces each "use" step of a spec with the steps of its flow.
func (c *Composer) UseFlows(root *read.Node) {
	for _, list := range root.Members() {
		if !slices.Contains(stepLists, list.Key) || list.Kind != read.List {
			continue
		}
		in := scope{File: c.Spec}
		if len(list.Flow) > 0 {
			in.File = c.project
		}
		list.Children = c.resolve(list.Children, list.Key, in)
	}
}

// grow reports whether the spec may grow by size bytes.
func (c *Composer) grow(n *read.Node, size int) bool {
	c.isTooLarge = c.isTooLarge || !c.MayAdd(n, size)
	return !c.isTooLarge
}

// resolve returns steps without their parameters and flows. key is the spec's list that they go into.
func (c *Composer) resolve(steps []*read.Node, key string, in scope) (resolved []*read.Node) {
	for _, step := range steps {
		step.Key = key
		dirs := c.fillIn(step, in)
		if isUse(step) {
			resolved = append(resolved, c.use(step, in, dirs)...)
			continue
		}
		if in.arguments != nil {
			for _, n := range pathsIn(step) {
				c.rebase(n, cmp.Or(dirs[n], in.Dir))
			}
		}
		resolved = append(resolved, step)
	}
	return resolved
}

// use returns the steps that a "use" step stands for, or none if it has a problem.
func (c *Composer) use(step *read.Node, in scope, dirs map[*read.Node]string) []*read.Node {
	validate.CheckKeys(c.Problems, step, useKeys)
	f := c.find(step, in, cmp.Or(dirs[step.Get("flow")], in.Dir))
	if f == nil {
		return nil
	}
	arguments, ok := c.arguments(step, f, in, dirs)
	if !ok {
		return nil
	}
	var steps []*read.Node
	for _, n := range f.steps {
		n = borrow(n, f.Name, step)
		if !c.grow(step, len(n.AppendWritten(nil))) {
			return nil
		}
		steps = append(steps, n)
	}
	inner := scope{File: f.File, arguments: arguments, callers: append(slices.Clip(in.callers), f.File)}
	inner.IsProjects = in.IsProjects
	return c.resolve(steps, step.Key, inner)
}

// find returns the flow that a step names from dir, or nil if it cannot be used.
func (c *Composer) find(step *read.Node, in scope, dir string) *flow {
	n := step.Get("flow")
	switch {
	case c.isTooLarge || n != nil && n.Faulty:
	case n == nil:
		c.Fail(step, `the "use" step needs "flow"`, "name the flow's file, as in flows/sign-in.yaml")
	case n.Kind != read.String:
		validate.WrongKind(c.Problems, n, "string")
	case strings.Contains(n.Text, "${"):
		c.Fail(n, `"flow" cannot come from a variable`, "")
	case len(in.callers) >= limits.FlowDepth:
		c.Fail(n, fmt.Sprintf("flows are inside one another more than %d deep", limits.FlowDepth), "")
	default:
		f := c.open(n, in, dir)
		if f == nil || c.refuseCycle(n, f, in) {
			return nil
		}
		return f
	}
	return nil
}

func (c *Composer) refuseCycle(n *read.Node, f *flow, in scope) bool {
	start := slices.Index(in.callers, f.File)
	if start < 0 {
		return false
	}
	var names []string
	for _, caller := range in.callers[start:] {
		names = append(names, caller.Name)
	}
	c.Fail(n, "the flows form a cycle: "+strings.Join(append(names, f.Name), " → "), "a flow cannot use itself, even by way of another")
	return true
}

// open reads a flow once, however many steps use it.
func (c *Composer) open(n *read.Node, in scope, dir string) *flow {
	path := filepath.Clean(filepath.FromSlash(strings.ReplaceAll(n.Text, `\`, "/")))
	name := path
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
		name = c.nameOf(path)
	}
	if f, ok := c.flows[path]; ok {
		return f
	}
	data, err := c.Read(path, in.IsProjects)
	if err != nil {
		c.Fail(n, fmt.Sprintf("cannot read the flow %s: %v", read.Quote(n.Text), err), "a relative path starts from "+dir)
		return nil
	}
	if c.flows == nil {
		c.flows = map[string]*flow{}
	}
	if c.OnFlow != nil {
		c.OnFlow(name, data)
	}
	c.flows[path] = c.parse(data, File{Name: name, Dir: filepath.Dir(path)}, n)
	return c.flows[path]
}

// nameOf spells an absolute path the way that the spec's own was spelled, so that it is as short.
func (c *Composer) nameOf(path string) string {
	relative, err := filepath.Rel(c.Spec.Dir, path)
	if err != nil {
		return path
	}
	return filepath.Join(filepath.Dir(c.Spec.Name), relative)
}

// parse checks the outline of a flow. Its steps are checked once they are in the spec.
func (c *Composer) parse(data []byte, file File, caller *read.Node) *flow {
	written, problem := read.ParseAs("the flow", data, file.Name)
	if problem != nil {
		c.Fail(borrow(&read.Node{Line: problem.Line}, file.Name, caller), problem.Cause, problem.Hint)
		return nil
	}
	root := borrow(written, file.Name, caller)
	if root.Kind != read.Object {
		c.Fail(root, `the flow must be an object with "steps"`, `put a list of steps under the key "steps"`)
		return nil
	}
	validate.CheckKeys(c.Problems, root, flowKeys)
	switch steps := root.Get("steps"); {
	case steps == nil:
		c.Fail(root, `the flow needs "steps"`, "")
	case steps.Kind != read.List:
		validate.WrongKind(c.Problems, steps, "array")
	case len(steps.Children) == 0:
		c.Fail(steps, "the flow has no steps", "")
	}
	f := &flow{File: file, params: c.params(root.Get("params")), steps: written.Get("steps").Items()}
	if root.HasFault() {
		return nil
	}
	return f
}

func (c *Composer) params(list *read.Node) (names []string) {
	if list != nil && list.Kind != read.List && list.Kind != read.Null {
		c.Fail(list, `"params" must be a list of names`, `write it as in "params": ["user", "password"]`)
		return nil
	}
	for _, n := range list.Items() {
		switch {
		case n.Kind != read.String || !paramName.MatchString(n.Text):
			c.Fail(n, `each entry of "params" must be a name`, "a name has letters, digits, _ and -, and starts with a letter")
		case slices.Contains(names, n.Text):
			c.Fail(n, "the parameter "+read.Quote(n.Text)+" is repeated", "")
		}
		names = append(names, n.Text)
	}
	return names
}
