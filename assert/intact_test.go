package assert_test

import (
	"slices"
	"strings"
	"testing"

	"browserproof/assert"
	"browserproof/schema"
)

func TestIntactPassesOnlyAfterAWholeSearch(t *testing.T) {
	clean, broken := &schema.Inspection{}, &schema.Inspection{Defects: []schema.Defect{{Kind: "broken-image"}}}
	const passed, failed, unchecked = schema.StatusPassed, schema.StatusFailed, schema.StatusUnchecked
	for name, c := range map[string]struct {
		observed      schema.Observation
		want, withNot schema.Status
	}{
		"nothing found":                     {schema.Observation{Inspection: clean}, passed, failed},
		"a defect":                          {schema.Observation{Inspection: broken}, failed, passed},
		"no search":                         {schema.Observation{}, unchecked, unchecked},
		"nothing found in a part":           {schema.Observation{Inspection: clean, Incomplete: "time was up"}, unchecked, unchecked},
		"a defect in a part":                {schema.Observation{Inspection: broken, Incomplete: "time was up"}, failed, passed},
		"nothing found on the sign-in page": {schema.Observation{Inspection: clean, Doubt: "it asks to sign in"}, unchecked, failed},
		"a target that is not seen":         {schema.Observation{Matches: []schema.Match{{Why: "covered"}}}, failed, failed},
	} {
		for not, want := range map[bool]schema.Status{false: c.want, true: c.withNot} {
			if got := assert.Judge(schema.Assertion{Type: "intact", Not: not}, c.observed); got.Status != want {
				t.Errorf("%s, with not: %t: got %s (%s), want %s", name, not, got.Status, got.Error, want)
			}
		}
	}
}

func TestManyDefectsOfOneKindHideNoOtherKind(t *testing.T) {
	images := slices.Repeat([]schema.Defect{{Kind: "broken-image", Message: "it did not load", Selector: "img"}}, 10)
	found := &schema.Inspection{Defects: append(images, schema.Defect{Kind: "covered-control", Message: "it is covered", Selector: "#pay"}), More: 4}
	lines := strings.Split(assert.Judge(schema.Assertion{Type: "intact"}, schema.Observation{Inspection: found}).Error, "\n")
	want := []string{"defects: 15 (broken-image, covered-control)", "broken-image: it did not load, at img", "covered-control: it is covered, at #pay"}
	if !slices.Equal(lines[:3], want) || lines[len(lines)-1] != "and 7 more" {
		t.Errorf("got:\n%s", strings.Join(lines, "\n"))
	}
}
