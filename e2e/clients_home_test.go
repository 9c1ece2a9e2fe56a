//go:build apps

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"browserproof/internal/run/setup"
)

const madeUpKey = "made-up-key"

// A clientHome is a user's home with one project, in which Claude Code or Codex talks to a mock model.
type clientHome struct {
	client, home, project string
	// env is the whole environment. Nothing of the test's own is passed on.
	env []string
}

func forEachClient(t *testing.T, test func(t *testing.T, client string)) {
	t.Parallel()
	for _, client := range []string{"claude", "codex"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			test(t, client)
		})
	}
}

func newClientHome(t *testing.T, client string, model *mockModel) *clientHome {
	t.Helper()
	interfaces, err := net.Interfaces()
	must(t, err)
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			t.Fatal("the clients call public hosts, so they may run only with no network but loopback\nrun: make test-clients")
		}
	}
	programs, err := setup.Locate("", false)
	must(t, err)
	cache, err := filepath.Abs("../.cache")
	must(t, err)
	// Chromium puts a socket in TMPDIR, and the path of a socket must be short.
	temp, err := os.MkdirTemp("", "client")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })

	h := &clientHome{client: client, home: t.TempDir()}
	h.project = filepath.Join(h.home, "my shop")
	h.env = []string{
		"HOME=" + h.home, "TMPDIR=" + temp,
		fmt.Sprintf("PATH=%s:%s/clients/node_modules/.bin:%[2]s/apps/bin:/usr/bin:/bin", filepath.Dir(binary), cache),
		"BROWSERPROOF_CACHE=" + filepath.Dir(programs.Driver), "BROWSERPROOF_BROWSER=" + programs.Browser,
		"ANTHROPIC_BASE_URL=" + model.url, "ANTHROPIC_API_KEY=" + madeUpKey, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"MOCK_KEY=" + madeUpKey,
	}
	must(t, os.Mkdir(h.project, 0o755))
	h.run(t, "git", "init", "--quiet").wantExit(t, 0)
	h.configureCodex(t, fmt.Sprintf(`model_provider = "mock"
model_providers.mock = {name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY"}
analytics.enabled = false
features.plugins = false
`, model.url))
	return h
}

func appendToFile(t *testing.T, path, text string) {
	t.Helper()
	old, _ := os.ReadFile(path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, append(old, text...), 0o644))
}

func (h *clientHome) configureCodex(t *testing.T, toml string) {
	t.Helper()
	appendToFile(t, filepath.Join(h.home, ".codex", "config.toml"), toml)
}

// command finds the program on the home's PATH.
func (h *clientHome) command(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, "/bin/sh", append([]string{"-c", `exec "$@"`, "sh"}, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = h.project, h.env, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func (h *clientHome) run(t *testing.T, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := h.command(t, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String(), cmd.Dir}
}

// headless is the command that runs the client on a task.
func (h *clientHome) headless() []string {
	return []string{h.client, map[string]string{"claude": "-p", "codex": "exec"}[h.client], "Do the task"}
}

// runUnderHook runs the client as a script would, to have the verdict as the exit code.
func (h *clientHome) runUnderHook(t *testing.T) result {
	t.Helper()
	return h.run(t, append([]string{"browserproof", "hook", "done.json", "--"}, h.headless()...)...)
}

// approveHooks saves what Codex saves when the user trusts the folder, and then the hooks
// that it lists. Claude Code with no user needs nothing.
func (h *clientHome) approveHooks(t *testing.T) {
	t.Helper()
	if h.client != "codex" {
		return
	}
	h.configureCodex(t, fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", h.project))
	cmd := h.command(t, "codex", "app-server")
	input, err := cmd.StdinPipe()
	must(t, err)
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	defer func() { _, _ = input.Close(), cmd.Wait() }()
	fmt.Fprintln(input, `{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
{"method": "initialized"}
{"id": 2, "method": "hooks/list", "params": {}}`)
	var answer struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for decoder := json.NewDecoder(output); answer.ID != 2; {
		must(t, decoder.Decode(&answer))
	}
	for _, folder := range answer.Result.Data {
		for _, hook := range folder.Hooks {
			h.configureCodex(t, fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash))
		}
	}
}
