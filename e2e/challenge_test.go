package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// A notebook is a site that saves notes in several ways. Its pages say "Saved" without waiting for the answer.
type notebook struct {
	*httptest.Server
	mu    sync.Mutex
	notes []string
	// writes counts the saves that arrived. After quota of them, if that is set, all are refused.
	writes, quota int
	// lose makes it answer with success and keep nothing.
	lose             bool
	signIns, cleared int
}

const notebookPage = `<!doctype html><title>Notes</title><h1>Notebook</h1><ul id=list></ul><p id=state></p>
<label>Note <input id=note></label> <button id=save>Save</button>
<script type=module>
if (location.search.includes("worker") && !navigator.serviceWorker.controller) {
  save.disabled = true;
  navigator.serviceWorker.register("/worker.js");
  await new Promise((done) => navigator.serviceWorker.oncontrollerchange = done);
  save.disabled = false;
}
const graphQL = location.search.includes("graphql"), send = (body) => fetch("/graphql", {method: "POST", body: JSON.stringify(body)});
(graphQL ? send({query: "query Notes { notes }"}) : fetch("/api/notes")).then((r) => r.json()).then((notes) => {
  for (const text of notes) list.append(Object.assign(document.createElement("li"), {textContent: text}));
});
save.onclick = async () => {
  const post = () => graphQL ? send({query: "mutation Add($text: String) { add(text: $text) }", variables: {text: note.value}})
    : fetch("/api/notes" + location.hash.slice(1), {method: "POST", body: JSON.stringify({text: note.value})});
  if (location.search.includes("late")) {
    if (!(await post()).ok) await new Promise((done) => setTimeout(done, 3000));
  } else {
    post().then((r) => r.ok ? r.json() : post());
  }
  state.textContent = "Saved";
};
</script>`

func startNotebook(t *testing.T) *notebook {
	n, mux := &notebook{}, http.NewServeMux()
	page := func(w http.ResponseWriter, body string) {
		w.Header().Set("Content-Type", "text/html")
		fmt.Fprint(w, body)
	}
	save := func(w http.ResponseWriter, text string) bool {
		if n.writes++; n.quota > 0 && n.writes > n.quota {
			http.Error(w, "refused", http.StatusInternalServerError)
			return false
		} else if !n.lose {
			n.notes = append(n.notes, text)
		}
		return true
	}
	api := func(w http.ResponseWriter, r *http.Request) {
		var sent struct {
			Text      string
			Variables struct{ Text string }
		}
		_ = json.NewDecoder(r.Body).Decode(&sent)
		if text := sent.Text + sent.Variables.Text; text == "" {
			_ = json.NewEncoder(w).Encode(append([]string{"Welcome aboard"}, n.notes[max(0, len(n.notes)-5):]...))
		} else if save(w, text) {
			fmt.Fprintf(w, `{"data": {"id": %d}}`, len(n.notes))
		}
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { page(w, notebookPage) })
	mux.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request));`)
	})
	mux.HandleFunc("/api/notes", api)
	mux.HandleFunc("/api/notes/{token}", api)
	mux.HandleFunc("/graphql", api)
	mux.HandleFunc("POST /clear", func(http.ResponseWriter, *http.Request) { n.notes, n.cleared = nil, n.cleared+1 })
	mux.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		page(w, `<form method=post><input type=password name=p aria-label=Password><button>Enter</button></form>`)
	})
	mux.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		n.signIns++
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "0f8e7d6c5b4a39281706"})
		http.Redirect(w, r, "/new", http.StatusSeeOther)
	})
	mux.HandleFunc("GET /new", func(w http.ResponseWriter, _ *http.Request) {
		page(w, fmt.Sprintf(`<form method=post action=/drafts/%d><label>Note <input name=text></label><button>Save</button></form>`, n.cleared+len(n.notes)+100))
	})
	mux.HandleFunc("POST /drafts/{id}", func(w http.ResponseWriter, r *http.Request) {
		if save(w, r.FormValue("text")) {
			http.SetCookie(w, &http.Cookie{Name: "flash", Value: "Saved", Path: "/"})
			http.Redirect(w, r, fmt.Sprint("/notes/", len(n.notes)), http.StatusSeeOther)
		}
	})
	mux.HandleFunc("GET /notes/{id}", func(w http.ResponseWriter, r *http.Request) {
		text := "No such note"
		if id, _ := strconv.Atoi(r.PathValue("id")); id >= 1 && id <= len(n.notes) {
			text = n.notes[id-1]
		}
		if flash, err := r.Cookie("flash"); err == nil {
			text = html.EscapeString(text) + "<p>" + flash.Value
			http.SetCookie(w, &http.Cookie{Name: "flash", Path: "/", MaxAge: -1})
		}
		page(w, "<p>"+text)
	})
	n.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n.mu.Lock()
		defer n.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(n.Close)
	return n
}

func (n *notebook) with(change func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	change()
}

// noteSpec saves a YAML spec that saves a text on a page, and ends with assertions. A /path takes its timeout from a project.
func noteSpec(t *testing.T, page, text, rest string) string {
	if !strings.HasPrefix(page, "/") {
		rest += "\ntimeoutMs: 20000"
	}
	path := filepath.Join(t.TempDir(), "note.yaml")
	must(t, os.WriteFile(path, fmt.Appendf(nil, `url: %q
