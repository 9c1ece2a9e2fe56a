package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"browserproof/internal/run/setup"
)

// ownServerScript is a site that wants a preview header, and logs each start to a file.
const ownServerScript = `
if (require('fs').existsSync('broken')) { console.error('cannot reach the database as ' + process.env.CLERK_PASS); process.exit(5) }
require('fs').appendFileSync('starts', '.')
require('http').createServer((request, response) => {
	console.log('asked for', request.url, 'with', request.headers['x-preview'])
	if (request.url == '/crash') process.exit(9)
	response.writeHead(request.headers['x-preview'] ? 200 : 503, {'content-type': 'text/html'})
	response.end('<title>Shop</title><h1>Shop</h1><a href=/crash>Crash</a><button onclick="document.cookie = \'who=clerk\'">Sign in</button><p>' +
		(request.headers.cookie ? 'Signed in' : 'Guest'))
}).listen(process.env.PORT, '127.0.0.1')`

// A servedProject is a project whose server the commands start themselves.
type servedProject struct {
	t            *testing.T
	dir, address string
}

var servedProjectEnv = []string{"PREVIEW=preview-Token-4471", "CLERK_PASS=plum-Orchard-71"}

func newServedProject(t *testing.T) servedProject {
	programs, err := setup.LocateDriver()
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	p := servedProject{t, t.TempDir(), listener.Addr().String()}
	p.write("server.js", ownServerScript)
	p.write("browserproof.yaml", fmt.Sprintf(`specs: [qa]
baseUrl: http://%s
server: {command: "'%s' server.js & wait $!", url: /, env: {PORT: "%d"}}
access: {headers: {X-Preview: "${secret:PREVIEW}"}}
defaults: {timeoutMs: 20000}
sessions:
  clerk: {url: /, steps: [{action: click, role: button, name: Sign in}]}
  manager: {url: /, steps: [{action: fill, label: Password, value: "${secret:CLERK_PASS}"}]}
`, p.address, programs.Node, listener.Addr().(*net.TCPAddr).Port))
	p.write("flows/again.yaml", "params: []\nsteps: [{action: reload}]")
	p.write("qa/home.yaml", "url: /\nsteps: [{action: use, flow: ../flows/again.yaml}]\nassertions: [{type: text, value: Guest}]")
	return p
}

// write saves by a rename, as many editors do.
func (p servedProject) write(name, content string) {
	path := filepath.Join(p.dir, name)
	must(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(p.t, os.WriteFile(path+".tmp", []byte(content), 0o644))
	must(p.t, os.Rename(path+".tmp", path))
}

func (p servedProject) call(args ...string) call {
	return call{args: args, dir: p.dir, env: servedProjectEnv}
}

func (p servedProject) wantStarts(n int) {
	p.t.Helper()
	if starts, _ := os.ReadFile(filepath.Join(p.dir, "starts")); len(starts) != n {
		p.t.Errorf("the server was started %d times, want %d", len(starts), n)
	}
}

func (p servedProject) wantServerGone(within time.Duration) {
	p.t.Helper()
	for deadline := time.Now().Add(within); ; time.Sleep(20 * time.Millisecond) {
		conn, err := net.Dial("tcp", p.address)
		if err != nil {
			return
		}
		if _ = conn.Close(); time.Now().After(deadline) {
			p.t.Fatal("the server was left running")
		}
	}
}

func TestAProjectRunsFromAFolderBelowItWithItsServer(t *testing.T) {
	t.Parallel()
	p := newServedProject(t)
	p.write("qa/later.yaml", "url: /\nskip: not built yet\nassertions: [{type: text, value: Soon}]")
	below := call{args: []string{"run", "-o", "../evidence"}, dir: filepath.Join(p.dir, "qa"), env: servedProjectEnv}
	wantContains(t, below.run(t).wantExit(t, 0).stdout, "not built yet")
	p.wantServerGone(0)
	p.call("verify", "evidence").run(t).wantExit(t, 0)
	wantContains(t, p.call("run", "qa/later.yaml").run(t).wantExit(t, 3).stdout, "not built yet")
	p.wantStarts(1)

	p.write("crash.yaml", "url: /\ntimeoutMs: 3000\nsteps: [{action: navigate, url: /crash}]\nassertions: [{type: text, value: Paid}]")
	report := p.call("run", "crash.yaml").run(t).wantExit(t, 3).report(t)
	wantContains(t, report.Error, "the project's server ended with exit status 9 during the run")
	wantContains(t, report.ServerOutput, "asked for /crash with [secret]")
	p.call("verify", "browserproof-artifacts", "--spec", "crash.yaml").run(t).wantExit(t, 1)

	p.write("broken", "")
	for _, args := range [][]string{{"run"}, {"run", "qa/home.yaml"}} {
		r := p.call(args...).run(t).wantExit(t, 3)
		wantContains(t, r.stderr, "ended with exit status 5")
		wantContains(t, r.stderr, "cannot reach the database as [secret]")
	}
	wantContains(t, readReport(t, filepath.Join(p.dir, "browserproof-artifacts")).ServerOutput, "cannot reach the database")
}

func TestCheckAndInitInAProject(t *testing.T) {
	t.Parallel()
	p := newServedProject(t)
	for _, args := range [][]string{{"check"}, {"check", "."}, {"check", "qa/*.yaml"}, {"check", "browserproof.yaml"}} {
		if out := p.call(args...).run(t).wantExit(t, 0).stdout; !strings.Contains(out, "browserproof.yaml\nok qa/home.yaml\n") {
			t.Errorf("%v printed %s", args, out)
		}
	}
	wantContains(t, call{args: []string{"check"}, dir: p.dir, env: servedProjectEnv[:1]}.run(t).wantExit(t, 2).stderr, "browserproof.yaml:8")
	p.call("check", "--env", "staging").run(t).wantExit(t, 2)
	p.wantStarts(0)
	wantContains(t, p.call("init", "/").run(t).wantExit(t, 0).stdout, `"url": "/"`)
	p.wantServerGone(0)

	fresh := servedProject{t: t, dir: browserproof(t, "init", "--project").wantExit(t, 0).dir}
	wantContains(t, fresh.call("init", "--project").run(t).wantExit(t, 2).stderr, "already exists")
	fresh.write("home.yaml", "url: /\nassertions: [{type: text, value: Shop}]")
	fresh.call("check").run(t).wantExit(t, 0)
	// Every example in its comments is valid too.
	text, err := os.ReadFile(filepath.Join(fresh.dir, "browserproof.yaml"))
	must(t, err)
	fresh.write("browserproof.yaml", strings.NewReplacer("#  ", " ", "# server:", "server:", "# defaults:", "defaults:", "# sessions:", "sessions:", "# environments:", "environments:").Replace(string(text)))
	call{args: []string{"check", "--env", "staging"}, dir: fresh.dir, env: []string{"QA_PASSWORD=plum-71", "STAGING_PASSWORD=pear-72"}}.run(t).wantExit(t, 0)
}

func TestWatchKeepsTheServerAndOutlivesABadSpec(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		p := newServedProject(t)
		cmd := p.call("run", "--watch", "-o", "qa/evidence").command(t)
		pipe, err := cmd.StdoutPipe()
		must(t, err)
		cmd.Stderr = cmd.Stdout
		must(t, cmd.Start())
		lines := bufio.NewScanner(pipe)
		round := func() (text string) {
			for lines.Scan() && !strings.Contains(lines.Text(), "watching for changes") {
				text += lines.Text() + "\n"
			}
			return text
		}
		wantContains(t, round(), "1 passed")
		if signal == syscall.SIGINT {
			p.write("flows/again.yaml", "params: []\nsteps: [{action: relaod}]")
			wantContains(t, round(), "again.yaml:2")
			p.write("qa/new/title.yaml", "url: /\nassertions: [{type: title, equals: Shop}]")
			wantContains(t, round(), "after a change to title.yaml")
			p.write("flows/again.yaml", "params: []\nsteps: [{action: reload}]")
			wantContains(t, round(), "2 passed")
		}
		must(t, cmd.Process.Signal(signal))
		rest := round()
		if err := cmd.Wait(); signal == syscall.SIGINT && (err != nil || rest != "") {
			t.Errorf("it ended with %v, after:\n%s", err, rest)
		}
		p.wantStarts(1)
		p.wantServerGone(30 * time.Second)
	}
}

