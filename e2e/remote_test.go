package e2e

import (
	"bufio"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/run/setup"
)

// playwrightServer starts a real Playwright server, which ends with the test, and returns its address.
func playwrightServer(t *testing.T, browser string) string {
	t.Helper()
	programs, err := setup.LocateDriver()
	must(t, err)
	server := exec.Command("node", "-e", fmt.Sprintf(`require(%q).chromium.launchServer({executablePath: %q, host: '127.0.0.1'}).then((server) => {
		console.log(server.wsEndpoint());
		process.stdin.on('end', () => server.kill()).resume();
	})`, filepath.Join(programs.Driver, "playwright"), browser))
	stdin, err := server.StdinPipe()
	must(t, err)
	stdout, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = stdin.Close()
		_ = server.Wait()
	})
	address, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(address)
}

func TestARemotePlaywrightServer(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{
		"/": `<input type=file id=f onchange="p.textContent = 'Got ' + f.files[0].size"><p id=p></p><a href="data:,hello" download=a.txt>Get</a>
			<p style="opacity:0">Ghost</p><div style="height:2000px"></div><iframe src="OTHER/inner"></iframe>`,
		"/inner": `<p style="background:#ff00aa">Framed</p>`,
	})
	const spec = `
url: /
steps:
  - {action: upload, selector: "#f", files: note.txt}
  - {action: click, role: link}
assertions:
  - {type: text, value: Got 5}
  - {type: text, value: Framed, frame: iframe}
  - {type: text, value: Ghost, not: true}
  - {type: download, filename: a.txt, size: 5}`
	inBothBrowsers(t, func(t *testing.T, browser string) {
		address := playwrightServer(t, browser)
		run := runFeature(t, site, spec, "--ws-endpoint", address, "--strict").wantExit(t, 0)
		if report := run.report(t); report.Browser.Reached != "remote" || !showsMarker(t, run.evidence()) {
			t.Errorf("reached %q, or no picture shows the frame", report.Browser.Reached)
		}
	})
	wantContains(t, runFeature(t, site, spec, "--ws-endpoint", "ws"+strings.TrimPrefix(site, "http")).wantExit(t, 3).stdout, "Playwright server")
	runFeature(t, site, spec, "--ws-endpoint", site).wantExit(t, 2)
}
