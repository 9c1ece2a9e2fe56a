package assert

import (
	"fmt"
	"strings"
	"testing"

	"browserproof/schema"
)

// loaded returns an assertion that is written in YAML, as the loader gives it.
func loaded(t *testing.T, locale, assertion string) schema.Assertion {
	t.Helper()
	text := fmt.Sprintf("url: http://shop.test\nlocale: %s\nassertions:\n  - %s\n  - {type: title, value: Shop}", locale, assertion)
	spec, err := schema.Parse([]byte(text), "spec.yaml", schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return spec.Assertions[0]
}

// outcome is "yes" if a holds, "no" if it passes with "not", and else "neither", or "unchecked". A warning's code follows.
func outcome(a schema.Assertion, o schema.Observation) string {
	switch plain, negated := Judge(a, o), Judge(a.Negated(), o); {
	case plain.Passed && negated.Passed:
		return "both"
	case plain.Warning != nil:
		return "yes " + plain.Warning.Code
	case plain.Passed:
		return "yes"
	case negated.Passed:
		return "no"
	case plain.Status == schema.StatusUnchecked:
		return "unchecked"
	}
	return "neither"
}

func TestAnswers(t *testing.T) {
	for comparison, answers := range map[string]map[string]string{
		"number: {equals: 1240.5}": {
			"$1,240.50": "yes", "We refunded 1.240,50 €.": "yes", "[1240.5]": "yes", "-1240.5": "no", "11,240.50": "no", "1240.5k": "no",
			"1240.5 or 99": "neither", "a lot": "neither", " ": "neither",
		},
		"number: 1240":                                   {"1,240": "yes", "1.240": "no", "[1,240]": "neither"},
		"number: {equals: 0.3, tolerance: 0.1}":          {"0.4": "yes", "0.2": "yes", "0.41": "no"},
		"number: {atLeast: 3, atMost: '$5'}":             {"3": "yes", "5": "yes", "5.01": "no", "3 to 5": "neither"},
		"date: 2022-03-02":                               {"March 2nd, 2022": "yes", "3/2/22": "yes", "2/3/22": "no", "March 2": "neither"},
		"date: {equals: 2022-03-02, tolerance: 1}":       {"2022-03-01": "yes", "2022-02-28": "no"},
		"duration: {equals: 1h 35min, tolerance: 1 min}": {"96 minutes": "yes", "97 min": "no", "95": "neither"},
		"equals: it's done":                              {" it’s  done\n": "yes", "It's done": "no"},
		"contains: '12'":                                 {"12 orders": "yes", "112 orders": "yes inside-number"},
		"list: [Tea, Milk, Milk], ignoreCase: true": {
			"milk, tea, and milk.": "yes", "- Milk\n- Milk\n- Tea": "yes", "1. Tea\n2. Milk\n3. Milk": "yes", `["Milk","Tea","Milk"]`: "yes",
			"Tea, Milk": "no", "Tea, Tea, Milk": "no", "Tea, Milk, Milk, Jam": "no",
		},
		"list: [Salt and Pepper, 'Smith, Jo']":             {"Smith, Jo; Salt and Pepper": "yes"},
		"list: [1240, 5]":                                  {"$5.00, $1,240": "yes", "5, 1240, 7": "no", "5 or 6, 1240": "no"},
		"list: [1, 240]":                                   {"240, 1": "yes", "1,240": "no"},
		"list: [{$contains: a}, ab]":                       {"ab, ac": "yes", "ab, ac and ad": "no"},
		"list: [{$date: 2022-03-02}, {$date: 2022-04-01}]": {"April 1, 2022; March 2, 2022": "yes"},
		"json: {ok: true, rows: {$list: [{n: 1}, {n: 2}]}, error: null}": {
			"```json\n" + `{"ok": "Yes", "rows": [{"n": "2"}, {"n": 1.0, "more": 1}]}` + "\n```": "yes",
			`{"ok": true, "rows": [{"n": 1}, {"n": 2}], "error": "x"}`:                           "no", "ok": "neither",
		},
		"json: [a, {$anyOf: [b, c]}]": {`["a", "c"]`: "yes", `["c", "a"]`: "no"},
	} {
		a := loaded(t, "en-US", "{type: answer, "+comparison+"}")
		for answer, want := range answers {
			if got := outcome(a, schema.Observation{Text: &answer}); got != want {
				t.Errorf("%s with %q: %s, want %s", comparison, answer, got, want)
			}
		}
		if got := outcome(a, schema.Observation{}); got != "neither" {
			t.Errorf("%s with no answer: %s", comparison, got)
		}
	}
}

func TestComparingByValueInEachType(t *testing.T) {
	shown := func(values ...string) (o schema.Observation) {
		for _, value := range values {
			o.Matches = append(o.Matches, schema.Match{Value: new(strings.TrimPrefix(value, "hidden ")), Seen: !strings.HasPrefix(value, "hidden ")})
		}
		o.Number = new(200)
		return o
	}
	text := func(s string) schema.Observation { return schema.Observation{Text: &s} }
	file := func(s string, cut bool) schema.Observation {
		return schema.Observation{Downloads: []schema.Download{{Text: &s, Cut: cut, Size: 1}}}
	}
	partly := shown("1", "2")
	partly.Incomplete = "too long"
	for _, c := range []struct {
		assertion string
		o         schema.Observation
		want      string
	}{
		{"type: title, number: 1240", text("1.240 Treffer"), "yes"},
		{"type: title, number: 1.240", text("1,240 kg"), "yes"},
		{"type: title, number: 3", text("Inbox"), "neither"},
		{"type: url, part: path, number: 20", text("http://a.test:81/x%20y"), "neither"},
		{"type: url, part: query, number: 20", text("http://a.test:81/?page=20"), "yes"},
		{"type: storage, key: k, number: 1.245", text("1.245"), "yes"},
		{"type: value, label: A, number: 5", shown("6"), "no"},
		{"type: value, label: A, number: 5", shown(""), "neither"},
		{"type: style, selector: p, property: width, number: {atMost: 10}", shown("9.5px"), "yes"},
		{"type: api, url: /a, path: $.n, number: 1.245", shown("1.245"), "yes"},
		{"type: api, url: /a, path: $.n, number: 1", shown("null"), "neither"},
		{"type: api, url: /a, path: '$[*]', list: [b, a]", shown("a", "b"), "yes"},
		{"type: api, url: /a, path: '$[*]', list: [a]", shown("a", "b"), "no"},
		{"type: api, url: /a, path: '$[*]', list: [b, a]", shown("a, b"), "no"},
		{"type: api, url: /a, path: '$[*]', list: [1, 2]", partly, "unchecked"},
		{"type: api, url: /a, json: {state: closed}", shown(`{"id":1,"state":"closed"}`), "yes"},
		{"type: text, selector: p, number: 5", shown("5,00"), "yes"},
		{"type: text, selector: p, number: 5", shown("5", "12"), "yes matches-disagree"},
		{"type: text, selector: p, number: 5", shown("5", "hidden 12"), "yes"},
		{"type: text, selector: p, number: 5", shown("hidden 5", "12"), "no"},
		{"type: text, selector: p, number: 5", shown(), "neither"},
		{"type: text, selector: p, number: {atLeast: 1}", shown("0", "20"), "neither"},
		{"type: text, selector: p, number: {atLeast: 1}", partly, "unchecked"},
		{"type: download, content: {number: 12.5}", file("Summe: 12,50\nStand: 3", false), "yes"},
		{"type: download, content: {number: 12.5}", file("Summe: 112,50", false), "no"},
		{"type: download, content: {number: 12.5}", file("", true), "unchecked"},
	} {
		if got := outcome(loaded(t, "de-DE", "{"+c.assertion+"}"), c.o); got != c.want {
			t.Errorf("%s: %s, want %s", c.assertion, got, c.want)
		}
	}
}

func TestWhatARequestSent(t *testing.T) {
	for _, c := range []struct{ keys, sent, recorded, want string }{
		{"body: {state: closed}", `{"state":"closed","password":"x"}`, `{"state":"closed"}`, "yes"},
		{"body: {state: closed}", `{"state":"unclosed"}`, "", "no"},
		{"body: {a: {b: 27}}", `{"a":{"b":"27.00","c":1}}`, `{"a":{"b":"27.00"}}`, "yes"},
		{"body: {a: {b: 27}}", `{"a":"{\"b\":27,\"c\":1}"}`, `{"a":{"b":27}}`, "yes"},
		{"body: {a: 27}", `{"a":"27 or so"}`, "", "no"},
		{"body: {id: 9007199254740993}", `{"id":9007199254740992}`, "", "no"},
		{"body: {a: null}", `{"a":"private"}`, `{"a":"…"}`, "no"},
		{"body: {a: null, b: true}", `{"b":"true"}`, "", "yes"},
		{"body: {a: [1, 2]}", `{"a":[2,1]}`, "", "no"},
		{"body: {a: [{n: 1}]}", `{"a":{"n":1,"m":2}}`, `{"a":{"n":1}}`, "yes"},
		{"body: {a: {$list: [{n: 1}, {m: 2}]}}", `{"a":[{"m":2,"o":3},{"n":1}]}`, `{"a":[{"m":2},{"n":1}]}`, "yes"},
		{`body: {a: "x\ny", number: 1}`, `{"a":"x\r\ny","number":1}`, "", "yes"},
		{"body: {a: {$number: {atLeast: 5}}}", `{"a":"many"}`, "", "neither"},
		{"body: {a: {$contains: x}}", `{"a":"` + strings.Repeat("x", 70_000) + `"}`, "", "unchecked"},
		{"query: {q: a b, tag: {$list: [y, x]}}", "{}", "", "yes"},
		{"query: {q: a}", "{}", "", "no"},
		{"matches: '/12[?]'", "{}", "", "yes"},
		{"matches: '/12$'", "{}", "", "no"},
	} {
		a, r := loaded(t, "en", "{type: request, url: /12, "+c.keys+"}"), schema.Request{Method: "POST", URL: "http://a.test/12?tag=x&q=a+b&tag=y", Status: 200}
		if data, _ := decodeJSON(c.sent); a.Body != nil {
			r = WithBody(a, r, data)
		}
		if got := outcome(a, schema.Observation{Requests: []schema.Request{r}}); got != c.want || c.recorded != "" && r.Body != c.recorded {
			t.Errorf("%s: %s with %.80s recorded, want %s with %s", c.keys, got, r.Body, c.want, c.recorded)
		}
	}
	tries := schema.Observation{Requests: []schema.Request{{URL: "/12", Status: 200, Body: `{"a":1}`}, {URL: "/12", Status: 200, Body: `{"a":2}`}, {URL: "/123", Status: 200, Body: `{"a":1}`}}}
	for keys, want := range map[string]string{"body: {a: 1}": "yes", "body: {a: 1}, last: true": "no", "body: {a: 2}, last: true": "yes"} {
		if got := outcome(loaded(t, "en", "{type: request, url: /12, "+keys+"}"), tries); got != want {
			t.Errorf("%s: %s, want %s", keys, got, want)
		}
	}
}

func TestAnyOf(t *testing.T) {
	a := loaded(t, "en", "{type: anyOf, assertions: [{type: title, contains: '12'}, {type: anyOf, assertions: [{type: title, contains: '12'}]}]}")
	branches := map[string]schema.Observation{"yes": {Text: new("12")}, "warned": {Text: new("112")}, "no": {Text: new("7")}, "unknown": {Unchecked: "lost"}}
	for pair, want := range map[[2]string]string{
		{"no", "yes"}: "yes", {"unknown", "yes"}: "yes", {"warned", "yes"}: "yes", {"no", "warned"}: "yes inside-number",
		{"no", "no"}: "no", {"no", "unknown"}: "unchecked",
	} {
		if got := outcome(a, schema.Observation{Branches: []schema.Observation{branches[pair[0]], branches[pair[1]]}}); got != want {
			t.Errorf("%v: %s, want %s", pair, got, want)
		}
	}
	if got := outcome(a, schema.Observation{}); got != "unchecked" {
		t.Errorf("with nothing recorded: %s", got)
	}
}

func TestTheReportsAnswerIsTheOneThatIsJudged(t *testing.T) {
	spec := &schema.Spec{Assertions: []schema.Assertion{loaded(t, "en", "{type: anyOf, assertions: [{type: answer, number: 5}]}")}}
	for answer, want := range map[string]bool{"5": true, "6": false} {
		report := &schema.Report{Answer: &answer, Assertions: []schema.Result{{Observation: schema.Observation{Branches: []schema.Observation{{Text: new("5")}}}}}}
		if Conclude(spec, report); report.Passed != want {
			t.Errorf("with the answer %s, passed is %v", answer, report.Passed)
		}
	}
}