func TestAHookPinsItsFlowsAndItsProject(t *testing.T) {
	t.Parallel()
	p := newServedProject(t)
	p.write("qa/home.yaml", "url: /\nmatrix: {colorScheme: [light, dark]}\nsteps: [{action: use, flow: ../flows/again.yaml}]\nassertions: [{type: text, value: Guest}]")
	pin := strings.TrimSpace(p.call("hook", "qa/home.yaml", "--print-sha256").run(t).wantExit(t, 0).stdout)
	hook := newHook(t, "qa/home.yaml", "--spec-sha256", pin)
	hook.dir, hook.env = p.dir, append(hook.env, servedProjectEnv...)
	for name, reason := range map[string]string{"flows/again.yaml": "A flow of the spec was changed", "browserproof.yaml": "project file was changed"} {
		before, err := os.ReadFile(filepath.Join(p.dir, name))
		must(t, err)
		for _, changed := range []string{string(before) + "\n# edited", "{damaged"} {
			p.write(name, changed)
			hook.stop(t, "s", false).wantBlock(t, reason)
		}
		must(t, os.Remove(filepath.Join(p.dir, name)))
		hook.stop(t, "s", false).wantBlock(t, reason)
		p.write(name, string(before))
	}
	wantContains(t, hook.stop(t, "s", false).SystemMessage, "browserproof proved")
	p.write("broken", "")
	hook.stop(t, "s", false).wantBlock(t, "cannot reach the database")
}

func TestAgentsWorkInAProject(t *testing.T) {
	t.Parallel()
	p := newServedProject(t)
	r := p.call("exec", "qa/home.yaml", "--strict=false", "--", "sh", "-c", `echo "given [$PREVIEW$CLERK_PASS]"`).run(t).wantExit(t, 0)
	wantContains(t, r.stderr, "given []")

	cmd := p.call("mcp").command(t)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	must(t, err)
	defer func() { _ = session.Close() }()
	wantContains(t, session.InitializeResult().Instructions, "clerk, manager")
	c := toolClient{ClientSession: session, t: t, dir: p.dir}
	c.use("OK", "open", `{"url": "/", "session": "clerk"}`)
	c.use("ERROR", "act", `{"steps": [{"action": "navigate", "url": "/?${secret:PREVIEW}"}]}`, "--allow-secret")
	p.write("flows/twice.yaml", "params: [path]\nsteps: [{action: reload}, {action: navigate, url: \"${param:path}\"}]")
	c.use("OK", "act", `{"steps": [{"action": "use", "flow": "flows/twice.yaml", "with": {"path": "/cart"}}]}`, "/cart")
	proof := c.proofIn(c.use("PASS", "prove", `{"assertions": [{"type": "text", "value": "Signed in"}]}`))
	must(t, session.Close())
	p.wantServerGone(0)
	p.call("run", filepath.Join(proof, "replay.json"), "-o", "again").run(t).wantExit(t, 0)
}
