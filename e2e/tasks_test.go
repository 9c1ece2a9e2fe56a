package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnAnswerIsJudgedAndShownAsTheAgentsWord(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": `<meta charset=utf-8><p id=sum>Erstattet: 1.240 €`})
	spec := writeSpec(t, `{"task": "How much did we refund?", "url": "`+site+`/", "locale": "de-DE",
		"setup": [{"action": "remember", "as": "sum", "selector": "#sum"}],
		"assertions": [{"type": "answer", "number": "${var:sum}"}]}`)

	run := browserproof(t, "run", spec, "--answer", "<b>1240,00</b> Euro").wantExit(t, 0)
	page, err := os.ReadFile(filepath.Join(run.evidence(), "report.html"))
	must(t, err)
	wantContains(t, string(page), "&lt;b&gt;1240,00")
	wantContains(t, string(page), "How much did we refund?")
	wantContains(t, run.stdout, "the agent's word")
	wantContains(t, browserproof(t, "verify", run.evidence(), "--spec", spec).wantExit(t, 0).stdout, "the agent's word")

	agent := `require('fs').writeFileSync(process.env.BROWSERPROOF_ANSWER, '1240 or 1300')`
	wantContains(t, browserproof(t, "exec", spec, "--", "node", "-e", agent).wantExit(t, 1).stdout, "more than one number")
}

func TestAnAlternativeThatTheAgentWroteIsNoPass(t *testing.T) {
	t.Parallel()
	const keys = `"assertions": [{"type": "answer", "number": 1}, {"type": "anyOf", "assertions": [` + saysThanks + `, ` + closedByAPI + `]}]`
	const answers = `require('fs').writeFileSync(process.env.BROWSERPROOF_ANSWER, '1 ticket');`
	for script, want := range map[string]string{
		reallyClose: "passed",
		`await page.evaluate(() => toast.textContent = 'Thanks')`: "agent-wrote",
	} {
		site, _ := ticketSite(t)
		run := lendTo(t, site, keys, answers+script)
		report := run.report(t)
		if answer, got := statusOrWarning(report.Assertions[0]), statusOrWarning(report.Assertions[1]); answer != "passed" || got != want || report.Passed != (want == "passed") {
			t.Errorf("%s: the answer is %s and the anyOf %s, want %s\n%s", script, answer, got, want, run.stdout)
		}
		wantSameVerdictAgain(t, run, run.exit)
	}
}
