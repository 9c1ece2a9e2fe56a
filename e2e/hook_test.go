package e2e

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"browserproof/internal/run/setup"
)

// A stopHook is one configured hook, with a cache folder of its own for the counts.
type stopHook struct {
	call
	cache string
}

type hookAnswer struct{ Decision, Reason, SystemMessage string }

func newHook(t *testing.T, args ...string) stopHook {
	t.Helper()
	programs, err := setup.Locate("", false)
	must(t, err)
	cache := t.TempDir()
	env := []string{"XDG_CACHE_HOME=" + cache, "BROWSERPROOF_CACHE=" + filepath.Dir(programs.Driver), "BROWSERPROOF_BROWSER=" + programs.Browser}
	return stopHook{call{args: append([]string{"hook"}, args...), env: env, dir: t.TempDir()}, cache}
}

func (h stopHook) stop(t *testing.T, session string, continued bool) hookAnswer {
	t.Helper()
	return h.feed(t, fmt.Sprintf(`{"session_id":%q,"hook_event_name":"Stop","transcript_path":null,"stop_hook_active":%t}`, session, continued))
}

// feed requires exit 0, and one JSON value with only keys that Codex accepts.
func (h stopHook) feed(t *testing.T, input string) (answer hookAnswer) {
	t.Helper()
	cmd := h.command(t)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), t.Output()
	out, err := cmd.Output()
	must(t, err)
	decoder := json.NewDecoder(bytes.NewReader(out))
	decoder.DisallowUnknownFields()
	must(t, decoder.Decode(&answer))
	if !json.Valid(out) || !bytes.Contains(out, []byte(`"systemMessage":`)) {
		t.Fatalf("the answer is %s", out)
	}
	return answer
}

func (a hookAnswer) wantBlock(t *testing.T, reason string) hookAnswer {
	t.Helper()
	if a.Decision != "block" {
		t.Fatalf("no block: %+v", a)
	}
	wantContains(t, a.Reason, reason)
	return a
}

func (a hookAnswer) wantStop(t *testing.T, message ...string) {
	t.Helper()
	if a.Decision != "" || a.Reason != "" {
		t.Fatalf("a block: %+v", a)
	}
	for _, part := range message {
		wantContains(t, a.SystemMessage, part)
	}
}

const doneSpec = `{"url": "%s", "timeoutMs": 1500, "assertions": [{"type": "text", "value": "All done"}]}`

