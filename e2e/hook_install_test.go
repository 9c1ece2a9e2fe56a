package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// hookFolder returns a folder, with a name that a shell would split, in which done.json looks for "All done" at site.
func hookFolder(t *testing.T, site string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Ann's $shop")
	must(t, os.Mkdir(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, "done.json"), fmt.Appendf(nil, doneSpec, site), 0o644))
	return dir
}

// callInstalledHook runs the one hook of a settings file as a client would, from another folder.
func callInstalledHook(t *testing.T, settings []byte, env []string) (answer hookAnswer) {
	t.Helper()
	var parsed struct {
		Hooks struct {
			Stop []struct{ Hooks []struct{ Command string } }
		}
	}
	must(t, json.Unmarshal(settings, &parsed))
	if len(parsed.Hooks.Stop) != 1 {
		t.Fatalf("the settings are %s", settings)
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", parsed.Hooks.Stop[0].Hooks[0].Command)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), env...)
	cmd.Stdin = strings.NewReader(`{"session_id": "a", "stop_hook_active": false}`)
	out, err := cmd.Output()
	must(t, err)
	must(t, json.Unmarshal(out, &answer))
	return answer
}

func TestAnInstalledHookWorksFromAnyFolder(t *testing.T) {
	t.Parallel()
	dir, env := hookFolder(t, "/"), newHook(t).env
	project := filepath.Join(dir, "browserproof.yaml")
	must(t, os.WriteFile(project, []byte("baseUrl: "+featureSite(t, map[string]string{"/": "<p>All done"})), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, "proof.zip"), nil, 0o644))
	install := call{dir: dir, args: []string{"hook", "done.json", "--install", "codex", "--zip", "proof.zip", "--max-blocks", "1"}}
	wantContains(t, install.run(t).wantExit(t, 0).stdout, "until you approve it")
	install.args[1] = "./done.json"
	wantContains(t, install.run(t).wantExit(t, 0).stdout, "already has this hook")
	must(t, os.Remove(filepath.Join(dir, "proof.zip")))
	settings, err := os.ReadFile(filepath.Join(dir, ".codex", "hooks.json"))
	must(t, err)

	callInstalledHook(t, settings, env).wantStop(t, "browserproof proved", filepath.Join(dir, "browserproof-artifacts", "hook-done.json", "report.html"))
	browserproof(t, "verify", filepath.Join(dir, "proof.zip")).wantExit(t, 0)

	must(t, os.WriteFile(project, []byte("baseUrl: http://127.0.0.1:1"), 0o644))
	wantContains(t, callInstalledHook(t, settings, env).wantBlock(t, "project file was changed").Reason, "This is the last block")
	wantContains(t, install.run(t).wantExit(t, 0).stdout, "Changed the hook")

	must(t, os.RemoveAll(dir))
	callInstalledHook(t, settings, env).wantStop(t, "NOT proved", "install the hook again")
}

// A hook exits 0 whatever is wrong, which would tell a person or a script that all is well.
func TestAFaultInInstallingOrRunningAClientIsAnError(t *testing.T) {
	t.Parallel()
	dir := hookFolder(t, "http://127.0.0.1:1")
	for _, c := range []struct {
		line string
		exit int
		want string
	}{
		{"hook done.json --install cursor", 2, "claude or codex"},
		{"hook done.json --install=", 2, "claude or codex"},
		{"hook done.json --install", 2, "needs an argument"},
		{"hook done.json --stric --install claude", 2, "--stric"},
		{"--strict hook done.json --install claude", 2, "unknown"},
		{"hook --install claude", 2, "one spec"},
		{"hook none.json --install claude", 2, "cannot read the spec"},
		{"hook done.json --install claude --key none.pem", 2, "none.pem"},
		{"hook done.json --install claude --dir .", 2, "does not go with"},
		{"hook done.json --install claude -- touch ran", 2, "does not go with"},
		{"hook done.json --stric -- touch ran", 2, "--stric"},
		{"hook done.json --stric -- true", 1, "--stric"},
		{"hook none.json -- touch ran", 2, "cannot read the spec"},
		{"hook done.json --key none.pem -- touch ran", 2, "none.pem"},
		{"hook -- touch ran", 2, "one spec"},
		{"hook done.json -- ./none", 2, "cannot start the client"},
	} {
		wantContains(t, call{dir: dir, args: strings.Fields(c.line)}.run(t).wantExit(t, c.exit).stderr, c.want)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestAHeadlessClientsWordDecidesNothing(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": "<p>All done", "/open": "<p>Not yet"})
	run := func(path, script string) result {
		return call{dir: hookFolder(t, site+path), args: []string{"hook", "done.json", "--", "sh", "-c", script}}.run(t)
	}
	crashed := run("/", "echo answer; exit 7").wantExit(t, 0)
	wantContains(t, crashed.stderr, "exit status 7")
	if crashed.stdout != "answer\n" || !crashed.report(t).Strict {
		t.Errorf("the output is %q, or the proof is not strict", crashed.stdout)
	}
	run("/open", `echo browserproof proved done.json > "$BROWSERPROOF_HOOK_LOG"`).wantExit(t, 1)
	wantContains(t, run("/open", "sed -i 's/All done/Not yet/' done.json").wantExit(t, 1).stderr, "was changed while the agent ran")
}
