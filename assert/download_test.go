package assert

import (
	"testing"

	"browserproof/schema"
)

func TestDownloadContent(t *testing.T) {
	const passed, failed, unchecked = schema.StatusPassed, schema.StatusFailed, schema.StatusUnchecked
	rows := new("id\tname\r\n7\tZoë\r\n8\tAl\r\n")
	contains := func(s string) schema.Comparison { return schema.Comparison{Contains: &s} }
	matches := func(s string) schema.Comparison { return schema.Comparison{Matches: &s} }
	whole := schema.Comparison{Equals: new("id name 7 Zoë 8 Al")}
	for name, c := range map[string]struct {
		content   schema.Comparison
		files     []schema.Download
		want, not schema.Status
	}{
		"across lines":        {contains("name 7"), []schema.Download{{Text: rows}}, passed, failed},
		"a line, with a tab":  {matches(`^7\tZoë$`), []schema.Download{{Text: rows}}, passed, failed},
		"a dot stays in line": {matches(`7.*Al`), []schema.Download{{Text: rows}}, failed, passed},
		"the whole":           {whole, []schema.Download{{Text: rows}}, passed, failed},
		"a part is no whole":  {whole, []schema.Download{{Text: rows, Cut: true}}, unchecked, unchecked},
		"found in a part":     {contains("Al"), []schema.Download{{Text: rows, Cut: true}}, passed, failed},
		"not in a part":       {contains("Bo"), []schema.Download{{Text: rows, Cut: true}}, unchecked, unchecked},
		"one is unreadable":   {contains("Bo"), []schema.Download{{Unreadable: "encrypted"}, {Text: rows}}, unchecked, unchecked},
		"not recorded":        {contains("Bo"), []schema.Download{{}}, unchecked, unchecked},
		"no file":             {contains("Bo"), nil, failed, failed},
	} {
		a, o := schema.Assertion{Type: "download", Content: c.content}, schema.Observation{Downloads: c.files}
		got := Judge(a, o).Status
		a.Not = true
		if not := Judge(a, o).Status; got != c.want || not != c.not {
			t.Errorf("%s: %s, and %s with not; want %s and %s", name, got, not, c.want, c.not)
		}
	}
}
