package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
)

// A verdictCase is described in testdata/verdicts/README.md.
type verdictCase struct {
	name, verdict, spec, warns string
	says, secrets              []string
	alone                      bool
	files                      map[string]string
	// firefox is the outcome in Firefox, if that is another.
	firefox *firefoxOutcome
}

// verdicts says how the cases of each verdict are run, and with which exit code they must end.
var verdicts = map[string]struct {
	strict bool
	exit   int
}{
	"clean":   {true, 0},
	"pass":    {false, 0},
	"warn":    {true, 1},
	"doubt":   {true, 1},
	"fail":    {false, 1},
	"invalid": {false, 2},
}

func loadVerdictCases(t *testing.T) (cases []verdictCase) {
	paths, err := filepath.Glob("testdata/verdicts/*.cases")
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if cases, err = appendVerdictCases(cases, string(data)); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no verdict cases found")
	}
	return cases
}

// appendVerdictCases adds the cases in a file's text to those that were read before.
func appendVerdictCases(cases []verdictCase, text string) ([]verdictCase, error) {
	for _, block := range strings.Split("\n"+text, "\n== ")[1:] {
		c := parseVerdictCase(block)
		_, known := verdicts[c.verdict]
		switch {
		case !known:
			return nil, fmt.Errorf("%s has the unknown verdict %q", c.name, c.verdict)
		case slices.ContainsFunc(cases, func(other verdictCase) bool { return other.name == c.name }):
			return nil, fmt.Errorf("two cases are named %s", c.name)
		case !strings.HasPrefix(c.spec, "{"):
			return nil, fmt.Errorf("%s needs a spec line with a JSON object", c.name)
		case slices.Contains(c.says, "") || slices.Contains(c.secrets, ""):
			return nil, fmt.Errorf("%s has a says or secret line with no text", c.name)
		case c.verdict == "fail" && len(c.says) == 0:
			return nil, fmt.Errorf("%s needs a says line with the reason why it fails", c.name)
		case c.verdict == "warn" && c.warns == "":
			return nil, fmt.Errorf("%s needs a warns line with the code of its warning", c.name)
		}
		if err := c.checkFirefoxOutcome(); err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func parseVerdictCase(block string) verdictCase {
	c := verdictCase{files: map[string]string{}}
	heading, body, _ := strings.Cut(block, "\n")
	c.name, c.verdict, _ = strings.Cut(heading, " ")
	file := "index.html"
	for line := range strings.Lines(body) {
		word, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		switch rest = strings.TrimSpace(rest); word {
		case "#":
		case "spec":
			c.spec = rest
		case "says":
			c.says = append(c.says, rest)
		case "secret":
			c.secrets = append(c.secrets, rest)
		case "alone":
			c.alone = true
		case "warns":
			c.warns = rest
		case "firefox", "firefox-says", "firefox-warns":
			c.firefox = cmp.Or(c.firefox, new(firefoxOutcome))
			c.firefox.read(word, rest)
		case "--":
			file = rest
		default:
			c.files[file] += line
		}
	}
	return c
}

func (c verdictCase) uses(text string) bool {
	for _, content := range c.files {
		if strings.Contains(content, text) {
			return true
		}
	}
	return false
}

// timeoutMs is generous for a case that passes, since that ends as soon as it can. A case
// that fails waits for all of it, so it is shortest where nothing in the page can change.
func (c verdictCase) timeoutMs() string {
	still := !c.uses("<script") && !c.uses("<iframe") && !strings.Contains(c.spec, `"steps"`)
	switch {
	case c.verdict == "fail" && still && !strings.Contains(c.spec, `"not"`):
		return "1500"
	case c.verdict == "fail" || c.verdict == "doubt":
		return "3000"
	}
	return "5000"
}

// specFor edits the spec as text, since some are malformed on purpose.
func (c verdictCase) specFor(origin string) string {
	var own map[string]json.RawMessage
	_ = json.Unmarshal([]byte(c.spec), &own)
	spec := c.spec
	if own["timeoutMs"] == nil {
		spec = `{"timeoutMs":` + c.timeoutMs() + "," + spec[1:]
	}
	if own["url"] == nil {
		spec = `{"url":"{{SELF}}/",` + spec[1:]
	}
	return strings.ReplaceAll(spec, "{{SELF}}", origin)
}

func (c verdictCase) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") != "" {
		echoOneMessage(w, r)
		return
	}
	// The server notices a closed connection only once the body is read.
	_, _ = io.Copy(io.Discard, r.Body)
	query := r.URL.Query()
	delay, _ := strconv.Atoi(query.Get("ms"))
	select {
	case <-r.Context().Done():
		return
	case <-time.After(time.Duration(delay) * time.Millisecond):
	}
	if to := query.Get("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	if query.Has("download") {
		w.Header().Set("Content-Disposition", "attachment")
	}
	name := cmp.Or(r.URL.Path[1:], "index.html")
	body, found := c.files[name]
	status, _ := strconv.Atoi(query.Get("status"))
	if status == 0 && !found && name != "api" {
		status = http.StatusNotFound
	}
	extension := filepath.Ext(name)
	kind := mime.TypeByExtension(extension)
	if kind == "" || extension == ".html" {
		kind, body = "text/html; charset=utf-8", "<!doctype html>"+body
	}
	w.Header().Set("Content-Type", kind)
	w.WriteHeader(cmp.Or(status, http.StatusOK))
	other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
	_, _ = io.WriteString(w, strings.ReplaceAll(body, "{{OTHER}}", other))
}

