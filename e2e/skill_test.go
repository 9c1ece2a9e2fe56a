package e2e

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

const skillFolder = "../integrations/skills/browserproof"

// fencedBlocks returns the blocks of one language in a Markdown file, of which there must be some.
func fencedBlocks(t *testing.T, path, language string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(text, -1) {
		blocks = append(blocks, string(match[1]))
	}
	if blocks == nil {
		t.Fatalf("%s has no %s block", path, language)
	}
	return blocks
}

// profileSite says that it saved a name, and keeps it only if saves is true.
func profileSite(t *testing.T, saves bool) string {
	var name atomic.Value
	name.Store("")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := ""
		if r.Method == http.MethodPost {
			if status = "Profile saved"; saves {
				name.Store(r.FormValue("name"))
			}
		}
		fmt.Fprintf(w, `<!doctype html><title>Profile</title><h1>Your profile</h1><p role=status>%s</p>
			<form method=post><label>Display name <input name=name value="%s"></label><button>Save</button></form>`, status, html.EscapeString(name.Load().(string)))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheSkillsExamplesWork(t *testing.T) {
	t.Parallel()
	skill, dir, site := filepath.Join(skillFolder, "SKILL.md"), t.TempDir(), profileSite(t, true)
	specs := fencedBlocks(t, skill, "yaml")
	if len(specs) != 1 {
		t.Fatalf("the skill has %d specs, and this test runs one", len(specs))
	}
	must(t, os.WriteFile(filepath.Join(dir, "done.yaml"), []byte(specs[0]), 0o644))
	for line := range strings.Lines(strings.Join(fencedBlocks(t, skill, "sh"), "")) {
		call{dir: dir, args: strings.Fields(strings.ReplaceAll(line, "http://localhost:3000", site))[1:]}.run(t).wantExit(t, 0)
	}
	_, err := os.Stat(filepath.Join(dir, "browserproof-artifacts", "final.png"))
	must(t, err)

	forgetful := call{dir: dir, args: []string{"run", "done.yaml", "--base-url", profileSite(t, false)}}.run(t).wantExit(t, 1)
	wantContains(t, forgetful.stdout, "✓ text")
	wantContains(t, forgetful.stdout, "✗ value")
}

func TestTheSkillNamesOnlyWhatExists(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join(skillFolder, "SKILL.md"))
	must(t, err)
	known := browserproof(t, "schema").wantExit(t, 0).stdout
	section, _, _ := strings.Cut(string(text), "## Run it")
	names := regexp.MustCompile("`([a-zA-Z]+)`").FindAllStringSubmatch(section, -1)
	for _, name := range names {
		if !strings.Contains(known, `"`+name[1]+`"`) {
			t.Errorf("the schema has no %q", name[1])
		}
	}
	if len(names) < 20 {
		t.Errorf("only %d names were found", len(names))
	}
}
