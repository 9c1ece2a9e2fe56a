package assert

import (
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/quantity"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// This file holds data against a shape. Data is decoded JSON, in which numbers keep their
// digits. A form has only texts, so a text may stand for a number, a truth value or JSON.

// decodeJSON returns the value that all of a text is.
func decodeJSON(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	return value, json.Valid([]byte(text)) && decoder.Decode(&value) == nil
}

// codeFence matches the marks with which a model sets its JSON apart.
var codeFence = regexp.MustCompile("^```[a-z]*\\s|```$")

// nested returns the object or the list that a text holds as JSON, and any other value as it is.
func nested(value any) any {
	if text, ok := value.(string); ok {
		switch inner, _ := decodeJSON(codeFence.ReplaceAllString(strings.TrimSpace(text), "")); inner.(type) {
		case map[string]any, []any:
			return inner
		}
	}
	return value
}

// textOf returns a text as it is, and any other value as JSON.
func textOf(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // What was decoded can be encoded.
	return strings.TrimSpace(out.String())
}

func fitIf(holds bool, value any) fit {
	if holds {
		return fits
	}
	if text, ok := value.(string); ok {
		return fit{why: "it is " + quote(fmt.Sprintf("%.300s", text))}
	}
	return fit{why: fmt.Sprintf("it is %.300s", textOf(value))}
}

func (r reader) quantityOf(kind quantity.Kind, value any) (*big.Rat, error) {
	switch value := nested(value).(type) {
	case json.Number:
		if plain := quantity.Plain(value.String()); plain != nil && kind == quantity.Number {
			return plain, nil
		}
	case []any:
		// [1,240] is two numbers.
		if len(value) == 1 {
			return r.quantityOf(kind, value[0])
		}
		return nil, fmt.Errorf("it is a list of %d, and not one %s", len(value), kind)
	}
	return r.notation.One(kind, textmatch.Fold(textOf(value)))
}

func (r reader) fitComparison(c schema.Comparison, value any) fit {
	r.ignoreCase = r.ignoreCase || c.IgnoreCase
	switch _, bounds := c.Quantity(); {
	case bounds != nil:
		return r.fitQuantity(c, value)
	case c.List != nil:
		return r.fitUnordered(c.List.Items, value)
	case c.JSON != nil:
		data, ok := decodeJSON(codeFence.ReplaceAllString(strings.TrimSpace(textOf(value)), ""))
		if !ok {
			return fit{why: "it is not JSON", unreadable: true}
		}
		return r.fit(*c.JSON, data)
	}
	p := textmatch.New(c.Equals, c.Contains, c.Matches, r.ignoreCase)
	if r.prose {
		return fitIf(p.AsRead().Holds(textOf(value)), value)
	}
	// A browser sends each line break of a form as CR LF.
	return fitIf(p.HoldsExactly(textOf(value)) || p.HoldsExactly(strings.ReplaceAll(textOf(value), "\r\n", "\n")), value)
}

func (r reader) fit(s schema.Shape, value any) fit {
	switch {
	case s.Kind == schema.ShapeNull:
		return fitIf(value == nil || value == "", value)
	case s.Kind == schema.ShapeAnyOf:
		r.ignoreCase = r.ignoreCase || s.Comparison.IgnoreCase
		return fitIf(slices.ContainsFunc(s.Items, func(item schema.Shape) bool { return r.fit(item, value).holds }), value)
	case value == nil:
		return fit{why: "it is missing"}
	}
	switch s.Kind {
	case schema.ShapeText:
		return r.fitComparison(schema.Comparison{Equals: &s.Text}, value)
	case schema.ShapeNumber:
		if r.prose {
			return r.fitQuantity(schema.Comparison{Number: &schema.Bounds{Equals: schema.Amount{Text: s.Text, Plain: true}}}, value)
		}
		want, got := quantity.Plain(s.Text), quantity.Plain(textOf(value))
		return fitIf(want != nil && got != nil && want.Cmp(got) == 0, value)
	case schema.ShapeBoolean:
		text := strings.ToLower(textOf(value))
		return fitIf(text == s.Text || r.prose && text == map[string]string{"true": "yes", "false": "no"}[s.Text], value)
	case schema.ShapeList:
		return r.fitOrdered(s.Items, value)
	case schema.ShapeObject:
		return r.fitFields(s.Fields, value)
	default:
		return r.fitComparison(s.Comparison, value)
	}
}

func (r reader) fitFields(fields []schema.Field, value any) fit {
	object, ok := nested(value).(map[string]any)
	if !ok {
		return fitIf(false, value)
	}
	for _, field := range fields {
		if f := r.fit(field.Shape, object[field.Name]); !f.holds {
			return f.at(field.Name)
		}
	}
	return fits
}

// at says which part of the data a misfit is about.
func (f fit) at(place string) fit {
	if rest, ok := strings.CutPrefix(f.why, "it "); ok {
		f.why = place + " " + rest
	} else {
		f.why = "in " + place + ", " + f.why
	}
	return f
}

// fitOrdered takes a single value for a list of one, as which a form sends it.
func (r reader) fitOrdered(shapes []schema.Shape, value any) fit {
	items, ok := nested(value).([]any)
	if !ok {
		items = []any{value}
	}
	if len(items) != len(shapes) {
		return fitIf(false, value)
	}
	for i, shape := range shapes {
		if f := r.fit(shape, items[i]); !f.holds {
			return f.at(fmt.Sprint("item ", i+1))
		}
	}
	return fits
}
