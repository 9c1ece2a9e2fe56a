package browserproof

import (
	"errors"
	"strings"

	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// Verify checks the proof or suite in a folder or zip, offline: that someone
// trusted signed it, that it is unchanged, that it is the one required, and that
// it shows a pass. The zero options trust only the user's default key.
//
// Unlike [proof.Verify], it returns an error for anything but an authentic pass.
// With [ErrNotAuthentic] or [ErrNotProved] it also returns the Verification,
// which has the details. Evidence of a newer release gives [ErrCannotCheck].
func Verify(path string, o proof.VerifyOptions) (*proof.Verification, error) {
	v, err := proof.Verify(path, o)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil, fault.CannotCheck.Wrap(err)
	case err != nil:
		return nil, err
	case !v.Authentic:
		var problems []string
		for _, problem := range v.Problems {
			problems = append(problems, problem.Message)
		}
		return v, fault.NotAuthentic.Wrap(errors.New(strings.Join(problems, "\n")))
	case !v.Passed:
		return v, fault.NotProved.Wrap(errors.New("the evidence is authentic, but it is not a pass"))
	}
	return v, nil
}
