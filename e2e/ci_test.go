package e2e

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"unicode"
)

// commandsAndMarkup tries to be a workflow command, XML, an attachment and Markdown.
const commandsAndMarkup = "::warning::INJECTED\n \u00a0::warning::INJECTED\r::warning::INJECTED ##[warning]INJECTED %0A ]]></failure>\x01\uffff [[ATTACHMENT|INJECTED]] ` <img src=x> @all"

// commandsInName is a file name that tries the same.
const commandsInName = "::warning::INJECTED ##[warning]INJECTED,\n::warning::INJECTED.json"

// workflowCommands returns the lines that GitHub's runner would obey: those with "::" after
// white space, or "##[" anywhere. It ends a line at a carriage return too.
func workflowCommands(r result) (commands []string) {
	for line := range strings.FieldsFuncSeq(r.stdout+"\n"+r.stderr, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if strings.HasPrefix(strings.TrimLeftFunc(line, unicode.IsSpace), "::") || strings.Contains(line, "##[") {
			commands = append(commands, line)
		}
	}
	return commands
}

var ownAnnotation = regexp.MustCompile(`^::(error|warning) (file=[^:,]+,)?(line=\d+,)?title=browserproof::`)

// annotations returns the workflow commands of a run, which must all be our own.
func annotations(t *testing.T, r result) string {
	t.Helper()
	commands := workflowCommands(r)
	for _, line := range commands {
		if !ownAnnotation.MatchString(line) || strings.Contains(line, "##[") {
			t.Errorf("the runner would obey %.300q", line)
		}
	}
	return strings.Join(commands, "\n")
}

type junitFile struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Cases    []struct {
		File    string   `xml:"file,attr"`
		Failure []string `xml:"failure"`
		Error   []string `xml:"error"`
		Flaky   []string `xml:"flakyFailure>stackTrace"`
		Out     string   `xml:"system-out"`
	} `xml:"testsuite>testcase"`
}

// wantJUnit checks each case's outcome and the counts, and that every attachment is a file of ours.
func wantJUnit(t *testing.T, dir, name, want string) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	var file junitFile
	must(t, xml.Unmarshal(data, &file))
	got := fmt.Sprintf("%d tests, %d failures, %d errors:", file.Tests, file.Failures, file.Errors)
	for _, c := range file.Cases {
		got += " (" + strings.Repeat("failure", len(c.Failure)) + strings.Repeat("error", len(c.Error)) + strings.Repeat("flaky", len(c.Flaky)) + ")"
		if first, _, _ := strings.Cut(c.Out, "\n"); len(c.Error) == 0 && !strings.HasSuffix(first, ".png]]") {
			t.Errorf("the first attachment of %q is %q", c.File, first)
		}
	}
	if got != want {
		t.Errorf("JUnit has %s\nwant      %s\n%s", got, want, data)
	}
	for _, match := range regexp.MustCompile(`\[\[ATTACHMENT\|(.+?)\]\]`).FindAllStringSubmatch(string(data), -1) {
		path := match[1]
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		_, err := os.Stat(path)
		must(t, err)
	}
}

// A workspace is a checkout on GitHub's runner, with specs of a page that wants to command it.
type workspace struct {
	dir string
	env []string
}

func hostileWorkspace(t *testing.T) workspace {
	quoted, err := json.Marshal(commandsAndMarkup)
	must(t, err)
	var visits atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		switch r.URL.Path {
		case "/flaky":
			fmt.Fprintf(w, "<p>visit %d", visits.Add(1))
		case "/dropped":
			panic(http.ErrAbortHandler)
		default:
			fmt.Fprintf(w, `<pre id=p></pre><pre id=q></pre><script>const s = %s; document.title = p.textContent = q.textContent = s;
				location.hash = '##[warning]INJECTED'; console.error(s); throw new Error(s)</script>`, quoted)
		}
	}))
	t.Cleanup(site.Close)
	w := workspace{dir: t.TempDir()}
	w.env = []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + filepath.Dir(w.dir), "GITHUB_STEP_SUMMARY=" + filepath.Join(w.dir, "step.md")}
	for name, spec := range map[string]string{
		commandsInName: `{"url": "SITE/", "name": TEXT, "timeoutMs": 1000, "assertions": [
			{"type": "titleIncludes", "value": "Paid", "description": TEXT},
			{"type": "text", "selector": "#p", "value": "Paid"},
			{"type": "text", "value": "INJECTED", "not": true}]}`,
		"dropped.json": `{"url": "SITE/dropped###[warning]INJECTED", "assertions": [{"type": "text", "value": "Paid"}]}`,
		"flaky.json":   `{"url": "SITE/flaky", "timeoutMs": 1000, "assertions": [{"type": "text", "value": "visit 2"}]}`,
		"step.json": `{"url": "SITE/", "timeoutMs": 1000, "assertions": [{"type": "text", "value": "Paid"}],
			"steps": [{"action": "click", "selector": "pre"}]}`,
	} {
		spec = strings.NewReplacer("SITE", site.URL, "TEXT", string(quoted)).Replace(spec)
		must(t, os.WriteFile(filepath.Join(w.dir, name), []byte(spec), 0o644))
	}
	return w
}

