package clients

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

var done = Hook{Program: "/bin/browserproof", Spec: "/shop/done.json", Dir: "/shop", Flags: []string{"--spec-sha256=old"}, Timeout: time.Minute}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func settingsWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func install(t *testing.T, path string, hook Hook) Installation {
	t.Helper()
	result, err := Install(path, hook)
	must(t, err)
	return result
}

func stopGroups(t *testing.T, path string) []group {
	t.Helper()
	var settings struct{ Hooks events }
	must(t, json.Unmarshal([]byte(read(t, path)), &settings))
	return settings.Hooks.Stop
}

func TestInstallingAddsOneHookAndLosesNothing(t *testing.T) {
	const theirs = "{\r\n\t\"z\": 12345678901234567890,\r\n\t\"hooks\": {\"PreToolUse\": [], \"Stop\": [{\"hooks\": [{\"command\": \"a && é\"}]}]}\r\n}\r\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(theirs)
	must(t, err)
	for text, kept := range map[string]string{
		"": "", " \n": "", "{}": "{}", `{"hooks": null}`: "", `{"hooks": {"Stop": null}}`: "",
		`{"model": "a"}`: `{"model": "a"}`, `{"hooks": {}}`: `{"hooks": {}}`, `{"hooks": {"Stop": []}}`: `{"hooks": {"Stop": []}}`,
		theirs: theirs, "\ufeff" + theirs: theirs, utf16: theirs,
	} {
		path := settingsWith(t, text)
		if result := install(t, path, done); !result.Changed || result.Replaced != "" || result.Notices != nil {
			t.Errorf("%q: %+v", text, result)
		}
		first, groups := read(t, path), stopGroups(t, path)
		if got := groups[len(groups)-1].Hooks; len(got) != 1 || got[0] != (handler{"command", done.Command(), 60}) {
			t.Errorf("%q became %q", text, first)
		}
		if !isOneInsertion(kept, first) {
			t.Errorf("%q lost something in %q", text, first)
		}
		if install(t, path, done).Changed || read(t, path) != first {
			t.Errorf("%q changed again: %q", text, read(t, path))
		}
	}
}

func isOneInsertion(before, after string) bool {
	for strings.HasPrefix(after, before[:min(1, len(before))]) && before != "" {
		before, after = before[1:], after[1:]
	}
	return strings.HasSuffix(after, before)
}

func TestInstallingAgainChangesTheHookInPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "hooks.json")
	other := done
	other.Spec += ".yaml"
	install(t, path, done)
	install(t, path, other)
	edited := strings.Replace(read(t, path), `"timeout": 60`, `"timeout": 900, "statusMessage": "Proving"`, 1)
	must(t, os.WriteFile(path, []byte(edited), 0o644))

	repinned := done
	repinned.Flags = []string{"--spec-sha256=new"}
	if got := install(t, path, repinned).Replaced; got != done.Command() {
		t.Errorf("replaced %q", got)
	}
	if got := read(t, path); got != strings.Replace(edited, "=old", "=new", 1) {
		t.Errorf("the settings are %s", got)
	}
	other.Timeout = time.Hour
	install(t, path, other)
	if groups := stopGroups(t, path); len(groups) != 2 || groups[1].Hooks[0].Seconds != 3600 {
		t.Errorf("the hooks are %+v", groups)
	}
}

func TestBadSettingsAreLeftAlone(t *testing.T) {
	for text, want := range map[string]string{
		"{\n// mine\n}": "line 2", "[]": "an object", "null": "an object", `{"hooks": []}`: `"hooks" is not`, `{"hooks": {"Stop": {}}}`: `"Stop" is not`,
		`{"hooks": 1e999}`: `"hooks" is not`, strings.Repeat(" ", limits.HookSettingsBytes+1): "larger than 8 MiB",
	} {
		path := settingsWith(t, text)
		if _, err := Install(path, done); err == nil || !strings.Contains(err.Error(), want) || read(t, path) != text {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestALinkAndAModeAreKept(t *testing.T) {
	target, link := settingsWith(t, "{}"), filepath.Join(t.TempDir(), "link.json")
	must(t, os.Symlink(target, link))
	install(t, link, done)
	info, err := os.Stat(target)
	must(t, err)
	if len(stopGroups(t, target)) != 1 || info.Mode().Perm() != 0o600 {
		t.Errorf("the target has mode %v and holds %s", info.Mode(), read(t, target))
	}
}

func TestWhatBearsOnTheHookIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`{"disableAllHooks": true}`:  "will NOT run",
		`{"disableAllHooks": false}`: "",
		`{"hooks": {"Stop": [{"hooks": [{"command": "browserproof hook /shop/done.json -o x"}]}]}}`: "by hand",
		`{"hooks": {"Stop": [{"hooks": [{"command": "browserproof hook /shop/cart.json -o x"}]}]}}`: "",
	} {
		got := strings.Join(install(t, settingsWith(t, text), done).Notices, "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAShellTakesWordsAsTheyAre(t *testing.T) {
	words := []string{"", "a b", "it's", `$HOME "x" \`, "`id`", "~", "*", "#", "a;b", "é\n"}
	out, err := exec.Command("sh", "-c", `printf '%s|' `+ShellLine(words...)).Output()
	if want := strings.Join(words, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, want %q: %v", out, want, err)
	}
}

func TestTheTimeoutCoversEveryWait(t *testing.T) {
	step := []schema.Step{{TimeoutMs: 1000}}
	spec := &schema.Spec{TimeoutMs: 5000, Setup: step, Steps: step, Teardown: step, Sessions: map[string]*schema.Spec{"clerk": {TimeoutMs: 2000, Steps: step}}}
	project := &schema.Project{Server: &schema.Server{TimeoutMs: 60_000}}
	if got := TimeFor(project, []*schema.Spec{spec, spec}) - untimedWork; got != (60+2*(13+5))*time.Second {
		t.Errorf("got %v", got)
	}
}

func TestCodexIsNotInstalledInALinkedWorktree(t *testing.T) {
	for _, c := range []struct {
		client, pointer string
		refused         bool
	}{
		{"codex", "gitdir: /shop/.git/worktrees/fix\n", true},
		{"codex", "gitdir: ../.git/modules/theme\n", false},
		{"claude", "gitdir: /shop/.git/worktrees/fix\n", false},
	} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, ".git"), []byte(c.pointer), 0o644))
		client, err := Named(c.client)
		must(t, err)
		if err := client.CheckFolder(filepath.Join(dir, "web")); (err != nil) != c.refused {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
