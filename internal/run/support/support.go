// Package support holds the one table of what Firefox cannot do, and refuses
// those things by name. The table in docs/firefox.md is tested against it.
package support

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/schema"
)

// A Use is a way to prove a spec. Its value is its name in messages and in the manual.
type Use string

// Run is a browser that we start for the spec's own steps. All other uses need Chromium.
const (
	Run        Use = "run"
	Exec       Use = "exec"
	MCP        Use = "mcp"
	LiveTab    Use = "--cdp"
	Remote     Use = "--ws-endpoint"
	Record     Use = "record"
	Challenge  Use = "challenge"
	Playwright Use = "prove(page)"
)

// A Gap is one thing that Firefox cannot do.
type Gap struct {
	// Name is that of the command, the flag or the key.
	Name string
	// Why completes the sentence "it does not work in Firefox, since …".
	Why string
	// find is nil for a [Use]. For a key, it returns those of a spec's values that are refused.
	find func(*schema.Spec) []string
}

// Gaps are all that is refused in Firefox.
var Gaps = []Gap{
	{Name: string(Exec), Why: "an agent is handed the browser over Chromium's DevTools protocol"},
	{Name: string(MCP), Why: "its tools rehearse steps over Chromium's DevTools protocol"},
	{Name: string(LiveTab), Why: "a live tab is reached over Chromium's DevTools protocol"},
	{Name: string(Remote), Why: "a Playwright server's Firefox is a patched one, with a protocol of its own"},
	{Name: string(Record), Why: "it follows a person over Chromium's DevTools protocol"},
	{Name: string(Challenge), Why: "it changes the site's answers over Chromium's DevTools protocol"},
	{Name: string(Playwright), Why: "a test's page is reached over Chromium's DevTools protocol"},
	{Name: "device", Why: "it emulates neither touch nor a phone's viewport; desktop devices and viewport: mobile work", find: touchDevice},
	{Name: "permissions", Why: "it grants only " + strings.Join(grantable, ", "), find: otherPermissions},
}

// cause takes the value of a key, if only some values are refused.
func (g Gap) cause(value string) string {
	name := g.Name
	if value != "" {
		name += fmt.Sprintf(" %q", value)
	}
	return fmt.Sprintf("%s does not work in Firefox, since %s", name, g.Why)
}

// CheckBrowser refuses a use of the browser that the user chose for all specs.
func CheckBrowser(use Use, browser string) error {
	for _, gap := range Gaps {
		if browser == browsername.Firefox && gap.Name == string(use) {
			return fmt.Errorf("%s\nleave out --browser, or name a Chromium", gap.cause(""))
		}
	}
	return nil
}

// Check refuses what specs would need of their browsers, and those cannot do. Any error is a [*schema.SpecError].
func Check(use Use, specs ...*schema.Spec) error {
	var problems []schema.Problem
	for _, spec := range specs {
		if spec.Browser != browsername.Firefox || spec.Skip != "" {
			continue
		}
		for _, problem := range problemsOf(use, spec) {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if len(problems) == 0 {
		return nil
	}
	return &schema.SpecError{Problems: problems}
}

func wayRound(use Use) string {
	if use == Playwright { // it takes no flags
		return `prove it with browserproof run, or name chromium in its "browser" or in the project's defaults`
	}
	return `prove it with browserproof run, or outrank its "browser" with --browser chromium`
}

func problemsOf(use Use, spec *schema.Spec) (problems []schema.Problem) {
	// The sessions sign in where the spec is proved.
	parts := []*schema.Spec{spec}
	for _, name := range slices.Sorted(maps.Keys(spec.Sessions)) {
		parts = append(parts, spec.Sessions[name])
	}
	for _, gap := range Gaps {
		if gap.Name == string(use) {
			return []schema.Problem{{File: spec.File, Cause: "the spec's browser is firefox, and " + gap.cause(""), Hint: wayRound(use)}}
		}
		for _, part := range parts {
			if gap.find == nil {
				break
			}
			for _, value := range gap.find(part) {
				problems = append(problems, schema.Problem{File: part.File, Cause: gap.cause(value),
					Hint: `prove this spec in Chromium; a tag and --tag '!TAG' leave it out of a run with --browser firefox`})
			}
		}
	}
	return problems
}
