package assert

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/unicode/norm"

	"browserproof/internal/leaf/yamltree"
)

// An ariaParser reads a template, or else a snapshot, in which nothing is a pattern.
type ariaParser struct{ template bool }

func (p ariaParser) parse(text string) (*ariaNode, error) {
	file, err := yamltree.Parse(lexer.Tokenize(text))
	if err != nil {
		return nil, errors.New(yaml.FormatError(err, false, false))
	}
	root := &ariaNode{line: 1}
	switch {
	case len(file.Docs) > 1:
		return nil, errors.New("it holds more than one YAML document")
	case len(file.Docs) == 0 || file.Docs[0].Body == nil:
		return root, nil
	}
	return root, p.list(root, file.Docs[0].Body)
}

func ariaError(at ast.Node, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", at.GetToken().Position.Line, err)
}

// ariaScalar returns a YAML scalar as it was typed, so that 007 and no stay text.
func ariaScalar(node ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.LiteralNode:
		return node.Value.GetToken().Value, true
	case *ast.AnchorNode, *ast.AliasNode, *ast.TagNode:
		return "", false
	case ast.ScalarNode:
		if node.GetToken().Type != token.ImplicitNullType {
			return node.GetToken().Value, true
		}
	}
	return "", false
}

func (p ariaParser) list(parent *ariaNode, node ast.Node) error {
	list, ok := node.(*ast.SequenceNode)
	if !ok {
		return ariaError(node, errors.New(`expected text after a colon, or a list whose lines begin with "- "`))
	}
	for _, item := range list.Values {
		mapping, ok := item.(*ast.MappingNode)
		if !ok {
			if _, err := p.element(parent, item); err != nil {
				return err
			}
			continue
		}
		for _, entry := range mapping.Values {
			if err := p.entry(parent, entry.Key, entry.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p ariaParser) entry(parent *ariaNode, keyNode, valueNode ast.Node) error {
	key, _ := ariaScalar(keyNode)
	value, isScalar := ariaScalar(valueNode)
	if key != "text" && !strings.HasPrefix(key, "/") {
		element, err := p.element(parent, keyNode)
		if err != nil {
			return err
		}
		if !isScalar {
			return p.list(element, valueNode)
		}
		parent, key = element, "text"
	}
	text, err := p.text(value)
	node := &ariaNode{role: key, name: text, line: keyNode.GetToken().Position.Line}
	switch {
	case !isScalar:
		err = fmt.Errorf("%s needs text after its colon", key)
	case key == "text":
		parent.children = append(parent.children, node)
	case key != "/children":
		parent.properties = append(parent.properties, node)
	case value == "contain" || value == "equal" || value == "deep-equal":
		parent.mode = value
	default:
		err = errors.New("/children is contain, equal or deep-equal")
	}
	return ariaError(keyNode, err)
}

// text reads a value. One between slashes may be a pattern or a path, so it is
// tried as both; a pattern that only RE2 refuses is an error, not a path.
func (p ariaParser) text(value string) (ariaText, error) {
	text := ariaText{literal: ariaFold(value)}
	if !p.template || len(value) < 2 || value[0] != '/' || value[len(value)-1] != '/' {
		return text, nil
	}
	var err error
	text.pattern, err = regexp.Compile(norm.NFC.String(value[1 : len(value)-1]))
	if bad, ok := errors.AsType[*syntax.Error](err); ok && slices.Contains(ariaNotRE2, bad.Code) {
		return text, fmt.Errorf("%w\npatterns are RE2, which has no lookaround or backreferences", err)
	}
	return text, nil
}

var (
	ariaNotRE2    = []syntax.ErrorCode{syntax.ErrInvalidPerlOp, syntax.ErrInvalidEscape, syntax.ErrInvalidNamedCapture, syntax.ErrInvalidRepeatSize}
	ariaInvisible = strings.NewReplacer("\u200b", "", "\u00ad", "", "\ufeff", " ")
	// ariaKey captures a role, a quoted name, a pattern for the name, and the attributes.
	ariaKey       = regexp.MustCompile(`(?s)^\s*([a-zA-Z]+)\s*(?:("(?:\\.|[^"\\])*")|/((?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[])*)/)?((?:\s*\[[^\]]*\])*)\s*$`)
	ariaAttribute = regexp.MustCompile(`\[\s*([^\]=]*?)\s*(?:=\s*([^\]]*?)\s*)?\]`)
	ariaEscape    = regexp.MustCompile(`(?s)\\(.)`)
	// ariaStates gives each state's values besides true and false.
	ariaStates = map[string][]string{
		"checked": {"mixed"}, "pressed": {"mixed"}, "invalid": {"grammar", "spelling"},
		"disabled": nil, "expanded": nil, "selected": nil,
	}
)

func ariaFold(text string) string {
	return norm.NFC.String(strings.Join(strings.Fields(ariaInvisible.Replace(text)), " "))
}

// element adds to parent the element that a key such as `heading "Hi" [level=1]` describes.
func (p ariaParser) element(parent *ariaNode, keyNode ast.Node) (*ariaNode, error) {
	key, _ := ariaScalar(keyNode)
	parts := ariaKey.FindStringSubmatch(key)
	if parts == nil || parts[1] == "text" {
		return nil, ariaError(keyNode, fmt.Errorf("%q is not an element\nwrite role \"name\" [attribute], with straight quotes, or text: words", key))
	}
	node := &ariaNode{role: parts[1], attributes: map[string]string{}, line: keyNode.GetToken().Position.Line}
	parent.children = append(parent.children, node)
	if quoted := parts[2]; quoted != "" {
		var name string
		if json.Unmarshal([]byte(quoted), &name) != nil {
			name = ariaEscape.ReplaceAllString(quoted[1:len(quoted)-1], "$1")
		}
		node.name.literal = ariaFold(name)
	}
	var err error
	if parts[3] != "" {
		node.name.pattern, err = regexp.Compile(norm.NFC.String(parts[3]))
	}
	for _, attribute := range ariaAttribute.FindAllStringSubmatch(parts[4], -1) {
		key, value := attribute[1], cmp.Or(attribute[2], "true")
		node.attributes[key] = value
		if p.template && err == nil {
			err = checkAriaAttribute(key, value)
		}
	}
	return node, ariaError(keyNode, err)
}

func checkAriaAttribute(key, value string) error {
	more, known := ariaStates[key]
	values := append([]string{"true", "false"}, more...)
	switch level, _ := strconv.Atoi(value); {
	case key == "level" && (level < 1 || strconv.Itoa(level) != value):
		return errors.New("level is a whole number, as in [level=2]")
	case key == "level":
	case !known:
		return fmt.Errorf("[%s] cannot be checked\nthe attributes are checked, disabled, expanded, invalid, level, pressed and selected", key)
	case !slices.Contains(values, value):
		return fmt.Errorf("%s is one of %s", key, strings.Join(values, ", "))
	}
	return nil
}
