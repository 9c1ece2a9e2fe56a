package schema

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// keysInSchema returns the keys that spec.schema.json allows for each type of step
// or assertion. tag is the key that names the type.
func keysInSchema(t *testing.T, definition, tag string) map[string][]string {
	t.Helper()
	type names struct {
		Enum  []string
		Const string
	}
	var file struct{ Definitions map[string]json.RawMessage }
	var rules struct {
		Properties map[string]names
		AllOf      []struct {
			If   struct{ Properties map[string]names }
			Then struct{ PropertyNames names }
		}
	}
	must(t, json.Unmarshal(SpecSchema(), &file))
	must(t, json.Unmarshal(file.Definitions[definition], &rules))
	keys := map[string][]string{}
	for _, branch := range rules.AllOf {
		keys[branch.If.Properties[tag].Const] = branch.Then.PropertyNames.Enum
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(rules.Properties[tag].Enum)), slices.Sorted(maps.Keys(keys))); diff != "" {
		t.Errorf("the schema's list of %ss (-) differs from its branches (+):\n%s", definition, diff)
	}
	return keys
}

// targetsInManual returns the types in the table of docs/spec.md whose first column
// is headed by tag, and whether the keys of each include a target.
func targetsInManual(t *testing.T, tag string) map[string]bool {
	t.Helper()
	manual, err := os.ReadFile("../docs/spec.md")
	must(t, err)
	table := regexp.MustCompile(`(?m)^\| .` + tag + `. \| Keys .*\n.*\n((?:\|.*\n)+)`).FindSubmatch(manual)
	if table == nil {
		t.Fatalf("docs/spec.md has no table of %q", tag)
	}
	hasTarget := map[string]bool{}
	for row := range strings.Lines(string(table[1])) {
		cells := strings.Split(row, "|")
		for name := range strings.SplitSeq(cells[1], ",") {
			hasTarget[strings.Trim(name, " `")] = strings.Contains(cells[2], "target")
		}
	}
	return hasTarget
}

func TestTableSchemaAndManualAgree(t *testing.T) {
	assertions, steps := map[string]bool{}, map[string]bool{}
	for name, traits := range assertionTypes {
		assertions[name] = traits.HasTarget
	}
	for short, name := range shortForms {
		assertions[short] = assertionTypes[name].HasTarget
	}
	for name, traits := range stepTypes {
		steps[name] = traits.HasTarget
	}
	for _, c := range []struct {
		definition, tag string
		table           map[string]bool
	}{{"assertion", "type", assertions}, {"step", "action", steps}} {
		inSchema := map[string]bool{}
		for name, keys := range keysInSchema(t, c.definition, c.tag) {
			inSchema[name] = slices.Contains(keys, "selector")
		}
		for file, got := range map[string]map[string]bool{"spec.schema.json": inSchema, "docs/spec.md": targetsInManual(t, c.tag)} {
			if diff := cmp.Diff(c.table, got); diff != "" {
				t.Errorf("the %ss, and whether each has a target, differ between traits.go (-) and %s (+):\n%s", c.definition, file, diff)
			}
		}
	}
}

func TestEveryKeyOfTheSchemaHasAField(t *testing.T) {
	for into, types := range map[any]map[string][]string{
		new(Step):      keysInSchema(t, "step", "action"),
		new(Assertion): keysInSchema(t, "assertion", "type"),
	} {
		for name, keys := range types {
			for _, key := range keys {
				decoder := json.NewDecoder(strings.NewReader(`{"` + key + `":null}`))
				decoder.DisallowUnknownFields()
				// An assertion's "value" is rewritten to "equals" or "contains", and "use" to the steps of its flow.
				if err := decoder.Decode(into); err != nil && key != "value" && name != "use" {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
	}
}
