package mcp

import (
	"encoding/json"
	"testing"
)

func TestNullAndEmptyStandForWhatIsLeftOut(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		for _, unset := range []any{nil, ""} {
			for tool, head := range map[string]string{"open": "OK", "inspect": "OK", "check": "FAIL", "prove": "PASS"} {
				arguments := object{}
				list, err := c.ListTools(t.Context(), nil)
				if err != nil {
					t.Fatal(err)
				}
				given := object{"url": "http://shop.test/", "assertions": []any{object{"type": "text", "value": "Paid", "ref": unset, "at": unset, "not": unset}}}
				for _, listed := range list.Tools {
					for key := range listed.InputSchema.(object)["properties"].(object) {
						if listed.Name != "browser_"+tool {
							continue
						}
						if arguments[key] = given[key]; given[key] == nil {
							arguments[key] = unset
						}
					}
				}
				data, _ := json.Marshal(arguments)
				c.call(tool, string(data), head)
			}
		}
		c.call("act", `{"steps": [{"action": "fill", "ref": "e1", "role": null, "name": "", "nth": null, "value": ""}]}`, "OK")
		c.call("inspect", `null`, "OK")
		c.call("inspect", `{"target": {"ref": null}}`, "OK")
		c.call("open", `{"url": null}`, "ERROR", "url")
	})
}

func TestNullAndEmptyThatMeanSomethingStay(t *testing.T) {
	for given, want := range map[string]string{
		`{"json": {"a": null, "b": ""}, "as": null}`:              `{"json":{"a":null,"b":""}}`,
		`{"body": {"a": null}, "form": {"b": ""}}`:                `{"body":{"a":null},"form":{"b":""}}`,
		`{"equals": null, "contains": null}`:                      `{"equals":null}`,
		`{"type": "api", "json": null}`:                           `{"json":null,"type":"api"}`,
		`{"action": "request", "json": null}`:                     `{"action":"request"}`,
		`{"list": [{"a": null}], "json": null, "type": "answer"}`: `{"list":[{"a":null}],"type":"answer"}`,
		`{"equals": null, "contains": "a"}`:                       `{"contains":"a"}`,
		`{"equals": "", "to": {"ref": "e1", "position": null}}`:   `{"equals":"","to":{"ref":"e1"}}`,
		`{"number": {"equals": null, "atLeast": 1}, "at": null}`:  `{"number":{"atLeast":1}}`,
	} {
		var fields object
		_ = decode([]byte(given), &fields)
		dropUnset(fields)
		if got, _ := json.Marshal(fields); string(got) != want {
			t.Errorf("%s became %s", given, got)
		}
	}
}
