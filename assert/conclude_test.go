package assert

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"browserproof/schema"
)

func decoded[T any](t *testing.T, text string) (v T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestJudgeWithAndWithoutNot(t *testing.T) {
	for _, c := range [][3]string{
		{`"type":"title","equals":"A"`, `"text":" A "`, "passed failed"},
		{`"type":"title","equals":"A"`, ``, "unchecked unchecked"},
		{`"type":"novel"`, ``, "unchecked unchecked"},
		{`"type":"url","part":"query","equals":"q=a b"`, `"text":"http://h/?q=a+b#c"`, "passed failed"},
		{`"type":"text","contains":"A"`, `"matches":[{"value":"A"}]`, "failed passed"},
		{`"type":"text","contains":"A"`, `"matches":[{"value":"B","seen":true}]`, "failed passed"},
		{`"type":"text","contains":"A"`, `"incomplete":"cut"`, "unchecked unchecked"},
		{`"type":"visible"`, `"missing":"the frame"`, "failed failed"},
		{`"type":"count","atMost":1`, `"matches":[{"seen":true}],"incomplete":"cut"`, "unchecked unchecked"},
		{`"type":"count","atLeast":1`, `"matches":[{"seen":true}],"incomplete":"cut"`, "passed failed"},
		{`"type":"value","equals":"A"`, `"matches":[{"value":"A"},{"value":"B","seen":true}]`, "failed passed"},
		{`"type":"state","is":"checked"`, `"matches":[{"value":"mixed"}]`, "failed failed"},
		{`"type":"request","status":{"atMost":299}`, `"requests":[{"url":"/a"}]`, "unchecked unchecked"},
		{`"type":"request","status":{"atMost":299}`, `"requests":[{"url":"/a","failure":"reset"}]`, "failed passed"},
		{`"type":"noErrors"`, `"errors":[{"message":"x"}],"incomplete":"cut"`, "failed passed"},
		{`"type":"cookie","equals":"A"`, ``, "failed failed"},
		{`"type":"download","filename":"a"`, `"downloads":[{"filename":"a","failure":"cut"}]`, "failed passed"},
	} {
		a, o := decoded[schema.Assertion](t, "{"+c[0]+"}"), decoded[schema.Observation](t, "{"+c[1]+"}")
		plain := Judge(a, o).Status
		a.Not = true
		if got := string(plain + " " + Judge(a, o).Status); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

// Each case is a report in which the text before | gives the warning, and that after it does not.
func TestWarningsAndTheirLookAlikes(t *testing.T) {
	const title, moment = `"type":"title","equals":"A"`, `"text":"A"}}],"moments":[{`
	for _, c := range [][5]string{
		{"inside-word", `"type":"title","contains":"paid"`, `"text":"@"}}]`, "Unpaid", "Is paid."},
		{"inside-number", `"type":"title","contains":"5"`, `"text":"@"}}]`, "5.50", "Total 5."},
		{"inside-number", `"type":"title","contains":"5"`, `"text":"@"}}]`, "Total -5", "A-5"},
		{"inside-word", `"type":"attribute","selector":"p","attribute":"class","contains":"active"`, `"matches":[{"value":"@","seen":true}]}}]`, "tab inactive", "tab is-active"},
		{"inside-number", `"type":"value","selector":"input","contains":"5"`, `"matches":[{"value":"@","seen":true}]}}]`, "50", "5 kg"},
		{"only-in-query", `"type":"url","contains":"/cart"`, `"text":"http://h@"}}]`, "/login?next=%2Fcart", "/cart?next=/cart"},
		{"behind-modal", `"type":"visible"`, `"matches":[{"seen":true,"behind":"@"}]}}]`, "<dialog>", ""},
		{"matches-disagree", `"type":"value","equals":"A"`, `"matches":[{"seen":true,"value":"A"},{"value":"B","seen":@}]}}]`, "true", "false"},
		{"came-and-went", `"type":"visible","not":true`, `"interrupted":@}}]`, "true", "false"},
		{"true-before-steps", title, `"text":"A"},"before":{"text":"@"}}]`, "A", "B"},
		{"error-page", title, moment + `"status":@}]`, "500", "200"},
		{"write-unanswered", title, moment + `"writes":[{"status":@}]}]`, "0", "204"},
		{"write-failed", title, moment + `"writes":[{"url":"/a","status":500},{"url":"@","status":200}]}]`, "/b", "/a"},
	} {
		spec := &schema.Spec{Assertions: []schema.Assertion{decoded[schema.Assertion](t, "{"+c[1]+"}")}}
		for filling, want := range map[string]string{c[3]: c[0], c[4]: ""} {
			r := decoded[schema.Report](t, `{"assertions":[{"observation":{`+strings.Replace(c[2], "@", filling, 1)+"}")
			Conclude(spec, &r)
			got := ""
			for _, w := range r.Warnings {
				got += w.Code
			}
			if got != want || !r.Passed {
				t.Errorf("%s with %q: passed %v, warnings %q", c[0], filling, r.Passed, got)
			}
			r.Strict = true
			if Conclude(spec, &r); r.Passed != (want == "") {
				t.Errorf("%s with %q: passed %v when strict", c[0], filling, r.Passed)
			}
		}
	}
}

func TestConclude(t *testing.T) {
	title := []schema.Assertion{{Type: "title", Comparison: schema.Comparison{Equals: new("A")}}}
	spec := &schema.Spec{Steps: []schema.Step{{Action: "click"}, {Action: "assert", Assertions: title}}, Assertions: title}
	const good, bad = `"assertions":[{"observation":{"text":"A"}}]`, `"assertions":[{"status":"passed","observation":{"text":"B"}}]`
	steps := func(click, checkpoint string) string {
		return `,"steps":[{"status":"` + click + `"},{"status":"passed",` + checkpoint + `}]`
	}
	for report, want := range map[string]schema.Verdict{
		good + steps("passed", good):                    schema.VerdictPassed,
		good + steps("skipped", good):                   schema.VerdictPassed,
		good + steps("failed", good):                    schema.VerdictFailed,
		good + steps("passed", bad):                     schema.VerdictFailed,
		good + steps("passed", `"assertions":[]`):       schema.VerdictFailed,
		bad + steps("passed", good):                     schema.VerdictFailed,
		good:                                            schema.VerdictFailed,
		good + steps("passed", good) + `,"error":"cut"`: schema.VerdictError,
	} {
		r := decoded[schema.Report](t, "{"+report+"}")
		if Conclude(spec, &r); r.Verdict != want || r.Passed != (want == schema.VerdictPassed) {
			t.Errorf("%s: got %s, want %s", report, r.Verdict, want)
		}
	}
}

// Each case gives the outcome under the first rules, and then under the second.
func TestRulesOfEachVersion(t *testing.T) {
	request := func(rest string) string { return `"type":"request","url":"/orders/30"` + rest }
	aria := func(template, snapshot string) [2]string {
		return [2]string{`"type":"aria","snapshot":"` + template + `"`, `"matches":[{"seen":true,"value":"` + snapshot + `"}]`}
	}
	address := func(comparison, rest string) [2]string {
		return [2]string{`"type":"url",` + comparison, `"text":"http://h` + rest + `"`}
	}
	for c, want := range map[[2]string]string{
		{`"type":"title","contains":"it's"`, `"text":"it’s"`}:                                                                      "failed passed",
		{`"type":"title","contains":"it's o"`, `"text":"it’s on"`}:                                                                 "failed inside-word",
		{`"type":"title","contains":"5"`, `"text":"Owed –5"`}:                                                                      "passed inside-number",
		{`"type":"text","contains":"it's"`, `"matches":[{"seen":true,"value":"it’s"}]`}:                                            "failed passed",
		{`"type":"value","equals":"it's"`, `"matches":[{"seen":true,"value":"it’s"}]`}:                                             "failed failed",
		{`"type":"style","equals":"a-b"`, `"matches":[{"seen":true,"value":"a–b"}]`}:                                               "failed failed",
		{`"type":"storage","equals":"it's"`, `"text":"it’s"`}:                                                                      "failed failed",
		aria("- text: it's", "- text: it’s"):                                                                                       "failed passed",
		aria("- text: /^it's/", "- text: it’s on"):                                                                                 "failed passed",
		aria("- textbox: it's", "- textbox: it’s"):                                                                                 "failed failed",
		aria(`- link:\n  - /url: /a-b`, `- link:\n  - /url: /a–b`):                                                                 "failed failed",
		address(`"contains":"/a-b"`, "/a–b"):                                                                                       "failed failed",
		address(`"contains":"/a/b"`, "/a%2Fb"):                                                                                     "passed failed",
		address(`"contains":"/a%2Fb"`, "/a%252Fb"):                                                                                 "passed failed",
		address(`"contains":"/a?b"`, "/a%3Fb"):                                                                                     "passed failed",
		address(`"contains":"/é%2Fb"`, "/%C3%A9%2fb"):                                                                              "failed passed",
		address(`"contains":"admin=1"`, "/?q=a%26admin%3D1"):                                                                       "passed failed",
		address(`"part":"fragment","equals":"/a/b"`, "/#/a%2Fb"):                                                                   "passed failed",
		address(`"part":"query","equals":"to=/a b&k=x=="`, "/?to=%2Fa+b&k=x%3D%3D"):                                                "passed passed",
		address(`"contains":"/R&D 100%"`, "/R%26D%20100%25"):                                                                       "passed passed",
		{request(""), `"requests":[{"url":"/orders%2F30"}]`}:                                                                       "passed failed",
		{request(""), `"requests":[{"url":"/log?page=/orders/30"}]`}:                                                               "passed only-in-query",
		{request(""), `"requests":[{"url":"/log?page=/orders/30"},{"url":"/orders/30?next=/"}]`}:                                   "passed passed",
		{request(""), `"requests":[{"url":"/orders/302"}]`}:                                                                        "passed inside-number",
		{request(""), `"requests":[{"url":"/orders/302"},{"url":"/orders/30.json"}]`}:                                              "passed passed",
		{request(`,"not":true`), `"requests":[{"url":"/orders/302"}]`}:                                                             "failed failed",
		{request(`,"status":{"atMost":299}`), `"requests":[{"url":"/orders/30","status":500},{"url":"/orders/302","status":200}]`}: "passed inside-number",
		{request(""), `"requests":[{"url":"/orders/30","status":200,"refusal":"no"}]`}:                                             "write-failed write-failed",
		{request(""), `"requests":[{"url":"/orders/30","status":200,"refusal":"no"},{"url":"/orders/30","status":200}]`}:           "passed passed",
	} {
		var got []string
		for _, v := range []rules{firstRules, today} {
			result := v.judge(decoded[schema.Assertion](t, "{"+c[0]+"}"), decoded[schema.Observation](t, "{"+c[1]+"}"))
			if got = append(got, string(result.Status)); result.Warning != nil {
				got[len(got)-1] = result.Warning.Code
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", c, got, want)
		}
	}
	for _, version := range []int{0, RulesVersion + 1} {
		if err := ConcludeUnder(version, &schema.Spec{}, &schema.Report{}); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("version %d: got %v", version, err)
		}
	}
}

func TestOnlyTheSameOperationMendsAFailedWrite(t *testing.T) {
	for addresses, same := range map[[2]string]bool{
		{"/a?id=1&x=2", "/a?x=2&id=1"}:                 true,
		{"/a?id=1&_=1", "/a?id=1&_=2&retry=1"}:         true,
		{"/a?t=1700000000001", "/a?t=1700000000002"}:   true,
		{"/a?0.12345678901", "/a?z=0.22345678901"}:     true,
		{"/a?id=1", "/a?id=2"}:                         false,
		{"/a?action=save", "/a"}:                       false,
		{"/a?t=users", "/a?t=orders"}:                  false,
		{"/a?id=1700000000001", "/a?id=1700000000002"}: false,
		{"/a%2Fb", "/a/b"}:                             false,
	} {
		writes := []schema.Request{{URL: addresses[0], Status: 500}, {URL: addresses[1], Status: 200}}
		if got := today.writeWarnings(&schema.Spec{}, writes); (len(got) == 0) != same || len(firstRules.writeWarnings(&schema.Spec{}, writes)) > 0 {
			t.Errorf("%s: got %v", addresses, got)
		}
	}
	spec := &schema.Spec{Assertions: []schema.Assertion{decoded[schema.Assertion](t, `{"type":"request","url":"/3","status":{"atLeast":200}}`)}}
	for writes, want := range map[string]int{
		`{"operation":"Save","status":500},{"operation":"Me","status":200}`:                  1,
		`{"operation":"Save","status":200,"refusal":"no"},{"operation":"Save","status":200}`: 0,
		`{"status":500},{"status":200,"refusal":"no"}`:                                       2,
		`{"url":"/3","status":200,"refusal":"no"}`:                                           1,
		`{"url":"/3","status":404}`:                                                          0,
		`{"url":"/31","status":404}`:                                                         1,
	} {
		if got := today.writeWarnings(spec, decoded[[]schema.Request](t, "["+writes+"]")); len(got) != want {
			t.Errorf("%s: got %v", writes, got)
		}
	}
}
