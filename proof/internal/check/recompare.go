package check

import (
	"fmt"
	"image"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/visual"
	"browserproof/proof/internal/layout"
	"browserproof/schema"
)

// eachAssertion calls f for each assertion of a spec, checkpoints and alternatives included,
// with what was observed for it and the result that it is part of, if the report has one.
func eachAssertion(spec *schema.Spec, report *schema.Report, f func(schema.Assertion, *schema.Observation, *schema.Result)) {
	each := func(assertions []schema.Assertion, results []schema.Result) {
		for i := range min(len(assertions), len(results)) {
			for leaf, o := range assertions[i].Observed(&results[i].Observation) {
				f(leaf, o, &results[i])
			}
		}
	}
	each(spec.Assertions, report.Assertions)
	steps := slices.Concat(spec.Setup, spec.Steps)
	for i := range min(len(steps), len(report.Steps)) {
		each(steps[i].Assertions, report.Steps[i].Assertions)
	}
}

// recompare compares the signed pictures of each screenshot assertion again, and
// overwrites the recorded figures, so that the verdict does not rest on the signer's
// count.
func recompare(claim *schema.Spec, report *schema.Report, folder fs.FS, signed layout.Digests) {
	picture := func(name string) (*image.RGBA, error) {
		data, err := layout.ReadFile(folder, name, signed[name])
		if err != nil {
			return nil, err
		}
		return visual.Decode(data)
	}
	eachAssertion(claim, report, func(a schema.Assertion, o *schema.Observation, result *schema.Result) {
		v := o.Visual
		if v == nil || v.Baseline == nil || result.Status == schema.StatusUnchecked || o.Unchecked != "" {
			return
		}
		baseline, errBaseline := picture(v.BaselinePicture)
		actual, errActual := picture(v.ActualPicture)
		if errBaseline != nil || errActual != nil || !a.Source.Secret && signed[v.BaselinePicture] != report.Inputs.Baselines[a.Baseline] {
			o.Unchecked = "its pictures are not those of the comparison"
			return
		}
		v.Baseline = &schema.Viewport{Width: baseline.Rect.Dx(), Height: baseline.Rect.Dy()}
		if v.Actual = (schema.Viewport{Width: actual.Rect.Dx(), Height: actual.Rect.Dy()}); v.Actual == *v.Baseline {
			d := visual.Compare(baseline, actual, a.Tolerance(), a.MaxDiffPixels)
			v.DiffPixels, v.AllMasked = d.Pixels, d.AllMasked
		}
	})
}

// changedBaselines names the baselines beside the spec in file that are not those the proof used.
func changedBaselines(file string, wanted *schema.Spec, report *schema.Report) (differences []string) {
	eachAssertion(wanted, report, func(a schema.Assertion, _ *schema.Observation, _ *schema.Result) {
		if !a.Traits().HasBaseline {
			return
		}
		path, digest := filepath.FromSlash(strings.ReplaceAll(a.Baseline, `\`, "/")), ""
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(file), path)
		}
		if data, err := visual.ReadFile(path); err == nil {
			digest = layout.DigestOf(data)
		}
		if digest != report.Inputs.Baselines[a.Baseline] {
			differences = append(differences, fmt.Sprintf("the baseline %s is missing here, or is not the one that the proof used", a.Baseline))
		}
	})
	return differences
}
