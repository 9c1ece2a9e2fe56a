package ocr

import (
	"testing"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp"
	"browserproof/capture/internal/engine/cdp/chromium"
	"browserproof/internal/run/setup"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func launch(t testing.TB) engine.Browser {
	t.Helper()
	path, err := setup.FindBrowser("", false)
	must(t, err)
	browser, err := cdp.Launch(t.Context(), chromium.Options{Path: path, Dir: t.TempDir()})
	must(t, err)
	t.Cleanup(browser.Close)
	return browser
}
