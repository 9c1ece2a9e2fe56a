package challenge

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

func post(address, runID string) *exchange {
	return &exchange{
		Outgoing: capture.Outgoing{Method: "POST", URL: "http://shop.test" + address, Purpose: capture.Purpose{Writes: true, OwnSite: true}},
		Stage:    runner.Stage{RunID: runID},
	}
}

func answered(e *exchange, status int, body string, header ...string) *exchange {
	e.answer = &capture.Answer{Status: status, Body: []byte(body), Header: http.Header{}}
	for i := 0; i < len(header); i += 2 {
		e.answer.Header.Add(header[i], header[i+1])
	}
	return e
}

func parse(t *testing.T, steps string) *schema.Spec {
	t.Helper()
	spec, err := schema.Parse([]byte("url: http://shop.test/\nassertions: [{type: text, value: Saved}]\nsteps: "+steps), "spec.yaml", schema.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestWritesAreKnownAgainInAnotherRun(t *testing.T) {
	of := func(runID string, addresses ...string) *attempt {
		in := &injector{}
		for _, address := range addresses {
			in.writes = append(in.writes, answered(post(address, runID), 200, ""))
		}
		return &attempt{injector: in}
	}
	c := challenge{controls: [2]*attempt{
		of("rfirst", "/qa-rfirst/star", "/v2/orders/17?t=1", "/v2/orders/18", "/carts/kqzw/pay", "/v2/log"),
		of("rsecond", "/v2/log", "/qa-rsecond/star", "/v2/orders/19?t=2", "/v2/orders/20", "/carts/mnbv/pay"),
	}}
	writes := c.writes()
	want := "[POST /v2/log POST /qa-${run:id}/star POST /v2/orders/* (1 of 2) POST /v2/orders/* (2 of 2) POST /carts/*/pay]"
	if got := fmt.Sprint(writes); got != want {
		t.Fatalf("got %s", got)
	}
	for i, wantHits := range []string{"[/v2/log]", "[/qa-rthird/star]", "[/v2/orders/21 /v2/orders/21]", "[/v2/orders/21 /v2/orders/22]", "[/carts/xyzt/pay]"} {
		in, hits := &injector{fault: &fault{write: writes[i]}}, []string{}
		for _, address := range []string{"/qa-rthird/star", "/qa-rthird/watch", "/v2/orders/21", "/v2/orders/21", "/v2/orders/22", "/carts/xyzt/pay", "/v2/log"} {
			if in.hits(post(address, "rthird")) {
				hits = append(hits, address)
			}
		}
		if fmt.Sprint(hits) != wantHits {
			t.Errorf("the fault of %s hits %s", writes[i], hits)
		}
	}
}

func TestAFalseSuccessNamesNoRecordOfAnEarlierRun(t *testing.T) {
	w := &write{
		twin: answered(post("/qa-rfirst/issues/5/comments", "rfirst"), 303, `{"id":16,"issueId":5,"total":3,"at":"2026-01-02T10:00:58Z","uuid":"11111111-aaaa"}`,
			"Location", "/qa-rfirst/issues/5#16", "Set-Cookie", "flash=Saved", "Set-Cookie", "session=one"),
		seen: answered(post("/qa-rsecond/issues/6/comments", "rsecond"), 303, `{"id":17,"issueId":6,"total":4,"at":"2026-01-02T10:00:59Z","uuid":"22222222-bbbb"}`,
			"Location", "/qa-rsecond/issues/6#17", "Set-Cookie", "flash=Saved", "Set-Cookie", "session=two", "Content-Encoding", "gzip"),
	}
	got := successAnswer(w, post("/qa-rthird/issues/9/comments", "rthird"))
	if location := got.Header.Get("Location"); got.Status != 303 || location != "/qa-rthird/issues/9#1000017" || len(got.Header) != 2 || !slices.Equal(got.Header["Set-Cookie"], []string{"flash=Saved"}) {
		t.Errorf("got %d with %v", got.Status, got.Header)
	}
	if want := `{"at":"2026-01-02T10:00:59Z","id":1000017,"issueId":9,"total":4,"uuid":"22222555-eeee"}`; string(got.Body) != want {
		t.Errorf("got %s", got.Body)
	}
}

func TestTheStepThatIsLeftOut(t *testing.T) {
	for steps, want := range map[string]int{
		`[{action: click, selector: a}, {action: click, selector: b}, {action: reload}, {action: waitFor, text: x}]`: 1,
		`[{action: click, selector: a}, {action: request, method: POST, url: /flush}, {action: navigate, url: /}]`:   0,
		`[{action: request, method: PATCH, url: /a}, {action: request, url: /b}, {action: navigate, url: /}]`:        0,
		`[{action: navigate, url: /a}, {action: scroll, to: bottom}]`:                                                0,
		`[{action: scroll, to: bottom}]`: -1,
	} {
		if got := lastActingStep(parse(t, steps).Steps); got != want {
			t.Errorf("%s: got %d", steps, got)
		}
	}
}

func TestOnlyAFailureAfterTheFaultIsACatch(t *testing.T) {
	failed, unchecked := []schema.Result{{Status: schema.StatusFailed, Expected: "text"}}, []schema.Result{{Status: schema.StatusUnchecked}}
	passed := []schema.Result{{Status: schema.StatusPassed, Passed: true}}
	for name, c := range map[string]struct {
		report    schema.Report
		delivered bool
		want      Outcome
	}{
		"a failure":               {schema.Report{Assertions: failed}, true, Caught},
		"a pass":                  {schema.Report{Assertions: passed, Passed: true}, true, Missed},
		"a failure with no fault": {schema.Report{Assertions: failed}, false, Unchecked},
		"a pass with no fault":    {schema.Report{Assertions: passed, Passed: true}, false, Unchecked},
		"a crash":                 {schema.Report{Assertions: failed, Error: "crashed"}, true, Unchecked},
		"an unchecked assertion":  {schema.Report{Assertions: unchecked}, true, Unchecked},
		"an unchecked checkpoint": {schema.Report{Assertions: unchecked, Steps: []schema.StepResult{{Status: schema.StatusFailed, Assertions: unchecked}}}, true, Unchecked},
		"a failed step":           {schema.Report{Assertions: unchecked, Steps: []schema.StepResult{{Status: schema.StatusFailed}}}, true, Caught},
		"a warning, when strict":  {schema.Report{Assertions: passed, Strict: true, Warnings: []schema.Warning{{Code: "write-failed"}}}, true, Caught},
		"a teardown, when strict": {schema.Report{Assertions: passed, Strict: true, Warnings: []schema.Warning{{Code: "teardown-failed"}}}, true, Missed},
	} {
		if got, why := outcomeOf(&fault{}, &attempt{runner.TrialOutcome{Report: &c.report}, &injector{delivered: c.delivered}}); got != c.want {
			t.Errorf("%s: got %s (%s)", name, got, why)
		}
	}
}

func TestWritesPastTheLimitStayUnchecked(t *testing.T) {
	spec := parse(t, `[{action: hover, selector: a}]`)
	result := Run(t.Context(), spec, func(_ context.Context, _ *schema.Spec, trial runner.Trial, _ string) runner.TrialOutcome {
		report := &schema.Report{Passed: true}
		for i := range limits.ChallengedWrites + 1 {
			e := post(fmt.Sprint("/items/", i), "rsame")
			ruling := trial.Rule(e.Outgoing, e.Stage)
			if ruling.Done != nil {
				ruling.Done(capture.Answer{Status: 204})
			}
			if ruling.Answer != nil {
				report = &schema.Report{Assertions: []schema.Result{{Status: schema.StatusFailed, Expected: "text"}}}
			}
		}
		return runner.TrialOutcome{Report: report, Secrets: new(secret.Set), RunID: "rsame"}
	})
	if result.count(Caught) != 2*limits.ChallengedWrites || result.count(Unchecked) != 2 {
		t.Errorf("got %+v", result)
	}
}

func TestASuggestionMeansTheSameOncePasted(t *testing.T) {
	const text = `Say "hi": #1 \ ${env:HOME} <b> é`
	spec := parse(t, `[{action: remember, as: id, from: url}]`)
	candidates := load(spec, object{{"type", word("text")}, {"value", written(text)}, {"not", true}, {"at", "/orders/${var:id}"}})
	if len(candidates) != 1 {
		t.Fatal("the candidate was refused")
	}
	for file, around := range map[string]string{
		"a.yml":  "url: http://shop.test/\nsteps: [{action: remember, as: id, from: url}]\nassertions:\n%s\n- {type: text, value: x}",
		"a.json": `{"url": "http://shop.test/", "steps": [{"action": "remember", "as": "id", "from": "url"}], "assertions": [%s, {"type": "text", "value": "x"}]}`,
	} {
		pasted, err := schema.Parse(fmt.Appendf(nil, around, candidates[0].paste(file)), file, schema.LoadOptions{})
		if err != nil || *pasted.Assertions[0].Contains != text || pasted.Assertions[0].At != candidates[0].loaded.At {
			t.Errorf("%s: got %v, %v", file, pasted, err)
		}
	}
}
