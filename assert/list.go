package assert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/quantity"
	"browserproof/schema"
)

var (
	bullet = regexp.MustCompile(`(?m)^[ \t]*(?:[-*•]|\d+[.)])[ \t]+`)
	// listSeparators go from the finest to none. Each is tried, since an item may have a comma or an "and" in it.
	listSeparators = []*regexp.Regexp{
		regexp.MustCompile(`[,;]? (?:and|&) |[,;] ?|\n`),
		regexp.MustCompile(`[,;]? (?:and|&) |, |;|\n`),
		regexp.MustCompile(`, (?:and )?|;|\n`),
		regexp.MustCompile(`;(?: and )?|\n`),
		regexp.MustCompile(`\n`),
	}
)

// fitUnordered wants one item for each shape, and no more. Only an answer may list its items in words.
func (r reader) fitUnordered(shapes []schema.Shape, value any) (f fit) {
	text, isText := nested(value).(string)
	if items, ok := nested(value).([]any); ok {
		return r.pairOff(shapes, items)
	} else if !isText || !r.prose {
		return r.pairOff(shapes, []any{value})
	}
	separators := listSeparators
	// The comma of 1,240 parts nothing.
	if _, err := r.notation.One(quantity.Number, text); err == nil && !slices.ContainsFunc(shapes, isWords) {
		separators = separators[1:]
	}
	// Two items that were left joined would still contain a text.
	if slices.ContainsFunc(shapes, isPartial) {
		separators = separators[:1]
	}
	text = bullet.ReplaceAllString(strings.TrimSpace(text), "")
	for _, separator := range separators {
		for _, text := range slices.Compact([]string{text, strings.TrimSuffix(text, ".")}) {
			items := split(text, separator)
			if tried := r.pairOff(shapes, items); tried.holds {
				return tried
			} else if f.why == "" || len(items) == len(shapes) {
				f = tried
			}
		}
	}
	return f
}

func isWords(s schema.Shape) bool { return s.Kind == schema.ShapeText }

func isPartial(s schema.Shape) bool {
	return s.Comparison.Contains != nil || s.Comparison.Matches != nil || slices.ContainsFunc(s.Items, isPartial)
}

func split(text string, separator *regexp.Regexp) (items []any) {
	for _, item := range separator.Split(text, -1) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// pairOff finds a matching by augmenting paths, since an item may fit several shapes.
func (r reader) pairOff(shapes []schema.Shape, items []any) fit {
	if len(items) != len(shapes) {
		return fit{why: fmt.Sprintf("it is a list of %d, and not of %d", len(items), len(shapes))}
	}
	known := map[[2]int]bool{}
	goTogether := func(shape, item int) bool {
		if _, ok := known[[2]int{shape, item}]; !ok {
			known[[2]int{shape, item}] = r.fit(shapes[shape], items[item]).holds
		}
		return known[[2]int{shape, item}]
	}
	owner := slices.Repeat([]int{-1}, len(items))
	var place func(shape int, tried []bool) bool
	place = func(shape int, tried []bool) bool {
		for item := range items {
			if tried[item] || !goTogether(shape, item) {
				continue
			}
			if tried[item] = true; owner[item] < 0 || place(owner[item], tried) {
				owner[item] = shape
				return true
			}
		}
		return false
	}
	for shape := range shapes {
		if !place(shape, make([]bool, len(items))) {
			return fit{why: "it lacks " + shapeWords(shapes[shape])}
		}
	}
	return fits
}

// asOneList joins the values that an api assertion's path selects, if the assertion is about them together.
func asOneList(a schema.Assertion, o schema.Observation) schema.Observation {
	if a.List == nil || len(o.Matches) < 2 {
		return o
	}
	var items []any
	for _, m := range filter(o.Matches, hasValue) {
		items = append(items, nested(*m.Value))
	}
	o.Matches = []schema.Match{{Value: new(textOf(items))}}
	return o
}
