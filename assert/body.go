package assert

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// WithBody returns r with those fields of what it sent that a's "body" names. The rest, such
// as a password beside them, stays out of the evidence. data is decoded JSON or a form's fields.
func WithBody(a schema.Assertion, r schema.Request, data any) schema.Request {
	if r.Body = textOf(namedParts([]schema.Shape{*a.Body}, data)); len(r.Body) > limits.RecordedBodyBytes {
		r.Body, r.BodyUnread = "", fmt.Sprintf("the fields that are compared have more than %d KiB, which is too long to record", limits.RecordedBodyBytes>>10)
	}
	return r
}

// namedParts returns as much of a value as it takes to hold it against any of the shapes.
func namedParts(shapes []schema.Shape, value any) any {
	var items []schema.Shape
	fields, onlyStructure := map[string][]schema.Shape{}, true
	for i := 0; i < len(shapes); i++ {
		switch s := shapes[i]; {
		case s.Kind == schema.ShapeAnyOf:
			shapes = append(shapes[:len(shapes):len(shapes)], s.Items...)
		case s.Kind == schema.ShapeList:
			items = append(items, s.Items...)
		case s.Comparison.List != nil:
			items = append(items, s.Comparison.List.Items...)
		case s.Kind == schema.ShapeObject:
			for _, field := range s.Fields {
				fields[field.Name] = append(fields[field.Name], field.Shape)
			}
		case s.Kind != schema.ShapeNull:
			onlyStructure = false
		}
	}
	if !onlyStructure {
		return value
	}
	switch value := nested(value).(type) {
	case map[string]any:
		// One object may stand for a list of one.
		if len(items) > 0 {
			return namedParts(append(items, objectOf(fields)), value)
		}
		kept := map[string]any{}
		for name, own := range fields {
			if field, ok := value[name]; ok {
				kept[name] = namedParts(own, field)
			}
		}
		return kept
	case []any:
		kept := []any{}
		for _, item := range value {
			kept = append(kept, namedParts(items, item))
		}
		return kept
	}
	// No shape looks into such a value, so only that it is there is kept.
	if len(items) == 0 && value != nil && value != "" {
		return "…"
	}
	return value
}

func objectOf(fields map[string][]schema.Shape) schema.Shape {
	object := schema.Shape{Kind: schema.ShapeObject}
	for name, shapes := range fields {
		for _, shape := range shapes {
			object.Fields = append(object.Fields, schema.Field{Name: name, Shape: shape})
		}
	}
	return object
}

// FormFields returns a form's fields as data. One that was sent several times is a list.
func FormFields(values url.Values) map[string]any {
	fields := map[string]any{}
	for name, texts := range values {
		var list []any
		for _, text := range texts {
			list = append(list, text)
		}
		if fields[name] = list; len(list) == 1 {
			fields[name] = list[0]
		}
	}
	return fields
}

// fitSent holds what a request sent, in its query and in its body, against the assertion.
func fitSent(a schema.Assertion, r schema.Request) fit {
	if a.Query != nil {
		address, _, _ := strings.Cut(r.URL, "#")
		_, query, _ := strings.Cut(address, "?")
		values, err := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
		if err != nil {
			return fit{why: "its query cannot be decoded", unreadable: true}
		}
		if f := readerFor(a).fit(*a.Query, FormFields(values)); !f.holds {
			return f.at("its query")
		}
	}
	if a.Body == nil {
		return fits
	}
	data, ok := decodeJSON(r.Body)
	if !ok {
		return fit{why: cmp.Or(r.BodyUnread, "its body was not recorded"), unreadable: true}
	}
	if f := readerFor(a).fit(*a.Body, data); !f.holds {
		return f.at("its body")
	}
	return fits
}

// judgeMisfits explains requests to the right address of which none sent what was expected.
func judgeMisfits(a schema.Assertion, named []schema.Request, f finding) finding {
	for _, r := range named {
		if fit := fitSent(a, r); fit.unreadable && r.Body == "" && a.Body != nil {
			f.cannotTell = fmt.Sprintf("could not tell what %s %s sent: %s", r.Method, r.URL, fit.why)
		} else if fit.unreadable {
			f.nothingToJudge = true
		}
	}
	if fit := fitSent(a, named[len(named)-1]); !fit.holds {
		f.reason += ", but " + fit.why
	}
	return f
}

func sentWords(a schema.Assertion) (words string) {
	if a.Query != nil {
		words = "with the query " + shapeWords(*a.Query)
	}
	if a.Body != nil {
		words = phrase(words, "with the body", shapeWords(*a.Body))
	}
	return words
}
