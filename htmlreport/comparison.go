package htmlreport

import (
	"bytes"
	"fmt"
	"strings"

	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// A comparison is the pictures of a screenshot check.
type comparison struct {
	ID string
	// Baseline is nil if there is none, or if it is the same file as Actual. Diff is nil if no pixel differs.
	Baseline, Actual, Diff *figure
	// Width holds the wider of Baseline and Actual, which are drawn to one scale.
	Width   int
	Remarks []string
}

// Share is how much of the comparison's width f takes, as a percentage.
func (c *comparison) Share(f *figure) string { return percent(f.Width, c.Width) }

// ShownWidth is Width at life size, in CSS pixels.
func (c *comparison) ShownWidth() int { return c.Actual.shown(c.Width) }

// Tall reports whether the pair scrolls in a frame of its own.
func (c *comparison) Tall() bool { return c.Actual.Tall() || c.Baseline.Tall() }

// addComparison gives c the pictures of its comparison, and links it to the first change.
func (d outliner) addComparison(c *check) {
	v := c.observationWith(func(o *schema.Observation) bool { return o.Visual != nil }).Visual
	if v == nil || d.figures[v.ActualPicture] == nil {
		return
	}
	pair := &comparison{ID: "comparison-" + c.Number, Actual: d.useInComparison(v.ActualPicture, "Actual"), Baseline: d.useInComparison(v.BaselinePicture, "Baseline")}
	c.Comparison, pair.Width = pair, pair.Actual.Width
	if c.Status != schema.StatusPassed {
		c.Link = &link{pair.ID, "Show the comparison"}
	}
	title, differs := "Difference, in red", v.DiffPixels > 0
	switch base := pair.Baseline; {
	case base == nil:
	case bytes.Equal(base.data, pair.Actual.data):
		pair.Baseline, pair.Remarks = nil, []string{"The baseline is this very picture."}
	case base.Width != pair.Actual.Width || base.Height != pair.Actual.Height:
		pair.Width = max(pair.Width, base.Width)
		pair.Remarks = []string{"The sizes differ: the actual picture is " + resizing(base, pair.Actual) + "."}
		title, differs = "Difference, in red; stripes mark what only one of the two has", true
	}
	if diff := d.useInComparison(v.DiffPicture, title); differs && diff != nil {
		pair.Diff = diff
		d.markRegions(c, v)
	}
	if v.Written {
		pair.Remarks = append(pair.Remarks, "The actual picture is now the baseline.")
	}
}

// resizing says how the size has changed, as in "20 px taller".
func resizing(from, to *figure) string {
	var changes []string
	for _, side := range []struct {
		by         int
		more, less string
	}{{to.Width - from.Width, "wider", "narrower"}, {to.Height - from.Height, "taller", "shorter"}} {
		if side.by > 0 {
			changes = append(changes, fmt.Sprintf("%d px %s", side.by, side.more))
		} else if side.by < 0 {
			changes = append(changes, fmt.Sprintf("%d px %s", -side.by, side.less))
		}
	}
	return strings.Join(changes, " and ")
}

// useInComparison marks a picture as part of a comparison, so that it is not also
// shown as a close-up.
func (d outliner) useInComparison(path, title string) *figure {
	f := d.figures[path]
	if f != nil {
		f.Title, f.compared = title, true
	}
	return f
}

func (d outliner) markRegions(c *check, v *schema.Visual) {
	pair, marked := c.Comparison, 0
	for _, region := range v.Regions {
		if !d.isPictured(&region) {
			continue
		}
		o := d.outlineAt(region)
		o.region = true
		if marked++; marked == 1 && pair.Actual.Height > pair.Width {
			c.Link = &link{o.ID, "Show the first change"}
		}
		if region.Picture = v.DiffPicture; d.isPictured(&region) {
			d.outlineAt(region).region = true
		}
	}
	if marked == 0 {
		return
	}
	remark := fmt.Sprintf("Outlined: %s.", phrase.Count(marked, "changed region"))
	if v.MoreRegions > 0 {
		remark += fmt.Sprintf(" The list was cut, and leaves out %d more.", v.MoreRegions)
	}
	pair.Remarks = append(pair.Remarks, remark)
}
