package e2e

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/run/setup"
	"browserproof/schema"
)

var taskPages = map[string]string{
	"/": `<title>Notes</title><h1>Notes</h1><label>Password <input id=p type=password></label><button id=in onclick="document.cookie = 'in=1'; p.value = ''">Sign in</button>
		<a href="/new" target=_blank>New</a><button id=save onclick="save()">Save</button><p id=s></p>
		<script>save = () => { if (confirm('Save?')) fetch('/api', {method: 'POST'}).then(() => s.textContent = 'Saved in ' + navigator.language) }</script>`,
	"/api": ``,
	"/new": `<p id=p></p><script>p.textContent = document.cookie === 'in=1' ? 'Saved in de-DE' : 'Who are you?'</script>`,
}

const taskSpec = `{"url": "%s/", "timeoutMs": 3000, "locale": "de-DE",
	"setup": [{"action": "fill", "label": "Password", "value": "${secret:NOTES_PASSWORD}"}, {"action": "click", "selector": "#in"}],
	"assertions": [{"type": "text", "value": "Saved in de-DE"}]}`

// scriptedAgent returns the call of an agent that connects with Playwright and runs script with its page.
func scriptedAgent(t *testing.T, site, script string, flags ...string) call {
	t.Helper()
	programs, err := setup.LocateDriver()
	must(t, err)
	program := fmt.Sprintf(`(async () => {
		const browser = await require(%q).chromium.connectOverCDP(process.argv[1]);
		const context = browser.contexts()[0], page = context.pages()[0];
		%s;
		process.exit(0);
	})()`, filepath.Join(programs.Driver, "playwright"), script)
	args := slices.Concat([]string{"exec", writeSpec(t, fmt.Sprintf(taskSpec, site))}, flags, []string{"--", "node", "-e", program, "{cdp}"})
	return call{args: args, env: []string{"NOTES_PASSWORD=open-sesame-1", "COPY=open-sesame-1"}}
}

func TestAnAgentsWorkIsProved(t *testing.T) {
	t.Parallel()
	site := featureSite(t, taskPages)
	inBothBrowsers(t, func(t *testing.T, browser string) {
		run := scriptedAgent(t, site, `console.log(JSON.stringify(process.env));
			page.on('dialog', (d) => d.accept());
			await page.fill('#p', ['typed', 'by', 'agent'].join('-'));
			await page.click('#save'); await page.waitForTimeout(700); process.exit(7)`, "--browser", browser).run(t).wantExit(t, 0)
		wantContains(t, run.stderr, `"BROWSERPROOF_CDP_URL":"http://127.0.0.1:`)
		wantNoLeak(t, run, "open-sesame-1", "typed-by-agent", "PLAYWRIGHT_NODEJS_PATH")
		report := run.report(t)
		if agent := report.Browser.Agent; report.Browser.Reached != "lent" || agent.ExitCode == nil || *agent.ExitCode != 7 {
			t.Errorf("the browser is recorded as %+v", report.Browser)
		}
		for _, want := range []schema.Event{{Kind: "action", Text: `click <button> "Save"`}, {Kind: "navigation", Text: site + "/"}, {Kind: "frame"}} {
			if !slices.ContainsFunc(report.Timeline, func(e schema.Event) bool { return e.Kind == want.Kind && e.Text == want.Text }) {
				t.Errorf("no %v in %v", want, report.Timeline)
			}
		}
		browserproof(t, "verify", run.evidence()).wantExit(t, 0)
	})
}

func TestWhateverAnAgentDoesEndsInEvidence(t *testing.T) {
	t.Parallel()
	site := featureSite(t, taskPages)
	for name, c := range map[string]struct {
		script, says string
		exit         int
		flags        []string
	}{
		"nothing":       {"", "it is not in the page", 1, nil},
		"a new tab":     {"await (await context.newPage()).goto(page.url() + 'new')", "2 tabs open", 0, nil},
		"a dialog left": {"page.on('dialog', () => process.exit(0)); await page.click('#save')", "it is not in the page", 1, nil},
		"the tab shut":  {"await page.close()", "closed", 3, nil},
		"the end":       {"await (await browser.newBrowserCDPSession()).send('Browser.close').catch(() => {})", "closed", 3, nil},
		"no end":        {"process.on('SIGTERM', () => {}); await page.waitForTimeout(600000)", "it is not in the page", 1, []string{"--timeout", "2s"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run := scriptedAgent(t, site, c.script, c.flags...).run(t).wantExit(t, c.exit)
			wantContains(t, run.stdout, c.says)
			browserproof(t, "verify", run.evidence()).wantExit(t, min(c.exit, 1))
		})
	}
}

func TestCtrlCDuringAnAgent(t *testing.T) {
	t.Parallel()
	cmd := scriptedAgent(t, featureSite(t, taskPages), "console.log('working'); await page.waitForTimeout(600000)").command(t)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan() && !strings.Contains(lines.Text(), "working"); {
		t.Log(lines.Text())
	}
	must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait()
	report := result{exit: cmd.ProcessState.ExitCode(), dir: cmd.Dir}.wantExit(t, 3).report(t)
	if report.Error != "interrupted" || report.ScreenshotPath == "" || report.Browser.Agent.Stopped == "" {
		t.Errorf("error %q, picture %q, agent %+v", report.Error, report.ScreenshotPath, report.Browser.Agent)
	}
}

func TestAClaimThatHeldBeforeTheAgentFails(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, `{"url": "`+featureSite(t, taskPages)+`/", "assertions": [{"type": "text", "value": "Notes"}]}`)
	wantContains(t, browserproof(t, "exec", spec, "--", "true").wantExit(t, 1).stdout, "already held before the agent")
	browserproof(t, "exec", spec, "--strict=false", "--", "true").wantExit(t, 0)
	browserproof(t, "exec", spec, "--", "no-such-agent").wantExit(t, 2)
}
