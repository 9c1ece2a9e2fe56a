package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// receiptSpec needs both the driver and the temporary folder, which the download goes through.
func receiptSpec(t *testing.T) string {
	site := featureSite(t, map[string]string{"/": `<input type=password aria-label=PIN><a download=receipt.txt href="data:text/plain,Paid">Receipt</a>`})
	return writeSpec(t, `{"url": "`+site+`", "timeoutMs": 30000,
		"steps": [{"action": "fill", "label": "PIN", "value": "${secret:PIN}"}, {"action": "click", "role": "link"}],
		"assertions": [{"type": "text", "value": "Receipt"}, {"type": "download", "content": {"equals": "Paid"}}]}`)
}

func TestALongRelativeTemporaryFolder(t *testing.T) {
	t.Parallel()
	spec := receiptSpec(t)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		dir, temp := t.TempDir(), strings.Repeat("long name ", 15)+"é"
		must(t, os.Mkdir(filepath.Join(dir, temp), 0o755))
		call{args: []string{"run", spec, "--browser", browser}, dir: dir, env: []string{"TMPDIR=" + temp, "PIN=heron-4711"}}.run(t).wantExit(t, 0)
		if left, err := os.ReadDir(filepath.Join(dir, temp)); err != nil || len(left) > 0 {
			t.Errorf("the temporary folder holds %v (%v)", left, err)
		}
	})
}

func TestSettingsForTheUsersOwnPlaywrightAreIgnored(t *testing.T) {
	t.Parallel()
	log := filepath.Join(t.TempDir(), "debug.log")
	run := call{args: []string{"run", receiptSpec(t)}, env: []string{
		"PIN=heron-4711", "PWDEBUG=1", "npm_config_pwdebug=1", "npm_package_config_pwdebug=1", "PWTEST_UNDER_TEST=1",
		"PLAYWRIGHT_BROWSERS_PATH=0", "DEBUG=pw:*", "DEBUG_FILE=" + log, "DEBUGP=1",
	}}.run(t).wantExit(t, 0)
	wantNoLeak(t, run, "heron-4711")
	if _, err := os.Stat(log); err == nil {
		t.Error("the driver wrote its messages to DEBUG_FILE")
	}
}
