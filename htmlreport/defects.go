package htmlreport

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// An inspection is what an intact check found. More counts the defects that the report left out.
type inspection struct {
	Defects []defect
	More    int
}

// A defect is one thing that looks broken. Those of check 2 are numbered 2-1, 2-2…
type defect struct {
	*schema.Defect
	Number string
	// Link leads to its outline in the page, and Figure is its close-up.
	Link   *link
	Figure *figure
}

// addDefects gives c its defects, each with its close-up, and outlines them there and in the page.
func (d outliner) addDefects(c *check) {
	found := c.observationWith(func(o *schema.Observation) bool { return o.Inspection != nil }).Inspection
	if found == nil || len(found.Defects) == 0 {
		return
	}
	c.Inspection = &inspection{More: found.More}
	for i := range found.Defects {
		shown := defect{Defect: &found.Defects[i], Number: fmt.Sprintf("%s-%d", c.Number, i+1)}
		if d.isPictured(shown.Place) {
			o := d.outlineAt(*shown.Place)
			o.add(tag{shown.Number, schema.StatusFailed}, true)
			shown.Link = &link{o.ID, "Show in the page"}
		}
		if d.isPictured(shown.CloseUp) && !d.figures[shown.CloseUp.Picture].compared {
			shown.Figure = d.figures[shown.CloseUp.Picture]
			shown.Figure.compared, shown.Figure.Title = true, "Close-up of "+shown.Number
			d.outlineAt(*shown.CloseUp).add(tag{shown.Number, schema.StatusFailed}, true)
		}
		c.Inspection.Defects = append(c.Inspection.Defects, shown)
	}
}

// Count is the number of defects, listed or not.
func (in *inspection) Count() int { return len(in.Defects) + in.More }

// sentence tells the first defect in full, and the others by their kinds.
func (in *inspection) sentence() string {
	first := in.Defects[0].Message
	if in.Count() == 1 {
		return first
	}
	var kinds []string
	for _, d := range in.Defects {
		kinds = append(kinds, d.Kind)
	}
	return fmt.Sprintf("%s (%s). The first: %s", phrase.Count(in.Count(), "defect"), strings.Join(slices.Compact(kinds), ", "), first)
}
