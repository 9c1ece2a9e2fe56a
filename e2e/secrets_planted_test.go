package e2e

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var plantingSeed = flag.Uint64("secrets.seed", 1, "the seed of the secrets that TestPlantedSecretsReachNoOutput plants")

// plantingPage gets a secret from each source, and sends every one into each channel that a report records.
const plantingPage = `<!doctype html><meta charset=utf-8><title>Sign in</title>
<label>Password <input id=p type=password></label><label>Key <input id=k></label>
<label>Shown <input id=v type=password></label><input id=old type=password aria-label=Old>
<button id=show onclick="v.type = 'text'">Show</button><button id=go onclick="plant()">Go</button><div id=out></div>
<script>
const given = GIVEN;
old.value = given.prefilled;
document.cookie = 'sid=' + given.cookie;
localStorage.access_token = given.stored;
const echoes = [(s) => s, encodeURIComponent, (s) => btoa(s), JSON.stringify, (s) => s.toUpperCase(), (s) => s.slice(1, -1), (s) => s.replace(/\W/g, '_'),
  (s) => [...s].map((c) => c.charCodeAt(0).toString(16)).join('')];
let turn = given.turn;
const echo = (s) => echoes[turn++ % echoes.length](s);
function plant() {
  fetch('/?api_key=' + given.parameter, {headers: {Authorization: 'Bearer ' + given.header}});
  const all = [p.value, k.value, v.value, old.value, given.cookie, given.stored, given.parameter, given.header];
  for (const s of all) {
    turn++;
    const line = out.appendChild(document.createElement('p'));
    line.className = 'line ' + echo(s);
    line.textContent = 'Echo ' + echo(s);
    line.append(Object.assign(document.createElement('button'), {textContent: 'x'.repeat(given.pad) + ' ' + echo(s)}));
    console.error('logged', echo(s), {inside: 'y'.repeat(given.pad) + echo(s) + 'y'.repeat(80)});
    console.error('z'.repeat(4040 + given.pad) + echo(s) + ' tail'.repeat(20));
    reportError('thrown ' + echo(s));
    reportError(new Error(echo(s)));
    fetch('/gone/' + encodeURIComponent(echo(s)), {method: 'POST', body: JSON.stringify({operationName: echo(s), query: 'mutation { a }'})});
  }
  const joined = () => all.map(echo).join(' ');
  out.dataset.all = document.title = localStorage.note = joined();
  alert(joined());
  history.pushState(0, '', '/?' + new URLSearchParams({echo: joined()}));
  Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob(['x'])), download: all[turn % all.length] + '.txt'}).click();
  out.append('Planted');
}
</script>`

// plantingAssertions mostly fail, since a failure quotes the most.
const plantingAssertions = `[{"type": "storage", "key": "access_token"}, {"type": "storage", "key": "note", "equals": "none"},
	{"type": "text", "value": "Echo"}, {"type": "text", "value": "none", "selector": "#out"}, {"type": "text", "matches": "Echo .+", "not": true},
	{"type": "title", "equals": "none"}, {"type": "url", "contains": "none"}, {"type": "cookie", "key": "sid", "equals": "none"},
	{"type": "value", "selector": "#v", "value": "none"}, {"type": "value", "selector": "#k", "value": "none"},
	{"type": "attribute", "selector": "#out", "attribute": "data-all", "equals": "none"}, {"type": "visible", "selector": ".line", "not": true},
	{"type": "aria", "selector": "body", "snapshot": "- heading \"None\""}, {"type": "noErrors"},
	{"type": "request", "url": "/gone/", "status": 200}, {"type": "download", "size": 2}]`

// A planting is a secret for each source, and the site and steps that bring them in.
type planting struct {
	secrets     map[string]string
	site, steps string
}

func newPlanting(t *testing.T) planting {
	random := rand.New(rand.NewPCG(*plantingSeed, 0))
	draw := func(alphabet string, length int) (text string) {
		for range length {
			text += string(alphabet[random.IntN(len(alphabet))])
		}
		return text
	}
	const letters = "abcdefghijkmnopqrstuvwABCDEFGHJKLMNPQRSTUVW0123456789"
	p, given := planting{secrets: map[string]string{}}, map[string]any{"turn": random.IntN(8), "pad": 35 + random.IntN(20)}
	for _, source := range []string{"cookie", "stored", "parameter", "header", "typed", "variable", "shown", "prefilled"} {
		p.secrets[source] = draw(letters, 16+random.IntN(12)) + "7"
		given[source] = p.secrets[source]
	}
	for _, source := range []string{"typed", "variable", "shown"} {
		p.secrets[source] = draw(letters, 9) + draw(`/+&:%"< `, 2) + p.secrets[source][9:]
		delete(given, source)
	}
	data, err := json.Marshal(given)
	must(t, err)
	p.site = featureSite(t, map[string]string{"/": strings.Replace(plantingPage, "GIVEN", string(data), 1)})
	p.steps = fmt.Sprintf(`[{"action": "fill", "selector": "#p", "value": %q}, {"action": "fill", "selector": "#k", "value": "${secret:PLANTED}"},
		{"action": "click", "selector": "#show"}, {"action": "fill", "selector": "#v", "value": %q}, {"action": "click", "selector": "#go"},
		{"action": "waitFor", "text": "Planted"}]`, p.secrets["typed"], p.secrets["shown"])
	return p
}

