//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFindBrowser(t *testing.T) {
	root := t.TempDir()
	t.Setenv("PATH", filepath.Join(root, "bin"))
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", filepath.Join(root, "cache"))
	t.Setenv("BROWSERPROOF_BROWSER", "")
	add := func(name string) string {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, nil, 0o755))
		return path
	}
	want := func(choice string, headed bool, want string) {
		t.Helper()
		if got, err := FindBrowser(choice, headed); got != want {
			t.Errorf("FindBrowser(%q, %v) = %q, %v; want %q", choice, headed, got, err, want)
		}
	}

	add("cache/chromium-999/chrome-linux/chrome")
	newest := add("cache/chromium-1200/chrome-linux64/chrome")
	want("", false, newest)
	chrome := add("bin/google-chrome")
	want("", false, chrome)
	cachedShell := add("cache/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell")
	want("", false, cachedShell)
	shell := add("bin/chromium-headless-shell")
	want("", false, shell)
	want("", true, chrome)

	t.Setenv("BROWSERPROOF_BROWSER", newest)
	want("", false, newest)
	want("google-chrome", false, chrome)

	_, err := FindBrowser(shell, true)
	wantError(t, err, "cannot open a window")
	_, err = FindBrowser(root, false)
	wantError(t, err, "is a directory")
}
