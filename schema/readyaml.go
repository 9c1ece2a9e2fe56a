package schema

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/yamltree"
)

const quoteHint = "put the text in straight quotes"

type yamlReader struct {
	budget
	anchors map[string]*node
	// aliases counts the aliases so far, and copied the bytes that they stand for.
	aliases, copied int
}

func readYAML(text string) (*node, *Problem) {
	tokens, problem := tokenize(text)
	if problem = cmp.Or(problem, screenYAML(tokens)); problem != nil {
		return nil, problem
	}
	file, err := yamltree.Parse(tokens)
	if err != nil {
		return nil, explainYAML(err)
	}
	documents := slices.DeleteFunc(file.Docs, func(document *ast.DocumentNode) bool {
		return document.Body == nil || document.Body.Type() == ast.DirectiveType
	})
	if len(documents) == 0 {
		return nil, emptySpec()
	}
	r := &yamlReader{anchors: map[string]*node{}}
	return r.read(documents[0].Body, 1)
}

func explainYAML(err error) *Problem {
	problem := &Problem{Cause: "this is not valid YAML", Hint: "indent with spaces, and quote any text that holds \": \" or starts with a symbol"}
	var syntax yaml.Error
	if errors.As(err, &syntax) && syntax.GetToken() != nil {
		problem.Line = syntax.GetToken().Position.Line
		problem.Cause += ": " + syntax.GetMessage()
	}
	return problem
}

func (r *yamlReader) read(source ast.Node, depth int) (*node, *Problem) {
	n := &node{line: source.GetToken().Position.Line}
	if problem := r.spend(n.line, depth); problem != nil {
		return nil, problem
	}
	switch source := source.(type) {
	case *ast.MappingNode:
		return n, r.readObject(n, source.Values, depth)
	case *ast.SequenceNode:
		return n, r.readList(n, source.Values, depth)
	case *ast.AnchorNode:
		value, problem := r.read(source.Value, depth)
		r.anchors[source.Name.GetToken().Value] = value
		return value, problem
	case *ast.AliasNode:
		return r.readAlias(source.Value.GetToken().Value, n.line, depth)
	case *ast.TagNode:
		if source.Start.Value != "!!str" || source.Value == nil {
			return nil, &Problem{Line: n.line, Cause: "YAML reads " + quote(source.Start.Value) + " as a tag", Hint: quoteHint}
		}
		value, problem := r.read(source.Value, depth)
		if problem == nil && value.bare {
			value.kind, value.bare = stringNode, false
		}
		return value, problem
	case *ast.LiteralNode:
		n.kind, n.text = stringNode, source.Value.GetToken().Value
	default:
		n.setScalar(source.GetToken())
	}
	return n, nil
}

// setScalar reads a scalar as the text typed. The schema may later ask for a
// number or a truth value instead.
func (n *node) setScalar(t *token.Token) {
	n.bare = t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType
	if n.bare && (t.Type == token.ImplicitNullType || t.Value == "~") {
		return
	}
	n.kind, n.text = stringNode, t.Value
}

var decimal = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)

// retype reads a bare scalar as one of the schema's types, if it spells one.
func (n *node) retype(types []string) {
	switch lower := strings.ToLower(n.text); {
	case slices.Contains(types, "integer") && decimal.MatchString(n.text):
		n.kind = numberNode
	case slices.Contains(types, "boolean") && (lower == "true" || lower == "false"):
		n.kind, n.text = boolNode, lower
	}
}

func (r *yamlReader) readList(n *node, items []ast.Node, depth int) *Problem {
	n.kind = listNode
	for _, item := range items {
		child, problem := r.read(item, depth+1)
		if problem != nil {
			return problem
		}
		n.children = append(n.children, child)
	}
	return nil
}

func (r *yamlReader) readObject(n *node, pairs []*ast.MappingValueNode, depth int) *Problem {
	n.kind = objectNode
	var merged []*node
	taken := map[string]bool{}
	for _, pair := range pairs {
		child, problem := r.read(pair.Value, depth+1)
		if problem != nil {
			return problem
		}
		child.key, child.line = pair.Key.GetToken().Value, pair.Key.GetToken().Position.Line
		switch {
		case !pair.Key.IsMergeKey():
			n.children, taken[child.key] = append(n.children, child), true
		case child.kind == listNode:
			merged = append(merged, child.children...)
		default:
			merged = append(merged, child)
		}
	}
	for _, object := range merged {
		if object.kind != objectNode {
			return &Problem{Line: object.line, Cause: "<< can merge only keys with their values"}
		}
		for _, child := range object.children {
			if !taken[child.key] {
				n.children, taken[child.key] = append(n.children, child), true
			}
		}
	}
	return nil
}

func (r *yamlReader) readAlias(name string, line, depth int) (*node, *Problem) {
	if r.aliases++; r.aliases > limits.SpecAliases {
		return nil, &Problem{Line: line, Cause: fmt.Sprintf("the spec has more than %d aliases", limits.SpecAliases), Hint: splitHint}
	}
	anchor := r.anchors[name]
	if anchor == nil {
		return nil, &Problem{Line: line, Cause: "YAML reads " + quote("*"+name) + " as an alias, and there is no such anchor", Hint: quoteHint}
	}
	return r.clone(anchor, line, depth)
}

func (r *yamlReader) clone(original *node, line, depth int) (*node, *Problem) {
	if problem := r.spend(line, depth); problem != nil {
		return nil, problem
	}
	if r.copied += len(original.key) + len(original.text); r.copied > limits.SpecBytes {
		return nil, &Problem{Line: line, Cause: fmt.Sprintf("the spec's aliases stand for more than %d bytes", limits.SpecBytes), Hint: splitHint}
	}
	n := *original
	n.line, n.children = line, nil
	for _, child := range original.children {
		copied, problem := r.clone(child, line, depth+1)
		if problem != nil {
			return nil, problem
		}
		n.children = append(n.children, copied)
	}
	return &n, nil
}
