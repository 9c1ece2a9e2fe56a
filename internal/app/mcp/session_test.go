package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// In a fakePage, a step on "#missing" fails, "#password" is a password field, and a step on "#slow" takes a minute.
type fakePage struct {
	page
	steps       []schema.Step
	diagnostics []schema.Diagnostic
	snapshot    string
	baselines   runner.Baselines
	results     []schema.Result
	sheets      [][]byte
	claim       runner.DrivenClaim
	replay      *schema.Spec
	closed      bool
}

func (p *fakePage) Act(ctx context.Context, step schema.Step, _ map[string]string) (*schema.Report, bool, error) {
	p.steps = append(p.steps, step)
	result := schema.StepResult{Status: schema.StatusPassed, Summary: step.Action + " " + step.Selector}
	switch step.Selector {
	case "#missing":
		result.Status, result.Error = schema.StatusFailed, "nothing matches"
	case "#slow":
		select {
		case <-time.After(time.Minute):
		case <-ctx.Done():
			return nil, false, ctx.Err()
		}
	}
	return &schema.Report{Steps: []schema.StepResult{result}}, step.Selector == "#password", nil
}

func (p *fakePage) Check(_ context.Context, _ []schema.Assertion, _ int, baselines runner.Baselines, _ map[string]string) *schema.Report {
	p.baselines = baselines
	return &schema.Report{Verdict: schema.VerdictFailed, Assertions: p.results}
}

// A claim fails if it is named "wrong".
func (p *fakePage) Prove(_ context.Context, claim runner.DrivenClaim, out string) runner.Outcome {
	p.claim, p.replay = claim, claim.Replay
	if claim.Spec.Name == "wrong" {
		return runner.Outcome{Report: &schema.Report{Verdict: schema.VerdictFailed}, Dir: out}
	}
	return runner.Outcome{Report: &schema.Report{Verdict: schema.VerdictPassed, Passed: true}, Dir: out}
}

func (p *fakePage) BeginTask() string { return "http://shop.test/orders?q=${x}" }

func (p *fakePage) Picture(context.Context, schema.Target, bool) ([][]byte, []string, error) {
	return p.sheets, nil, nil
}

func (p *fakePage) Target(_ context.Context, ref string) (schema.Target, error) {
	if ref != "e1" {
		return schema.Target{}, errors.New("that reference is stale")
	}
	return schema.Target{Selector: `[title="${secret:TOKEN}"]`}, nil
}

func (p *fakePage) Where(context.Context) (schema.Moment, error) {
	return schema.Moment{URL: "http://shop.test/", Title: "Shop"}, nil
}
func (p *fakePage) Snapshot(context.Context, schema.Target) (string, error) { return p.snapshot, nil }
func (p *fakePage) Diagnostics() schema.Diagnostics {
	return schema.Diagnostics{Records: p.diagnostics}
}
func (p *fakePage) Redact(text string) string { return strings.ReplaceAll(text, "t0ken", "[secret]") }
func (p *fakePage) Close()                    { p.closed = true }

// A client talks to a server whose pages are fakes.
type client struct {
	*sdk.ClientSession
	t *testing.T
	// page is the one that was opened last.
	page *fakePage
}

// withOpenPage runs test on a fake clock, with a page open.
func withOpenPage(t *testing.T, test func(*testing.T, *client)) {
	t.Chdir(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		c := &client{t: t}
		serverEnd, clientEnd := sdk.NewInMemoryTransports()
		options := Options{Browsers: new(runner.Browsers), Proof: runner.Options{Out: "evidence"}, Secrets: map[string]string{"TOKEN": "t0ken"}}
		go func() {
			_ = serve(t.Context(), serverEnd, options, func(context.Context, *schema.Spec) (page, error) {
				c.page = new(fakePage)
				return c.page, nil
			})
		}()
		var err error
		if c.ClientSession, err = sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), clientEnd, nil); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = c.Close() }()
		c.call("open", `{"url": "http://shop.test/"}`, "OK", `titled "Shop"`)
		test(t, c)
	})
}

// call requires the answer to start with head and to hold each part.
func (c *client) call(tool, arguments, head string, parts ...string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Errorf("%s %s: %v", tool, arguments, err)
		return ""
	}
	text := result.Content[0].(*sdk.TextContent).Text
	lacks := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	if failed := head == "ERROR" || strings.HasPrefix(head, "FAIL"); lacks || !strings.HasPrefix(text, head) || result.IsError != failed {
		c.t.Errorf("%s %s: want %s with %q, got (isError %v):\n%s", tool, arguments, head, parts, result.IsError, text)
	}
	return text
}

