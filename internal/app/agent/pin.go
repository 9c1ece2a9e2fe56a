package agent

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A ChangeError says that a spec, or a file that it is made from, is not the one that was pinned.
type ChangeError struct{ what string }

func (e *ChangeError) Error() string { return e.what + " since the user pinned it with --spec-sha256" }

// A pin has the SHA-256 of a spec's file, and one for each other kind of file that it has. They are
// kept apart so that a spec which no longer loads can be told from a fault in the hook's set-up.
type pin struct{ spec, baselines, project, flows string }

var pinForm = regexp.MustCompile(`^([0-9a-f]{64})(?:-([0-9a-f]{64}))?(?:-project-([0-9a-f]{64}))?(?:-flows-([0-9a-f]{64}))?$`)

func parsePin(text string) pin {
	parts := pinForm.FindStringSubmatch(strings.ToLower(text))
	if parts == nil {
		return pin{}
	}
	return pin{parts[1], parts[2], parts[3], parts[4]}
}

func (p pin) String() string {
	text := p.spec
	for _, part := range [][2]string{{"-", p.baselines}, {"-project-", p.project}, {"-flows-", p.flows}} {
		if part[1] != "" {
			text += part[0] + part[1]
		}
	}
	return text
}

// CheckPin returns an error if text cannot be a pin that [Load] returns, in either letter case.
func CheckPin(text string) error {
	if parsePin(text) == (pin{}) {
		return fmt.Errorf("--spec-sha256 %q is not a SHA-256 digest\nget it with: browserproof hook SPEC --print-sha256", text)
	}
	return nil
}

// Pinned is a loaded spec file with its pin.
type Pinned struct {
	// Specs has one spec for each combination of a matrix.
	Specs   []*schema.Spec
	Project *schema.Project
	Pin     string
}

// Load reads a spec in the project that open loads, if there is one. Its pin covers the spec,
// its baselines and flows, and the project file. If want is not "" and the pin is another, the error is a [*ChangeError].
func Load(path, want string, open func(onRead func(string, []byte)) (schema.LoadOptions, error)) (Pinned, error) {
	wanted := parsePin(want)
	data, err := readCapped(path)
	switch {
	case err != nil && want != "":
		return Pinned{}, &ChangeError{"The spec was removed or made unreadable"}
	case err != nil:
		return Pinned{}, fmt.Errorf("cannot read the spec: %w", err)
	}
	got := pin{spec: digest(data), flows: wanted.flows}
	// The project file is read first, and then its certificates, which differ from one machine to the next.
	o, err := open(func(_ string, data []byte) { got.project = cmp.Or(got.project, digest(data)) })
	var specs []*schema.Spec
	if err == nil {
		specs, got.flows, err = parseWithFlows(data, path, o)
	}
	got.baselines = baselinesDigest(specs)
	if want != "" {
		err = wanted.compare(got, err)
	}
	return Pinned{specs, o.Project, got.String()}, err
}

// compare returns the first difference, or else loadErr.
func (p pin) compare(got pin, loadErr error) error {
	switch {
	case got.spec != p.spec:
		return &ChangeError{"The spec was changed"}
	case p.project == "" && got.project != "":
		return &ChangeError{"A project file was added to the spec"}
	case got.project != p.project:
		return &ChangeError{"The spec's project file was changed or removed"}
	case p.flows == "" && got.flows != "":
		return errors.New("--spec-sha256 pins the spec but not its flows\nget the whole pin with: browserproof hook SPEC --print-sha256")
	case got.flows != p.flows:
		return &ChangeError{"A flow of the spec was changed or removed"}
	case p.baselines != "" && schema.HasProblem(loadErr, schema.BadBaseline):
		return &ChangeError{"A baseline of the spec was damaged"}
	case loadErr != nil || got.baselines == p.baselines:
		return loadErr
	case p.baselines == "":
		return errors.New("--spec-sha256 pins the spec but not its baselines\nget the whole pin with: browserproof hook SPEC --print-sha256")
	}
	return &ChangeError{"A baseline of the spec was changed or removed"}
}

func readCapped(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limits.SpecBytes+1))
}

// digest is "" for nil.
func digest(data []byte) string {
	if data == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

// parseWithFlows also returns a digest of the flows that a spec and its sessions use, each with its
// path from the spec. That is "" if there are none. It is of the very bytes that were parsed.
func parseWithFlows(data []byte, path string, o schema.LoadOptions) ([]*schema.Spec, string, error) {
	dir, _ := filepath.Abs(filepath.Dir(path))
	var lines []string
	o.OnRead = func(file string, data []byte) {
		name, _ := filepath.Rel(dir, file)
		lines = append(lines, fmt.Sprintf("%q %s\n", filepath.ToSlash(name), digest(data)))
	}
	specs, err := schema.ParseAll(data, path, o)
	if lines == nil {
		return specs, "", err
	}
	slices.Sort(lines)
	return specs, digest([]byte(strings.Join(slices.Compact(lines), ""))), err
}

// baselinesDigest covers the baselines in the specs' order, missing ones too. It is "" if they name none.
func baselinesDigest(specs []*schema.Spec) string {
	var list []byte
	for _, spec := range specs {
		var assertions []schema.Assertion
		for _, step := range slices.Concat(spec.Setup, spec.Steps) {
			assertions = append(assertions, step.Assertions...)
		}
		for _, a := range schema.Leaves(append(assertions, spec.Assertions...)...) {
			if a.Baseline != "" {
				list = fmt.Appendln(list, a.BaselineSHA256)
			}
		}
	}
	return digest(list)
}
