package act

import (
	"reflect"
	"testing"

	"browserproof/schema"
)

func TestGeneratedSelectorsBecomePublicTargets(t *testing.T) {
	for generated, want := range map[string]schema.Target{
		`internal:role=button[name="Save"i]`:                             {Role: "button", Name: "Save"},
		`internal:role=link[name="a >> \"b\""s] >> nth=2`:                {Role: "link", Name: `a >> "b"`, Exact: true, Nth: new(2)},
		`internal:role=textbox`:                                          {Role: "textbox"},
		`internal:label="Email"s`:                                        {Label: "Email", Exact: true},
		`internal:testid=[data-testid="pay"s]`:                           {TestID: "pay"},
		`#total`:                                                         {Selector: "#total"},
		`internal:attr=[placeholder="Find"i]`:                            {Selector: `[placeholder*="Find" i]`},
		`internal:text="Paid"s`:                                          {Selector: `:text-is("Paid")`},
		`li >> internal:has-text="Tea"i`:                                 {Selector: `li >> :scope:has-text("Tea")`},
		`internal:role=row[name="Tea"i] >> internal:role=button`:         {Selector: `role=row[name*="Tea" i] >> role=button`},
		`internal:role=row[name="Tea"i] >> internal:label="Done"i`:       {},
		`div >> internal:has-text=/^Tea$/`:                               {},
		`internal:role=button[name="Remove"i][description="the first"i]`: {},
	} {
		if got := publicTarget(generated); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", generated, got, want)
		}
	}
}

func TestFramesInsideFrames(t *testing.T) {
	for frame, want := range map[string]string{
		`#outer >>> #inner`:       "#outer" + enterFrame + "#inner",
		`iframe[title="a >>> b"]`: `iframe[title="a >>> b"]`,
		`iframe[title='a >>> b']`: `iframe[title='a >>> b']`,
		`main >> iframe`:          `main >> iframe`,
	} {
		if got := selectorOf(schema.Target{Frame: frame, Selector: "p"}); got != want+enterFrame+"p" {
			t.Errorf("%s: got %s", frame, got)
		}
	}
}
