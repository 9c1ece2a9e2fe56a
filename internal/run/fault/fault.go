// Package fault sorts errors into the few kinds that a caller treats differently.
package fault

import "errors"

// A Kind is a class of errors. Its value is the program's exit code. A Kind is
// also an error by itself, for a failure that has already been explained.
type Kind int

// The kinds. An error that has no kind is taken as [Usage].
const (
	NotProved    Kind = 1
	Usage        Kind = 2
	CannotCheck  Kind = 3
	NotAuthentic Kind = 4
)

func (k Kind) Error() string {
	return map[Kind]string{NotProved: "not proved", Usage: "bad usage", CannotCheck: "could not check", NotAuthentic: "not authentic"}[k]
}

// Wrap gives cause the kind k and leaves its text as it is. It returns nil if cause is nil.
func (k Kind) Wrap(cause error) error {
	if cause == nil {
		return nil
	}
	return &kindError{k, cause}
}

type kindError struct {
	kind  Kind
	cause error
}

func (e *kindError) Error() string   { return e.cause.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.cause} }

// Split returns the outermost kind of err and its cause, which is nil for a bare
// [Kind]. For a nil error it returns 0 and nil.
func Split(err error) (Kind, error) {
	if wrapped, ok := errors.AsType[*kindError](err); ok {
		return wrapped.kind, wrapped.cause
	}
	if kind, ok := errors.AsType[Kind](err); ok || err == nil {
		return kind, nil
	}
	return Usage, err
}