// wantNoneIn fails if text holds any eight characters of a secret in a row, or as much of one that is encoded.
func (p planting) wantNoneIn(t *testing.T, name, text string) {
	t.Helper()
	text = strings.ToLower(text)
	for source, secret := range p.secrets {
		for form, length := range map[string]int{
			secret: 8, url.QueryEscape(secret): 12, base64.StdEncoding.EncodeToString([]byte(secret)): 12, hex.EncodeToString([]byte(secret)): 16,
		} {
			for start := 0; start+length <= len(form); start++ {
				if at := strings.Index(text, strings.ToLower(form[start:start+length])); at >= 0 {
					t.Errorf("with -secrets.seed=%d, %s holds part of the %s secret %q: %s", *plantingSeed, name, source, secret, text[max(0, at-80):min(len(text), at+40)])
					break
				}
			}
		}
	}
}

// wantNoneUnder searches every file under dir but the pictures, and fails unless those named are among them.
func (p planting) wantNoneUnder(t *testing.T, dir string, names ...string) {
	t.Helper()
	var searched string
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) == ".png" {
			return err
		}
		data, err := os.ReadFile(path)
		p.wantNoneIn(t, entry.Name(), string(data))
		searched += entry.Name() + "\n"
		return err
	}))
	for _, name := range names {
		wantContains(t, searched, name+"\n")
	}
}

func TestPlantedSecretsReachNoOutput(t *testing.T) {
	t.Parallel()
	p := newPlanting(t)
	t.Run("suite", func(t *testing.T) {
		t.Parallel()
		steps := strings.ReplaceAll(p.steps, `{"action"`, `{"timeoutMs": 20000, "action"`)
		spec := writeSpec(t, `{"url": "`+p.site+`/", "timeoutMs": 2000, "steps": `+steps+`, "assertions": `+plantingAssertions+`}`)
		dir := t.TempDir()
		env := []string{"PLANTED=" + p.secrets["variable"], "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=" + filepath.Join(dir, "summary.md")}
		run := call{args: []string{"run", filepath.Dir(spec), "--json", "--junit", "junit.xml"}, env: env, dir: dir}.run(t).wantExit(t, 1)
		p.wantNoneIn(t, "the output", run.stdout+run.stderr)
		wantContains(t, run.stdout, "[secret]")
		p.wantNoneUnder(t, dir, "report.json", "report.html", "summary.json", "summary.md", "junit.xml")
	})
	t.Run("tools", func(t *testing.T) {
		t.Parallel()
		cmd := call{args: []string{"mcp", "--allow-secret", "PLANTED"}, env: []string{"PLANTED=" + p.secrets["variable"]}}.command(t)
		session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
		must(t, err)
		defer func() { _ = session.Close() }()
		c := toolClient{ClientSession: session, t: t, dir: cmd.Dir}
		// The stored token is a secret once an assertion has named it. An answer to a check is what the terminal shows of a proof.
		for _, use := range [][4]string{
			{"OK", "open", `{"url": "` + p.site + `/", "timeoutMs": 20000}`},
			{"PASS", "check", `{"assertions": [{"type": "storage", "key": "access_token"}]}`},
			{"OK", "act", `{"steps": ` + p.steps + `}`, "[secret]"},
			{"OK", "inspect", `{}`, "Echo "},
			{"OK", "inspect", `{"what": "diagnostics"}`, "more bytes"},
			{"FAIL", "check", `{"timeoutMs": 500, "assertions": ` + plantingAssertions + `}`, "[secret]"},
			{"PASS", "prove", `{"assertions": [{"type": "text", "value": "Echo"}]}`},
		} {
			p.wantNoneIn(t, "the answer to "+use[1], c.use(use[0], use[1], use[2], use[3]))
		}
		p.wantNoneUnder(t, c.dir, "report.json", "report.html", "replay.json")
	})
}
