package observe

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"browserproof/schema"
)

func TestEveryTypeInTheSchemaHasAnObserver(t *testing.T) {
	data, err := os.ReadFile("../../../schema/spec.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Definitions struct {
			Assertion struct {
				Properties struct{ Type struct{ Enum []string } }
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	shortForm, types := regexp.MustCompile(`Includes$|^selector`), 0
	for _, name := range file.Definitions.Assertion.Properties.Type.Enum {
		// The server, the agent's answer and anyOf are no part of a look at the page.
		if traits := (schema.Assertion{Type: name}).Traits(); shortForm.MatchString(name) || traits.AsksServer || traits.ReadsAnswer || traits.HasBranches {
			continue
		}
		if types++; observers[name] == nil {
			t.Errorf("%q has no observer", name)
		}
	}
	if types != len(observers) {
		t.Errorf("the schema has %d types, and there are %d observers", types, len(observers))
	}
}
