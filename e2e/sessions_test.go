package e2e

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"browserproof/internal/run/setup"
	"browserproof/schema"
)

// A deskSite signs people in by way of a second host, and keeps their token in every place that a browser has.
type deskSite struct {
	url, sso string
	mu       sync.Mutex
	users    map[string]string // by token
	attempts map[string]int    // by user
	tokens   []string
}

const (
	deskForm = `<h1>Sign in</h1><form method=post action=/login><label>User <input name=user></label>
		<label>Password <input name=password type=password></label><button>Go</button></form>`
	deskStores = `<script>const token = %q, opening = indexedDB.open('desk', 3);
		localStorage.theme = 'dark'; localStorage.state = JSON.stringify({name: 'Alexandra Smith', access: 'L1x2' + token}); sessionStorage.key1 = 'S1x2' + token;
		opening.onupgradeneeded = () => {
			const store = opening.result.createObjectStore('vault', {keyPath: 'id'});
			store.createIndex('byDate', 'since');
			store.put({id: 1, token: 'I' + token, since: new Date(5), bytes: new Uint8Array([1, 2]), tags: new Map([['a', [1n]]]), note: new Blob(['hi'])});
		};
		opening.onsuccess = () => location = %q</script>`
	deskReads = `<p id=p></p><p id=q></p><script>const opening = indexedDB.open('desk');
		opening.onsuccess = () => opening.result.transaction('vault').objectStore('vault').index('byDate').get(new Date(5)).onsuccess = async ({target: {result: r}}) => {
			const state = JSON.parse(localStorage.state);
			q.textContent = [state.access, sessionStorage.key1, r.token].join(' ');
			document.title = q.textContent;
			p.textContent = ['Kept:', localStorage.theme, state.name, opening.result.version, r.bytes[1], typeof r.tags.get('a')[0], await r.note.text(),
				sessionStorage.key1.length, document.cookie, localStorage.dirty ?? 'clean', history.length].join(' ');
			localStorage.dirty = 'dirty';
		}</script>`
)

func serveDesk(t *testing.T) *deskSite {
	d := &deskSite{users: map[string]string{}, attempts: map[string]int{}}
	site, sso := httptest.NewServer(d), httptest.NewServer(d)
	t.Cleanup(site.Close)
	t.Cleanup(sso.Close)
	d.url, d.sso = site.URL, strings.Replace(sso.URL, "127.0.0.1", "localhost", 1)
	return d
}

func (d *deskSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	w.Header().Set("Content-Type", "text/html")
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }
	var token string
	if cookie, err := r.Cookie("sid"); err == nil {
		token = cookie.Value
	}
	switch user, path := d.users[token], r.URL.Path; {
	case path == "/login" && r.Method == http.MethodPost:
		if d.attempts[r.FormValue("user")]++; r.FormValue("password") != "open-sesame-1" {
			http.SetCookie(w, &http.Cookie{Name: "tries", Value: rand.Text()})
			say("Wrong password" + deskForm)
			return
		}
		token = "7a7" + rand.Text()
		d.users[token], d.tokens = r.FormValue("user"), append(d.tokens, token)
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: token, HttpOnly: true})
		http.SetCookie(w, &http.Cookie{Name: "part", Value: "1", Secure: true, Partitioned: true, Path: "/"})
		say(deskStores, token, d.sso+"/sso")
	case path == "/login":
		say(deskForm)
	case path == "/sso":
		http.SetCookie(w, &http.Cookie{Name: "sso", Value: "yes"})
		say(`<script>localStorage.sso = sessionStorage.sso = 'too'; location = %q</script>`, d.url+"/home")
	case path == "/ssocheck":
		say(`<script>document.write([document.cookie, localStorage.sso, sessionStorage.sso].join(' '))</script>`)
	case path == "/revoke":
		clear(d.users)
		say("Revoked")
	case path == "/logout":
		delete(d.users, token)
		say("Goodbye")
	case path == "/public":
		say("Welcome, %s.", user)
	case user == "" && path == "/bare":
		w.WriteHeader(http.StatusUnauthorized)
	case user == "" && path == "/app":
		say(`<script>fetch('/bare').then(() => location = '/login')</script>`)
	case user == "", path == "/forbidden":
		http.Redirect(w, r, "/login?next="+path, http.StatusFound)
	case path == "/kept":
		say(deskReads)
	default:
		say(`<h1>Hello %s at %s</h1><input id=draft><script>if (location.search) console.error('broken for %[1]s')</script>`, user, path)
	}
}

func (d *deskSite) wantAttempts(t *testing.T, want map[string]int) {
	t.Helper()
	d.mu.Lock()
	defer d.mu.Unlock()
	if !maps.Equal(d.attempts, want) {
		t.Errorf("the attempts to sign in were %v, want %v", d.attempts, want)
	}
}

