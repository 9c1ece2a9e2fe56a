package redact

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

const planted = "kQ7vWm2Zr9LpXc4Tn8"

func knowing(value string) *secret.Set {
	secrets := new(secret.Set)
	secrets.Add(value)
	return secrets
}

// plant puts the secret in every text under v that is not ours, and notes the fields that it passes.
func plant(v reflect.Value, field string, fields map[string]bool) {
	// A type may hold itself, so a field is not entered again from within.
	within := "within " + field + " " + v.Type().String()
	if fields[field] = true; treatments[field] == ours || fields[within] {
		return
	}
	fields[within] = true
	defer delete(fields, within)
	switch v.Kind() {
	case reflect.String:
		v.SetString("a " + planted + " z")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(v.Elem(), field, fields)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(v.Index(0), field, fields)
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		plant(value, field, fields)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), value)
	case reflect.Struct:
		for f, value := range v.Fields() {
			if f.IsExported() {
				plant(value, v.Type().Name()+"."+f.Name, fields)
			}
		}
	}
}

func TestEveryTextOfAReportIsRedacted(t *testing.T) {
	var report schema.Report
	fields := map[string]bool{}
	plant(reflect.ValueOf(&report).Elem(), "", fields)
	before, _ := json.Marshal(report)
	after, err := json.Marshal(All(report, knowing(planted)))
	if want := strings.ReplaceAll(string(before), planted, secret.Mark); err != nil || string(after) != want {
		t.Errorf("%v: %s", err, after)
	}
	if again, _ := json.Marshal(report); string(again) != string(before) {
		t.Error("the original was changed")
	}
	for field := range treatments {
		if !fields[field] {
			t.Errorf("a report has no field %s", field)
		}
	}
}

func TestAFieldOfAnyNameAndShapeIsRedacted(t *testing.T) {
	type later struct {
		Kind, Path string
		Headers    map[string][]string
		Body       json.RawMessage
		Value      any
		Pair       [1]string
	}
	value := later{planted, planted[:7], map[string][]string{planted: {planted}}, []byte(`{"a": ["` + planted + `"]}`), []any{planted}, [1]string{planted}}
	if data, err := json.Marshal(All(value, knowing(planted))); err != nil || strings.Contains(string(data), planted[:6]) {
		t.Errorf("%v: %s", err, data)
	}
}

func TestATextIsCutOnlyAfterItIsRedacted(t *testing.T) {
	message := secret.Keep(strings.Repeat("x", limits.TextBytes-3) + planted + strings.Repeat("y", 50_000))
	got := All(schema.Diagnostic{Message: message}, knowing(planted)).Message
	if !strings.HasSuffix(got, "x[se… (50005 more bytes)") {
		t.Error(got[limits.TextBytes-10:])
	}
}
