package agileflow

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"browserproof/schema"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAllElseInTheStatusFileIsKept(t *testing.T) {
	at := time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)
	const details = `{"pass_rate":0.8,"scenarios_run":2,"last_run":"2030-01-02T03:04:05Z","evidence_path":"r/"}`
	const ours, updated = `"agentic_test_status":"warning","agentic_test_details":` + details, `"2030-01-02T03:04:05.000Z"`
	windows := strings.NewReplacer("\n", "\r\n").Replace
	for before, want := range map[string]string{
		`{"stories":{"A":{}}}`: `{"stories":{"A":{` + ours + `}},"updated":` + updated + `}`,
		` {"updated" : 1 , "n":12345678901234567890.10,"stories":{"A":{"x":"é\u00e9<"},"B":{"A":{}},"\u0041":{"agentic_test_status":null}}}`: ` {"updated" : ` + updated + ` , "n":12345678901234567890.10,"stories":{"A":{"x":"é\u00e9<"},"B":{"A":{}},"\u0041":{` + ours + `}}}`,
		windows("\ufeff{\n\t\"stories\": {\n\t\t\"A\": {\n\t\t\t\"z\": [1,  2]\n\t\t}\n\t}\n}"): windows("\ufeff{\n\t\"stories\": {\n\t\t\"A\": {\n\t\t\t\"z\": [1,  2]," + `
			"agentic_test_status": "warning",
			"agentic_test_details": {
				"pass_rate": 0.8,
				"scenarios_run": 2,
				"last_run": "2030-01-02T03:04:05Z",
				"evidence_path": "r/"
			}
		}
	},
	"updated": ` + updated + "\n}"),
	} {
		summary := &Summary{Timestamp: at, Dir: "r", Scenarios: []Result{
			{StoryID: "A", Status: warning, PassRate: 0.8}, {StoryID: "A", Status: validated, PassRate: 1}, {StoryID: "C", Status: failed}, {Status: failed},
		}}
		text := []byte(before)
		for range 2 {
			changed, found, unknown, err := withStories(text, summary.stories(), at)
			must(t, err)
			if diff := cmp.Diff([]any{want, []string{"A"}, []string{"C"}}, []any{string(changed), found, unknown}); diff != "" {
				t.Error(diff)
			}
			text = changed
		}
	}
}

func update(ctx context.Context, id string) ([]string, error) {
	updated, _, err := (&Summary{Scenarios: []Result{{StoryID: id, Status: failed}}}).UpdateStatus(ctx)
	return updated, err
}

func inProject(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll(filepath.Dir(StatusFile), 0o777))
}

func TestNoFileOrStoryIsCreated(t *testing.T) {
	inProject(t)
	_, err := update(t.Context(), "A")
	must(t, err)
	if left, _ := os.ReadDir(filepath.Dir(StatusFile)); len(left) > 0 {
		t.Errorf("it made %v", left)
	}
	for text, sound := range map[string]bool{`{}`: true, `[]`: true, `{"stories":[]}`: true, `{"stories":{"A":null}}`: true, `{"stories":{"A":{}}`: false, ``: false} {
		must(t, os.WriteFile(StatusFile, []byte(text), 0o600))
		updated, err := update(t.Context(), "A")
		if after, _ := os.ReadFile(StatusFile); string(after) != text || len(updated) > 0 || (err == nil) != sound {
			t.Errorf("%s became %s, with the error %v", text, after, err)
		}
	}
}

func TestUpdatesWaitForALiveLockAndLoseNothing(t *testing.T) {
	inProject(t)
	const ids = "ABCDEFGH"
	must(t, os.WriteFile(StatusFile, []byte(`{"stories":{"`+strings.Join(strings.Split(ids, ""), `":{},"`)+`":{}}}`), 0o600))
	must(t, os.WriteFile(StatusFile+".lock", fmt.Appendln(nil, os.Getpid()), 0o600))
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := update(brief, "A"); err == nil {
		t.Fatal("it took a lock that is held")
	}
	ended := exec.Command("go", "version")
	must(t, ended.Run())
	must(t, os.WriteFile(StatusFile+".lock", fmt.Appendln(nil, ended.Process.Pid), 0o600))
	var all sync.WaitGroup
	for _, id := range ids {
		all.Go(func() {
			if _, err := update(t.Context(), string(id)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	after, _ := os.ReadFile(StatusFile)
	if left, _ := os.ReadDir(filepath.Dir(StatusFile)); strings.Count(string(after), `"failed"`) != len(ids) || len(left) != 1 {
		t.Errorf("it left %v, with %s", left, after)
	}
}

func TestNoTestIDEscapesOrCollides(t *testing.T) {
	var specs []*schema.Spec
	for _, id := range []string{"A-1", "a-1", "a-1-2", "../../x", "/x", "..", "summary.json", "A-1.attempt-1", "試験", strings.Repeat("n", 300)} {
		specs = append(specs, &schema.Spec{Scenario: &schema.Scenario{ID: id}})
	}
	want := []string{"A-1", "a-1-2", "a-1-2-2", "x", "x-2", "scenario", "summary-json", "A-1-attempt-1", "scenario-2", strings.Repeat("n", 80)}
	if diff := cmp.Diff(want, folderNames(specs)); diff != "" {
		t.Error(diff)
	}
}

func TestRunsOfOneSecondGetAFolderEach(t *testing.T) {
	inProject(t)
	for _, want := range []string{"2030-01-02_03-04-05", "2030-01-02_03-04-06"} {
		if dir, err := newRunFolder(time.Date(2030, 1, 2, 3, 4, 5, 0, time.Local)); err != nil || filepath.Base(dir) != want {
			t.Errorf("got %s and %v, want %s", dir, err, want)
		}
	}
}