// project writes a project with the specs, and returns the call that runs it.
func (d *deskSite) project(t *testing.T, specs map[string]string, args ...string) call {
	files := map[string]string{
		"browserproof.yaml": `specs: [qa]
baseUrl: ` + d.url + `
defaults: {timeoutMs: 20000}
sessions:
  clerk: {url: /login, steps: [{action: use, flow: in.yaml, with: {user: clerk, password: "${secret:DESK}"}}]}
  boss:
    url: /login
    steps: [{action: use, flow: in.yaml, with: {user: boss, password: "${secret:DESK}"}}]
    assertions: [{type: text, value: Hello boss}]
  typo: {url: /login, steps: [{action: use, flow: in.yaml, with: {user: typo, password: not-the-password}}]}
`,
		"in.yaml": `params: [user, password]
steps:
  - {action: fill, label: User, value: "${param:user}"}
  - {action: fill, label: Password, value: "${param:password}"}
  - {action: click, role: button, name: Go}
`,
	}
	for name, spec := range specs {
		files["qa/"+name+".yaml"] = spec
	}
	return call{args: args, dir: writeFiles(t, files), env: []string{"DESK=open-sesame-1"}}
}

func signedIn(session, address, text string) string {
	return fmt.Sprintf("{session: %s, url: %q, assertions: [{type: text, value: %q}, {type: noErrors}]}", session, address, text)
}

const (
	// The last number is the length of the history, which Firefox cannot empty.
	deskKept          = deskKeptInFirefox + " 2"
	deskKeptInFirefox = "Kept: dark Alexandra Smith 3 2 bigint hi 33 part=1 clean"
	deskTwoRoles      = `{session: clerk, url: /orders, steps: [
  {action: fill, selector: "#draft", value: half done},
  {action: switchSession, session: boss},
  {action: navigate, url: "/approve?noisy"},
  {action: assert, assertions: [{type: text, value: Hello boss at /approve}]},
  {action: switchSession, session: clerk}],
 assertions: [{type: text, value: Hello clerk at /orders}, {type: value, selector: "#draft", equals: half done}]}`
)

func reportOf(t *testing.T, run result, name string) (schema.Report, string) {
	t.Helper()
	for _, entry := range readSummary(t, run.evidence()).Specs {
		if strings.HasSuffix(entry.File, name+".yaml") {
			dir := filepath.Join(run.evidence(), entry.Attempts[0].Dir)
			return readReport(t, dir), dir
		}
	}
	t.Fatalf("%s was not run", name)
	return schema.Report{}, ""
}

func TestSessionsSignInOnceAndCarryAllTheirState(t *testing.T) {
	t.Parallel()
	d := serveDesk(t)
	run := d.project(t, map[string]string{
		"kept": signedIn("clerk", "/kept", pick(deskKept, deskKeptInFirefox)), "kept-again": signedIn("clerk", "/kept", pick(deskKept, deskKeptInFirefox)),
		"other-host": signedIn("clerk", d.sso+"/ssocheck", "sso=yes too too"),
		"form":       signedIn("clerk", "/login", "Sign in"),
		"roles":      deskTwoRoles,
		"typo-1":     signedIn("typo", "/a", "Hello"), "typo-2": signedIn("typo", "/b", "Hello"),
	}, "run", "--jobs", "3", "--retries", "1").run(t)
	want := map[string]schema.Verdict{"qa/typo-1.yaml": schema.VerdictError, "qa/typo-2.yaml": schema.VerdictError}
	for _, name := range []string{"kept", "kept-again", "other-host", "form", "roles"} {
		want["qa/"+name+".yaml"] = schema.VerdictPassed
	}
	if wantVerdicts(t, readSummary(t, run.evidence()), want); t.Failed() {
		t.Fatal(run.stdout, run.stderr)
	}
	d.wantAttempts(t, map[string]int{"clerk": 1, "boss": 1, "typo": 1})

	kept, _ := reportOf(t, run, "kept")
	wantContains(t, kept.Title, "[secret] [secret] [secret]")
	wantContains(t, kept.Assertions[0].Expected, pick(deskKept, deskKeptInFirefox))
	roles, _ := reportOf(t, run, "roles")
	wantContains(t, fmt.Sprint(roles.Diagnostics.Records), "broken for boss")
	refused, dir := reportOf(t, run, "typo-2")
	for _, part := range []string{`could not sign in as "typo"`, "browserproof.yaml:10", "in.yaml:5", "still asks for a password", "Wrong password"} {
		wantContains(t, refused.Error, part)
	}
	for _, private := range append(d.tokens, "open-sesame-1", "not-the-password") {
		if all, _ := json.Marshal([]any{kept, roles, refused, run.stdout, run.stderr}); strings.Contains(string(all), private) {
			t.Errorf("the evidence holds %q", private)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "final.png")); err != nil || refused.FinalURL != d.url+"/login" {
		t.Errorf("the evidence ends at %s, and not with a picture of the sign-in page: %v", refused.FinalURL, err)
	}
	if verified := in(t, run.dir, "verify", dir); !strings.Contains(verified.stdout+verified.stderr, "could not sign in") {
		t.Errorf("verify does not give the cause:\n%s%s", verified.stdout, verified.stderr)
	}
}

