package read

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

// QuoteHint is the hint for a text that YAML or JSON reads as something else.
const QuoteHint = "put the text in straight quotes"

type yamlReader struct {
	sizeLimit
	anchors map[string]*Node
	// aliases counts the aliases so far, and copied the bytes that they stand for.
	aliases, copied int
}

func readYAML(text string) (*Node, *Problem) {
	tokens, problem := tokenize(text)
	if problem = cmp.Or(problem, checkTokens(tokens)); problem != nil {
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
	r := &yamlReader{anchors: map[string]*Node{}}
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

func (r *yamlReader) read(source ast.Node, depth int) (*Node, *Problem) {
	n := &Node{Line: source.GetToken().Position.Line}
	if problem := r.count(n.Line, depth); problem != nil {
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
		return r.readAlias(source.Value.GetToken().Value, n.Line, depth)
	case *ast.TagNode:
		if source.Start.Value != "!!str" || source.Value == nil {
			return nil, &Problem{Line: n.Line, Cause: "YAML reads " + Quote(source.Start.Value) + " as a tag", Hint: QuoteHint}
		}
		value, problem := r.read(source.Value, depth)
		if problem == nil && value.Unquoted {
			value.Kind, value.Unquoted = String, false
		}
		return value, problem
	case *ast.LiteralNode:
		n.Kind, n.Text = String, source.Value.GetToken().Value
	default:
		n.setScalar(source.GetToken())
	}
	return n, nil
}

// setScalar reads a scalar as the text typed. The schema may later ask for a
// number or a truth value instead.
func (n *Node) setScalar(t *token.Token) {
	n.Unquoted = t.Type != token.SingleQuoteType && t.Type != token.DoubleQuoteType
	if n.Unquoted && (t.Type == token.ImplicitNullType || t.Value == "~") {
		return
	}
	n.Kind, n.Text = String, t.Value
}

var decimal = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)

// Retype reads a bare scalar as one of the schema's types, if it spells one.
func (n *Node) Retype(types []string) {
	switch lower := strings.ToLower(n.Text); {
	case (slices.Contains(types, "integer") || slices.Contains(types, "number")) && decimal.MatchString(n.Text):
		n.Kind = Number
	case slices.Contains(types, "boolean") && (lower == "true" || lower == "false"):
		n.Kind, n.Text = Bool, lower
	}
}

func (r *yamlReader) readList(n *Node, items []ast.Node, depth int) *Problem {
	n.Kind = List
	for _, item := range items {
		child, problem := r.read(item, depth+1)
		if problem != nil {
			return problem
		}
		n.Children = append(n.Children, child)
	}
	return nil
}

func (r *yamlReader) readObject(n *Node, pairs []*ast.MappingValueNode, depth int) *Problem {
	n.Kind = Object
	var merged []*Node
	taken := map[string]bool{}
	for _, pair := range pairs {
		child, problem := r.read(pair.Value, depth+1)
		if problem != nil {
			return problem
		}
		child.Key, child.Line = pair.Key.GetToken().Value, pair.Key.GetToken().Position.Line
		switch {
		case !pair.Key.IsMergeKey():
			n.Children, taken[child.Key] = append(n.Children, child), true
		case child.Kind == List:
			merged = append(merged, child.Children...)
		default:
			merged = append(merged, child)
		}
	}
	for _, object := range merged {
		if object.Kind != Object {
			return &Problem{Line: object.Line, Cause: "<< can merge only keys with their values"}
		}
		for _, child := range object.Children {
			if !taken[child.Key] {
				n.Children, taken[child.Key] = append(n.Children, child), true
			}
		}
	}
	return nil
}

func (r *yamlReader) readAlias(name string, line, depth int) (*Node, *Problem) {
	if r.aliases++; r.aliases > limits.SpecAliases {
		return nil, &Problem{Line: line, Cause: fmt.Sprintf("the spec has more than %d aliases", limits.SpecAliases), Hint: SplitHint}
	}
	anchor := r.anchors[name]
	if anchor == nil {
		return nil, &Problem{Line: line, Cause: "YAML reads " + Quote("*"+name) + " as an alias, and there is no such anchor", Hint: QuoteHint}
	}
	return r.clone(anchor, line, depth)
}

func (r *yamlReader) clone(original *Node, line, depth int) (*Node, *Problem) {
	if problem := r.count(line, depth); problem != nil {
		return nil, problem
	}
	if r.copied += len(original.Key) + len(original.Text); r.copied > limits.SpecBytes {
		return nil, &Problem{Line: line, Cause: fmt.Sprintf("the spec's aliases stand for more than %d bytes", limits.SpecBytes), Hint: SplitHint}
	}
	n := *original
	n.Line, n.Children = line, nil
	for _, child := range original.Children {
		copied, problem := r.clone(child, line, depth+1)
		if problem != nil {
			return nil, problem
		}
		n.Children = append(n.Children, copied)
	}
	return &n, nil
}
