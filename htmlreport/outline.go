package htmlreport

import (
	"cmp"
	"fmt"
	"html/template"
	"image"
	"slices"
	"strings"

	"browserproof/schema"
)

// More outlines for a check, or numbers on an outline, would bury the picture.
const (
	outlinesPerCheck  = 25
	numbersPerOutline = 5
)

// An outline marks one rectangle of a picture for all the checks that point at it.
type outline struct {
	ID string
	// Left, Top, Width and Height are percentages of the picture.
	Left, Top, Width, Height string
	// TagTop is the height of its numbers in the gutter.
	TagTop template.CSS
	// Tags has the worst first, and none for a changed region; More counts those that are left off.
	Tags []tag
	More int
	// Seen is false if it only marks where something would be.
	Seen   bool
	last   tag
	box    image.Rectangle
	region bool
}

// A tag is the number of a check, a finding or a step, beside an outline.
type tag struct {
	Number string
	Status schema.Status
}

// Label is the number as it is shown. A failure has a mark, so that it is not told by colour alone.
func (t tag) Label() string {
	if t.Status == schema.StatusFailed {
		return t.Number + " ✗"
	}
	return t.Number
}

type link struct{ ID, Text string }

// An outliner draws the outlines on all the pictures of a report. Checks that point at
// the same rectangle share one outline.
type outliner struct {
	figures  map[string]*figure
	outlines map[schema.Place]*outline
}

func (d outliner) outlineChecks(checks []*check) {
	for _, c := range worstFirst(checks) {
		d.outlineMatches(c)
		d.addComparison(c)
		d.addFindings(c)
		d.addDefects(c)
	}
}

// worstFirst returns the failed checks, then the unchecked, then the passed.
func worstFirst(checks []*check) []*check {
	rank := map[schema.Status]int{schema.StatusFailed: -1, schema.StatusPassed: 1}
	return slices.SortedStableFunc(slices.Values(checks), func(a, b *check) int {
		return cmp.Compare(rank[a.Status], rank[b.Status])
	})
}

// outlineMatches outlines c's matches, the seen ones first, and links c to the first.
func (d outliner) outlineMatches(c *check) {
	placed, masked := 0, false
	for _, seen := range []bool{true, false} {
		for _, m := range c.matches() {
			masked = masked || m.Masked
			if m.Seen != seen || !d.isPictured(m.Place) {
				continue
			}
			if placed++; placed > outlinesPerCheck {
				continue
			}
			o := d.outlineAt(*m.Place)
			o.add(tag{c.Number, c.Status}, seen)
			if c.Link == nil {
				c.Link = &link{o.ID, linkText(m)}
			}
		}
	}
	var remarks []string
	if masked {
		remarks = append(remarks, "A mask hides it in the pictures.")
	}
	if reader := c.observationWith(func(o *schema.Observation) bool { return o.Reader != "" }).Reader; reader != "" {
		name, _, _ := strings.Cut(reader, " ")
		remarks = append(remarks, "Drawn text was read from the picture's pixels, by "+name+".")
	}
	if c.Observation.Withheld {
		remarks = append(remarks, "A secret was taken out after judging.")
	}
	if placed > outlinesPerCheck {
		remarks = append(remarks, fmt.Sprintf("%d of its %d places are outlined.", outlinesPerCheck, placed))
	}
	c.Remark = strings.Join(remarks, " ")
}

// matches returns those of the check, or of all its alternatives.
func (c *check) matches() (all []*schema.Match) {
	for _, o := range c.Observation.Parts() {
		for i := range o.Matches {
			all = append(all, &o.Matches[i])
		}
	}
	return all
}

// observationWith returns the check's observation, or that of its first alternative that has something to show.
func (c *check) observationWith(has func(*schema.Observation) bool) *schema.Observation {
	parts := c.Observation.Parts()
	return parts[max(0, slices.IndexFunc(parts, has))]
}

func linkText(m *schema.Match) string {
	switch {
	case m.Masked:
		return "Show its place"
	case m.Seen:
		return "Show in the picture"
	default:
		return "Show where it would be"
	}
}

func (d outliner) isPictured(p *schema.Place) bool {
	return p != nil && d.figures[p.Picture] != nil && !d.clip(*p).Empty()
}

// clip returns the part of p that is in its picture. A place of no size counts as a dot.
func (d outliner) clip(p schema.Place) image.Rectangle {
	f := d.figures[p.Picture]
	box := image.Rect(p.X, p.Y, p.X+max(p.Width, 1), p.Y+max(p.Height, 1))
	return box.Intersect(image.Rect(0, 0, f.Width, f.Height))
}

// outlineAt returns the outline of a place, which it creates on first use.
func (d outliner) outlineAt(p schema.Place) *outline {
	if o := d.outlines[p]; o != nil {
		return o
	}
	f, box := d.figures[p.Picture], d.clip(p)
	o := &outline{
		ID:   fmt.Sprintf("outline-%d", len(d.outlines)+1),
		Left: percent(box.Min.X, f.Width), Width: percent(box.Dx(), f.Width),
		Top: percent(box.Min.Y, f.Height), Height: percent(box.Dy(), f.Height),
		box: box,
	}
	d.outlines[p] = o
	f.Outlines = append(f.Outlines, o)
	return o
}

// Class is the status of its worst check, "target" for a step's target, or "region" for a change in a comparison.
func (o *outline) Class() schema.Status {
	switch {
	case len(o.Tags) > 0:
		return o.Tags[0].Status
	case o.region:
		return "region"
	}
	return "target"
}

func (o *outline) add(t tag, seen bool) {
	o.Seen = o.Seen || seen
	switch {
	case o.last == t:
	case len(o.Tags) < numbersPerOutline:
		o.Tags = append(o.Tags, t)
	default:
		o.More++
	}
	o.last = t
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.4f", 100*float64(part)/float64(whole))
}