func TestRefusedCallsDoNotReachThePage(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		if err := os.WriteFile("key.pem", []byte("-----BEGIN PRIVATE KEY-----"), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, refused := range [][3]string{
			{"act", `{"step": []}`, `has no argument "step"`},
			{"act", `{"steps": []}`, `"steps" is empty`},
			{"act", `{"steps": [{"action": "click", "ref": "e9"}]}`, "stale"},
			{"act", `{"steps": [{"action": "click", "ref": "e1", "role": "button"}]}`, `does not go with "role"`},
			{"act", `{"steps": [{"action": "fill", "selector": "#a", "value": "${env:TOKEN}"}]}`, "TOKEN is a secret"},
			{"act", `{"steps": [{"action": "fill", "selector": "#a", "value": "${env:PATH}"}]}`, "--allow-env"},
			{"act", `{"steps": [{"action": "upload", "selector": "#a", "files": ["key.pem"]}]}`, "private key"},
			{"check", `{"assertions": [], "overwrite": true}`, `needs "writeBaselines"`},
			{"prove", `{}`, "give either"},
			{"open", `{"url": "ftp://shop.test/"}`, "http"},
		} {
			c.call(refused[0], refused[1], "ERROR", refused[2])
		}
		if len(c.page.steps) > 0 || c.page.replay != nil || c.page.closed {
			t.Errorf("the page was used: %+v", c.page)
		}
	})
}

func TestReplayHasThePassedStepsAndNoPassword(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		const password = `{"action": "fill", "selector": "#password", "value": "hunter2"}`
		c.call("act", `{"steps": [`+password+`, {"action": "click", "selector": "#missing"}, {"action": "reload"}]}`, "FAIL at step 2 of 3", "step 2: click #missing", "nothing matches")
		c.call("act", `{"steps": [`+password+`, {"action": "press", "selector": "#password", "key": "x"}, {"action": "click", "ref": "e1"}]}`, "OK 3 steps")
		c.call("prove", `{"assertions": [{"type": "text", "value": "Paid"}]}`, "PASS", "replay.json", "report.html")
		replay := c.page.replay
		written := string(replay.Written)
		if len(replay.Steps) != 4 || strings.Contains(written, "hunter2") || strings.Count(written, "${secret:TYPED_1}") != 2 || !strings.Contains(written, "${secret:TYPED_2}") {
			t.Fatalf("the replay is %s", written)
		}
		if selector := replay.Steps[3].Selector; selector != `[title="${secret:TOKEN}"]` {
			t.Errorf("the page's text was read as a variable: %s", selector)
		}
	})
}

func TestOpenAndCloseEndTheSession(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		first := c.page
		c.call("act", `{"steps": [{"action": "reload"}]}`, "OK 1 step")
		c.call("open", `{"url": "http://shop.test/cart"}`, "OK")
		c.call("prove", `{"assertions": [{"type": "text", "value": "Paid"}]}`, "PASS")
		if !first.closed || len(c.page.replay.Steps) > 0 {
			t.Errorf("closed: %v, replay: %s", first.closed, c.page.replay.Written)
		}
		c.call("close", `{}`, "OK")
		c.call("inspect", `{}`, "ERROR", "no page is open")
	})
}

func TestPageTextIsRedactedAndDiagnosticsAreToldOnce(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		c.page.snapshot = "- text: t0ken"
		c.page.diagnostics = slices.Repeat([]schema.Diagnostic{{Kind: "console", Message: "boom"}}, maxStatusDiagnostics+2)
		c.call("inspect", `{}`, "OK\n<untrusted-", "boom\nand 2 more diagnostics", "- text: [secret]\n</untrusted-")
		if text := c.call("inspect", `{}`, "OK"); strings.Contains(text, "boom") {
			t.Errorf("told again:\n%s", text)
		}
		c.call("inspect", `{"what": "diagnostics"}`, "OK 7 recorded", "boom")
	})
}

func TestCheckWritesBaselinesOnlyWhenAsked(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		for arguments, want := range map[string]runner.Baselines{
			``:                         runner.KeepBaselines,
			`, "writeBaselines": true`: runner.AddBaselines,
			`, "writeBaselines": true, "overwrite": true`: runner.UpdateBaselines,
		} {
			c.call("check", `{"assertions": [{"type": "text", "value": "Error", "not": true}]`+arguments+`}`, "FAIL")
			if c.page.baselines != want {
				t.Errorf("%s: got %v, want %v", arguments, c.page.baselines, want)
			}
		}
	})
}

const slowClick = `{"steps": [{"action": "click", "selector": "#slow"}]}`

func TestCallsTakeTurns(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		start := time.Now()
		var calls sync.WaitGroup
		for range 3 {
			calls.Go(func() { c.call("act", slowClick, "OK") })
		}
		calls.Wait()
		if took := time.Since(start); took != 3*time.Minute {
			t.Errorf("three steps of a minute took %v", took)
		}
	})
}

func TestACancelledCallFreesThePage(t *testing.T) {
	withOpenPage(t, func(t *testing.T, c *client) {
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := c.CallTool(ctx, &sdk.CallToolParams{Name: "browser_act", Arguments: json.RawMessage(slowClick)})
		c.call("inspect", `{}`, "OK")
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took != time.Second {
			t.Errorf("got %v after %v", err, took)
		}
	})
}
