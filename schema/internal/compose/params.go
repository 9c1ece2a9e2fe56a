package compose

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

var (
	paramName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)
	// paramUse also matches the escape $${, so that what follows it is passed over.
	paramUse    = regexp.MustCompile(`\$\$\{|\$\{param:([^{}$]*)\}`)
	variableUse = regexp.MustCompile(`\$\$\{|\$\{(env|secret|totp|var|run|param):(\w+)\}`)
)

// A Variable is one ${Kind:Name} in a text.
type Variable struct{ Kind, Name string }

// ReadsEnvironment reports whether Name is that of an environment variable.
func (v Variable) ReadsEnvironment() bool {
	return v.Kind == "env" || v.Kind == "secret" || v.Kind == "totp"
}

// Variables returns those of a text as it is written.
func Variables(text string) (all []Variable) {
	for _, found := range variableUse.FindAllStringSubmatch(text, -1) {
		if found[1] != "" {
			all = append(all, Variable{found[1], found[2]})
		}
	}
	return all
}

// An argument is the value of a parameter, as it is written.
type argument struct {
	text string
	// isBare is true if it has no quotes, so that it can stand for a number or a truth value.
	isBare bool
	// dir is the folder of the file that gave it, from which it starts if it is a path.
	dir string
}

// A scope is a file whose steps are being resolved.
type scope struct {
	File
	// arguments is nil outside a flow.
	arguments map[string]argument
	// callers are the flows that led here, and this one.
	callers []File
}

// fillIn puts arguments in the place of the parameters in a step. It returns the folder
// from which each text that begins with a parameter starts if it is a path.
func (c *Composer) fillIn(step *read.Node, in scope) map[*read.Node]string {
	dirs := map[*read.Node]string{}
	step.Walk(func(n *read.Node) {
		if n.Kind != read.String || !strings.Contains(n.Text, "${param:") {
			return
		}
		filled, end, isBare := "", 0, false
		for _, at := range paramUse.FindAllStringSubmatchIndex(n.Text, -1) {
			if at[2] < 0 {
				continue
			}
			value, ok := c.argumentFor(n, n.Text[at[2]:at[3]], in)
			if !ok || !c.grow(n, len(value.text)) {
				return
			}
			if at[0] == 0 {
				dirs[n], isBare = value.dir, value.isBare && at[1] == len(n.Text)
			}
			filled, end = c.join(n, c.join(n, filled, n.Text[end:at[0]]), value.text), at[1]
		}
		n.Text, n.Unquoted = c.join(n, filled, n.Text[end:]), isBare
	})
	return dirs
}

func (c *Composer) argumentFor(n *read.Node, name string, in scope) (argument, bool) {
	value, ok := in.arguments[name]
	switch {
	case ok:
	case in.arguments == nil:
		c.FailOnce(n, read.Quote("${param:"+name+"}")+" is outside a flow", "only a flow has parameters; ${env:NAME} reads the environment")
	default:
		c.FailOnce(n, "the flow has no parameter "+read.Quote(name), suggestParam(name, slices.Sorted(maps.Keys(in.arguments))))
	}
	return value, ok
}

func suggestParam(typed string, params []string) string {
	if len(params) == 0 {
		return `a flow names its parameters in "params"`
	}
	return validate.Suggest(typed, params)
}

// join puts two written texts together, so that no variable and no escape arises where they meet.
func (c *Composer) join(n *read.Node, left, right string) string {
	switch {
	case !strings.HasSuffix(left, "$"):
	case strings.HasPrefix(right, "{"):
		return left + "$" + right
	case strings.HasPrefix(right, "${"):
		c.FailOnce(n, fmt.Sprintf("in %s, a $ comes right before a variable, which would turn that into plain text", read.Quote(n.Text)), "leave out the $, or make it a part of the variable's value")
	}
	return left + right
}

// arguments reads the "with" of a step, and reports whether it fits the flow's parameters.
func (c *Composer) arguments(step *read.Node, f *flow, in scope, dirs map[*read.Node]string) (map[string]argument, bool) {
	with, given := step.Get("with"), map[string]argument{}
	if with != nil && with.Kind != read.Object {
		with.IsMember = true
		validate.WrongKind(c.Problems, with, "object")
		return nil, false
	} else if with != nil {
		validate.CheckKeys(c.Problems, with, nil)
	}
	for _, n := range with.Members() {
		value := argument{text: n.Text, isBare: n.Unquoted || n.Kind != read.String, dir: in.Dir}
		if dir, ok := dirs[n]; ok {
			value.dir = dir
		}
		switch given[n.Key] = value; {
		case !slices.Contains(f.params, n.Key):
			c.Fail(n, fmt.Sprintf("the flow %s has no parameter %s", f.Name, read.Quote(n.Key)), suggestParam(n.Key, f.params))
		case n.Kind == read.Null || n.Kind == read.List || n.Kind == read.Object:
			validate.WrongKind(c.Problems, n, "string")
		}
	}
	for _, name := range f.params {
		if _, ok := given[name]; !ok {
			c.Fail(step, fmt.Sprintf("the flow %s needs the parameter %q", f.Name, name), fmt.Sprintf(`give it in "with", as in "with": {%q: "…"}`, name))
		}
	}
	return given, !step.HasFault()
}
