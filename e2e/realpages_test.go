package e2e

import (
	"encoding/json"
	"iter"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"browserproof/internal/testapps"
)

// realPages yields the name and the phrases of each section of a file in testdata/real.
func realPages(t *testing.T, file string) iter.Seq2[string, []string] {
	t.Helper()
	archive, err := txtar.ParseFile(filepath.Join("testdata", "real", file))
	must(t, err)
	return func(yield func(string, []string) bool) {
		for _, page := range archive.Files {
			if !yield(page.Name, strings.Split(strings.TrimSpace(string(page.Data)), "\n")) {
				return
			}
		}
	}
}

// wantShown proves every phrase under --strict, after setup, which is a JSON list of steps.
// The timeout allows for dozens of places on a very tall page. go test -artifacts keeps the evidence.
func wantShown(t *testing.T, url, setup string, phrases []string, env ...string) {
	t.Helper()
	var assertions []map[string]string
	for _, phrase := range phrases {
		assertions = append(assertions, map[string]string{"type": "text", "value": phrase})
	}
	spec, err := json.Marshal(map[string]any{"url": url, "setup": json.RawMessage(setup), "assertions": assertions})
	must(t, err)
	run := call{args: []string{"run", writeSpec(t, string(spec)), "--strict"}, env: env, dir: t.ArtifactDir()}.run(t)
	report, passed := run.report(t), 0
	for _, result := range report.Assertions {
		if result.Passed {
			passed++
		}
	}
	t.Logf("%d of %d phrases pass, with %d warnings", passed, len(phrases), len(report.Warnings))
	run.wantExit(t, 0)
	if passed != len(phrases) {
		t.Error("the run passes, but not every phrase does")
	}
}

// It has the machine to itself, because these pages are very tall and the proofs are strict.
func TestRealPagesOfPythonsManual(t *testing.T) {
	origin := testapps.PythonManual(t)
	for path, phrases := range realPages(t, "python.txt") {
		t.Run(path[1:], func(t *testing.T) { wantShown(t, origin+path, "[]", phrases) })
	}
}

// threeTodos are the steps that give TodoMVC three items, of which one is done.
const threeTodos = `[
	{"action": "fill", "selector": "#new-todo", "value": "Buy milk"},
	{"action": "press", "key": "Enter"},
	{"action": "fill", "selector": "#new-todo", "value": "Water the plants"},
	{"action": "press", "key": "Enter"},
	{"action": "fill", "selector": "#new-todo", "value": "Call Zoë about the café"},
	{"action": "press", "key": "Enter"},
	{"action": "click", "selector": "#todo-list li:has-text('Buy milk') .toggle"}
]`

func TestRealPagesOfTodoMVC(t *testing.T) {
	t.Parallel()
	for implementation, phrases := range realPages(t, "todomvc.txt") {
		t.Run(implementation, func(t *testing.T) { wantShown(t, testapps.TodoMVC(t, implementation), threeTodos, phrases) })
	}
}
