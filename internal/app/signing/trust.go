package signing

import (
	"context"
	"errors"

	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// Trust says whose proofs are accepted. The zero value accepts only the user's default key.
type Trust struct {
	// Keys are public keys, each a file or env://NAME.
	Keys             []string
	Identity, Issuer string
	// TrustedRoot is a file. FetchRoot downloads that of public Sigstore instead.
	TrustedRoot string
	FetchRoot   bool
}

// Load reads the keys and the trusted root.
func (t Trust) Load(ctx context.Context) (o proof.VerifyOptions, err error) {
	for _, ref := range t.Keys {
		key, err := proof.LoadPublicKey(ref)
		if err != nil {
			return o, err
		}
		o.Trust = append(o.Trust, key)
	}
	o.Identity, o.Issuer = t.Identity, t.Issuer
	switch {
	case !t.FetchRoot:
		o.TrustedRoot, err = loadTrustedRoot(t.TrustedRoot)
		return o, err
	case t.TrustedRoot != "":
		return o, errors.New("--trusted-root and --fetch-trusted-root contradict each other")
	}
	o.TrustedRoot, err = proof.FetchTrustedRoot(ctx)
	return o, fault.CannotCheck.Wrap(err)
}

// loadTrustedRoot returns nil if no file is named.
func loadTrustedRoot(file string) (*proof.TrustedRoot, error) {
	if file == "" {
		return nil, nil
	}
	return proof.LoadTrustedRoot(file)
}
