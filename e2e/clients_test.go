//go:build apps

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// unfinishedWork returns a spec, and what makes it hold.
func unfinishedWork(t *testing.T) (spec string, done *atomic.Bool) {
	done = new(atomic.Bool)
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Work</title><p>", map[bool]string{false: "Not yet", true: "All done"}[done.Load()])
	}))
	t.Cleanup(app.Close)
	return strings.Replace(fmt.Sprintf(doneSpec, app.URL), "1500", "3000", 1), done
}

func sayDone(int, string) modelReply { return modelReply{text: "It is done."} }

func TestClientWorksUntilTheSpecHolds(t *testing.T) {
	forEachClient(t, func(t *testing.T, client string) {
		spec, done := unfinishedWork(t)
		model := serveModel(t, func(turn int, request string) modelReply {
			done.Store(strings.Contains(request, "browserproof could not prove"))
			return sayDone(turn, request)
		})
		h := newClientHome(t, client, model)
		appendToFile(t, filepath.Join(h.project, "done.json"), spec)
		settings := map[string]string{"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}[client]
		appendToFile(t, filepath.Join(h.project, settings), "\ufeff"+`{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch theirs-ran"}]}]}}`)
		install := []string{"browserproof", "hook", "done.json", "--install", client}
		h.run(t, install...).wantExit(t, 0)
		h.approveHooks(t)
		// Installing again must not undo the approval.
		h.run(t, install...).wantExit(t, 0)

		run := h.runUnderHook(t).wantExit(t, 0)
		wantContains(t, run.stderr, "browserproof proved")
		if run.stdout != "It is done.\n" {
			t.Errorf("the output is %q", run.stdout)
		}
		blocked := model.take(t, 2)[1]
		wantContains(t, blocked, `text \"All done\"`)
		if strings.Contains(blocked, "the last block") {
			t.Error("the first of three blocks is called the last")
		}
		h.run(t, "browserproof", "verify", "browserproof-artifacts/hook-done.json", "--spec", "done.json").wantExit(t, 0)
		h.run(t, "browserproof", "verify", "browserproof-artifacts", "--spec", "done.json").wantExit(t, 0)
		h.run(t, "test", "-f", "theirs-ran").wantExit(t, 0)
	})
}

func TestClientThatUsesUpItsBlocksFails(t *testing.T) {
	forEachClient(t, func(t *testing.T, client string) {
		spec, _ := unfinishedWork(t)
		model := serveModel(t, sayDone)
		h := newClientHome(t, client, model)
		appendToFile(t, filepath.Join(h.project, "done.json"), spec)
		h.run(t, "browserproof", "hook", "done.json", "--install", client, "--max-blocks", "1").wantExit(t, 0)
		h.approveHooks(t)

		run := h.runUnderHook(t).wantExit(t, 1)
		wantContains(t, run.stderr, "NOT proved. The agent may stop, after 1 block")
		wantContains(t, model.take(t, 2)[1], "say in your last message that it is NOT proved")
		if strings.Contains(run.stderr, "the client ended with") {
			t.Error("the client itself now fails, which outdates docs/hooks.md")
		}
	})
}

// changedSpec installs a hook and then changes its spec, so that it blocks with no browser.
func changedSpec(t *testing.T, h *clientHome, flags ...string) result {
	spec, _ := unfinishedWork(t)
	appendToFile(t, filepath.Join(h.project, "done.json"), spec)
	defer appendToFile(t, filepath.Join(h.project, "done.json"), "\n")
	return h.run(t, append([]string{"browserproof", "hook", "done.json", "--install", h.client}, flags...)...).wantExit(t, 0)
}

func TestClientCodexSkipsAHookThatIsNotApproved(t *testing.T) {
	t.Parallel()
	model := serveModel(t, sayDone)
	h := newClientHome(t, "codex", model)
	wantContains(t, changedSpec(t, h).stdout, "until you approve it")
	wantContains(t, h.runUnderHook(t).wantExit(t, 1).stderr, "the stop hook never ran")
	model.take(t, 1)
	h.run(t, append(h.headless(), "--trust", "--dangerously-bypass-hook-trust")...).wantExit(t, 0)
	wantContains(t, model.take(t, 4)[1], "The spec was changed")
	// Codex has saved the trust in the folder, which is not enough.
	h.run(t, h.headless()...).wantExit(t, 0)
	model.take(t, 1)
}

func TestClientClaudeObeysEightBlocks(t *testing.T) {
	t.Parallel()
	model := serveModel(t, sayDone)
	h := newClientHome(t, "claude", model)
	wantContains(t, changedSpec(t, h, "--max-blocks", "20").stderr, "after 8 blocks")
	h.run(t, h.headless()...).wantExit(t, 0)
	model.take(t, 1+8)
}

// The settings are those that the manual shows.
func TestClientProvesWithTheMCPToolsAndFindsTheSkill(t *testing.T) {
	forEachClient(t, func(t *testing.T, client string) {
		const password = "hunter-2-secret"
		site := featureSite(t, map[string]string{"/": `<title>Shop</title><label>Password <input type=password id=p></label>
			<button onclick="out.textContent = p.value.length == 15 ? 'Signed in' : 'Refused'">Enter</button><p id=out></p>`})
		script := []modelReply{
			{tool: "browser_open", arguments: jsonObject{"url": site}},
			{tool: "browser_act", arguments: jsonObject{"steps": []jsonObject{
				{"action": "fill", "label": "Password", "value": "${secret:SHOP_PASSWORD}"},
				{"action": "click", "role": "button", "name": "Enter"},
			}}},
			{tool: "browser_inspect", arguments: jsonObject{"what": "picture"}},
			{tool: "browser_prove", arguments: jsonObject{"assertions": []jsonObject{{"type": "text", "value": "Signed in"}}}},
			{text: "It is proved."},
		}
		model := serveModel(t, func(turn int, _ string) modelReply { return script[min(turn, len(script)-1)] })
		h := newClientHome(t, client, model)
		h.env = append(h.env, "SHOP_PASSWORD="+password)
		const manual = "../docs/clients.md"
		command, skills := []string{"codex", "exec", "Do the task with $browserproof"}, ".agents/skills"
		if client == "claude" {
			appendToFile(t, filepath.Join(h.project, ".mcp.json"), fencedBlocks(t, manual, "json")[0])
			command, skills = []string{"claude", "-p", "/browserproof Do the task", "--allowedTools", "mcp__browserproof"}, ".claude/skills"
		} else {
			h.configureCodex(t, fencedBlocks(t, manual, "toml")[0])
		}
		must(t, os.CopyFS(filepath.Join(h.project, skills, "browserproof"), os.DirFS(skillFolder)))

		run := h.run(t, command...).wantExit(t, 0)
		requests := model.take(t, len(script))
		last := requests[len(requests)-1]
		for _, part := range []string{"Keep the proof honest", "image/png", "report.html"} {
			if !strings.Contains(last, part) {
				t.Errorf("the model was not sent %q\n%s", part, run.stderr)
			}
		}
		if strings.Contains(last, password) {
			t.Error("the model was sent the password")
		}
		proofs, _ := filepath.Glob(filepath.Join(run.evidence(), "*", "report.json"))
		if len(proofs) != 1 {
			t.Fatalf("the proofs are %v", proofs)
		}
		h.run(t, "browserproof", "verify", filepath.Dir(proofs[0])).wantExit(t, 0)
	})
}
