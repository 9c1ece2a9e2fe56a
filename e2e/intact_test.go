//go:build components

package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"browserproof/internal/leaf/defects"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// The targets for the assertion intact.
const (
	pagesPerFalseFinding = 50
	leastFoundPercent    = 90
)

var intactPages = flag.String("pages", ".", `a pattern that picks the views of TestIntact, each named as "APPLICATION PATH DEVICE"`)

// A view is a real page on one device.
type view struct{ application, path, device string }

func (v view) String() string { return v.application + " " + v.path + " " + v.device }

var notInFileNames = regexp.MustCompile(`\W+`)

func (v view) file() string { return notInFileNames.ReplaceAllString(v.String(), "-") + ".json" }

// TestIntact measures how quiet intact is on healthy pages, and how much it finds of what is planted in them.
func TestIntact(t *testing.T) {
	groups, err := txtar.ParseFile("testdata/intact/pages.txt")
	must(t, err)
	labels, err := os.ReadFile("testdata/intact/true-findings.txt")
	must(t, err)
	sites := intactSites(t)
	for _, group := range groups.Files {
		t.Run(group.Name, func(t *testing.T) {
			var views []view
			for line := range strings.Lines(string(group.Data)) {
				for _, device := range []string{"desktop", "phone"} {
					if v := (view{strings.Fields(line)[0], strings.Fields(line)[1], device}); regexp.MustCompile(*intactPages).MatchString(v.String()) {
						views = append(views, v)
					}
				}
			}
			if len(views) > 0 {
				t.Run("healthy", func(t *testing.T) { measureHealthy(t, sites, views, string(labels)) })
				t.Run("planted", func(t *testing.T) { measurePlanted(t, sites, views, string(labels)) })
			}
		})
	}
}

// measureHealthy counts as false every finding that labels does not list.
func measureHealthy(t *testing.T, sites map[string]string, views []view, labels string) {
	reports := proveViews(t, views, func(v view) map[string]any { return v.spec(sites, nil) })
	pages, wronged, findings := map[string]bool{}, map[string]bool{}, map[bool]int{}
	for _, v := range views {
		pages[v.application+v.path] = true
		for _, d := range defectsOf(t, v, reports[v]) {
			label := fmt.Sprintln(v, d.Kind, d.Selector)
			isTrue := strings.Contains(labels, "\n"+label)
			findings[isTrue]++
			if !isTrue {
				wronged[v.application+v.path] = true
				t.Logf("false finding: %s\t%s", label, d.Message)
			}
		}
	}
	t.Logf("%d pages in %d views: %d true findings, and %d false ones on %d pages", len(pages), len(views), findings[true], findings[false], len(wronged))
	if len(wronged)*pagesPerFalseFinding > max(len(pages), pagesPerFalseFinding) {
		t.Errorf("more than 1 page in %d has a false finding", pagesPerFalseFinding)
	}
}

// measurePlanted gives every third view three kinds of defect, but for those that labels says it has of its own.
func measurePlanted(t *testing.T, sites map[string]string, views []view, labels string) {
	var chosen []view
	kinds := map[view][]string{}
	for i := 0; i < len(views); i += 3 {
		v := views[i]
		for k := len(chosen) % 3; k < len(defects.Kinds); k += 3 {
			if !strings.Contains(labels, fmt.Sprint("\n", v, " ", defects.Kinds[k])) {
				kinds[v] = append(kinds[v], defects.Kinds[k])
			}
		}
		chosen = append(chosen, v)
	}
	reports := proveViews(t, chosen, func(v view) map[string]any { return v.spec(sites, kinds[v]) })
	planted, found := map[string]int{}, map[string]int{}
	for _, v := range chosen {
		all := defectsOf(t, v, reports[v])
		ways, isPlanted := strings.CutPrefix(reports[v].Title, "planted")
		if !isPlanted {
			continue
		}
		for way := range strings.FieldsSeq(ways) {
			kind, _, _ := strings.Cut(way, "/")
			planted[kind]++
			planted["all"]++
			if slices.ContainsFunc(all, func(d schema.Defect) bool { return d.Kind == kind }) {
				found[kind]++
				found["all"]++
			} else {
				t.Logf("missed: %s in %s", way, v)
			}
		}
	}
	for _, kind := range append(slices.Clone(defects.Kinds), "all") {
		t.Logf("%s: %d of %d planted defects found", kind, found[kind], planted[kind])
	}
	if 100*found["all"] < leastFoundPercent*planted["all"] {
		t.Errorf("fewer than %d%% of the planted defects were found", leastFoundPercent)
	}
}

// spec returns the view's spec, with the kinds of defect to plant in it.
func (v view) spec(sites map[string]string, plant []string) map[string]any {
	spec := map[string]any{"timeoutMs": 30000}
	address, ready := sites[v.application]+v.path, map[string]any{"type": "status", "equals": 200}
	if v.application == "todomvc" {
		address, spec["setup"] = sites[v.path]+"/", json.RawMessage(threeTodos)
	}
	if v.device == "phone" {
		spec["device"] = "Pixel 7"
	}
	if plant != nil {
		parsed, _ := url.Parse(address)
		query := parsed.Query()
		query.Set("plant", strings.Join(plant, ","))
		query.Set("seed", fmt.Sprint(crc32.ChecksumIEEE([]byte(v.String()))>>2))
		parsed.RawQuery = query.Encode()
		address, ready = parsed.String(), map[string]any{"type": "title", "contains": "planted"}
		spec["timeoutMs"] = 12000 // A spec that fails may wait for all of it.
		delete(spec, "setup")     // What is planted could keep the steps from working.
	}
	spec["url"], spec["assertions"] = address, []any{ready, map[string]any{"type": "intact"}}
	return spec
}

func proveViews(t *testing.T, views []view, specOf func(view) map[string]any) map[view]schema.Report {
	dir, suite := t.TempDir(), new(verdictSuite)
	for _, v := range views {
		spec, err := json.Marshal(specOf(v))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(dir, v.file()), spec, 0o644))
		suite.files = append(suite.files, v.file())
	}
	suite.run(t, dir, fmt.Sprint("--jobs=", runtime.GOMAXPROCS(0)+1))
	reports := map[view]schema.Report{}
	for _, v := range views {
		reports[v] = readReport(t, suite.evidence(t, v.file()))
	}
	return reports
}

// defectsOf fails the test if the page was not searched, or if a defect has no close-up.
func defectsOf(t *testing.T, v view, report schema.Report) []schema.Defect {
	ready, intact := report.Assertions[0], report.Assertions[1]
	if !ready.Passed || intact.Status == schema.StatusUnchecked {
		t.Errorf("%s was not searched: %s\n%s", v, report.Error, console.Failures(&report))
		return nil
	}
	found := intact.Observation.Inspection.Defects
	if slices.ContainsFunc(found, func(d schema.Defect) bool { return d.CloseUp == nil }) {
		t.Errorf("a defect of %s has no close-up", v)
	}
	return found
}
