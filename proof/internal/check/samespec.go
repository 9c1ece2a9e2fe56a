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

// requireSpec checks that the recorded spec means the same as the required one, or as one
// combination of its matrix, which it returns. Its messages quote only the proof, because
// the verifier's spec and variables may hold secrets.
func (v *Verification) requireSpec(r requiredClaim, report *schema.Report) (*schema.Spec, error) {
	refuse := func(cause string) (*schema.Spec, error) {
		v.fail("wrong-spec", "", "the proof is of another claim than "+r.Spec+": "+cause)
		return nil, nil
	}
	if cause := r.otherEnvironment(report.Inputs.Environment); cause != "" {
		return refuse(cause)
	}
	in := r.inputs(report)
	candidates, err := r.load(in)
	if len(in.lacking) > 0 {
		return refuse("it records no value for " + strings.Join(sortedUnique(in.lacking), ", ") + ", and none is set here")
	} else if err != nil {
		return nil, err
	}
	recorded, err := schema.Parse(report.Spec, "", schema.LoadOptions{Portable: true, URLOptional: true, BaseURL: in.recordedBase(), Env: in.fromProof})
	if err != nil {
		return refuse("this release refuses the recorded spec")
	}
	candidates, tookBrowser, err := r.loadForBrowserOf(recorded, in, candidates)
	if err != nil {
		return nil, err
	}
	wanted, c, err := nearest(r.Spec, candidates, recorded, report)
	if err != nil {
		return nil, err
	}
	if cause := otherBrowser(wanted.Browser, report); cause != "" {
		return refuse(cause)
	}
	if v.cautions = c.cautions; len(c.differences) > 0 {
		return refuse(c.summary() + in.hints(r.requiredBase()))
	}
	v.Met = append(v.Met, "its claim means the same as "+r.Spec+inVariant(wanted, len(candidates)))
	if tookBrowser {
		v.Assumed = append(v.Assumed, "the browser Firefox was taken from the proof, since the spec names none; --browser requires one")
	}
	v.noteAssumptions(r, in, c)
	return wanted, nil
}

func (r requiredClaim) inputs(report *schema.Report) *specInputs {
	in := &specInputs{own: r.Env, recorded: report.Inputs}
	if in.own == nil {
		in.own = os.LookupEnv
	}
	return in
}

func (in *specInputs) recordedBase() string {
	return strings.ReplaceAll(in.recorded.BaseURL, withheldInInputs, withheldInSpec)
}

func (v *Verification) noteAssumptions(r requiredClaim, in *specInputs, c *comparison) {
	if r.Environment == "" && in.recorded.Environment != "" {
		v.Assumed = append(v.Assumed, fmt.Sprintf("the environment %q was taken from the proof; --env requires one", in.recorded.Environment))
	}
	if r.requiredBase() == "" && in.recorded.BaseURL != "" {
		v.Assumed = append(v.Assumed, "the base address "+in.recorded.BaseURL+" was taken from the proof; --base-url requires one")
	}
	for _, name := range sortedUnique(in.taken) {
		v.Assumed = append(v.Assumed, fmt.Sprintf("%s=%q was taken from the proof, since it is not set here", name, in.recorded.Env[name]))
	}
	for _, w := range c.wildcards {
		v.Assumed = append(v.Assumed, "the proof withholds a secret in "+w.place+", so any text fits there")
	}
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
