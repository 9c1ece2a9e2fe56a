package sign

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	sigstore "github.com/sigstore/sigstore-go/pkg/sign"

	"browserproof/internal/leaf/limits"
)

const bundleType = "application/vnd.dev.sigstore.bundle.v0.3+json"

// Attest signs a statement and returns the content of the bundle's file. configuration
// names the file that says what was tested.
func Attest(ctx context.Context, s *Signer, claim Statement, configuration string) ([]byte, error) {
	payload, err := claim.encode(configuration)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limits.SigningBudget)
	defer cancel()
	signed, err := s.sign(ctx, &sigstore.DSSEData{Data: payload, PayloadType: payloadType})
	if err != nil {
		return nil, err
	}
	return encodeBundle(signed)
}

func (s *Signer) sign(ctx context.Context, content sigstore.Content) (*bundle.Bundle, error) {
	switch {
	case s.keyless != nil:
		return s.keyless.sign(ctx, content)
	case s.timestampURL != "":
		return s.signStamped(ctx, content)
	}
	signed, err := sigstore.Bundle(content, s.keys, sigstore.BundleOptions{Context: ctx})
	return &bundle.Bundle{Bundle: signed}, err
}

// encodeBundle writes a bundle in a canonical form, with sorted keys and no spaces.
// The bundle cannot sign itself, so an edit to it is detected by encoding it again.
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

// UnverifiedStatement returns the statement in a bundle without checking its
// signature.
func UnverifiedStatement(data []byte) (Statement, error) {
	b := &bundle.Bundle{}
	if err := b.UnmarshalJSON(data); err != nil {
		return Statement{}, err
	}
	envelope, err := b.Envelope()
	if err != nil {
		return Statement{}, err
	}
	whole, err := envelope.Statement()
	if err != nil {
		return Statement{}, err
	}
	return readStatement(whole)
}
