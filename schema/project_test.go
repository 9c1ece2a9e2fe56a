package schema

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"browserproof/schema/internal/validate"
)

// inFolder writes files into a new working folder.
func inFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(name), 0o700))
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	return dir
}

func inProject(t *testing.T, environment string, o LoadOptions) LoadOptions {
	t.Helper()
	var err error
	o.Project, err = LoadProject("browserproof.yaml", environment, o)
	must(t, err)
	return o
}

func wantRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) || strings.Contains(err.Error(), secretValue) {
		t.Errorf("want %q, got: %v", want, err)
	}
}

const (
	done = "assertions: [" + seen + "]\n"
	shop = `specs: qa
baseUrl: http://localhost:8000
server: {command: serve, url: /healthz, env: {PORT: 8000, KEY: "${secret:PASS}"}}
defaults:
  timeoutMs: 5000
  locale: de-CH
  viewport: desktop
  session: clerk
  teardown: [{action: use, flow: flows/leave.yaml}]
sessions:
  clerk:
    url: /login
    steps: [{action: use, flow: flows/sign-in.yaml, with: {password: "${secret:WHO}"}}]
  boss/2: {url: "/login?key=${secret:UNSET}", timeoutMs: 70}
environments:
  staging:
    baseUrl: https://Staging.test:443/shop
    server: false
    defaults: {timeoutMs: 9000, locale: null}
    access:
      httpCredentials: {username: qa, password: "${secret:PASS}"}
      headers: {X-Token: written-in-the-file, X-Debug: 1}
      proxy: "http://ann:p%40ss@proxy.test:3128"
      ignoreHTTPSErrors: true
  live: {baseUrl: "${env:UNSET}"}
  plain:
`
)

func inShop(t *testing.T) string {
	return inFolder(t, map[string]string{
		"browserproof.yaml":  shop,
		"flows/sign-in.yaml": "params: [password]\nsteps: [{action: fill, label: Password, value: '${param:password}'}]",
		"flows/leave.yaml":   "steps: [{action: reload}]",
	})
}

func TestProjectFile(t *testing.T) {
	dir := inShop(t)
	p := inProject(t, "", options).Project
	same(t, &Server{Command: "serve", URL: "http://localhost:8000/healthz", TimeoutMs: 60000, Env: map[string]string{"PORT": "8000", "KEY": secretValue}, Dir: dir, Line: 3}, p.Server)
	same(t, []string{"qa"}, p.Specs)
	same(t, []string{"PASS", "UNSET", "WHO"}, p.SecretNames())
	wantRefusal(t, p.CheckSessions(), "browserproof.yaml:14: the variable UNSET is not set")
	same(t, p.Server, inProject(t, "plain", options).Project.Server)

	p = inProject(t, "staging", options).Project
	same(t, (*Server)(nil), p.Server)
	same(t, "https://staging.test", p.Access.Origin)
	same(t, []string{"http://proxy.test:3128", "ann", "p@ss", "1"}, []string{p.Access.Proxy.Server, p.Access.Proxy.Username, p.Access.Proxy.Password, p.Access.Headers["X-Debug"]})
	secrets := slices.Collect(maps.Values(p.Secrets))
	for value, want := range map[string]bool{secretValue: true, "p@ss": true, "written-in-the-file": true, "1": false, "qa": false} {
		if slices.Contains(secrets, value) != want {
			t.Errorf("%q: want secret %v", value, want)
		}
	}
	given := options
	given.BaseURL = "http://127.0.0.1:9"
	same(t, "http://127.0.0.1:9/healthz", inProject(t, "live", given).Project.Server.URL)
}

