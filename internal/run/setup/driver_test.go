//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mxschmitt/playwright-go"
)

// privateCache points BROWSERPROOF_CACHE at a copy of the installed driver, and returns the copy.
func privateCache(t *testing.T) string {
	t.Helper()
	installed, err := LocateDriver()
	must(t, err)
	cache := filepath.Join(t.TempDir(), "caché with spaces")
	t.Setenv("BROWSERPROOF_CACHE", cache)
	driver := filepath.Join(cache, filepath.Base(installed.Driver))
	must(t, os.CopyFS(driver, os.DirFS(installed.Driver)))
	return driver
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startDriver(t *testing.T) *playwright.Playwright {
	t.Helper()
	p, err := LocateDriver()
	must(t, err)
	t.Setenv("PLAYWRIGHT_NODEJS_PATH", p.Node)
	driver, err := playwright.Run(&playwright.RunOptions{DriverDirectory: p.Driver})
	must(t, err)
	return driver
}

func TestDriverWorksThroughSignals(t *testing.T) {
	t.Setenv("NODE_OPTIONS", "--require ./a-file-of-the-users-project.js")
	driver := startDriver(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		must(t, syscall.Kill(driver.Pid(), signal))
	}
	path, err := FindBrowser("", false)
	must(t, err)
	browser, err := driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &path})
	must(t, err)
	page, err := browser.NewPage()
	must(t, err)
	must(t, page.SetContent(`<button onclick="this.textContent = 'Payé ✓'">Pay</button>`))
	must(t, page.GetByRole("button").Click())
	snapshot, err := page.Locator("body").AriaSnapshot()
	must(t, err)
	if !strings.Contains(snapshot, `button "Payé ✓"`) {
		t.Errorf("after the click the page is %q", snapshot)
	}
	_, err = page.Screenshot()
	must(t, err)
	must(t, driver.Stop()) // It closes the driver's standard input, and waits for exit 0.
}

func TestDriverStartsWhateverItsCodeCacheHolds(t *testing.T) {
	dir := filepath.Join(privateCache(t), "code-cache")
	files, err := os.ReadDir(dir)
	must(t, err)
	if len(files) == 0 {
		t.Fatal("setup made no code cache")
	}
	const foreign = "what another Node.js wrote"
	for _, file := range files {
		must(t, os.WriteFile(filepath.Join(dir, file.Name()), []byte(foreign), 0o644))
	}
	must(t, startDriver(t).Stop())
	renewed := 0
	for _, file := range files {
		if info, err := file.Info(); err == nil && info.Size() > int64(len(foreign)) {
			renewed++
		}
	}
	if renewed != 2 {
		t.Errorf("the caches of %d bundles were renewed, want 2", renewed)
	}

	// A file in the folder's place stops even root from writing.
	must(t, os.RemoveAll(dir))
	must(t, os.WriteFile(dir, nil, 0o644))
	must(t, startDriver(t).Stop())
}