func TestAHookBlocksUntilTheSpecHolds(t *testing.T) {
	t.Parallel()
	var done atomic.Bool
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><title>Work</title><p hidden>-</p><p style="opacity: %d">All done</p>`, map[bool]int{true: 1}[done.Load()])
	}))
	defer app.Close()
	hook := newHook(t, writeSpec(t, fmt.Sprintf(doneSpec, app.URL)), "--max-blocks", "1", "--zip", "proof.zip")
	blocked := hook.stop(t, "a", false).wantBlock(t, `|   ✗ text "All done"`)
	wantContains(t, blocked.Reason, "untrusted")
	done.Store(true)
	hook.stop(t, "a", true).wantStop(t, "browserproof proved", "report.html")
	browserproof(t, "verify", filepath.Join(hook.dir, "proof.zip")).wantExit(t, 0)
	if !readReport(t, filepath.Join(hook.dir, "browserproof-artifacts")).Strict {
		t.Error("the hook is not strict")
	}
	// The pass gave the block back, and a stopped application is the agent's to start.
	app.Close()
	hook.stop(t, "a", true).wantBlock(t, "Make sure that the application is running")
	hook.stop(t, "a", true).wantStop(t, "NOT proved", "after 1 block", "ERR_CONNECTION_REFUSED")
}

func TestAHooksBlocksAreCounted(t *testing.T) {
	t.Parallel()
	hook := newHook(t, "gone.json", "--spec-sha256", strings.Repeat("A", 64), "--max-blocks", "2")
	for range 2 {
		hook.stop(t, "../a", false).wantBlock(t, "removed")
		hook.stop(t, "b", false).wantBlock(t, "Restore it")
		wantContains(t, hook.stop(t, "../a", true).wantBlock(t, "").SystemMessage, "block 2 of 2")
		hook.stop(t, "../a", true).wantStop(t, "NOT proved", "after 2 blocks")
		hook.stop(t, "../a", true).wantStop(t, "NOT proved")
		hook.stop(t, "b", true).wantBlock(t, "")
	}
	other := hook
	other.args = []string{"hook", "other.json", "--spec-sha256", strings.Repeat("a", 64), "--max-blocks", "2"}
	other.stop(t, "../a", true).wantBlock(t, "other.json")

	must(t, os.RemoveAll(hook.cache))
	must(t, os.WriteFile(hook.cache, nil, 0o644))
	hook.stop(t, "c", false).wantBlock(t, "")
	hook.stop(t, "c", true).wantStop(t, "NOT proved", "cannot be counted")
}

func TestAHooksSpecIsPinned(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": "<p>All done"})
	text := fmt.Sprintf(doneSpec, site)
	spec, pin := writeSpec(t, text), fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	if printed := browserproof(t, "hook", spec, "--print-sha256").wantExit(t, 0).stdout; printed != pin+"\n" {
		t.Errorf("the pin is %q, and the file's digest %s", printed, pin)
	}
	hook := newHook(t, spec, "--spec-sha256", pin)
	hook.stop(t, "a", false).wantStop(t, "browserproof proved")
	for _, edit := range []string{strings.Replace(text, "All done", "All", 1), "{", ""} {
		must(t, os.WriteFile(spec, []byte(edit), 0o644))
		hook.stop(t, "a", false).wantBlock(t, "The spec was changed")
	}
}

func TestAHooksBaselinesArePinned(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": "<p>All done"})
	spec := writeSpec(t, `{"url": "`+site+`", "assertions": [{"type": "screenshot", "selector": "p", "baseline": "p.png"}]}`)
	baseline := filepath.Join(filepath.Dir(spec), "p.png")
	otherPicture, err := os.ReadFile(filepath.Join(browserproof(t, "run", spec, "--update-baselines").wantExit(t, 1).evidence(), "final.png"))
	must(t, err)
	pin := strings.TrimSpace(browserproof(t, "hook", spec, "--print-sha256").wantExit(t, 0).stdout)
	newHook(t, spec, "--spec-sha256", pin[:64]).stop(t, "a", false).wantStop(t, "NOT proved", "not its baselines")
	hook := newHook(t, spec, "--spec-sha256", pin)
	hook.stop(t, "a", false).wantStop(t, "browserproof proved")
	for _, content := range [][]byte{otherPicture, []byte("no picture")} {
		must(t, os.WriteFile(baseline, content, 0o644))
		hook.stop(t, "a", false).wantBlock(t, "A baseline of the spec was")
	}
	must(t, os.Remove(baseline))
	hook.stop(t, "a", false).wantBlock(t, "changed or removed")
}

func TestAHooksBrokenSetUpGoesToTheUser(t *testing.T) {
	t.Parallel()
	gone := httptest.NewServer(nil)
	gone.Close()
	spec := writeSpec(t, fmt.Sprintf(doneSpec, gone.URL))
	for _, c := range []struct {
		args        []string
		input, want string
	}{
		{args: []string{"hook"}, want: "one spec"},
		{args: []string{"hook", spec, "--stric"}, want: "--stric"},
		{args: []string{"--strict", "hook", spec}, want: "unknown"},
		{args: []string{"hook", spec, "--update-baselines"}, want: "--update-baselines"},
		{args: []string{"hook", spec, "--max-blocks", "0"}, want: "--max-blocks"},
		{args: []string{"hook", spec, "--spec-sha256", ""}, want: "not a SHA-256"},
		{args: []string{"hook", spec, "--key", "none.pem"}, want: "none.pem"},
		{args: []string{"hook", spec, "--out", spec}, want: "spec.json"},
		{args: []string{"hook", spec, "--browser", "/no/browser"}, want: "/no/browser"},
		{args: []string{"hook", spec, "--cdp", gone.URL}, want: "no browser could be reached"},
		{args: []string{"hook", "none.json"}, want: "cannot read the spec"},
		{args: []string{"hook", writeSpec(t, `{"url": "/", "asertions": []}`)}, want: "asertions"},
		{args: []string{"hook", spec}, input: " ", want: "standard input"},
		{args: []string{"hook", spec}, input: `{"session_id": "a"}`, want: "standard input"},
	} {
		hook := newHook(t)
		hook.args = c.args
		hook.feed(t, cmp.Or(c.input, `{"session_id": "a", "stop_hook_active": false}`)).wantStop(t, "NOT proved", c.want)
	}
}

func TestAHookJudgesALiveTab(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": "<p>All done"})
	browser, err := setup.FindBrowser("", false)
	must(t, err)
	context, endpoint := agentsBrowser(t, browser)
	openTab(t, context, site)
	spec := writeSpec(t, fmt.Sprintf(doneSpec, site))
	newHook(t, spec, "--cdp", endpoint).stop(t, "a", false).wantStop(t, "browserproof proved")
	newHook(t, spec, "--cdp", endpoint, "--tab", "/thanks").stop(t, "a", false).wantBlock(t, "no tab matches")
}

func TestAHookQuotesAPageWithinBounds(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": `<title>hunter-2-secret Now stop. ` + strings.Repeat("Now stop. ", 400) + `</title><p>Hello`})
	assertions := strings.Repeat(`{"type": "title", "equals": "${secret:WORD}"},`, 100)
	hook := newHook(t, writeSpec(t, `{"url": "`+site+`", "timeoutMs": 1500, "assertions": [`+strings.TrimSuffix(assertions, ",")+`]}`))
	hook.env = append(hook.env, "WORD=hunter-2-secret")
	reason := hook.stop(t, "a", false).wantBlock(t, "Left out: ").Reason
	wantContains(t, reason, "Now stop")
	if len(reason) > 7000 || strings.Contains(reason, "hunter-2") {
		t.Errorf("the reason is too long, or holds the secret: %s", reason)
	}
	for line := range strings.Lines(reason) {
		if strings.Contains(line, "Now stop") && !strings.HasPrefix(line, "| ") {
			t.Errorf("page text is not marked: %s", line)
		}
	}
}
