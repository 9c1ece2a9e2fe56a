package engine

import (
	"regexp"
	"slices"
)

var blankAddress = regexp.MustCompile(`^(about:blank|(chrome|edge)://new-?tab.*|)$`)

// IsBlank reports whether address is that of a tab in which nothing has been opened yet.
func IsBlank(address string) bool { return blankAddress.MatchString(address) }

// Prefer narrows a choice of tabs to those that keep accepts. If it accepts none, all stay.
func Prefer[T any](tabs []T, keep func(T) bool) []T {
	if !slices.ContainsFunc(tabs, keep) {
		return tabs
	}
	return slices.DeleteFunc(slices.Clone(tabs), func(tab T) bool { return !keep(tab) })
}
