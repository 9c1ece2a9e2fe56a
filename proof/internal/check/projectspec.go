package check

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/schema"
)

// This file resolves a required spec as the run did: in its project, its environment and its matrix.

// A requiredClaim is a required spec with its project, which is nil if there is none.
type requiredClaim struct {
	Requirements
	project *schema.Project
}

func (r Requirements) claim() (claim requiredClaim, err error) {
	if claim.Requirements = r; r.Config != "" {
		claim.project, err = schema.LoadProject(r.Config, r.Environment, schema.LoadOptions{Portable: true, Env: r.Env})
	}
	return claim, err
}

// otherEnvironment says why a proof made in an environment cannot be the required one, or returns "".
func (r requiredClaim) otherEnvironment(recorded string) string {
	switch p := r.project; {
	case r.Environment == recorded:
	case r.Environment != "" && recorded == "":
		return fmt.Sprintf("it was made with no environment, and %q is required", r.Environment)
	case r.Environment != "":
		return fmt.Sprintf("it was made in the environment %q, and %q is required", recorded, r.Environment)
	case p != nil && !slices.Contains(p.Environments, recorded):
		return fmt.Sprintf("it was made in the environment %q, which %s does not have", recorded, p.File)
	}
	return ""
}

// requiredBase returns the base address that the verifier asked for, or "" if the proof's will do.
func (r requiredClaim) requiredBase() string {
	if r.project != nil && r.Environment != "" {
		return cmp.Or(r.BaseURL, r.project.BaseURL)
	}
	return r.BaseURL
}

// load returns the combinations of the required spec.
func (r requiredClaim) load(in *specInputs) (_ []*schema.Spec, err error) {
	o := schema.LoadOptions{Portable: true, URLOptional: true, BaseURL: r.BaseURL, Browser: r.Browser, Env: in.lookUp, Project: r.project}
	if r.requiredBase() == "" {
		o.BaseURL = in.recordedBase()
	}
	if p := r.project; p != nil && p.Environment != in.recorded.Environment {
		if o.Project, err = schema.LoadProject(p.File, in.recorded.Environment, schema.LoadOptions{Portable: true, Env: in.own}); err != nil {
			return nil, err
		}
	}
	return schema.LoadAll(r.Spec, o)
}

// nearest returns the combination that differs least from the recorded spec, and how it differs.
func nearest(file string, candidates []*schema.Spec, recorded *schema.Spec, report *schema.Report) (spec *schema.Spec, least *comparison, err error) {
	for _, candidate := range candidates {
		c, err := compareClaims(recorded, candidate)
		if err != nil {
			return nil, nil, err
		}
		c.cautions = c.weighWildcards(recorded, report)
		c.differences = append(c.differences, changedBaselines(file, candidate, report)...)
		if least == nil || len(c.differences) < len(least.differences) || len(c.differences) == len(least.differences) && candidate.Variant == report.Variant {
			spec, least = candidate, c
		}
	}
	return spec, least, nil
}

// inVariant says that a proof stands for only one of a matrix's combinations.
func inVariant(spec *schema.Spec, combinations int) string {
	if combinations < 2 {
		return ""
	}
	return fmt.Sprintf(" for %s, one of its %d combinations", spec.Variant, combinations)
}

// requireMatrix checks that a suite's reports, one for each of its entries, hold a proof of
// every combination of the required spec. The suite may hold other proofs too.
func (v *Verification) requireMatrix(required Requirements, reports []*schema.Report) error {
	reports = slices.DeleteFunc(slices.Clone(reports), func(report *schema.Report) bool { return report.Variant == "" })
	if len(reports) == 0 {
		return errors.New("--spec is for one proof, and this is a suite\nname a folder under proofs/")
	}
	r, err := required.claim()
	if err = cmp.Or(required.validateSpec(), err); err != nil {
		return err
	}
	proved, sample, firstFailure := map[string]bool{}, (*schema.Report)(nil), ""
	for _, report := range reports {
		trial := newVerification()
		spec, err := trial.requireSpec(r, report)
		switch {
		case err != nil:
			return err
		case spec != nil:
			proved[spec.Variant], sample = true, report
			v.Assumed = append(v.Assumed, trial.Assumed...)
			v.cautions = append(v.cautions, trial.cautions...)
		case firstFailure == "" && filepath.Base(report.SpecFile) == filepath.Base(r.Spec):
			firstFailure = "\n" + report.Variant + ": " + trial.Problems[0].Message
		}
	}
	if sample == nil {
		v.fail("wrong-spec", "", "the suite has no proof of a matrix in "+r.Spec+cmp.Or(firstFailure, "\nfor a spec with no matrix, name its folder under proofs/"))
		return nil
	}
	all, err := r.load(r.inputs(sample))
	var missing []string
	for _, spec := range all {
		if !proved[spec.Variant] {
			missing = append(missing, spec.Variant)
		}
	}
	if v.Assumed = sortedUnique(v.Assumed); len(missing) > 0 {
		v.fail("wrong-spec", "", fmt.Sprintf("the suite has no proof of %s for %s%s", r.Spec, strings.Join(missing, "; "), firstFailure))
	} else {
		v.Met = append(v.Met, fmt.Sprintf("it has a proof of each of the %d combinations of %s", len(all), r.Spec))
	}
	return err
}
