package check

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"browserproof/schema"
)

const (
	// withheldInSpec stands for a secret in a recorded spec, and withheldInInputs in the rest of a report.
	withheldInSpec   = "${secret:WITHHELD}"
	withheldInInputs = "[secret]"
)

func (r Requirements) validateSpec() error {
	if _, err := os.Stat(r.Spec); err != nil {
		return fmt.Errorf("cannot read the spec: %w", err)
	}
	origin, rest := originOf(r.BaseURL)
	if r.BaseURL != "" && (!strings.HasPrefix(origin, "http") || strings.ContainsAny(rest, "?#")) {
		return errors.New("the base address needs a scheme (http:// or https://) and a host, and takes no query or fragment\nwrite it as in --base-url http://localhost:3000")
	}
	return nil
}

// specInputs looks up the variables of a required spec. It prefers the verifier's own
// values, and falls back on those that the proof recorded.
type specInputs struct {
	own      func(string) (string, bool)
	recorded schema.Inputs
	// The names of the variables that were taken from the proof, that differ from the proof's, and that neither has.
	taken, differing, lacking []string
}

func (in *specInputs) fromProof(name string) (string, bool) {
	value, ok := in.recorded.Env[name]
	return strings.ReplaceAll(value, withheldInInputs, withheldInSpec), ok
}

func (in *specInputs) lookUp(name string) (string, bool) {
	recorded, isRecorded := in.fromProof(name)
	own, isSet := in.own(name)
	switch {
	case isSet:
		if isRecorded && !matchesRedacted(recorded, own) {
			in.differing = append(in.differing, name)
		}
		return own, true
	case isRecorded:
		in.taken = append(in.taken, name)
	default:
		in.lacking = append(in.lacking, name)
	}
	return recorded, isRecorded
}

func sortedUnique[T cmp.Ordered](list []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(list)))
}

// requireSpec checks that the recorded spec means the same as the required one. Its
// messages quote only the proof, because the verifier's spec and variables may hold
// secrets.
func (v *Verification) requireSpec(r Requirements, report *schema.Report) error {
	in := &specInputs{own: r.Env, recorded: report.Inputs}
	if in.own == nil {
		in.own = os.LookupEnv
	}
	base := strings.ReplaceAll(report.Inputs.BaseURL, withheldInInputs, withheldInSpec)
	wanted, err := schema.Load(r.Spec, schema.LoadOptions{Portable: true, URLOptional: true, BaseURL: cmp.Or(r.BaseURL, base), Env: in.lookUp})
	differs := "the proof is of another claim than " + r.Spec + ": "
	if len(in.lacking) > 0 {
		v.fail("wrong-spec", "", differs+"it records no value for "+strings.Join(sortedUnique(in.lacking), ", ")+", and none is set here")
		return nil
	} else if err != nil {
		return err
	}
	recorded, err := schema.Parse(report.Spec, "", schema.LoadOptions{Portable: true, URLOptional: true, BaseURL: base, Env: in.fromProof})
	if err != nil {
		v.fail("wrong-spec", "", differs+"this release refuses the recorded spec")
		return nil //nolint:nilerr // It is a finding about the evidence.
	}
	c, err := compareClaims(recorded, wanted)
	if err != nil {
		return err
	}
	v.cautions = c.weighWildcards(recorded, report)
	if c.differences = append(c.differences, changedBaselines(r.Spec, wanted, report)...); len(c.differences) > 0 {
		v.fail("wrong-spec", "", differs+c.summary()+in.hints(r.BaseURL))
		return nil
	}
	v.Met = append(v.Met, "its claim means the same as "+r.Spec)
	if r.BaseURL == "" && base != "" {
		v.Assumed = append(v.Assumed, "the base address "+report.Inputs.BaseURL+" was taken from the proof; --base-url requires one")
	}
	for _, name := range sortedUnique(in.taken) {
		v.Assumed = append(v.Assumed, fmt.Sprintf("%s=%q was taken from the proof, since it is not set here", name, report.Inputs.Env[name]))
	}
	for _, w := range c.wildcards {
		v.Assumed = append(v.Assumed, "the proof withholds a secret in "+w.place+", so any text fits there")
	}
	return nil
}

// hints name the inputs that may explain a difference, each on a line of its own.
func (in *specInputs) hints(baseURL string) (lines string) {
	for _, name := range sortedUnique(in.differing) {
		lines += fmt.Sprintf("\n%s has another value here than the proof's %q", name, in.recorded.Env[name])
	}
	if baseURL != "" && baseURL != in.recorded.BaseURL {
		lines += "\nthe proof's base address is " + cmp.Or(in.recorded.BaseURL, "not set")
	}
	return lines
}
