package schema

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"browserproof/schema/internal/variables"
)

// AllSteps returns the steps of the setup, the steps, and those of the teardown.
func (s *Spec) AllSteps() []Step { return slices.Concat(s.Setup, s.Steps, s.Teardown) }

// StepResult returns the result of the step at an index of [Spec.AllSteps].
func (r *Report) StepResult(index int) *StepResult {
	if index < len(r.Steps) {
		return &r.Steps[index]
	}
	return &r.Teardown[index-len(r.Steps)]
}

// UsesRunID reports whether the spec has ${run:id} in it.
func (s *Spec) UsesRunID() bool { return bytes.Contains(s.Written, []byte("${run:id}")) }

// Filled returns the spec with ${run:id} and each ${var:…} filled in from what a report records
// so far. A value is plain text wherever it lands. What lacks one is marked in [Source.Unfilled].
func (s *Spec) Filled(r *Report) *Spec {
	if s.Written != nil && !s.UsesRunID() && !bytes.Contains(s.Written, []byte("${var:")) {
		return s
	}
	remembered := map[string]string{}
	values := func(v variables.Late) (string, bool) {
		if v.Kind == variables.Run {
			return r.Inputs.RunID, true
		}
		return remembered[v.Name], v.Kind == variables.Remembered
	}
	// A name stands for what the latest step before its use remembered under it.
	fillSteps := func(steps []Step, results []StepResult) (filled []Step) {
		for i, step := range steps {
			filled = append(filled, fillIn(step, values))
			if remembered[step.As] = ""; i < len(results) {
				remembered[step.As] = results[i].Remembered
			}
		}
		return filled
	}
	filled := *s
	filled.URL, _ = variables.Fill(s.URL, variables.Address, values)
	filled.Setup = fillSteps(s.Setup, r.Steps)
	filled.Task, _ = variables.Fill(s.Task, variables.Plain, values)
	filled.Steps = fillSteps(s.Steps, r.Steps[min(len(s.Setup), len(r.Steps)):])
	filled.Assertions = fillIn(s.Assertions, values)
	filled.Teardown = fillSteps(s.Teardown, r.Teardown)
	return &filled
}

// WithCodes returns the step with each ${totp:NAME} replaced by code(NAME).
func (s Step) WithCodes(code func(name string) string) Step {
	return fillIn(s, func(v variables.Late) (string, bool) {
		if v.Kind != variables.Code {
			return "", false
		}
		return code(v.Name), true
	})
}

// notations has the fields whose text is more than plain. "URL" counts only where it is a whole address.
var notations = map[string]variables.Notation{
	"Selector": variables.Selector, "Frame": variables.Selector, "Matches": variables.Pattern, "Path": variables.JSONPath,
	"Snapshot": variables.Snapshot, "JSON": variables.JSON, "Body": variables.Body, "At": variables.Address, "URL": variables.Address,
}

// fillIn returns a copy of a step or of assertions, with late variables filled in.
func fillIn[T any](value T, values variables.Values) T {
	(&filler{values: values}).walk(reflect.ValueOf(&value).Elem(), "")
	return value
}

// A filler fills in every text of one step or assertion, so that a new key needs no code here.
type filler struct {
	values variables.Values
	// hasAddress is true if its URL is an address to go to, and not a part of one to look for.
	hasAddress bool
	failure    string
}

func (f *filler) text(text, field string) string {
	notation := notations[field]
	if notation == nil || field == "URL" && !f.hasAddress {
		notation = variables.Plain
	}
	filled, err := variables.Fill(text, notation, f.values)
	if err != nil {
		f.failure = cmp.Or(f.failure, err.Error())
	}
	return filled
}

// walk replaces whatever v refers to and never changes it, since the loaded spec is shared between runs.
func (f *filler) walk(v reflect.Value, field string) {
	switch {
	case v.IsZero(), field == "Source":
	case v.Kind() == reflect.String:
		v.SetString(f.text(v.String(), field))
	case v.Kind() == reflect.Struct:
		f.walkStruct(v)
	case v.Kind() == reflect.Pointer:
		v.Set(f.filledCopy(v.Elem(), field).Addr())
	case v.Kind() == reflect.Map:
		own := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			own.SetMapIndex(key, f.filledCopy(value, field))
		}
		v.Set(own)
	case field == "JSON":
		v.SetBytes([]byte(f.text(string(v.Bytes()), field)))
	case v.Kind() == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			f.walk(v.Index(i), field)
		}
	}
}

func (f *filler) walkStruct(v reflect.Value) {
	var source *Source
	switch item := v.Addr().Interface().(type) {
	case *Step:
		f, source = &filler{values: f.values, hasAddress: item.hasAddress()}, &item.Source
	case *Assertion:
		f, source = &filler{values: f.values, hasAddress: item.Traits().AsksServer}, &item.Source
	}
	for field, value := range v.Fields() {
		f.walk(value, field.Name)
	}
	if source != nil {
		source.Unfilled = cmp.Or(source.Unfilled, f.failure)
	}
}

func (f *filler) filledCopy(v reflect.Value, field string) reflect.Value {
	own := reflect.New(v.Type()).Elem()
	own.Set(v)
	f.walk(own, field)
	return own
}

// hasAddress reports whether the step's URL is an address to go to.
func (s Step) hasAddress() bool { return s.Traits().LeavesPage || s.Traits().AsksServer }