func TestALapsedSessionSignsInAgain(t *testing.T) {
	t.Parallel()
	d := serveDesk(t)
	run := d.project(t, map[string]string{
		"1": signedIn("clerk", "/revoke", "Revoked"), "2-redirect": signedIn("clerk", "/kept", pick(deskKept, deskKeptInFirefox)),
		"3": signedIn("clerk", "/revoke", "Revoked"), "4-401": signedIn("clerk", "/bare", "Hello clerk"),
		"5": signedIn("clerk", "/revoke", "Revoked"), "6-script": signedIn("clerk", "/app", "Hello clerk"),
		"7": signedIn("clerk", "/logout", "Goodbye"), "8-signed-out": signedIn("clerk", "/public", "Welcome, clerk."),
		"9-twin": signedIn("clerk", "/forbidden", "Sign in"),
	}, "run", "--jobs", "1").run(t).wantExit(t, 0)
	d.wantAttempts(t, map[string]int{"clerk": 6})
	twin, _ := reportOf(t, run, "9-twin")
	wantContains(t, strings.Join(twin.Notes, "\n"), "had just signed in, and still "+d.url+"/forbidden led to the sign-in page")
}

func TestSessionsInOtherBrowsers(t *testing.T) {
	t.Parallel()
	t.Run("lent", func(t *testing.T) {
		t.Parallel()
		d := serveDesk(t)
		agent := scriptedAgent(t, d.url, `if (context.pages().length === 1) await page.goto(new URL('/kept', page.url()).href)`).args
		run := d.project(t, map[string]string{"task": `{session: clerk, url: /orders, setup: [
			{action: switchSession, session: boss}, {action: navigate, url: /kept}, {action: waitFor, text: clean}, {action: navigate, url: /a}, {action: waitFor, text: Hello boss},
			{action: switchSession, session: clerk}, {action: waitFor, text: Hello clerk at /orders}],
			assertions: [{type: text, value: "hi 33 part=1 clean"}, {type: text, value: Hello clerk, at: /b}]}`,
		}, append([]string{"exec", "qa/task.yaml"}, agent[slices.Index(agent, "--"):]...)...).run(t).wantExit(t, 0)
		wantNoLeak(t, run, d.tokens...)
	})
	t.Run("driven", func(t *testing.T) {
		t.Parallel()
		d := serveDesk(t)
		dir := writeFiles(t, map[string]string{"browserproof.yaml": fmt.Sprintf(`{baseUrl: %q, defaults: {timeoutMs: 20000}, sessions: {
  boss: {url: /login, steps: [{action: fill, label: User, value: boss}, {action: fill, label: Password, value: "${secret:PASS}"}, {action: press, label: Password, key: Enter}]}}}`, d.url)})
		tools := startTools(t, "--config", filepath.Join(dir, "browserproof.yaml"))
		tools.use("OK", "open", `{"url": "/public"}`)
		tools.use("OK", "act", `{"steps": [{"action": "switchSession", "session": "boss"}, {"action": "navigate", "url": "/kept"}]}`, "[secret]")
		tools.use("PASS", "prove", `{"assertions": [{"type": "text", "value": "hi 33 part=1 clean"}]}`)
	})
	t.Run("remote", func(t *testing.T) {
		t.Parallel()
		d := serveDesk(t)
		full, err := setup.FindBrowser("", true)
		must(t, err)
		d.project(t, map[string]string{"kept": signedIn("clerk", "/kept", deskKept), "roles": deskTwoRoles},
			"run", "--ws-endpoint", playwrightServer(t, full)).run(t).wantExit(t, 0)
		d.wantAttempts(t, map[string]int{"clerk": 1, "boss": 1})
	})
}

func TestAnExpiredCookieOfAStorageStateIsNamed(t *testing.T) {
	t.Parallel()
	const cookie = `{"name": %q, "value": "v", "domain": "127.0.0.1", "path": "/", "expires": %d, "httpOnly": true, "secure": false, "sameSite": "Lax"}`
	dir := writeFiles(t, map[string]string{
		"state.json": fmt.Sprintf(`{"origins": [], "cookies": [`+cookie+`, `+cookie+`]}`, "sid", 1000, "lasting", -1),
		"spec.json":  seeing(serveDesk(t).url+"/orders", "Hello", ""),
	})
	run := in(t, dir, "run", "spec.json", "--storage-state", "state.json").wantExit(t, 1)
	wantContains(t, run.stdout, `The cookie "sid" for 127.0.0.1 in --storage-state expired on 1970-01-01`)
	if strings.Contains(run.stdout, "lasting") {
		t.Errorf("a cookie without a date is named:\n%s", run.stdout)
	}
}
