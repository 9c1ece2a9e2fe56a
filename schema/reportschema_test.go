package schema

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "write report.schema.json from the Go types")

func TestReportSchemaIsCurrent(t *testing.T) {
	g := generator{docs: map[string]string{}, enums: map[string][]string{}, definitions: map[string]any{}}
	for _, name := range []string{"report.go", "observation.go", "spec.go", "emulation.go", "custody.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		must(t, err)
		ast.Inspect(file, g.readDeclaration)
	}
	root := g.object(reflect.TypeFor[Report]())
	root["$schema"], root["title"], root["definitions"] = "http://json-schema.org/draft-07/schema#", "browserproof report", g.definitions
	want, err := json.MarshalIndent(root, "", "  ")
	must(t, err)
	want = append(want, '\n')
	if *update {
		must(t, os.WriteFile("report.schema.json", want, 0o600))
	} else if strings.ReplaceAll(string(ReportSchema()), "\r\n", "\n") != string(want) {
		t.Fatal("report.schema.json is stale; run: go generate ./schema")
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A generator describes Go types in JSON Schema, with their doc comments and constants.
type generator struct {
	docs        map[string]string
	enums       map[string][]string
	definitions map[string]any
}

func (g generator) readDeclaration(n ast.Node) bool {
	declaration, ok := n.(*ast.GenDecl)
	if !ok {
		return true
	}
	for _, spec := range declaration.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			if name, ok := spec.Type.(*ast.Ident); ok && declaration.Tok == token.CONST {
				g.enums[name.Name] = append(g.enums[name.Name], strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`))
			}
		case *ast.TypeSpec:
			g.docs[spec.Name.Name] = declaration.Doc.Text()
			if structure, ok := spec.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						g.docs[spec.Name.Name+"."+name.Name] = field.Doc.Text()
					}
				}
			}
		}
	}
	return false
}

func (g generator) describe(s map[string]any, name string) map[string]any {
	if doc := strings.Join(strings.Fields(g.docs[name]), " "); doc != "" {
		s["description"] = strings.ReplaceAll(doc, "; nil if", "; absent if")
	}
	return s
}

func (g generator) object(t reflect.Type) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, field := range reflect.VisibleFields(t) {
		key, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" || field.Anonymous || !field.IsExported() {
			continue
		}
		properties[key] = g.describe(g.schemaOf(field.Type), t.Name()+"."+field.Name)
		if !strings.Contains(options, "omit") {
			required = append(required, key)
		}
	}
	return g.describe(map[string]any{"type": "object", "properties": properties, "required": required}, t.Name())
}

func (g generator) schemaOf(t reflect.Type) map[string]any {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return map[string]any{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[json.RawMessage]():
		return map[string]any{"type": "object"}
	case g.enums[t.Name()] != nil:
		return g.describe(map[string]any{"type": "string", "enum": g.enums[t.Name()]}, t.Name())
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.schemaOf(t.Elem())
	case reflect.Slice:
		return map[string]any{"type": "array", "items": g.schemaOf(t.Elem())}
	case reflect.Map:
		return map[string]any{"type": "object", "additionalProperties": g.schemaOf(t.Elem())}
	case reflect.Struct:
		if g.definitions[t.Name()] == nil {
			g.definitions[t.Name()] = true // A type may refer to itself.
			g.definitions[t.Name()] = g.object(t)
		}
		return map[string]any{"$ref": "#/definitions/" + t.Name()}
	case reflect.String:
		return map[string]any{"type": "string"}
	case reflect.Bool:
		return map[string]any{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return map[string]any{"type": "integer"}
	case reflect.Float64:
		return map[string]any{"type": "number"}
	default:
		panic("no JSON Schema for " + t.String())
	}
}
