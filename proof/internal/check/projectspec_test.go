package check

import (
	"os"
	"strings"
	"testing"

	"browserproof/schema"
)

var projectFiles = map[string]string{
	"browserproof.yaml": `baseUrl: http://local.test
defaults: {timeoutMs: 5000}
sessions: {clerk: {url: "/in?${secret:KEY}"}}
environments:
  staging: {baseUrl: "http://staging.test", defaults: {locale: de}, access: {headers: {A: "${secret:KEY}"}}}
  live: {baseUrl: "http://live.test", defaults: {locale: de}}`,
	"flow.yaml": "params: [to]\nsteps: [{action: drag, label: Card, to: {label: '${param:to}'}}, {action: scroll, to: top}]",
	"spec.yaml": `url: /a
session: clerk
matrix: {colorScheme: [light, dark]}
steps: [{action: use, flow: flow.yaml, with: {to: Done}}]
assertions: [{type: text, value: Moved}]`,
}

func writeProject(from, to string) {
	for name, text := range projectFiles {
		noError(os.WriteFile(name, []byte(strings.Replace(text, from, to, 1)), 0o600))
	}
}

// stagingReports returns what a run in the environment "staging" records.
func stagingReports(t *testing.T) (reports []*schema.Report) {
	t.Chdir(t.TempDir())
	writeProject("", "")
	o := schema.LoadOptions{Env: variables(map[string]string{"KEY": "hunter2"})}
	var err error
	o.Project, err = schema.LoadProject("browserproof.yaml", "staging", o)
	noError(err)
	specs, err := schema.LoadAll("spec.yaml", o)
	noError(err)
	for _, s := range specs {
		reports = append(reports, &schema.Report{Spec: s.Written, SpecFile: s.File, Inputs: s.Inputs, Variant: s.Variant})
	}
	return reports
}

func allSaid(v *Verification) string {
	said := strings.Join(append(v.Met, v.Assumed...), "\n")
	for _, problem := range v.Problems {
		said += problem.Message
	}
	return said
}

func TestAProofIsBoundToItsResolvedClaim(t *testing.T) {
	dark := stagingReports(t)[1]
	for _, c := range []struct {
		from, to, environment, want string
		met                         bool
	}{
		{met: true, want: `the environment "staging" was taken from the proof`},
		{met: true, environment: "staging", want: "for dark, one of its 2 combinations"},
		{met: true, from: "steps: [{action: drag", to: "# Moves a card.\nsteps: [{action: drag", want: "means the same"},
		{environment: "live", want: `made in the environment "staging", and "live" is required`},
		{environment: "staging", from: "staging.test", to: "other.test", want: "base address is http://staging.test"},
		{from: "  staging:", to: "  test:", want: "does not have"},
		{from: "5000", to: "6000", want: "timeoutMs is 5000"},
		{from: "locale: de", to: "locale: fr", want: `locale is "de"`},
		{from: "label: Card", to: "label: Cart", want: "steps[0].label"},
		{from: "to: Done", to: "to: Bin", want: "steps[0].to.label"},
		{from: "to: top", to: "to: bottom", want: "steps[1].to"},
		{from: "light, dark", to: "light", want: "colorScheme"},
		{from: "session: clerk", to: "session: boss", want: `session is "clerk"`},
	} {
		writeProject(c.from, c.to)
		v := newVerification()
		noError(v.require(Requirements{Spec: "spec.yaml", Config: "browserproof.yaml", Environment: c.environment, Env: variables(nil)}, dark))
		if said := allSaid(v); (len(v.Problems) == 0) != c.met || !strings.Contains(said, c.want) {
			t.Errorf("%+v: got %s", c, said)
		}
	}
}

func TestASuiteMustHoldEveryCombination(t *testing.T) {
	reports := stagingReports(t)
	mislabelled := *reports[0]
	mislabelled.Variant = "dark"
	for want, held := range map[string][]*schema.Report{
		"a proof of each of the 2 combinations": reports,
		"no proof of spec.yaml for light":       reports[1:],
		"no proof of spec.yaml for dark":        {reports[0], &mislabelled},
	} {
		v := newVerification()
		noError(v.requireMatrix(Requirements{Spec: "spec.yaml", Config: "browserproof.yaml", Env: variables(nil)}, held))
		if said := allSaid(v); !strings.Contains(said, want) || (len(v.Problems) > 0) != strings.HasPrefix(want, "no") {
			t.Errorf("want %q, got %s", want, said)
		}
	}
}