settleMs: 100
steps:
  - {action: fill, label: Note, value: %q}
  - {action: click, role: button, name: Save}
%s
`, page, text, rest), 0o644))
	return path
}

const saysSaved = "assertions:\n- {type: text, value: Saved}"

// challengeLimit allows for the dozen runs of one challenge on a busy machine.
const challengeLimit = 10 * time.Minute

func challenge(t *testing.T, args ...string) result {
	t.Helper()
	return call{args: append([]string{"challenge"}, args...), limit: challengeLimit}.run(t)
}

type finding struct {
	Kind, Fault, Outcome, Reason string
	Suggestion                   json.RawMessage
	Hints                        []string
}

// wantFindings checks the kinds and outcomes of the first spec in the output of challenge --json.
func (r result) wantFindings(t *testing.T, want ...string) []finding {
	t.Helper()
	var summary struct{ Specs []struct{ Faults []finding } }
	must(t, json.Unmarshal([]byte(r.stdout), &summary))
	var got []string
	for _, f := range summary.Specs[0].Faults {
		got = append(got, f.Kind+" "+f.Outcome)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q\n%s", got, want, r.stdout)
	}
	return summary.Specs[0].Faults
}

func TestChallengeSuggestsWhatCatchesTheRealDefects(t *testing.T) {
	t.Parallel()
	site := startNotebook(t)
	spec := noteSpec(t, site.URL+"/#/${secret:NOTE_TOKEN}", "Milk ${run:id}", saysSaved)
	env := []string{"NOTE_TOKEN=tulip-harbour-quince"}
	weak := call{args: []string{"challenge", spec}, env: env, limit: challengeLimit}.run(t).wantExit(t, 1)
	wantContains(t, weak.stderr, "this will repeat the steps of 1 spec")
	const kept, loaded = `- {type: text, value: "Milk ${run:id}", at: "."}`, `- {type: text, value: "Welcome aboard"}`
	for _, part := range []string{
		"✗ missed: POST /api/notes/[secret] is answered with an error\n      this assertion catches it:\n      " + kept + "\n      --strict would catch it",
		"✗ missed: POST /api/notes/[secret] is answered with success and never sent\n      this assertion catches it:\n      " + kept,
		"✓ caught: step 2 is left out",
		"✗ missed: the page's data fails to load: GET /api/notes\n      this assertion catches it:\n      " + loaded,
		"4 faults: 1 caught, 3 missed\n",
	} {
		wantContains(t, weak.stdout, part)
	}
	if left, _ := os.ReadDir(weak.dir); len(left) > 0 || strings.Contains(weak.stdout+weak.stderr, "tulip") {
		t.Errorf("it left %v, or printed the secret:\n%s", left, weak.stdout)
	}

	mended := noteSpec(t, site.URL, "Milk ${run:id}", saysSaved+"\n"+kept+"\n"+loaded)
	challenge(t, mended, "--json").wantExit(t, 0).wantFindings(t, "write-error caught", "write-lost caught", "step-left-out caught", "data-error caught")
}

func TestChallengeOfAFormSparesSignInSetupAndTeardown(t *testing.T) {
	t.Parallel()
	site, dir := startNotebook(t), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "browserproof.yaml"), []byte("baseUrl: "+site.URL+`
sessions:
  writer:
    url: /login
    steps: [{action: fill, label: Password, value: quince-harbour}, {action: click, role: button}]
defaults:
  session: writer
  # A page that cannot change is not waited for, or this test would outlast its limit.
  timeoutMs: 3600000
  setup: [{action: fill, label: Note, value: First}, {action: click, role: button}, {action: waitFor, text: First}, {action: navigate, url: /new}]
  teardown: [{action: request, method: POST, url: /api/notes, json: {text: Last}}]
`), 0o644))
	spec := noteSpec(t, "/new", "Milk", saysSaved)
	found := call{args: []string{"challenge", spec, "--json"}, dir: dir, limit: challengeLimit}.run(t).wantExit(t, 1).wantFindings(t, "write-error caught", "write-lost missed", "step-left-out caught")
	wantContains(t, found[1].Fault, "POST /drafts/* ")
	// The earlier runs' notes have the same text, so this catches it only if the redirect leads to none of them.
	wantContains(t, string(found[1].Suggestion), `"value": "Milk"`)
	site.with(func() {
		saved := strings.Join(site.notes, " ")
		if first, last, milk := strings.Count(saved, "First"), strings.Count(saved, "Last"), strings.Count(saved, "Milk"); site.signIns != 1 || first != last || first-milk != 4 {
			t.Errorf("%d sign-ins, and the notes are %s; want four runs without Milk", site.signIns, saved)
		}
	})
}
