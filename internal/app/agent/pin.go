package agent

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A ChangeError says that a spec, or a baseline of it, is not the one that was pinned.
type ChangeError struct{ what string }

func (e *ChangeError) Error() string { return e.what + " since the user pinned it with --spec-sha256" }

var pinForm = regexp.MustCompile(`^[0-9a-f]{64}(-[0-9a-f]{64})?$`)

// CheckPin returns an error if pin cannot be what [Load] returns, in either letter case.
func CheckPin(pin string) error {
	if !pinForm.MatchString(strings.ToLower(pin)) {
		return fmt.Errorf("--spec-sha256 %q is not a SHA-256 digest\nget it with: browserproof hook SPEC --print-sha256", pin)
	}
	return nil
}

// Load reads a spec once, and returns it with its pin: the SHA-256 of the file
// and, after a hyphen, one of its baselines, if it names any. If want is not ""
// and the pin is another, the error is a [*ChangeError].
func Load(path, want string, o schema.LoadOptions) (spec *schema.Spec, pin string, err error) {
	wantFile, wantBaselines, _ := strings.Cut(strings.ToLower(want), "-")
	data, err := readSpec(path)
	file := fmt.Sprintf("%x", sha256.Sum256(data))
	switch {
	case err != nil && want != "":
		return nil, "", &ChangeError{"The spec was removed or made unreadable"}
	case err != nil:
		return nil, "", fmt.Errorf("cannot read the spec: %w", err)
	case want != "" && file != wantFile:
		return nil, "", &ChangeError{"The spec was changed"}
	}
	if spec, err = schema.Parse(data, path, o); wantBaselines != "" && schema.HasProblem(err, schema.BadBaseline) {
		return nil, "", &ChangeError{"A baseline of the spec was damaged"}
	} else if err != nil {
		return nil, "", err
	}
	baselines := baselinesDigest(spec)
	switch {
	case want == "" || baselines == wantBaselines:
		return spec, strings.TrimSuffix(file+"-"+baselines, "-"), nil
	case wantBaselines == "":
		return nil, "", errors.New("--spec-sha256 pins the spec but not its baselines\nget the whole pin with: browserproof hook SPEC --print-sha256")
	}
	return nil, "", &ChangeError{"A baseline of the spec was changed or removed"}
}

func readSpec(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limits.SpecBytes+1))
}

// baselinesDigest covers the baselines in the spec's order, missing ones too. It is "" if the spec names none.
func baselinesDigest(spec *schema.Spec) string {
	var assertions []schema.Assertion
	for _, step := range slices.Concat(spec.Setup, spec.Steps) {
		assertions = append(assertions, step.Assertions...)
	}
	var list []byte
	for _, a := range append(assertions, spec.Assertions...) {
		if a.Baseline != "" {
			list = fmt.Appendln(list, a.BaselineSHA256)
		}
	}
	if list == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(list))
}
