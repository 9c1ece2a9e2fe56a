package schema

import (
	"errors"
	"fmt"
	"math/big"

	"browserproof/internal/leaf/quantity"
)

// Bounds are a condition on a number, a date or a duration. Both ends count, and
// Tolerance moves each outward. For dates it is a number of days.
type Bounds struct {
	Equals    Amount `json:"equals,omitzero"`
	AtLeast   Amount `json:"atLeast,omitzero"`
	AtMost    Amount `json:"atMost,omitzero"`
	Tolerance Amount `json:"tolerance,omitzero"`
}

// An Amount is a number, a date or a duration as a spec gives it.
type Amount struct {
	Text string `json:"text"`
	// Plain is true for a number of JSON or YAML, on which no locale bears.
	Plain bool `json:"plain,omitempty"`
}

// Quantity returns whichever of "number", "date" and "duration" c compares, and its bounds; nil if none.
func (c Comparison) Quantity() (kind string, bounds *Bounds) {
	switch {
	case c.Date != nil:
		return string(quantity.Date), c.Date
	case c.Duration != nil:
		return string(quantity.Duration), c.Duration
	}
	return string(quantity.Number), c.Number
}

// IsTyped reports whether c compares by value, and not letter by letter.
func (c Comparison) IsTyped() bool {
	_, bounds := c.Quantity()
	return bounds != nil || c.List != nil || c.JSON != nil
}

// Ends returns the lowest and the highest value of a kind that b admits. An open end is nil.
func (b Bounds) Ends(kind, locale string) (low, high *big.Rat, err error) {
	if b.Equals.Text != "" {
		b.AtLeast, b.AtMost = b.Equals, b.Equals
	}
	toleranceKind := quantity.Kind(kind)
	if toleranceKind == quantity.Date {
		toleranceKind = quantity.Number
	}
	low, errLow := b.AtLeast.value(quantity.Kind(kind), locale)
	high, errHigh := b.AtMost.value(quantity.Kind(kind), locale)
	tolerance, errTolerance := b.Tolerance.value(toleranceKind, locale)
	for _, err := range []error{errLow, errHigh, errTolerance} {
		if err != nil {
			return nil, nil, err
		}
	}
	switch {
	case low == nil && high == nil:
		return nil, nil, fmt.Errorf("there is no %s to compare with", kind)
	case low != nil && high != nil && low.Cmp(high) > 0:
		return nil, nil, fmt.Errorf(`"atLeast" is more than "atMost", so no %s fits`, kind)
	case tolerance == nil:
		return low, high, nil
	case tolerance.Sign() < 0:
		return nil, nil, errors.New(`"tolerance" is less than 0`)
	}
	if low != nil {
		low.Sub(low, tolerance)
	}
	if high != nil {
		high.Add(high, tolerance)
	}
	return low, high, nil
}

func (a Amount) value(kind quantity.Kind, locale string) (*big.Rat, error) {
	if a.Text == "" {
		return nil, nil
	}
	if plain := quantity.Plain(a.Text); plain != nil && a.Plain && kind == quantity.Number {
		return plain, nil
	}
	value, err := quantity.NotationOf(locale).One(kind, a.Text)
	if err != nil {
		return nil, fmt.Errorf("%.60q is not one %s", a.Text, kind)
	}
	return value, nil
}

// A ShapeKind says which fields of a [Shape] count.
type ShapeKind string

// A text, a number and a truth value are in [Shape.Text]. ShapeNull is met by null, by "" and by a missing field.
const (
	ShapeText       ShapeKind = "text"
	ShapeNumber     ShapeKind = "number"
	ShapeBoolean    ShapeKind = "boolean"
	ShapeNull       ShapeKind = "null"
	ShapeList       ShapeKind = "list"
	ShapeObject     ShapeKind = "object"
	ShapeAnyOf      ShapeKind = "anyOf"
	ShapeComparison ShapeKind = "comparison"
)

// A Shape is a condition on data, written like the data itself. An object may have more fields than it names.
type Shape struct {
	Kind ShapeKind `json:"kind"`
	Text string    `json:"text,omitempty"`
	// Items are those of a list, or the alternatives of ShapeAnyOf.
	Items  []Shape `json:"items,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Comparison is what the keys with a $ say, such as $contains.
	Comparison Comparison `json:"comparison,omitzero"`
}

// A Field is a condition on one field of an object or a form.
type Field struct {
	Name  string `json:"name"`
	Shape Shape  `json:"shape"`
}
