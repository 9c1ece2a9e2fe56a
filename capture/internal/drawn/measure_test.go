//go:build components

package drawn_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/run/setup"
	"browserproof/internal/testapps/drawings"
	"browserproof/schema"
)

const (
	// measuredSeed picks strings that nothing was tuned on.
	measuredSeed = 2000
	leastPercent = 97
)

// A score counts how many of some claims passed.
type score struct{ passed, all int }

type measurement struct {
	browser *capture.Browser
	origin  string
	scores  map[string]score
	// found and absent are the times of a first look at each scene: for a text that is there, and for one that is not.
	found, absent []time.Duration
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestReadingRealLibraries has each scene drawn twice: with its strings, and with their near misses in their place.
func TestReadingRealLibraries(t *testing.T) {
	programs, err := setup.Locate("", false)
	must(t, err)
	browser, err := capture.Launch(t.Context(), capture.LaunchOptions{Node: programs.Node, Driver: programs.Driver, Browser: programs.Browser})
	must(t, err)
	defer browser.Close()
	m := &measurement{browser: browser, origin: drawings.Serve(t), scores: map[string]score{}}
	for i, scene := range drawings.Scenes(measuredSeed, false) {
		t.Run(fmt.Sprintf("%02d", i), func(t *testing.T) {
			m.measureTrue(t, scene)
			m.measureSwapped(t, scene)
		})
	}
	for _, name := range slices.Sorted(maps.Keys(m.scores)) {
		t.Logf("%s: %d of %d pass", name, m.scores[name].passed, m.scores[name].all)
	}
	t.Logf("a look for a text that is there: %s; for one that is not: %s", spread(m.found), spread(m.absent))
	if s := m.scores["true"]; 100*s.passed < leastPercent*s.all {
		t.Errorf("fewer than %d%% of the true strings pass", leastPercent)
	}
}

func (m *measurement) measureTrue(t *testing.T, scene drawings.Scene) {
	tab := m.open(t, scene)
	began := time.Now()
	judge(t, tab, claims(scene.Strings[:1], false))
	m.found = append(m.found, time.Since(began))

	results := slices.Collect(slices.Chunk(judge(t, tab, slices.Concat(
		claims(scene.Strings, false), claims(scene.NearMisses, false), claims(scene.Strings, true), claims([]string{"Unavailable", "Error 503"}, true))), len(scene.Strings)))
	for i, r := range results[0] {
		if m.count(r, "true"); !r.Passed {
			t.Logf("%v: %s: %s", scene, r.Expected, r.Error)
		}
		for _, group := range groupsOf(scene, scene.Strings[i]) {
			m.count(r, "true, "+group)
		}
	}
	m.wantNone(t, scene, "near miss in the spec", results[1])
	m.wantNone(t, scene, "not, of a string that is drawn", results[2])
	for _, r := range results[3] {
		if m.count(r, "not, of a string that is absent"); !r.Passed {
			t.Logf("%v: %s: %s", scene, r.Expected, r.Error)
		}
	}
}

func (m *measurement) measureSwapped(t *testing.T, scene drawings.Scene) {
	tab := m.open(t, scene.Swapped())
	began := time.Now()
	results := judge(t, tab, claims(scene.Strings[:1], false))
	m.absent = append(m.absent, time.Since(began))
	m.wantNone(t, scene, "near miss in the drawing", append(results, judge(t, tab, claims(scene.Strings[1:], false))...))
}

func groupsOf(scene drawings.Scene, text string) []string {
	library, _, _ := strings.Cut(scene.Kind, "-")
	groups := []string{library}
	for name, is := range map[string]bool{
		"small": scene.Pixels() < 12, "turned": scene.Turn != 0, "font not trained on": scene.WebFont,
		"accented": strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }),
	} {
		if is {
			groups = append(groups, name)
		}
	}
	return groups
}

func (m *measurement) count(r schema.Result, name string) {
	s := m.scores[name]
	if s.all++; r.Passed {
		s.passed++
	}
	m.scores[name] = s
}

func (m *measurement) wantNone(t *testing.T, scene drawings.Scene, name string, results []schema.Result) {
	for _, r := range results {
		if m.count(r, name); r.Passed {
			t.Errorf("false pass (%s): %v: %s: %s", name, scene, r.Expected, r.Actual)
		}
	}
}

// open returns a tab in which the scene has been drawn, once the models are loaded.
func (m *measurement) open(t *testing.T, scene drawings.Scene) *capture.Tab {
	spec := &schema.Spec{Viewport: schema.Viewport{Width: 1280, Height: 720}, TimeoutMs: 60_000}
	session, err := m.browser.NewSession(t.Context(), spec, capture.SessionOptions{OCR: &capture.OCROptions{Folder: setup.OCRFolder()}})
	must(t, err)
	t.Cleanup(session.Close)
	must(t, session.Tab().Open(t.Context(), m.origin+scene.Path(), time.Minute))
	drawn := []schema.Assertion{{Type: "title", Comparison: schema.Comparison{Equals: new("Drawn")}}}
	for deadline := time.Now().Add(time.Minute); !judge(t, session.Tab(), drawn)[0].Passed; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the scene was not drawn")
		}
	}
	return session.Tab()
}

func claims(texts []string, not bool) (all []schema.Assertion) {
	for _, text := range texts {
		all = append(all, schema.Assertion{Type: "text", Comparison: schema.Comparison{Contains: &text}, Drawn: true, Not: not})
	}
	return all
}

func judge(t *testing.T, tab *capture.Tab, assertions []schema.Assertion) (results []schema.Result) {
	look, err := tab.Look(t.Context(), assertions, capture.LookOptions{Deadline: time.Now().Add(time.Minute), Last: true})
	must(t, err)
	for i, a := range assertions {
		results = append(results, assert.Judge(a, look.Observations[i]))
	}
	return results
}

// spread leaves out the very first look of a run, which loads the models.
func spread(times []time.Duration) string {
	if len(times) < 2 {
		return "too few looks"
	}
	rest := slices.SortedFunc(slices.Values(times[1:]), cmp.Compare)
	return fmt.Sprintf("first %.1f s, then median %.1f s, longest %.1f s", times[0].Seconds(), rest[len(rest)/2].Seconds(), rest[len(rest)-1].Seconds())
}
