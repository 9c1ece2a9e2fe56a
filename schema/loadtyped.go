package schema

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema/internal/read"
	"browserproof/schema/internal/validate"
)

// This file loads the comparisons that go by value, and the shapes of data.

var (
	typedKeys = []string{"number", "date", "duration", "list", "json", "body", "query"}
	// operators are the keys that make an object in a shape a comparison. No field of the data is mistaken for one.
	operators = []string{"$equals", "$contains", "$matches", "$number", "$date", "$duration", "$list", "$anyOf", "$ignoreCase"}
	examples  = map[string]string{"number": "1240.5", "date": "2031-03-01", "duration": "1h 35min"}
)

// withoutTyped takes out of an assertion's fields those that [loader.completeTyped] loads.
func withoutTyped(fields map[string]any) {
	for _, key := range typedKeys {
		delete(fields, key)
	}
	if content, ok := fields["content"].(map[string]any); ok {
		withoutTyped(content)
	}
}

func (l *loader) completeTyped(n *read.Node, a *Assertion) {
	l.typedComparison(n, "", &a.Comparison)
	l.typedComparison(n.Get("content"), "", &a.Content)
	a.JSON, a.Body, a.Query = l.optionalShape(n.Get("json")), l.optionalShape(n.Get("body")), l.optionalShape(n.Get("query"))
	if a.IsTyped() || a.Content.IsTyped() || a.Body != nil || a.Query != nil {
		a.Locale = l.spec.Locale
	}
	// The numbers beside the one that is wanted bear on the verdict. A chart always has others.
	if _, bounds := a.Quantity(); bounds != nil && a.Traits().NeedsText {
		a.EveryMatch = a.Target.IsSet() && (!a.Drawn || a.Not) || bounds.Equals.Text == ""
	}
}

func (l *loader) typedComparison(n *read.Node, prefix string, c *Comparison) {
	if n == nil {
		return
	}
	c.Number, c.Date, c.Duration = l.bounds(n.Get(prefix+"number"), "number"), l.bounds(n.Get(prefix+"date"), "date"), l.bounds(n.Get(prefix+"duration"), "duration")
	if list := n.Get(prefix + "list"); list != nil {
		if c.List = l.listShape(list); len(list.Children) > limits.ListItems {
			l.Fail(list, fmt.Sprintf("the list has more than %d items", limits.ListItems), "")
		}
	}
}

// bounds loads a range, or one value as the range that holds only that.
func (l *loader) bounds(n *read.Node, kind string) *Bounds {
	if n == nil {
		return nil
	}
	known := true
	amount := func(n *read.Node) Amount {
		switch {
		case n == nil:
			return Amount{}
		case n.Kind == read.Number:
			return Amount{Text: n.Text, Plain: true}
		case n.Kind != read.String || read.IsBlank(n.Expanded):
			l.FailOnce(n, fmt.Sprintf("%s must be a %s", read.Quote(n.Key), kind), "write it as in "+examples[kind])
			known = false
		case n.Secret || strings.Contains(n.Text, "${var:") || strings.Contains(n.Text, "${run:") || strings.Contains(n.Expanded, "${"):
			known = false // It is read when it is judged, and no message may quote a secret.
		}
		return Amount{Text: n.Expanded}
	}
	var b Bounds
	if n.Kind == read.Object {
		validate.CheckKeys(l.Problems, n, []string{"equals", "atLeast", "atMost", "tolerance"})
		b = Bounds{amount(n.Get("equals")), amount(n.Get("atLeast")), amount(n.Get("atMost")), amount(n.Get("tolerance"))}
		if (n.Get("equals") == nil) == (n.Get("atLeast") == nil && n.Get("atMost") == nil) {
			l.Fail(n, read.Quote(n.Key)+` needs either "equals", or one or both of "atLeast" and "atMost"`, "")
			return &b
		}
	} else {
		b.Equals = amount(n)
	}
	if _, _, err := b.Ends(kind, l.spec.Locale); err != nil && known {
		l.Fail(n, fmt.Sprintf("in %s, %v", read.Quote(n.Key), err), fmt.Sprintf("write a %s as in %s", kind, examples[kind]))
	}
	return &b
}

func (l *loader) optionalShape(n *read.Node) *Shape {
	if n == nil {
		return nil
	}
	return new(l.shape(n))
}

func (l *loader) listShape(n *read.Node) *Shape {
	if n.Kind != read.List {
		validate.WrongKind(l.Problems, n, "array")
	}
	return new(l.shape(n))
}

func (l *loader) shape(n *read.Node) (s Shape) {
	switch n.Kind {
	case read.String:
		return Shape{Kind: ShapeText, Text: n.Expanded}
	case read.Number:
		return Shape{Kind: ShapeNumber, Text: n.Text}
	case read.Bool:
		return Shape{Kind: ShapeBoolean, Text: n.Text}
	case read.List:
		for _, item := range n.Children {
			s.Items = append(s.Items, l.shape(item))
		}
		s.Kind = ShapeList
	case read.Object:
		if slices.ContainsFunc(n.Children, func(child *read.Node) bool { return slices.Contains(operators, child.Key) }) {
			return l.operatorShape(n)
		}
		for _, field := range n.Children {
			s.Fields = append(s.Fields, Field{field.Key, l.shape(field)})
		}
		s.Kind = ShapeObject
	default:
		s.Kind = ShapeNull
	}
	return s
}

func (l *loader) operatorShape(n *read.Node) Shape {
	validate.CheckKeys(l.Problems, n, operators)
	s, conditions := Shape{Kind: ShapeComparison}, len(n.Children)
	c := &s.Comparison
	if flag := n.Get("$ignoreCase"); flag != nil {
		if c.IgnoreCase, conditions = flag.Text == "true", conditions-1; flag.Kind != read.Bool {
			validate.WrongKind(l.Problems, flag, "boolean")
		}
	}
	if conditions != 1 {
		l.Fail(n, "a comparison needs exactly one of "+strings.Join(operators[:len(operators)-1], ", "), "")
	}
	text := func(key string) *string {
		switch value := n.Get(key); {
		case value == nil:
			return nil
		case value.Kind == read.String:
			return &value.Expanded
		case value.Kind != read.Number && value.Kind != read.Bool:
			validate.WrongKind(l.Problems, value, "string")
			return nil
		default:
			value.Expanded = value.Text
			return &value.Text
		}
	}
	c.Equals, c.Contains, c.Matches = text("$equals"), text("$contains"), text("$matches")
	if c.Contains != nil {
		l.refuseBlank(n, "$contains")
	}
	if c.Matches != nil {
		l.patterns.Check(l.Problems, n.Get("$matches"), false)
	}
	l.typedComparison(n, "$", c)
	if alternatives := n.Get("$anyOf"); alternatives != nil {
		if s.Kind, s.Items = ShapeAnyOf, l.listShape(alternatives).Items; len(s.Items) == 0 {
			l.FailOnce(alternatives, `"$anyOf" is empty`, "")
		}
	}
	return s
}
