//go:build apps

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// scriptedModel stands in for a model behind OpenAI's chat API. While it is offered our
// tools it makes the calls in turn; otherwise it says how many it was offered.
func scriptedModel(t *testing.T, calls ...[2]string) string {
	var made atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Tools []struct{ Function struct{ Name string } }
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		offered := strings.Count(fmt.Sprint(request.Tools), "mcp__browserproof__browser_")
		delta, reason := map[string]any{"content": fmt.Sprintf("offered %d tools", offered)}, "stop"
		if n := int(made.Load()); offered > 0 && n < len(calls) {
			made.Add(1)
			function := map[string]any{"name": "mcp__browserproof__browser_" + calls[n][0], "arguments": calls[n][1]}
			delta, reason = map[string]any{"tool_calls": []any{map[string]any{"index": 0, "id": fmt.Sprint("call", n), "type": "function", "function": function}}}, "tool_calls"
		}
		chunk, _ := json.Marshal(map[string]any{"choices": []any{map[string]any{"index": 0, "delta": delta, "finish_reason": reason}}})
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", chunk)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// startPi runs Pi in its RPC mode, and returns a function that sends a prompt and returns all that Pi says to it.
func startPi(t *testing.T, home, dir string) func(prompt string) string {
	cmd := exec.CommandContext(t.Context(), "pi", "--mode", "rpc", "--no-session", "--provider", "script", "--model", "script")
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), "PI_CODING_AGENT_DIR="+home, "PI_OFFLINE=1", "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	cmd.Cancel = in.Close
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	lines := bufio.NewReader(out)
	return func(prompt string) (said string) {
		t.Helper()
		must(t, json.NewEncoder(in).Encode(map[string]string{"type": "prompt", "message": prompt}))
		for !strings.Contains(said, `"agent_settled"`) && !strings.Contains(said, `"disposition":"handled"`) && !strings.Contains(said, `"success":false`) {
			line, err := lines.ReadString('\n')
			must(t, err)
			said += line
		}
		return said
	}
}

func TestAppPiUsesTheTools(t *testing.T) {
	t.Parallel()
	home, dir := t.TempDir(), t.TempDir()
	model := scriptedModel(t,
		[2]string{"open", `{"url": "` + featureSite(t, toolPages) + `/"}`},
		[2]string{"act", `{"steps": [{"action": "click", "role": "button", "name": "Save"}]}`},
		[2]string{"prove", `{"assertions": [{"type": "text", "value": "Saved"}]}`})
	must(t, os.CopyFS(filepath.Join(home, "extensions"), os.DirFS("../integrations/pi")))
	must(t, os.Remove(filepath.Join(home, "extensions", "package.json")))
	must(t, os.WriteFile(filepath.Join(home, "models.json"), fmt.Appendf(nil,
		`{"providers": {"script": {"baseUrl": %q, "api": "openai-completions", "apiKey": "none", "models": [{"id": "script"}]}}}`, model), 0o644))

	say := startPi(t, home, dir)
	wantContains(t, say("Go"), "offered 0 tools")
	wantContains(t, say("/browser on"), "are on, and off at startup")
	wantContains(t, say("Go"), "offered 6 tools")
	proofs, _ := filepath.Glob(filepath.Join(dir, "browserproof-artifacts", "*"))
	if len(proofs) != 1 {
		t.Fatalf("proofs: %v", proofs)
	}
	browserproof(t, "verify", proofs[0]).wantExit(t, 0)
	wantContains(t, say("/browser off"), "are off")
	wantContains(t, say("Go"), "offered 0 tools")
	wantContains(t, say("/browser startup on"), "are off, and on at startup")

	say = startPi(t, home, dir)
	wantContains(t, say("/browser status"), "are on")
	wantContains(t, say("Go"), "offered 6 tools")
}
