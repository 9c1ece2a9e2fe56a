package traffic

import "testing"

func TestCallsInBodies(t *testing.T) {
	for _, c := range []struct {
		body, name string
		reads      bool
	}{
		{`{"query": "mutation Rename($to: String = \"}\") {rename(to: $to)}"}`, "Rename", false},
		{`{"query": "mutation {done: archive(id: 1)}"}`, "archive", false},
		{`{"query": "# mutation\n{me}"}`, "me", true},
		{`{"query": "fragment F on User {id} query Me {me {...F}}"}`, "Me", true},
		{`{"query": "query A {a} mutation B {b}", "operationName": "B"}`, "B", false},
		{`[{"query": "query A {a}"}, {"query": "mutation B {b}"}, {"query": "mutation C {c}"}]`, "B, C", false},
		{`{"operationName": "Pay", "extensions": {"persistedQuery": {}}}`, "Pay", false},
		{`query Bare {a}`, "Bare", true},
		{`{"title": "Saved search", "query": "query A {a}"}`, "", false},
		{`{"query": "blue mugs"}`, "", false},
		{`{"jsonrpc": "2.0", "method": "cart.add"}`, "cart.add", false},
		{`action=save_post&id=3`, "save_post", false},
		{`{"action": "a whole sentence"}`, "", false},
		{`[null]`, "", false},
		{`query {`, "", false},
	} {
		if got := callOf(c.body, nil); got.name != c.name || got.reads != c.reads {
			t.Errorf("%s: got %+v", c.body, got)
		}
	}
}

func TestRefusalsInAnswers(t *testing.T) {
	for body, want := range map[string]string{
		`{"data": null, "errors": [{"message": "Taken"}, {"message": "Later"}]}`: "Taken",
		`[{"data": {}}, {"errors": [{}]}]`:                                       "an error with no message",
		`{"jsonrpc": "2.0", "error": {"code": 1, "message": "No stock"}}`:        "No stock",
		`{"data": {"errors": ["a field"]}, "errors": [], "error": null}`:         "",
		`<html>`: "",
	} {
		if got := refusalIn(body); got != want {
			t.Errorf("%s: got %q", body, got)
		}
	}
}
