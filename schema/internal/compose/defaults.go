package compose

import (
	"slices"

	"browserproof/schema/internal/read"
)

// Override returns the keys of the object upper, and those of lower that upper does not
// have. A key that upper turns off is in neither. Either object may be nil.
func Override(lower, upper *read.Node) *read.Node {
	merged := &read.Node{Kind: read.Object}
	for _, n := range []*read.Node{lower, upper} {
		if n != nil {
			merged.Key, merged.Line, merged.Noun = n.Key, n.Line, n.Noun
		}
	}
	for _, n := range upper.Members() {
		if !n.IsOff() || lower.Get(n.Key) == nil {
			merged.Children = append(merged.Children, n)
		}
	}
	for _, n := range lower.Members() {
		if upper.Get(n.Key) == nil {
			merged.Children = append(merged.Children, n)
		}
	}
	return merged
}

// OverrideSettings is [Override] for the keys of specs, where a setting also gives way to
// one of another name: to a matrix that varies it, and as a viewport to a device.
func OverrideSettings(lower, upper *read.Node) *read.Node {
	if lower == nil {
		return Override(nil, upper)
	}
	lower = lower.Clone()
	matrix := lower.Get("matrix")
	outrank := func(key string) {
		if upper.Get(key) == nil {
			lower.Remove(key)
		}
		if matrix.Get(key) != nil {
			matrix.Remove(key)
		}
	}
	for _, n := range slices.Concat(upper.Members(), upper.Get("matrix").Members()) {
		if outrank(n.Key); n.Key == "device" && !n.IsOff() {
			outrank("viewport")
		}
	}
	if matrix != nil && len(matrix.Children) == 0 {
		outrank("matrix")
	}
	return Override(lower, upper)
}

// AddDefaults returns a spec with the defaults that it does not outrank, but for the keys left out.
func (c *Composer) AddDefaults(root, defaults *read.Node, project File, leftOut ...string) *read.Node {
	if root.Kind != read.Object || defaults == nil {
		return root
	}
	if project == c.Spec {
		defaults = defaults.Clone()
	} else {
		defaults = borrow(defaults, project.Name, &read.Node{})
	}
	for _, key := range leftOut {
		defaults.Remove(key)
	}
	c.project = project
	for _, n := range pathsIn(defaults) {
		c.rebase(n, project.Dir)
	}
	return OverrideSettings(defaults, root)
}