func TestPrecedence(t *testing.T) {
	inShop(t)
	for _, c := range []struct {
		environment, flag, spec, url, locale, session string
		timeout, width                                int
	}{
		{"", "", "url: /a", "http://localhost:8000/a", "de-CH", "clerk", 5000, 1440},
		{"staging", "", "url: /a", "https://Staging.test:443/shop/a", "", "clerk", 9000, 1440},
		{"staging", "", "url: http://other.test/a\ntimeoutMs: 7\nsession: null", "http://other.test/a", "", "", 7, 1440},
		{"staging", "http://flag.test", "url: http://other.test/a\ndevice: Pixel 7", "http://flag.test/a", "", "clerk", 9000, 412},
	} {
		o := options
		o.BaseURL = c.flag
		spec, err := Parse([]byte(done+c.spec), "qa/a.yaml", inProject(t, c.environment, o))
		must(t, err)
		same(t, []any{c.url, c.locale, c.session, c.timeout, c.width, c.environment},
			[]any{spec.URL, spec.Locale, spec.Session, spec.TimeoutMs, spec.Viewport.Width, spec.Inputs.Environment})
		if spec.Access.Origin == "http://other.test" {
			t.Error("a spec's own origin gets the credentials")
		}
		claim, err := (&Report{Spec: spec.Written, Inputs: spec.Inputs}).Claim()
		must(t, err)
		same(t, []any{spec.URL, spec.TimeoutMs, 1, 0}, []any{claim.URL, claim.TimeoutMs, len(claim.Teardown), len(claim.Sessions)})
	}
}

func TestSessionsAreLoadedOnNeed(t *testing.T) {
	inShop(t)
	o := inProject(t, "staging", options)
	// The project's own files and variables are not held to what an agent's spec may use.
	must(t, os.Mkdir("qa", 0o700))
	o.Confine, o.Env = "qa", func(string) (string, bool) { return "", false }
	spec, err := Parse([]byte(done+"url: /a"), "qa/a.yaml", o)
	must(t, err)
	clerk := spec.Sessions["clerk"]
	same(t, []any{1, "https://Staging.test:443/shop/login", 9000, "Ada", "Ada", "qa", 0}, []any{len(spec.Sessions), clerk.URL, clerk.TimeoutMs, clerk.Steps[0].Value, spec.Secrets["WHO"], clerk.Access.Username, len(clerk.Teardown)})
	same(t, 13, clerk.Steps[0].Source.Line)
	same(t, []Location{{File: "browserproof.yaml", Line: 9}, {File: filepath.FromSlash("flows/leave.yaml"), Line: 1}}, spec.Teardown[0].Source.Flow)

	for text, want := range map[string]string{
		"session: clerc": "a.yaml:3: there is no session \"clerc\" in browserproof.yaml\n  did you mean \"clerk\"?",
		"steps: [{action: switchSession, session: boss/2}]": "browserproof.yaml:14: the variable UNSET is not set",
		"skip: later\nsession: nobody":                      "there is no session",
	} {
		_, err := Parse([]byte(done+"url: /a\n"+text), "a.yaml", o)
		wantRefusal(t, err, want)
	}
	_, err = Parse([]byte(done+"url: http://a.test\nsession: clerk"), "a.yaml", options)
	wantRefusal(t, err, "needs a project file")
	_, err = Parse([]byte(done+"skip: later\nurl: ${env:SITE}/a\nsession: boss/2\nsetup: [{action: request, url: /a, headers: {A: '${secret:B}'}}]"), "a.yaml", o)
	must(t, err)
}

