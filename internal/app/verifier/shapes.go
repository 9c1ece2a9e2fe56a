package verifier

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
	"time"
)

// A shape tells js/decode.js what encoding/json accepts for a Go type.
type shape struct {
	Kind string `json:"kind"`
	// Of is the shape of a pointer's target, or of the values in a list, an array or a map.
	Of *shape `json:"of,omitempty"`
	// Name is the name of a struct.
	Name string `json:"name,omitempty"`
	// Length is that of an array, to which its values are cut or filled up.
	Length int `json:"length,omitempty"`
}

// structs holds the fields of each struct by their names in JSON. Structs are named, since some contain themselves.
type structs map[string]map[string]*shape

// structsOf describes the types of the values, and all the structs within them.
func structsOf(values ...any) structs {
	all := structs{}
	for _, value := range values {
		all.shapeOf(reflect.TypeOf(value))
	}
	return all
}

func (all structs) shapeOf(t reflect.Type) *shape {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		return &shape{Kind: "time"}
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return &shape{Kind: "any"}
	case zero.CanInt(), zero.CanUint():
		return &shape{Kind: "integer"}
	case zero.CanFloat():
		return &shape{Kind: "number"}
	}
	switch t.Kind() {
	case reflect.Bool:
		return &shape{Kind: "boolean"}
	case reflect.String:
		return &shape{Kind: "string"}
	case reflect.Pointer:
		return &shape{Kind: "pointer", Of: all.shapeOf(t.Elem())}
	case reflect.Array:
		return &shape{Kind: "array", Of: all.shapeOf(t.Elem()), Length: t.Len()}
	case reflect.Slice:
		return &shape{Kind: "list", Of: all.shapeOf(t.Elem())}
	case reflect.Map:
		return &shape{Kind: "map", Of: all.shapeOf(t.Elem())}
	case reflect.Struct:
		all.add(t)
		return &shape{Kind: "struct", Name: t.String()}
	}
	return &shape{Kind: "any"}
}

func (all structs) add(t reflect.Type) {
	if all[t.String()] != nil {
		return
	}
	fields := map[string]*shape{}
	all[t.String()] = fields
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && !field.Anonymous && name != "-" {
			fields[cmp.Or(name, field.Name)] = all.shapeOf(field.Type)
		}
	}
}
