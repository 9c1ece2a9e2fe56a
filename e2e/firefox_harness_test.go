package e2e

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"browserproof/internal/run/setup"
)

var inFirefox = flag.Bool("firefox", false, "prove in Firefox whatever the tests give to run, hook and doctor")

func firefoxPath(t testing.TB) string {
	t.Helper()
	path, err := setup.FindBrowser("firefox", false)
	must(t, err)
	return path
}

// inTheBrowserUnderTest adds --browser firefox, with -firefox, to a command that starts a browser and has not chosen one.
// An empty --browser= leaves the choice to the specs.
func inTheBrowserUnderTest(args []string) []string {
	hasChosen := slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return name == "--browser" || name == "--cdp" || name == "--ws-endpoint"
	})
	if !*inFirefox || hasChosen || len(args) == 0 || !slices.Contains([]string{"run", "hook", "doctor"}, args[0]) || slices.Contains(args, "install") {
		return args
	}
	return slices.Concat(args[:1], []string{"--browser", "firefox"}, args[1:])
}

// pick returns what a test expects in the browser under test.
func pick[T any](chromium, firefox T) T {
	if *inFirefox {
		return firefox
	}
	return chromium
}

// A firefoxOutcome is what a verdict case expects in Firefox. An empty field is as in Chromium.
type firefoxOutcome struct {
	// difference names the row of the manual's table that explains the verdict.
	verdict, difference, warns string
	says                       []string
}

func (o *firefoxOutcome) read(word, rest string) {
	switch word {
	case "firefox":
		o.verdict, o.difference, _ = strings.Cut(rest, " ")
	case "firefox-says":
		o.says = append(o.says, rest)
	case "firefox-warns":
		o.warns = rest
	}
}

// inFirefox returns the case with what it expects in Firefox.
func (c verdictCase) inFirefox() verdictCase {
	o := c.firefox
	if o == nil {
		return c
	}
	if o.verdict != "" || len(o.says) > 0 {
		c.says = o.says
	}
	if o.verdict != "" {
		c.verdict = o.verdict
	}
	if o.warns != "" {
		c.warns = o.warns
	}
	return c
}

// stops ranks the verdicts by the runs that they stop: none, those with --strict, or all.
var stops = map[string]int{"clean": 0, "pass": 0, "warn": 1, "doubt": 1, "fail": 2, "invalid": 2}

func (c verdictCase) checkFirefoxOutcome() error {
	if c.firefox == nil {
		return nil
	}
	there := c.inFirefox()
	switch _, known := verdicts[there.verdict]; {
	case !known:
		return fmt.Errorf("the unknown verdict %q in Firefox", there.verdict)
	case stops[there.verdict] < stops[c.verdict]:
		return fmt.Errorf("%s in Firefox would be a false pass, since it is %s in Chromium", there.verdict, c.verdict)
	case c.firefox.verdict != "" && c.firefox.difference == "":
		return errors.New("its firefox line needs a difference from the manual's table")
	case slices.Contains(there.says, "") || stops[there.verdict] == stops["fail"] && len(there.says) == 0:
		return errors.New("it needs a firefox-says line with the reason why it fails")
	case there.verdict == "warn" && there.warns == "":
		return errors.New("it needs a firefox-warns line with the code of its warning")
	}
	return nil
}

func TestCaseOutcomesInFirefoxAreNoFalsePasses(t *testing.T) {
	for lines, want := range map[string]string{
		"fail\nsays x\nfirefox pass PDF":                  "would be a false pass",
		"fail\nsays x\nfirefox doubt PDF":                 "would be a false pass",
		"doubt\nfirefox clean PDF":                        "would be a false pass",
		"pass\nfirefox fails PDF":                         "unknown verdict",
		"pass\nfirefox doubt":                             "needs a difference",
		"pass\nfirefox invalid tap":                       "needs a firefox-says",
		"clean\nfirefox warn PDF":                         "needs a firefox-warns",
		"clean\nfirefox fail PDF\nfirefox-says unchecked": "<nil>",
		"fail\nsays x\nfirefox-says y":                    "<nil>",
	} {
		_, err := appendVerdictCases(nil, "== a "+lines+"\nspec {}\n")
		wantContains(t, fmt.Sprint(err), want)
	}
}
