// Package jsonedit changes one value of a JSON file that a person keeps, and
// leaves every other byte as it is: order, spacing, escapes and line ends.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Value is a place in a document. Its editing methods return the whole new document.
type Value struct {
	// Items are the elements of an array, or the values of an object.
	Items []*Value

	document   []byte
	key        string
	start, end int
}

// Parse returns the root of a document. A syntax error names its line.
func Parse(document []byte) (*Value, error) {
	err := json.Unmarshal(document, new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(document[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	return parse(decoder, document)
}

func parse(decoder *json.Decoder, document []byte) (*Value, error) {
	// The decoder stands at the end of the previous token.
	rest := bytes.TrimLeft(document[decoder.InputOffset():], " \t\r\n,:")
	v := &Value{document: document, start: len(document) - len(rest)}
	_, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	if v.IsObject() || v.IsArray() {
		for decoder.More() {
			var key json.Token
			if v.IsObject() {
				if key, err = decoder.Token(); err != nil {
					return nil, err
				}
			}
			item, err := parse(decoder, document)
			if err != nil {
				return nil, err
			}
			item.key, _ = key.(string)
			v.Items = append(v.Items, item)
		}
		_, err = decoder.Token()
	}
	v.end = int(decoder.InputOffset())
	return v, err
}

// IsObject reports whether v is an object.
func (v *Value) IsObject() bool { return v.document[v.start] == '{' }

// IsArray reports whether v is an array.
func (v *Value) IsArray() bool { return v.document[v.start] == '[' }

// IsNull reports whether v is nil or JSON's null.
func (v *Value) IsNull() bool { return v == nil || v.document[v.start] == 'n' }

// Get returns the value of a key, or nil if v is nil or lacks it. Of a repeated key, the last counts.
func (v *Value) Get(key string) *Value {
	if v == nil || !v.IsObject() {
		return nil
	}
	for _, item := range slices.Backward(v.Items) {
		if item.key == key {
			return item
		}
	}
	return nil
}

// As returns v as a T, or the zero T if v is nil or of another type.
func As[T any](v *Value) (value T) {
	if v != nil {
		_ = json.Unmarshal(v.document[v.start:v.end], &value)
	}
	return value
}

// Set gives a key of the object v a value. It panics if that cannot be written as JSON.
func (v *Value) Set(key string, value any) []byte {
	if old := v.Get(key); old != nil {
		return v.splice(old.start, old.end, v.encode(value, v.indentAt(old.start)))
	}
	return v.add(v.encode(key, "")+": ", value)
}

// Append adds a value to the array v. It panics if that cannot be written as JSON.
func (v *Value) Append(value any) []byte { return v.add("", value) }

func (v *Value) add(label string, value any) []byte {
	outer := v.indentAt(v.start)
	inner := outer + v.indentUnit()
	item := v.newline() + inner + label + v.encode(value, inner)
	if len(v.Items) == 0 {
		return v.splice(v.start+1, v.end-1, item+v.newline()+outer)
	}
	end := v.Items[len(v.Items)-1].end
	return v.splice(end, end, ","+item)
}

func (v *Value) splice(start, end int, text string) []byte {
	return slices.Concat(v.document[:start], []byte(text), v.document[end:])
}

func (v *Value) encode(value any, indent string) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, v.indentUnit())
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", v.newline())
}

// indentAt returns the indentation of the line that holds an offset.
func (v *Value) indentAt(offset int) string {
	line := v.document[bytes.LastIndexByte(v.document[:offset], '\n')+1:]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

// indentUnit is the indentation of the document's second line, or else two spaces.
func (v *Value) indentUnit() string {
	if unit := v.indentAt(bytes.IndexByte(v.document, '\n') + 1); unit != "" {
		return unit
	}
	return "  "
}

func (v *Value) newline() string {
	if bytes.Contains(v.document, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
