package assert

import (
	"slices"
	"testing"

	"browserproof/schema"
)

func TestEveryTypeInTheSchemaHasAJudge(t *testing.T) {
	type enum struct{ Enum []string }
	type definition struct{ Properties struct{ Type enum } }
	file := decoded[struct {
		Definitions struct{ Assertion definition }
	}](t, string(schema.SpecSchema()))
	types := file.Definitions.Assertion.Properties.Type.Enum
	// The loader rewrites these to other types, so they are never judged.
	shortForms := []string{"urlIncludes", "titleIncludes", "selectorVisible"}
	for _, name := range types {
		if k := kinds[name]; (k.judge == nil || k.words == nil) && !slices.Contains(shortForms, name) && name != "anyOf" {
			t.Errorf("the type %q needs a row in kinds, with a judge and words", name)
		}
	}
	for name := range kinds {
		if !slices.Contains(types, name) && name != "unchecked" {
			t.Errorf("kinds has the type %q, which spec.schema.json lacks", name)
		}
	}
}