func TestProjectProblems(t *testing.T) {
	for text, want := range map[string]string{
		"":                                             "browserproof.yaml: the project file is empty",
		"- a":                                          "the project file must be an object",
		"\nbaseURL: http://a.test":                     "browserproof.yaml:2: unknown key \"baseURL\" in the project file\n  did you mean \"baseUrl\"?",
		"baseUrl: localhost:3000":                      `:1: "baseUrl" needs a scheme`,
		"baseUrl: ${env:UNSET}":                        ":1: the variable UNSET is not set",
		"baseUrl: http://${run:id}.test":               "${run:id} cannot stand in",
		"server: npm start":                            `:1: "server" must be an object`,
		"server: {url: 'http://a.test'}":               `needs "command"`,
		"server: {command: a, url: /up}":               `there is no "baseUrl"`,
		"defaults:\n  timeoutMs: soon":                 `:2: "timeoutMs" must be a whole number`,
		"defaults:\n  timout: 1":                       `:2: unknown key "timout" in "defaults"`,
		"sessions:\n  a b:\n    steps: []":             `:2: "a b" needs "url"`,
		"sessions:\n  a: {url: /, skip: x}":            `:2: unknown key "skip"`,
		"environments:\n  a:\n    server: {comand: a}": `:3: unknown key "comand"`,
		"environments:\n  a:\n    access: {ignoreHTTPSErrors: perhaps}": `:3: "ignoreHTTPSErrors" must be true or false`,
		"access:\n  caCertificate: gone.pem":                            `:2: cannot read "gone.pem"`,
		"access:\n  caCertificate: browserproof.yaml":                   ":2: the file holds no certificate",
		"access:\n  httpCredentials: {username: a}":                     `:2: "httpCredentials" needs "password"`,
		"access:\n  headers:\n    A b: ${secret:PASS}":                  `:3: "A b" is not the name of a header`,
		"access:\n  proxy: ftp://a:${secret:PASS}@p.test":               ":2: ",
		"access:\n  clientCertificate: {keyPath: k.pem}":                `needs exactly one of "certPath"`,
	} {
		inFolder(t, map[string]string{"browserproof.yaml": text})
		_, err := LoadProject("browserproof.yaml", "", options)
		wantRefusal(t, err, want)
	}
	inShop(t)
	_, err := LoadProject("browserproof.yaml", "stagin", options)
	wantRefusal(t, err, "browserproof.yaml:15: there is no environment \"stagin\"\n  did you mean \"staging\"?")

	inFolder(t, map[string]string{"browserproof.yaml": "defaults:\n  timezone: Mars\nsessions:\n  # none yet"})
	_, err = Parse([]byte(done+"url: http://a.test"), "a.yaml", inProject(t, "", options))
	wantRefusal(t, err, "browserproof.yaml:2: \"Mars\" is not a time zone\n")
}

func TestCertificatesAreReadFromTheProjectsFolder(t *testing.T) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	certificate, keyPEM := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
	for _, client := range []string{"both.pem", "{certPath: c.pem, keyPath: k.pem}", "{cert: c.pem, key: '${secret:KEY}'}"} {
		inFolder(t, map[string]string{"p/c.pem": certificate, "p/k.pem": keyPEM, "p/both.pem": certificate + keyPEM, "p/x.yaml": "access:\n  caCertificate: c.pem\n  clientCertificate: " + client})
		p, err := LoadProject("p/x.yaml", "", LoadOptions{Env: func(string) (string, bool) { return keyPEM, true }})
		must(t, err)
		if string(p.Access.CACertificate) != certificate || !strings.HasSuffix(string(p.Access.ClientKey), keyPEM) {
			t.Errorf("%s: got %+v", client, p.Access)
		}
	}
}

func TestFindProject(t *testing.T) {
	inFolder(t, map[string]string{"browserproof.yml": "specs: qa", "a/b/browserproof.json": withKeys(`"url":"/"`), "two/browserproof.yaml": "", "two/browserproof.json": "{}"})
	found, err := FindProject("a/b")
	must(t, err)
	same(t, "browserproof.yml", found)
	_, err = FindProject("two")
	wantRefusal(t, err, "there is a second project file beside it, browserproof.json")
}

func TestProjectSchemaStandsAlone(t *testing.T) {
	rules := validate.Compile("alone", string(ProjectSchema()))
	for text, valid := range map[string]bool{
		`{"defaults": {"timeoutMs": 5}, "sessions": {"a": {"url": "/"}}, "environments": {"b": {"server": false}}}`: true,
		`{"sessions": {"a": {"url": "/", "steps": [{"action": "click"}]}}}`:                                         false,
	} {
		var value any
		must(t, json.Unmarshal([]byte(text), &value))
		same(t, valid, len(rules.BrokenRules(value)) == 0)
	}
}
