// Command spectypes writes the npm package's TypeScript types from the schema of a spec.
// Run it from the root of the checkout: go run ./scripts/spectypes
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"browserproof/internal/app/playwright"
	"browserproof/schema"
)

const typesFile = "integrations/npm/spec.d.ts"

func main() {
	text, err := generate(schema.SpecSchema())
	if err == nil {
		err = os.WriteFile(typesFile, []byte(text), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A node is the part of JSON Schema that shapes a type. Rules between keys, such as
// "exactly one of", are left to the loader, whose messages are clearer than a compiler's.
type node struct {
	Ref                  string `json:"$ref"`
	Description          string
	Type                 any
	Enum                 []json.RawMessage
	Const                json.RawMessage
	Required             []string
	PropertyNames        struct{ Enum []string }
	Properties           map[string]*node
	AdditionalProperties *node
	Items, If, Then      *node
	AllOf                []*node
	Definitions          map[string]*node
}

type generator struct{ root *node }

func generate(specSchema []byte) (string, error) {
	g := generator{&node{}}
	if err := json.Unmarshal(specSchema, g.root); err != nil {
		return "", err
	}
	text := "// Generated from schema/spec.schema.json by \"go run ./scripts/spectypes\". Do not edit.\n\n"
	text += comment(g.root.Description, "") + "export interface Spec " + g.object(playwright.PageKeys, "", g.root) + "\n"
	assertion, union := g.root.Definitions["assertion"], "\nexport type Assertion ="
	for _, branch := range assertion.AllOf {
		kind := strings.Trim(string(branch.If.Properties["type"].Const), `"`)
		name := strings.ToUpper(kind[:1]) + kind[1:] + "Assertion"
		union += "\n  | " + name
		text += "\n" + comment(branch.Then.Description, "") + "export interface " + name + " " + g.object(branch.Then.PropertyNames.Enum, "", branch.If, branch.Then, assertion) + "\n"
	}
	role := g.root.Definitions["target"].Properties["role"]
	return text + union + ";\n\nexport type Role =\n  | " + strings.Join(literals(role.Enum), "\n  | ") + ";\n", nil
}

func (g generator) resolve(n *node) *node {
	if n.Ref == "" {
		return n
	}
	return g.root.Definitions[strings.TrimPrefix(n.Ref, "#/definitions/")]
}

// object returns the type of an object that has keys, and meets all of parts. The first part that describes a key counts.
func (g generator) object(keys []string, indent string, parts ...*node) string {
	properties, required := map[string]*node{}, []string{}
	for i := 0; i < len(parts); i++ {
		part := g.resolve(parts[i])
		parts, required = append(parts, part.AllOf...), append(required, part.Required...)
		for key, property := range part.Properties {
			if properties[key] == nil {
				properties[key] = property
			}
		}
	}
	if keys == nil {
		keys = slices.Sorted(maps.Keys(properties))
	}
	text, inner := "{\n", indent+"  "
	for _, key := range keys {
		mark := "?"
		if slices.Contains(required, key) {
			mark = ""
		}
		text += comment(g.resolve(properties[key]).Description, inner) + fmt.Sprintf("%s%s%s: %s;\n", inner, key, mark, g.typeOf(properties[key], inner))
	}
	return text + indent + "}"
}

func (g generator) typeOf(n *node, indent string) string {
	switch n = g.resolve(n); {
	case n == g.root.Definitions["assertion"]:
		return "Assertion"
	case n == g.root.Definitions["target"].Properties["role"]:
		return "Role"
	case n.Const != nil:
		return string(n.Const)
	case n.Enum != nil:
		return strings.Join(literals(n.Enum), " | ")
	case n.Type == nil:
		return "unknown"
	}
	kinds, several := n.Type.([]any)
	if !several {
		kinds = []any{n.Type}
	}
	var union []string
	for _, kind := range kinds {
		union = append(union, g.typeOfKind(n, fmt.Sprint(kind), indent))
	}
	return strings.Join(union, " | ")
}

func (g generator) typeOfKind(n *node, kind, indent string) string {
	switch {
	case kind == "integer":
		return "number"
	case kind == "array" && n.Items == nil:
		return "readonly unknown[]"
	case kind == "array":
		return "ReadonlyArray<" + g.typeOf(n.Items, indent) + ">"
	case kind != "object":
		return kind
	case n.AdditionalProperties != nil:
		return "Record<string, " + g.typeOf(n.AdditionalProperties, indent) + ">"
	case n.Properties == nil && n.PropertyNames.Enum == nil:
		return "object"
	}
	return g.object(n.PropertyNames.Enum, indent, n)
}

func literals(values []json.RawMessage) (texts []string) {
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}

func comment(text, indent string) string {
	if text == "" {
		return ""
	}
	return indent + "/** " + strings.ReplaceAll(text, "*/", `*\/`) + " */\n"
}
