// Package validate checks a spec against its JSON Schema, and words each broken
// rule for the author, at the line where it is broken.
package validate

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"browserproof/schema/internal/read"
)

// A Schema is a compiled JSON Schema.
type Schema struct {
	*jsonschema.Schema
	// plain returns the schema as maps and lists. Only messages need that form.
	plain func() any
	name  string
	// entersFreeKeys is true if the values under keys of the author's choice are prepared like the rest.
	entersFreeKeys bool
}

// WithFreeKeys returns a schema that also prepares the values under keys that the author
// names, such as a project's sessions. In a spec, such values have rules of their own.
func (s Schema) WithFreeKeys() *Schema {
	s.entersFreeKeys = true
	return &s
}

// Property returns the schema of one key.
func (s Schema) Property(key string) *Schema {
	s.Schema = s.Properties[key]
	return &s
}

// WithNoneRequired returns the schema of an object whose own keys are all optional.
func (s Schema) WithNoneRequired() *Schema {
	root := *s.Schema
	root.Required, s.Schema = nil, &root
	return &s
}

// CheckShape is [Schema.Check] for a tree whose variables are filled in later, if at all.
// It passes over the texts that have any, and leaves the tree as it is.
func (s *Schema) CheckShape(root *read.Node, problems *read.Problems) {
	s.Check(root.Clone(), problems, func(n *read.Node) {
		n.Expanded, n.Pending = n.Text, strings.Contains(n.Text, "${")
	})
}

// Compile compiles one of our own schemas, and panics if it is invalid.
func Compile(name, text string) *Schema {
	return &Schema{
		Schema: jsonschema.MustCompileString("browserproof:///"+name+".schema.json", text),
		name:   name,
		plain: sync.OnceValue(func() (rules any) {
			_ = json.Unmarshal([]byte(text), &rules) // It has just been compiled, so it is valid.
			return rules
		}),
	}
}

// Check records each rule that a spec breaks. It first calls expand on every
// string, since the rules apply to a text with its variables filled in.
func (s *Schema) Check(root *read.Node, problems *read.Problems, expand func(*read.Node)) {
	c := checker{problems, s, expand}
	c.prepare(root, []*jsonschema.Schema{s.Schema})
	broken := s.BrokenRules(root.Value())
	// A value of the wrong kind breaks other rules too, so that is told first.
	for _, kindRules := range []bool{true, false} {
		for _, rule := range broken {
			if strings.HasSuffix(rule.KeywordLocation, "/type") == kindRules {
				c.explain(root.At(rule.InstanceLocation), rule)
			}
		}
	}
}

// A checker holds what the checking of one spec needs.
type checker struct {
	*read.Problems
	schema *Schema
	expand func(*read.Node)
}

// BrokenRules returns the rules that a decoded JSON value breaks.
func (s *Schema) BrokenRules(value any) []*jsonschema.ValidationError {
	if failure, ok := errors.AsType[*jsonschema.ValidationError](s.Validate(value)); ok {
		return innermost(failure)
	}
	return nil
}

// innermost returns the rules whose failure caused this one. A oneOf or anyOf counts
// as one rule, since its alternatives mean nothing alone.
func innermost(failure *jsonschema.ValidationError) []*jsonschema.ValidationError {
	if keyword := path.Base(failure.KeywordLocation); len(failure.Causes) == 0 || keyword == "oneOf" || keyword == "anyOf" {
		return []*jsonschema.ValidationError{failure}
	}
	var all []*jsonschema.ValidationError
	for _, cause := range failure.Causes {
		all = append(all, innermost(cause)...)
	}
	return all
}

// PositiveHint is the hint for a spec that asserts nothing to be present.
const PositiveHint = `add something that must be there, such as {"type": "text", "value": "Saved"}`

// ruleAt returns the part of the schema that holds a keyword, and the keyword.
func (s *Schema) ruleAt(location string) (map[string]any, string) {
	_, pointer, _ := strings.Cut(location, "#")
	parts := strings.Split(pointer, "/")
	rule := s.plain()
	for _, part := range parts[1 : len(parts)-1] {
		switch outer := rule.(type) {
		case map[string]any:
			rule = outer[strings.ReplaceAll(part, "%24", "$")]
		case []any:
			i, _ := strconv.Atoi(part)
			rule = outer[i]
		}
	}
	object, _ := rule.(map[string]any)
	return object, parts[len(parts)-1]
}

// explain words a broken rule. The library's own messages may quote a
// variable's value, so these quote only what was written.
func (c checker) explain(n *read.Node, failure *jsonschema.ValidationError) {
	if c.IsFull() {
		n.Faulty = true
		return
	}
	rule, keyword := c.schema.ruleAt(failure.AbsoluteKeywordLocation)
	list, _ := rule[keyword].([]any)
	message, worded := rule["errorMessage"].(string)
	switch {
	case keyword == "type":
		WrongKind(c.Problems, n, rule[keyword])
	case worded:
		c.Fail(n, n.Subject()+" "+message, "")
	case keyword == "enum":
		c.FailOnce(n, fmt.Sprintf("%s cannot be %s", n.Subject(), read.Quote(n.Text)), Suggest(n.Text, stringsOf(list)))
	case keyword == "required":
		for _, key := range stringsOf(list) {
			if n.Get(key) == nil {
				c.Fail(n, fmt.Sprintf("%s needs %q", n.Subject(), key), "")
			}
		}
	case keyword == "minimum":
		c.FailOnce(n, fmt.Sprintf("%s must be at least %.0f", n.Subject(), rule[keyword]), "")
	case keyword == "maximum":
		c.FailOnce(n, fmt.Sprintf("%s must be at most %.0f", n.Subject(), rule[keyword]), "")
	case keyword == "minItems" && n.Key == "assertions":
		c.FailOnce(n, "there are no assertions, so nothing would be checked", PositiveHint)
	case keyword == "minItems", keyword == "minLength", keyword == "minProperties":
		c.FailOnce(n, n.Subject()+" is empty", "")
	default:
		c.Fail(n, fmt.Sprintf("%s breaks the schema's rule %q", n.Subject(), keyword), "see: browserproof schema "+c.schema.name)
	}
}

// WrongKind reports that n is not of the JSON Schema type that is wanted. types is one
// type's name, or a list of them.
func WrongKind(problems *read.Problems, n *read.Node, types any) {
	list, ok := types.([]any)
	if !ok {
		list = []any{types}
	}
	wanted := strings.NewReplacer("string", "text", "integer", "a whole number", "number", "a number", "boolean", "true or false", "array", "a list", "object", "an object").
		Replace(strings.Join(stringsOf(list), " or "))
	found := [...]string{read.Null: "nothing", read.Bool: n.Text, read.Number: fmt.Sprintf("the number %.40s", n.Text), read.String: "the text " + read.Quote(n.Text), read.List: "a list", read.Object: "an object"}[n.Kind]
	subject, hint := read.Quote(n.Key), ""
	switch {
	case n.Key == "":
		subject = n.Subject()
	case wanted == "an object" && !n.IsMember:
		subject = "each entry of " + subject
	case wanted == "text" && n.Kind == read.Null && n.Unquoted:
		hint = read.QuoteHint + "; in YAML, # starts a comment"
	case wanted == "text" && n.Kind != read.Null:
		hint = read.QuoteHint
	}
	n.Secret = false // No value of a secret would make the kind right.
	problems.FailOnce(n, fmt.Sprintf("%s must be %s, not %s", subject, wanted, found), hint)
}
