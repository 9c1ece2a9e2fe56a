package schema

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

const withBaseline = "url: http://a.test/\nassertions: [{type: screenshot, baseline: home.png}]\n"

func TestBrowserAndItsBaselines(t *testing.T) {
	for _, c := range []struct{ keys, chosen, want string }{
		{"", "", "||home.png|"},
		{"", "chromium", "||home.png|"},
		{"", "firefox", "firefox||home.firefox.png|"},
		{"browser: firefox", "", "firefox||home.firefox.png|"},
		{"browser: firefox", "firefox", "firefox||home.firefox.png|"},
		{"browser: firefox", "chromium", "chromium||home.png|firefox"},
		{"browser: ${env:UNSET}", "firefox", "firefox||home.firefox.png|"},
		{"matrix: {browser: [chromium, firefox]}", "", "chromium|chromium|home.png| firefox|firefox|home.firefox.png|"},
		{"matrix: {browser: [chromium, firefox]}", "firefox", "firefox|firefox|home.firefox.png|chromium"},
		{"matrix: {colorScheme: [dark]}", "firefox", "firefox|dark|home-dark.firefox.png|"},
		{"matrix: {browser: [chromium, firefox], colorScheme: [dark]}", "", "chromium|chromium, dark|home-dark.png| firefox|firefox, dark|home-dark.firefox.png|"},
	} {
		specs, err := ParseAll([]byte(withBaseline+c.keys), "a.yaml", LoadOptions{Browser: c.chosen})
		must(t, err)
		var got []string
		for _, s := range specs {
			a := s.Assertions[0]
			got = append(got, strings.Join([]string{s.Browser, s.Variant, filepath.Base(a.BaselineFile), s.Inputs.OutrankedBrowser}, "|"))
			recorded, err := (&Report{Spec: s.Written, Inputs: s.Inputs}).Claim()
			must(t, err)
			same(t, []string{s.Browser, a.Baseline}, []string{recorded.Browser, recorded.Assertions[0].Baseline})
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAChosenBrowserHidesNoMistake(t *testing.T) {
	for _, c := range []struct{ keys, chosen, want string }{
		{"browser: firefx", "", `did you mean "firefox"`},
		{"browser: firefx", "chromium", `did you mean "firefox"`},
		{"matrix: {browser: [firefox, webkit]}", "", "webkit"},
		{"matrix: {browser: [firefox, webkit]}", "firefox", "webkit"},
		{"matrix: {browser: firefox}", "firefox", "list"},
		{"browser: firefox\nmatrix: {browser: [firefox]}", "firefox", `is also in "matrix"`},
		{"", "safari", `"safari" is not a browser`},
	} {
		if _, err := ParseAll([]byte(withBaseline+c.keys), "a.yaml", LoadOptions{Browser: c.chosen}); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestBrowserOfAProject(t *testing.T) {
	inFolder(t, map[string]string{"browserproof.yaml": `defaults: {browser: firefox}
environments:
  both: {defaults: {matrix: {browser: [chromium, firefox]}}}
  plain: {defaults: {browser: null}}`})
	for _, c := range []struct{ environment, keys, chosen, want string }{
		{"", "", "", "[firefox]"},
		{"", "browser: chromium", "", "[chromium]"},
		{"", "", "chromium", "[chromium]"},
		{"plain", "", "", "[]"},
		{"both", "", "", "[chromium firefox]"},
		{"both", "browser: firefox", "", "[firefox]"},
		{"both", "", "chromium", "[chromium]"},
	} {
		project := inProject(t, c.environment, LoadOptions{Browser: c.chosen}).Project
		specs, err := ParseAll([]byte(withBaseline+c.keys), "a.yaml", LoadOptions{Project: project})
		must(t, err)
		var got []string
		for _, s := range specs {
			got = append(got, s.Browser)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAScenarioLeavesItsOtherBrowsersUnchecked(t *testing.T) {
	const scenario = "test_id: T\nurl: http://a.test/\nsteps: [{action: assert, selector: h1, text: A}]\nbrowsers: "
	for _, c := range []struct{ listed, chosen, browser, unchecked string }{
		{"[chromium]", "", "chromium", ""},
		{"[Firefox]", "", "firefox", ""},
		{"[firefox, chromium]", "", "chromium", "holds in firefox (only Chromium was used)"},
		{"[chromium, firefox]", "firefox", "firefox", "holds in chromium (only Firefox was used)"},
		{"[firefox, webkit]", "", "firefox", "holds in webkit (only Firefox was used)"},
	} {
		spec, err := Parse([]byte(scenario+c.listed), "a.yaml", LoadOptions{Browser: c.chosen})
		must(t, err)
		written := string(spec.Written)
		if spec.Browser != c.browser || !strings.Contains(written, c.unchecked) || strings.Contains(written, "was used") != (c.unchecked != "") {
			t.Errorf("%+v: got %s", c, written)
		}
	}
}
