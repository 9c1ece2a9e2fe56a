package engine

import "context"

// Internals are what a custom element keeps where an isolated script cannot read it.
type Internals struct {
	// Value is its value property, or nil if that is no text, number or list of them.
	Value *string
	// States are those that it gives assistive technology, by their ARIA names without the prefix.
	States map[string]string
}

// An InternalsReader is a [Realm] of an engine that can read them.
type InternalsReader interface {
	// Internals calls a method that returns an element, and reads that element's.
	Internals(ctx context.Context, method string, args ...any) (Internals, error)
}

// ValueProperty is a JavaScript function that gives [Internals.Value] of this. It has to run in
// the page's own world, which is the only one that has a custom element's class.
const ValueProperty = `function () {
	const value = this.value;
	return typeof value === "string" || typeof value === "number" || Array.isArray(value) ? "" + value : null;
}`
