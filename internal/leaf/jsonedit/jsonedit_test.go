package jsonedit

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestAnEditKeepsTheRest(t *testing.T) {
	for _, c := range []struct{ document, want string }{
		{"{}", "{\n  \"k\": [\n    \"<a>\"\n  ]\n}"},
		{"{\r\n\t\"z\": 1e999,\r\n\t\"a\": \"\\u00e9\"\r\n}\r\n", "{\r\n\t\"z\": 1e999,\r\n\t\"a\": \"\\u00e9\",\r\n\t\"k\": [\r\n\t\t\"<a>\"\r\n\t]\r\n}\r\n"},
		{`{"k": 1, "K": {"k": 2}, "\u006b" : null }`, `{"k": 1, "K": {"k": 2}, "\u006b" : [` + "\n  \"<a>\"\n] }"},
	} {
		root, err := Parse([]byte(c.document))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(root.Set("k", []string{"<a>"})); got != c.want {
			t.Errorf("%q became %q, want %q", c.document, got, c.want)
		}
	}
}

func TestASyntaxErrorNamesItsLine(t *testing.T) {
	for document, want := range map[string]string{"": "line 1", "{\n// why\n}": "line 2", "{\n\"a\": 1,\n}": "line 3", "{}\n{}": "line 2"} {
		if _, err := Parse([]byte(document)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", document, err, want)
		}
	}
}

func FuzzAnEditChangesOneValue(f *testing.F) {
	f.Add(` {"a" : [ ], "b":{"k":"],:"}} `)
	f.Add("[1,\n[] ]")
	f.Fuzz(func(t *testing.T, document string) {
		root, err := Parse([]byte(document))
		var want, got any
		if err != nil || json.Unmarshal([]byte(document), &want) != nil {
			return
		}
		edited := []byte(document)
		switch value := want.(type) {
		case map[string]any:
			edited, value["k"] = root.Set("k", true), true
		case []any:
			edited, want = root.Append(true), append(value, true)
		}
		if err := json.Unmarshal(edited, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q became %q: %v", document, edited, err)
		}
	})
}
