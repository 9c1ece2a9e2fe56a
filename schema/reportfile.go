package schema

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"browserproof/schema/internal/address"
	"browserproof/schema/internal/validate"
)

//go:generate go test -trimpath -run=TestReportSchemaIsCurrent . -update

//go:embed report.schema.json
var reportSchemaText string

// ReportSchema returns the JSON Schema of report.json.
func ReportSchema() []byte { return []byte(reportSchemaText) }

var reportSchema = sync.OnceValue(func() *validate.Schema { return validate.Compile("report", reportSchemaText) })

// ValidateReport checks the content of report.json against [ReportSchema].
func ValidateReport(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return fmt.Errorf("the report cannot be read: %w", err)
	}
	broken := reportSchema().BrokenRules(value)
	if len(broken) == 0 {
		return nil
	}
	faults := []error{errors.New("the report does not fit its schema")}
	for _, rule := range broken {
		faults = append(faults, fmt.Errorf("at %q: %s", rule.InstanceLocation, rule.Message))
	}
	return errors.Join(faults...)
}

// ParseReport reads the content of report.json. It ignores fields that it does
// not know, and refuses a format newer than [FormatVersion].
func ParseReport(data []byte) (*Report, error) {
	var r Report
	// A field of another type does not stop decoding, so the version is known even then.
	err := json.Unmarshal(data, &r)
	switch {
	case r.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("the report has format version %d, and this release reads up to %d\nuse a newer browserproof", r.FormatVersion, FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("the report cannot be read: %w", err)
	case r.FormatVersion < 1:
		return nil, errors.New(`this is not a browserproof report: it has no "formatVersion"`)
	}
	return &r, nil
}

// Claim loads the report's spec again from what the report holds, touching no
// file and no environment. A ${secret:…} variable stays as that text, and a
// ${var:…} has the value that the report remembers.
func (r *Report) Claim() (*Spec, error) {
	env := func(name string) (string, bool) {
		value, ok := r.Inputs.Env[name]
		return value, ok
	}
	l := &loader{options: LoadOptions{BaseURL: r.Inputs.BaseURL, Env: env, URLOptional: true}, spec: &Spec{}, report: r}
	spec, err := l.load(r.Spec)
	if err != nil {
		return nil, err
	}
	spec.File = r.SpecFile
	restoreLines(spec.Assertions, r.Assertions)
	results := slices.Concat(r.Steps, r.Teardown)
	for _, steps := range [][]Step{spec.Setup, spec.Steps, spec.Teardown} {
		for i := range steps {
			var result StepResult
			if len(results) > 0 {
				result, results = results[0], results[1:]
			}
			steps[i].Source.Line, steps[i].Source.Flow = result.Line, result.Flow
			restoreLines(steps[i].Assertions, result.Assertions)
		}
	}
	return spec.Filled(r), nil
}

// restoreLines puts the lines of the spec's own file in place of those of the report's copy.
func restoreLines(assertions []Assertion, results []Result) {
	for i := range assertions {
		assertions[i].Source.Line = 0
		if i < len(results) {
			assertions[i].Source.Line, assertions[i].Source.Flow = results[i].Line, results[i].Flow
		}
	}
}

// recordedAddress returns the start address from the report, for a url that cannot be
// worked out from the evidence alone. For a page beside the spec it also recovers the
// spec's folder from that address, so that other pages there resolve as they did in
// the run.
func (l *loader) recordedAddress(written string) string {
	recorded, err := url.Parse(l.report.URL)
	if err != nil || recorded.Scheme != "file" || !address.IsBesideSpec(written) {
		return l.report.URL
	}
	dir, unknown := recorded.Path, ""
	relative := path.Clean(address.FilePath(written[:strings.IndexAny(written+"?", "?#")]))
	for part := range strings.SplitSeq(relative, "/") {
		if part == ".." {
			unknown += "/_"
		} else {
			dir = path.Dir(dir)
		}
	}
	l.spec.Dir = filepath.FromSlash(dir + unknown)
	return l.report.URL
}
