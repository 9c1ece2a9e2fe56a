//go:build unix

package setup

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// bareMachine leaves no browser to be found, and returns a folder whose bin is the whole PATH.
func bareMachine(t *testing.T) string {
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	t.Setenv("PATH", filepath.Join(root, "bin"))
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", filepath.Join(root, "cache"))
	t.Setenv("BROWSERPROOF_CACHE", filepath.Join(root, "ours"))
	t.Setenv("BROWSERPROOF_BROWSER", "")
	return root
}

func putProgram(t *testing.T, root, name, content string) string {
	path := filepath.Join(root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

func wantBrowser(t *testing.T, want string) {
	t.Helper()
	if got, err := FindBrowser("", false); got != want {
		t.Errorf("found %q, %v; want %q", got, err, want)
	}
}

func TestConfinedBrowsersArePassedOver(t *testing.T) {
	root := bareMachine(t)
	stub := putProgram(t, root, "bin/chromium-browser", "#!/bin/sh\nif ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium \"$@\"\n")
	if _, installed := firstProgram(vendorBrowsers()); !installed {
		_, err := FindBrowser("", false)
		wantError(t, err, stub+" stands for a snap")
	}
	must(t, os.Symlink(putProgram(t, root, "usr/snap", "\x7fELF"), filepath.Join(root, "bin/chromium")))
	putProgram(t, root, "bin/google-chrome-stable", "#!/bin/sh\nexec flatpak run com.google.Chrome \"$@\"\n")
	wantBrowser(t, putProgram(t, root, "cache/chromium-1200/chrome-linux64/chrome", ""))

	t.Setenv("BROWSERPROOF_BROWSER", stub)
	wantBrowser(t, stub)
	t.Setenv("BROWSERPROOF_BROWSER", "")

	// Other systems have a real browser behind the same name.
	wantBrowser(t, putProgram(t, root, "bin/chromium-browser", "#!/bin/sh\n# This is not /snap/bin/chromium.\nexec /usr/lib64/chromium-browser/chromium-browser \"$@\"\n"))
}

func TestBrowsersPathIsReadAsPlaywrightReadsIt(t *testing.T) {
	root := bareMachine(t)
	shell := func(cache string, revision int) string {
		return putProgram(t, root, fmt.Sprintf("%s/chromium_headless_shell-%d/chrome-linux/headless_shell", cache, revision), "")
	}
	inFolderNamedZero := shell("shop/tests/0", 9000)
	inProject := shell("shop/node_modules/playwright-core/.local-browsers", 1100)
	t.Chdir(filepath.Join(root, "shop/tests"))

	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", "0")
	wantBrowser(t, inProject)
	withPnpm := shell("shop/node_modules/.pnpm/playwright-core@1.64.1/node_modules/playwright-core/.local-browsers", 1200)
	wantBrowser(t, withPnpm)

	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", "")
	t.Setenv("npm_config_playwright_browsers_path", "0")
	wantBrowser(t, withPnpm)

	t.Setenv("INIT_CWD", "")
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", "./0")
	wantBrowser(t, inFolderNamedZero)
	t.Setenv("INIT_CWD", root)
	wantBrowser(t, shell("0", 1))
}

// Playwright's real installer runs here, against a download host of the test's own.
func TestDownloadedBrowserStaysOutOfTheDriver(t *testing.T) {
	node, err := findNode()
	must(t, err)
	p := Programs{Node: node, Driver: privateCache(t)}
	root := bareMachine(t)
	t.Chdir(root)
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		var content strings.Builder
		archive := zip.NewWriter(&content)
		for _, name := range []string{
			"ffmpeg-linux", "ffmpeg-mac", "chrome-linux/headless_shell",
			"chrome-headless-shell-linux64/chrome-headless-shell", "chrome-headless-shell-linux-arm64/chrome-headless-shell",
			"chrome-headless-shell-mac-x64/chrome-headless-shell", "chrome-headless-shell-mac-arm64/chrome-headless-shell",
		} {
			header := &zip.FileHeader{Name: name}
			header.SetMode(0o755)
			_, _ = archive.CreateHeader(header)
		}
		_ = archive.Close()
		w.Header().Set("Content-Length", fmt.Sprint(content.Len()))
		fmt.Fprint(w, content.String())
	}))
	defer host.Close()
	t.Setenv("PLAYWRIGHT_DOWNLOAD_HOST", host.URL)
	t.Setenv("PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST", host.URL)
	t.Setenv("no_proxy", "*")
	t.Setenv("npm_config_no_proxy", "*")
	t.Setenv("PLAYWRIGHT_SKIP_VALIDATE_HOST_REQUIREMENTS", "1")
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", "0")

	var log strings.Builder
	if err := downloadBrowser(t.Context(), p, Options{Log: &log}, false); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	if found, _ := findShell(); !strings.HasPrefix(found, filepath.Join(root, "ours", "browsers")) {
		t.Errorf("found %q after:\n%s", found, &log)
	}
	must(t, checkDriver(p.Driver))
}

// A runner of GitHub's is an Ubuntu with Chrome on its PATH, where the action runs setup --with-deps.
func TestSetupGetsTheShellBesideAFullBrowser(t *testing.T) {
	root := bareMachine(t)
	chrome := putProgram(t, root, "bin/google-chrome", "")
	shell := putProgram(t, root, "cache/chromium_headless_shell-1200/chrome-headless-shell-linux64/chrome-headless-shell", "")
	must(t, os.Rename(shell, shell+".new"))
	// The real installer would run apt-get. This one says what it was asked, and puts the shell in place.
	p := Programs{Node: putProgram(t, root, "node", fmt.Sprintf("#!/bin/sh\nshift; echo \"asked: $*.\"\n[ $1 != install ] || /bin/mv '%s.new' '%[1]s'\n", shell))}
	want := func(opts Options, browser, said string) {
		t.Helper()
		var log strings.Builder
		opts.Log = &log
		if got, err := ensureBrowser(t.Context(), p, opts, false); got != browser || !strings.Contains(log.String(), said) {
			t.Errorf("got %q, %v and %q; want %q and %q", got, err, &log, browser, said)
		}
	}
	want(Options{}, chrome, "there is no headless shell")
	want(Options{WithDeps: true, Browser: chrome}, chrome, "asked: install-deps chromium.")

	_, err := ensureBrowser(t.Context(), Programs{Node: putProgram(t, root, "offline", "#!/bin/sh\nexit 1\n")}, Options{WithDeps: true, Log: io.Discard}, false)
	wantError(t, err, "cannot download a browser")

	want(Options{WithDeps: true}, shell, "asked: install chromium --only-shell --with-deps.")
	want(Options{WithDeps: true}, shell, "asked: install-deps chromium.")
}