func echoOneMessage(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	defer func() { _ = conn.CloseNow() }()
	if kind, message, err := conn.Read(r.Context()); err == nil && conn.Write(r.Context(), kind, message) == nil {
		_, _, _ = conn.Read(r.Context())
	}
}

func TestCaseFilesAreWellFormed(t *testing.T) {
	t.Logf("%d cases", len(loadVerdictCases(t)))
	for text, want := range map[string]string{
		"== a fail\nspec {}\n":                     "needs a says line",
		"== a fail\nspec {}\nsays \n":              "with no text",
		"== a warn\nspec {}\n":                     "needs a warns line",
		"== a fails\nspec {}\n":                    "unknown verdict",
		"== a pass\n<p>Paid\n":                     "needs a spec line",
		"== a pass\nspec {}\n== a pass\nspec {}\n": "two cases are named a",
	} {
		_, err := appendVerdictCases(nil, text)
		wantContains(t, fmt.Sprint(err), want)
	}
}

func TestCaseSpecsGetOnlyTheKeysTheyLack(t *testing.T) {
	for spec, want := range map[string]string{
		`{"steps":[{"url":"/a","timeoutMs":1}]}`: `{"url":"http://a.test/","timeoutMs":5000,"steps":[{"url":"/a","timeoutMs":1}]}`,
		`{"url":"{{SELF}}/a","timeoutMs":1}`:     `{"url":"http://a.test/a","timeoutMs":1}`,
	} {
		if got := (verdictCase{verdict: "pass", spec: spec}).specFor("http://a.test"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCaseServerAnswers(t *testing.T) {
	c := parseVerdictCase("a pass\n{{OTHER}}\n-- old.htm\nOld\n-- a.css\np {}\n-- rows.csv\nid\n-- orders/1\nOne\n")
	for path, want := range map[string]string{
		"/":                  "200 text/html; charset=utf-8 <!doctype html>http://localhost",
		"/old.htm":           "200 text/html; charset=utf-8 Old",
		"/a.css":             "200 text/css; charset=utf-8 p {}",
		"/rows.csv?download": "200 text/csv; charset=utf-8 attachment id",
		"/orders/1":          "200 text/html; charset=utf-8 <!doctype html>One",
		"/orders/2":          "404 text/html; charset=utf-8 <!doctype html>",
		"/api":               "200 text/html; charset=utf-8 <!doctype html>",
		"/api?status=502":    "502 text/html; charset=utf-8 <!doctype html>",
		"/items?to=/signin":  `302 text/html; charset=utf-8 /signin <a href="/signin">Found</a>.`,
	} {
		answer := httptest.NewRecorder()
		c.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://127.0.0.1"+path, nil))
		header := answer.Header().Get
		parts := fmt.Sprintln(answer.Code, header("Content-Type"), header("Content-Disposition"), header("Location"), answer.Body)
		if got := strings.Join(strings.Fields(parts), " "); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
