package htmlreport

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// The numbers of a picture's outlines stand in a gutter beside it, so that they cover nothing. Each is
// level with its outline, or as much lower as it takes to clear those above it. How much that is depends
// on the size at which the picture is shown, so the browser works it out, from a max() that we write.

// tagRem is the height of a line of the gutter.
const tagRem = 1.25

// A gutter is the room that a picture's numbers need.
type gutter struct {
	// Characters is the length of the longest, and Rem the height of them all.
	Characters int
	Rem        float64
}

// A rung is a line of the gutter, and the height in the picture that it belongs at.
type rung struct{ line, y int }

// layOutGutter puts the outlines in reading order, and gives their numbers a place.
func (f *figure) layOutGutter() {
	slices.SortStableFunc(f.Outlines, func(a, b *outline) int {
		return cmp.Or(cmp.Compare(a.box.Min.Y, b.box.Min.Y), cmp.Compare(a.box.Min.X, b.box.Min.X))
	})
	total := 0
	for _, o := range f.Outlines {
		total += o.lines()
		for _, t := range o.Tags {
			f.Gutter.Characters = max(f.Gutter.Characters, len([]rune(t.Label())))
		}
		if o.More > 0 {
			f.Gutter.Characters = max(f.Gutter.Characters, len(fmt.Sprint("+", o.More)))
		}
	}
	f.Gutter.Rem = float64(total) * tagRem
	var pushers []rung
	line := 0
	for _, o := range f.Outlines {
		if o.lines() == 0 {
			continue
		}
		pushers = addPusher(pushers, rung{line, o.box.Min.Y})
		var terms []string
		for _, p := range pushers {
			terms = append(terms, fmt.Sprintf("%s%% + %grem", percent(p.y, f.Height), float64(line-p.line)*tagRem))
		}
		// Near the picture's foot, the numbers move up to leave room for the rest.
		o.TagTop = template.CSS(fmt.Sprintf("clamp(%grem,max(%s),100%% - %grem)", float64(line)*tagRem, strings.Join(terms, ","), float64(total-line)*tagRem))
		line += o.lines()
	}
}

// addPusher adds a rung to those that push the later ones down furthest at some size. They are the
// convex hull of all the rungs, which stays short even for a thousand.
func addPusher(hull []rung, r rung) []rung {
	for n := len(hull); n >= 2; n-- {
		a, b := hull[n-2], hull[n-1]
		if (b.y-a.y)*(r.line-a.line) > (r.y-a.y)*(b.line-a.line) {
			break
		}
		hull = hull[:n-1]
	}
	return append(hull, r)
}

func (o *outline) lines() int { return len(o.Tags) + min(o.More, 1) }
