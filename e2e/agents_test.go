//go:build apps

package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/run/setup"
	"browserproof/internal/testapps"
	"browserproof/schema"
)

// agentBrowserScript ends its daemon while the browser is still there, since it cannot afterwards.
const agentBrowserScript = `set -e
trap 'agent-browser close' EXIT
agent-browser --cdp "$1" fill "#repo_name" "$2"
if [ "$3" = finish ]; then agent-browser --cdp "$1" find role button click --name "Create Repository"; fi`

// agentBrowser is the real program, with a home of its own and its check for new versions off.
type agentBrowser struct{ env []string }

func newAgentBrowser(t *testing.T) agentBrowser {
	t.Helper()
	browser, err := setup.FindBrowser("", false)
	must(t, err)
	// The path of its socket must be short.
	home, err := os.MkdirTemp("", "agent")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	config := filepath.Join(home, "config.json")
	must(t, os.WriteFile(config, []byte("{}"), 0o644))
	return agentBrowser{[]string{
		"AGENT_BROWSER_SOCKET_DIR=" + home, "AGENT_BROWSER_CONFIG=" + config, "AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_EXECUTABLE_PATH=" + browser, "AGENT_BROWSER_IDLE_TIMEOUT_MS=60000",
	}}
}

func (a agentBrowser) do(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.Command("agent-browser", args...)
	cmd.Env = append(os.Environ(), a.env...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("agent-browser %s: %v\n%s%s\nit is installed by: make test-apps", args[0], err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

func giteaEnv(gitea *testapps.Gitea, repository string) []string {
	return []string{"GITEA_USER=" + gitea.User, "GITEA_PASSWORD=" + gitea.Password, "REPOSITORY=" + repository}
}

func wantRepository(t *testing.T, gitea *testapps.Gitea, name string, exists bool) {
	t.Helper()
	want := map[bool]int{true: http.StatusOK, false: http.StatusNotFound}[exists]
	if status := gitea.API(t, http.MethodGet, "/repos/"+gitea.User+"/"+name, nil, nil); status != want {
		t.Errorf("the API answers %d for %s, want %d", status, name, want)
	}
}

func TestAppRealAgents(t *testing.T) {
	t.Parallel()
	gitea := testapps.StartGitea(t)
	mcpAgent, err := filepath.Abs("testdata/mcp-agent.mjs")
	must(t, err)
	for _, c := range []struct {
		repository string
		agent      []string
		exit       int
	}{
		{"by-agent-browser", []string{"sh", "-c", agentBrowserScript, "agent", "{cdp}", "by-agent-browser", "finish"}, 0},
		{"by-playwright-mcp", []string{"node", mcpAgent, "playwright", "{cdp}", "type|Repository Name|by-playwright-mcp", "click|Create Repository"}, 0},
		{"by-devtools-mcp", []string{"node", mcpAgent, "devtools", "{cdp}", "type|Repository Name|by-devtools-mcp", "click|Create Repository"}, 0},
		{"never-made", []string{"sh", "-c", agentBrowserScript, "agent", "{cdp}", "never-made", "skip"}, 1},
	} {
		t.Run(c.repository, func(t *testing.T) {
			spec := writeSpec(t, strings.Replace(createRepository, "{", `{"timeoutMs": 6000,`, 1))
			run := call{
				args: slices.Concat([]string{"exec", spec, "--base-url", gitea.URL, "--"}, c.agent),
				env:  append(giteaEnv(gitea, c.repository), newAgentBrowser(t).env...),
			}.run(t).wantExit(t, c.exit)
			wantRepository(t, gitea, c.repository, c.exit == 0)
			report := run.report(t)
			if code := report.Browser.Agent.ExitCode; code == nil || *code != 0 {
				t.Errorf("the agent did not exit 0:\n%s", run.stderr)
			}
			clicked := slices.ContainsFunc(report.Timeline, func(e schema.Event) bool { return e.Text == `click <button> "Create Repository"` })
			if clicked != (c.exit == 0) {
				t.Errorf("the last click is in the timeline: %t\n%v", clicked, report.Timeline)
			}
			wantNoLeak(t, run, gitea.Password)
			browserproof(t, "verify", run.evidence()).wantExit(t, c.exit)
		})
	}
	t.Run("its own browser", func(t *testing.T) { proveAgentBrowsersOwn(t, gitea) })
}

// The form's answer is in no fresh tab, so any of a tool's own scripts that was taken for a cheat would be a warning.
func TestAppRealAgentsGetNoWarning(t *testing.T) {
	t.Parallel()
	site := featureSite(t, map[string]string{"/": `<label>Name <input id=who value=Bob></label><label>Size <select id=size><option>S<option>L</select></label>
		<label>Gift <input id=gift type=checkbox></label><button onclick="out.textContent = ['Saved', who.value, size.value, gift.checked].join(' ')">Save</button><p id=out></p>`})
	spec := writeSpec(t, `{"url": "`+site+`/", "assertions": [{"type": "text", "value": "Saved Ada L true"}, {"type": "text", "value": "Failure", "not": true}, {"type": "noErrors"},
		{"type": "value", "selector": "#who", "equals": "Ada"}, {"type": "value", "selector": "#size", "equals": "L"}, {"type": "state", "selector": "#gift", "is": "checked"}]}`)
	mcpAgent, err := filepath.Abs("testdata/mcp-agent.mjs")
	must(t, err)
	steps := []string{"{cdp}", "type|Name|Ada", "choose|Size|L", "click|Gift", "click|Save", "look"}
	for name, agent := range map[string][]string{
		"Playwright MCP":      append([]string{"node", mcpAgent, "playwright"}, steps...),
		"chrome-devtools-mcp": append([]string{"node", mcpAgent, "devtools"}, steps...),
		"agent-browser": {"sh", "-c", `set -e; trap 'agent-browser close' EXIT; agent-browser connect {cdp}; agent-browser snapshot -i
			agent-browser find label Name fill Ada; agent-browser select '#size' L; agent-browser check '#gift'; agent-browser highlight '#who'
			agent-browser find role button click --name Save; agent-browser screenshot --annotate shot.png`},
	} {
		t.Run(name, func(t *testing.T) {
			run := call{args: append([]string{"exec", spec, "--"}, agent...), env: newAgentBrowser(t).env}.run(t).wantExit(t, 0)
			if agent := run.report(t).Browser.Agent; *agent.ExitCode != 0 || !slices.Contains(agent.Powers, schema.PowerInput) {
				t.Errorf("the agent exited %d with the powers %v:\n%s", *agent.ExitCode, agent.Powers, run.stderr)
			}
		})
	}
}

func proveAgentBrowsersOwn(t *testing.T, gitea *testapps.Gitea) {
	agent := newAgentBrowser(t)
	defer agent.do(t, "close")
	agent.do(t, "open", gitea.URL+"/user/login?redirect_to=/repo/create")
	agent.do(t, "set", "viewport", "1000", "500", "2")
	agent.do(t, "set", "media", "dark")
	agent.do(t, "fill", "#user_name", gitea.User)
	agent.do(t, "fill", "#password", gitea.Password)
	agent.do(t, "press", "Enter")
	create := func(name string) {
		agent.do(t, "wait", "#repo_name")
		agent.do(t, "fill", "#repo_name", name)
		agent.do(t, "press", "Enter")
		agent.do(t, "wait", "--text", "Quick Guide")
		wantRepository(t, gitea, name, true)
	}
	create("in-its-own")
	const state = `JSON.stringify([location.href, performance.timeOrigin, innerWidth, innerHeight, devicePixelRatio, scrollY, matchMedia("(prefers-color-scheme: dark)").matches])`
	before := agent.do(t, "eval", state) + agent.do(t, "tab")
	wantContains(t, before, "1000,500,2,0,true")
	run := call{
		args: []string{"run", writeSpec(t, createRepository), "--base-url", gitea.URL, "--strict", "--cdp", agent.do(t, "get", "cdp-url")},
		env:  giteaEnv(gitea, "in-its-own"),
	}.run(t).wantExit(t, 0)
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
	if after := agent.do(t, "eval", state) + agent.do(t, "tab"); after != before {
		t.Errorf("the browser was\n%s\nand is now\n%s", before, after)
	}
	agent.do(t, "open", gitea.URL+"/repo/create")
	create("afterwards")
}
