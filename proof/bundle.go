package proof

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/sign"

	"browserproof/internal/leaf/limits"
)

const bundleType = "application/vnd.dev.sigstore.bundle.v0.3+json"

// attest signs a statement and returns the content of the bundle's file.
func (s *Signer) attest(ctx context.Context, claim statement, configuration string) ([]byte, error) {
	payload, err := claim.encode(configuration)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limits.SigningBudget)
	defer cancel()
	signed, err := s.sign(ctx, &sign.DSSEData{Data: payload, PayloadType: payloadType})
	if err != nil {
		return nil, err
	}
	return encodeBundle(signed)
}

func (s *Signer) sign(ctx context.Context, content sign.Content) (*bundle.Bundle, error) {
	switch {
	case s.keyless != nil:
		return s.keyless.sign(ctx, content)
	case s.timestampURL != "":
		return s.signStamped(ctx, content)
	}
	signed, err := sign.Bundle(content, s.keys, sign.BundleOptions{Context: ctx})
	return &bundle.Bundle{Bundle: signed}, err
}

// encodeBundle gives a bundle one spelling, with sorted keys and no spaces. The
// file cannot hold its own digest, so this is how an edit to it shows.
func encodeBundle(b *bundle.Bundle) ([]byte, error) {
	data, err := b.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

func decodeBundle(data []byte) (*bundle.Bundle, error) {
	b := &bundle.Bundle{}
	if err := b.UnmarshalJSON(data); err != nil {
		return nil, errors.New("it is not a Sigstore bundle")
	}
	again, err := encodeBundle(b)
	if err != nil || !bytes.Equal(again, data) || b.GetMediaType() != bundleType {
		return nil, errors.New("it is not as browserproof writes it")
	}
	return b, nil
}

// unverifiedStatement returns what a bundle says, whoever says it.
func unverifiedStatement(data []byte) (statement, error) {
	b := &bundle.Bundle{}
	if err := b.UnmarshalJSON(data); err != nil {
		return statement{}, err
	}
	envelope, err := b.Envelope()
	if err != nil {
		return statement{}, err
	}
	whole, err := envelope.Statement()
	if err != nil {
		return statement{}, err
	}
	return readStatement(whole)
}