func (w workspace) run(t *testing.T, exit int, args ...string) (result, string) {
	t.Helper()
	r := call{args: args, env: w.env, dir: w.dir}.run(t).wantExit(t, exit)
	return r, annotations(t, r)
}

// wantJSON checks that a failure's --json commands nothing, and still holds the page's text.
func (w workspace) wantJSON(t *testing.T, args ...string) {
	t.Helper()
	run, _ := w.run(t, 1, append(args, "--json")...)
	var value any
	must(t, json.Unmarshal([]byte(run.stdout), &value))
	wantContains(t, fmt.Sprint(value), "##[warning]INJECTED")
}

// file is how an annotation names a spec.
func (w workspace) file(name string) string {
	return "file=" + filepath.Base(w.dir) + "/" + strings.NewReplacer(":", "%3A", ",", "%2C", "\n", `\n`, "##[", `##\[`).Replace(name)
}

func TestCIHearsOfOneSpec(t *testing.T) {
	t.Parallel()
	w := hostileWorkspace(t)
	run, marks := w.run(t, 1, "run", commandsInName, "--junit", "out/results.xml")
	for line := 2; line <= 4; line++ {
		wantContains(t, marks, fmt.Sprintf("::error %s,line=%d,", w.file(commandsInName), line))
	}
	if !regexp.MustCompile(`(?s)^FAIL .*\nproof: [^\n]*\n$`).MatchString(run.stdout) {
		t.Errorf("the first or the last line has moved:\n%s", run.stdout)
	}
	wantJUnit(t, w.dir, "out/results.xml", "1 tests, 1 failures, 0 errors: (failure)")
	w.run(t, 1, "verify", "browserproof-artifacts")
	w.wantJSON(t, "verify", "browserproof-artifacts")
	w.wantJSON(t, "run", commandsInName)

	_, marks = w.run(t, 3, "run", "dropped.json", "--junit", "out/results.xml")
	wantContains(t, marks, "::error "+w.file("dropped.json")+",title=")
	wantJUnit(t, w.dir, "out/results.xml", "1 tests, 0 failures, 1 errors: (error)")
}

func TestCIHearsOfASuite(t *testing.T) {
	t.Parallel()
	w := hostileWorkspace(t)
	_, marks := w.run(t, 1, "run", ".", "--retries", "1", "--jobs", "4", "--junit", "results.xml", "-o", "shard")
	wantContains(t, marks, "::error "+w.file("step.json")+",line=2,")
	wantContains(t, marks, "::warning "+w.file("flaky.json")+",title=browserproof::flaky")
	const cases = "4 tests, 2 failures, 1 errors: (failure) (error) (flaky) (failure)"
	wantJUnit(t, w.dir, "results.xml", cases)

	summary, err := os.ReadFile(filepath.Join(w.dir, "step.md"))
	must(t, err)
	markup := regexp.MustCompile("`[^`\n]+`").ReplaceAllString(string(summary), "CODE")
	wantContains(t, markup, "### browserproof: failed")
	wantContains(t, markup, "- **flaky** CODE\n- **failed** CODE\n  - line 2: CODE\n")
	if strings.ContainsAny(markup, "`<[@") || strings.Contains(markup, "INJECTED") {
		t.Errorf("a page's text is markup in:\n%s", summary)
	}

	w.run(t, 1, "verify", "shard")
	w.wantJSON(t, "verify", "shard")
	w.wantJSON(t, "merge", "shard", "--junit", "results.xml")
	wantJUnit(t, w.dir, "results.xml", cases)
}

func TestCIHearsOfABadSpec(t *testing.T) {
	t.Parallel()
	w := hostileWorkspace(t)
	must(t, os.WriteFile(filepath.Join(w.dir, commandsInName), []byte("{\"url\": \"./a\",\n\"##[warning]INJECTED\": 1, \"assertions\": []}"), 0o644))
	for _, path := range []string{commandsInName, "."} {
		earlier := filepath.Join(w.dir, "results.xml")
		must(t, os.WriteFile(earlier, []byte("<testsuites/>"), 0o644))
		_, marks := w.run(t, 2, "run", path, "--junit", earlier)
		if _, err := os.Stat(earlier); err == nil {
			t.Error("the results of an earlier run are still there")
		}
		wantContains(t, marks, "::error "+w.file(commandsInName)+",line=2,")
	}
	w.run(t, 2, "check", commandsInName)
	w.run(t, 2, "run", "absent\n"+commandsInName, "step.json")
}
