//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// writeProgram makes a program below root, and beside it a platform.ini unless milestone is "".
func writeProgram(t *testing.T, root, name, content, milestone string) string {
	path := filepath.Join(root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
	if milestone != "" {
		must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "platform.ini"), []byte("[Build]\r\nMilestone="+milestone+"\r\n"), 0o644))
	}
	return path
}

func TestFindBrowserFindsAFirefoxThatWillDo(t *testing.T) {
	root := t.TempDir()
	snap := writeProgram(t, root, "ubuntu/firefox", "#!/bin/sh\nexec /snap/bin/firefox \"$@\"\n", "")
	old := writeProgram(t, root, "old/firefox", "", "140.3.0")
	recent := writeProgram(t, root, "recent/firefox", "", "153.0a1")
	if got, err := firstFirefox([]string{"absent", snap, old, recent}); got != recent {
		t.Errorf("got %q, %v", got, err)
	}
	for path, want := range map[string]string{snap: "a snap or a Flatpak", old: "it is Firefox 140, and 153 or later is needed"} {
		_, err := firstFirefox([]string{path})
		wantError(t, err, want)
		wantError(t, err, "run: browserproof setup --firefox")
		_, err = FindBrowser(path, false)
		wantError(t, err, want)
	}

	t.Setenv("PATH", filepath.Dir(recent))
	script := writeProgram(t, root, "own/start", "#!/bin/sh\n", "")
	for variable, want := range map[string]string{"": recent, script: script, "absent": ""} {
		t.Setenv("BROWSERPROOF_FIREFOX", variable)
		if got, err := FindBrowser("firefox", false); got != want {
			t.Errorf("with %q: got %q, %v", variable, got, err)
		}
	}
	t.Setenv("BROWSERPROOF_BROWSER", recent)
	_, err := FindBrowser("chromium", false)
	wantError(t, err, "name it in BROWSERPROOF_FIREFOX")
}

func TestFindBrowserTellsAFirefoxByItsPath(t *testing.T) {
	root := t.TempDir()
	link := filepath.Join(root, "browser")
	must(t, os.Symlink(writeProgram(t, root, "nightly/fox", "", "160.0a1"), link))
	writeProgram(t, root, "Fox.app/Contents/Resources/x", "", "153.0")
	for choice, want := range map[string]string{
		"": "", "firefox": "firefox", "chromium": "chromium", "firefox-esr": "firefox", "/absent/Firefox.exe": "firefox", link: "firefox",
		writeProgram(t, root, "Fox.app/Contents/MacOS/fox", "", ""): "firefox",
		writeProgram(t, root, "firefox-tests/chrome", "", ""):       "chromium",
	} {
		if got := BrowserName(choice); got != want {
			t.Errorf("%q is %q, want %q", choice, got, want)
		}
	}
}

func TestFindBrowserKnowsMozillasFolders(t *testing.T) {
	t.Setenv("ProgramFiles", "/Programs")
	for system, want := range map[string]string{
		"darwin": "/Applications/Firefox.app/Contents/MacOS/firefox", "windows": "/Programs/Mozilla Firefox/firefox.exe", "linux": "/opt/firefox/firefox",
	} {
		if got := vendorFirefoxes(system); got[0] != want {
			t.Errorf("%s: got %v", system, got)
		}
	}
	if !slices.Contains(firefoxPackages(""), "firefox-esr") || slices.Contains(firefoxPackages("/opt/firefox/firefox"), "firefox-esr") {
		t.Error("firefox-esr must be installed exactly when no Firefox is found")
	}
}
