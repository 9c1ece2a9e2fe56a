package ticket

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"browserproof"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/scratch"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// LoadParcel makes the parcel for the proof at path. It verifies twice: first the
// proof as the user has it, to name what is wrong there, and then a private copy
// of the very bytes to be sent.
func LoadParcel(path string, options proof.VerifyOptions) (*Parcel, error) {
	if _, err := requireAuthentic(path, options); err != nil {
		return nil, err
	}
	var packed limitedBuffer
	if err := proof.Pack(path, &packed); errors.Is(err, proof.ErrDamaged) {
		return nil, fault.NotAuthentic.Wrap(err)
	} else if err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	dir, err := scratch.New()
	if err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	defer dir.Remove()
	private := filepath.Join(dir.Path, "proof.zip")
	if err := os.WriteFile(private, packed, 0o600); err != nil {
		return nil, fault.CannotCheck.Wrap(err)
	}
	v, err := requireAuthentic(private, options)
	if err != nil {
		return nil, err
	}
	if v.Report == nil {
		return nil, errors.New("this is a suite, and publish takes one proof\nname a folder under proofs/")
	}
	parcel, err := NewParcel(packed, v.Report, v.Passed, v.Signer)
	return parcel, fault.CannotCheck.Wrap(err)
}

// requireAuthentic accepts an authentic proof of any verdict, since a failure is worth publishing too.
func requireAuthentic(path string, options proof.VerifyOptions) (*proof.Verification, error) {
	v, err := browserproof.Verify(path, options)
	switch {
	case v == nil:
		return nil, err
	case !v.Authentic:
		return nil, fault.NotAuthentic.Wrap(fmt.Errorf("the proof is not authentic, so nothing was sent\n%w", err))
	}
	return v, nil
}

// A limitedBuffer holds a zip up to the size that can be published.
type limitedBuffer []byte

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if len(*b)+len(data) > limits.TicketZipBytes {
		return 0, fmt.Errorf("the proof is larger than the limit of %d MiB for a ticket\nshare the zip from \"browserproof pack\" another way", limits.TicketZipBytes>>20)
	}
	*b = append(*b, data...)
	return len(data), nil
}
