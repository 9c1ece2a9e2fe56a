package validate

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"browserproof/schema/internal/read"
)

// prepare walks a spec beside its JSON Schema, and does what the library cannot. It
// gives unquoted YAML scalars their kind, fills in variables, and reports repeated and
// unknown keys with their lines.
func (c checker) prepare(n *read.Node, schemas []*jsonschema.Schema) {
	rules := rulesFor(n, schemas)
	for _, rule := range rules {
		if n.Unquoted && n.Kind == read.String {
			n.Retype(rule.Types)
		}
	}
	switch n.Kind {
	case read.String:
		c.expand(n)
	case read.Object:
		CheckKeys(c.Problems, n, validKeys(rules))
	}
	for _, child := range n.Children {
		var inner []*jsonschema.Schema
		child.IsMember = n.Kind == read.Object
		for _, rule := range rules {
			if items, ok := rule.Items.(*jsonschema.Schema); ok && n.Kind == read.List {
				child.Key, inner = n.Key, append(inner, items)
			} else if property := rule.Properties[child.Key]; property != nil {
				inner = append(inner, property)
			} else if free, ok := rule.AdditionalProperties.(*jsonschema.Schema); ok && c.schema.entersFreeKeys {
				inner = append(inner, free)
			}
		}
		if len(inner) > 0 {
			c.prepare(child, inner)
		}
	}
}

// rulesFor returns the schemas that apply to n: those given, those that they refer to,
// and the branch for n's action or type.
func rulesFor(n *read.Node, schemas []*jsonschema.Schema) []*jsonschema.Schema {
	var rules []*jsonschema.Schema
	for _, s := range schemas {
		inner := slices.Clone(s.AllOf)
		if s.Ref != nil {
			inner = append(inner, s.Ref)
		}
		if s.If != nil && len(s.If.Required) == 1 {
			tag := s.If.Required[0]
			if value := n.Get(tag); value != nil && value.Text == s.If.Properties[tag].Constant[0] {
				inner = append(inner, s.Then)
			}
		}
		// This is how a project says that a key may also be turned off.
		if s.If != nil && s.If.Not != nil && s.Then != nil && !n.IsOff() {
			inner = append(inner, s.Then)
		}
		rules = append(append(rules, s), rulesFor(n, inner)...)
	}
	return rules
}

// validKeys returns the keys that the rules allow, or nil if they allow any.
func validKeys(rules []*jsonschema.Schema) (valid []string) {
	for _, rule := range rules {
		if rule.PropertyNames != nil {
			valid = stringsOf(rule.PropertyNames.Enum)
		}
	}
	return valid
}

// CheckKeys reports the repeated and unknown keys of an object, and removes them. A
// likely typo is renamed instead, so that the key that was meant is not also reported
// as missing. If valid is nil, every key is known.
func CheckKeys(problems *read.Problems, n *read.Node, valid []string) {
	present := map[string]*read.Node{}
	n.Children = slices.DeleteFunc(n.Children, func(child *read.Node) bool {
		first := present[child.Key]
		if first == nil {
			present[child.Key] = child
			return false
		}
		n.Faulty = true
		problems.Fail(child, fmt.Sprintf("the key %s is repeated", read.Quote(child.Key)), fmt.Sprintf("join it with the one on line %d, or remove one", first.OwnLine()))
		return true
	})
	subject := n.Subject()
	n.Children = slices.DeleteFunc(n.Children, func(child *read.Node) bool {
		if valid == nil || slices.Contains(valid, child.Key) {
			return false
		}
		n.Faulty = true
		if problems.IsFull() {
			return true
		}
		problems.FailOnce(child, fmt.Sprintf("unknown key %s in %s", read.Quote(child.Key), subject), Suggest(child.Key, valid))
		meant := nearest(child.Key, valid)
		if meant == "" || present[meant] != nil {
			return true
		}
		child.Key, present[meant] = meant, child
		return false
	})
}

func stringsOf(enum []any) []string {
	list := make([]string, len(enum))
	for i, word := range enum {
		list[i], _ = word.(string)
	}
	return list
}
