// Package defects names the kinds of things that an intact assertion looks for.
package defects

import "slices"

// Kinds is in the order of a report, in which a likely cause comes before its effects.
var Kinds = []string{
	"broken-stylesheet", "broken-image", "leftover-text", "missing-glyph",
	"overlapping-text", "spilled-text", "cut-off-text", "covered-control", "sideways-scroll",
}

// Wanted returns the kinds that an assertion's "ignore" does not name.
func Wanted(ignore []string) []string {
	return slices.DeleteFunc(slices.Clone(Kinds), func(kind string) bool { return slices.Contains(ignore, kind) })
}

// Selectors returns the entries of "ignore" that are not kinds.
func Selectors(ignore []string) []string {
	return slices.DeleteFunc(slices.Clone(ignore), func(entry string) bool { return slices.Contains(Kinds, entry) })
}
