package e2e

import (
	"strings"
	"testing"
)

// Without -wide, only the first of these cases runs.
func TestChallengeCases(t *testing.T) {
	t.Parallel()
	const always = "a failure that is not the fault's"
	const shownAfresh = saysSaved + "\n- {type: text, value: Welcome aboard}\n- {type: text, value: Milk, at: .}\n"
	for name, test := range map[string]func(*testing.T, *notebook){
		always: func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/new", "Milk", "assertions:\n- {type: text, value: Milk}")
			site.with(func() { site.quota = 2 })
			found := challenge(t, spec, "--json").wantExit(t, 3).wantFindings(t, "write-error unchecked", "write-lost unchecked", "step-left-out unchecked")
			wantContains(t, found[0].Reason, "the spec no longer passes without a fault")
		},
		"GraphQL": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/?graphql", "Milk ${run:id}", saysSaved+"\n- {type: request, method: POST, url: /graphql, status: 200}")
			found := challenge(t, spec, "--json").wantExit(t, 1).wantFindings(t, "write-error missed", "write-lost missed", "step-left-out caught", "data-error missed")
			wantContains(t, found[0].Fault, "POST /graphql (Add) is")
			wantContains(t, found[3].Fault, "POST /graphql (Notes)")
		},
		"strict": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/?graphql", "Milk ${run:id}", saysSaved+"\n- {type: text, value: Welcome aboard}")
			found := challenge(t, spec, "--json", "--strict").wantExit(t, 1).wantFindings(t, "write-error caught", "write-lost missed", "step-left-out caught", "data-error caught")
			wantContains(t, found[0].Reason, "write-failed")
		},
		"data that was left behind": func(t *testing.T, site *notebook) {
			found := challenge(t, noteSpec(t, site.URL, "Milk", shownAfresh), "--json").wantExit(t, 1).wantFindings(t, "write-error missed", "write-lost missed", "step-left-out caught", "data-error caught")
			wantContains(t, string(found[0].Suggestion), `"request"`)
			wantContains(t, strings.Join(found[1].Hints, "\n"), "what an earlier run saved")
			if found[1].Suggestion != nil {
				t.Errorf("no assertion can catch it, and %s is suggested", found[1].Suggestion)
			}
		},
		"data that a teardown removes": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL, "Milk", shownAfresh+"teardown: [{action: request, method: POST, url: /clear}]")
			challenge(t, spec).wantExit(t, 0)
		},
		"at and api see the true server": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL, "Milk ${run:id}", saysSaved+"\n- {type: text, value: Welcome aboard, at: .}\n- {type: api, url: /api/notes, contains: \"Milk ${run:id}\"}")
			challenge(t, spec, "--json").wantExit(t, 1).wantFindings(t, "write-error caught", "write-lost caught", "step-left-out caught", "data-error missed")
		},
		"a page that passes late is waited for": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/?late", "Milk ${run:id}", saysSaved+"\n- {type: text, value: Welcome aboard}")
			challenge(t, spec, "--json").wantExit(t, 1).wantFindings(t, "write-error missed", "write-lost missed", "step-left-out caught", "data-error caught")
		},
		"a spec that does not pass, or only once": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/new", "Milk", saysSaved)
			site.with(func() { site.quota = 1 })
			wantContains(t, challenge(t, spec).wantExit(t, 3).stdout, "passed once and then did not")
			wantContains(t, challenge(t, spec).wantExit(t, 3).stdout, "does not pass as it is")
		},
		"a matrix to which no fault applies": func(t *testing.T, site *notebook) {
			spec := writeSpec(t, `{"url": "`+site.URL+`/new", "matrix": {"colorScheme": ["light", "dark"]}, "assertions": [{"type": "text", "value": "Note"}]}`)
			if out := challenge(t, spec).wantExit(t, 3).stdout; strings.Count(out, "NO FAULTS") != 2 || !strings.Contains(out, "dark") {
				t.Errorf("want both variants in:\n%s", out)
			}
		},
		"the suggestion fails on a site with the real defect": func(t *testing.T, site *notebook) {
			found := challenge(t, noteSpec(t, site.URL+"/new", "Milk ${run:id}", saysSaved), "--json").wantExit(t, 1).wantFindings(t, "write-error caught", "write-lost missed", "step-left-out caught")
			mended := noteSpec(t, site.URL+"/new", "Milk ${run:id}", saysSaved+"\n- "+strings.Join(strings.Fields(string(found[1].Suggestion)), " "))
			browserproof(t, "run", mended, "--strict").wantExit(t, 0)
			site.with(func() { site.lose = true })
			browserproof(t, "run", mended).wantExit(t, 1)
		},
		"a service worker sends the requests": func(t *testing.T, site *notebook) {
			spec := noteSpec(t, site.URL+"/?worker", "Milk ${run:id}", saysSaved+"\n- {type: text, value: Welcome aboard}\n- {type: text, value: \"Milk ${run:id}\", at: .}")
			challenge(t, spec, "--json").wantExit(t, 0).wantFindings(t, "write-error caught", "write-lost caught", "step-left-out caught", "data-error caught")
		},
	} {
		if name != always && !*wide {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, startNotebook(t))
		})
	}
}
