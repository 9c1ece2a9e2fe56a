package sign

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/sigstore/sigstore-go/pkg/bundle"
	sigstore "github.com/sigstore/sigstore-go/pkg/sign"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

// WithTimestamps returns a signer with the same key that has each signature
// stamped by the RFC 3161 authority at address, which sees only its digest.
// If trusted is not nil, signing fails unless it vouches for the timestamp.
func (s *Signer) WithTimestamps(address string, trusted *TrustedRoot) (*Signer, error) {
	if s.keyless != nil {
		return nil, errors.New("a keyless signature takes its timestamp authority from the signing config")
	}
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the timestamp authority's address is not an http or https URL\nfor example: https://tsa.example.com/api/v1/timestamp")
	}
	return &Signer{keys: s.keys, timestampURL: address, timestampRoot: trusted}, nil
}

func timestampClient(address string) *sigstore.TimestampAuthority {
	return sigstore.NewTimestampAuthority(&sigstore.TimestampAuthorityOptions{URL: address, Retries: retries})
}

// signStamped signs with the key, and adds a timestamp.
func (s *Signer) signStamped(ctx context.Context, content sigstore.Content) (*bundle.Bundle, error) {
	authorities := []*sigstore.TimestampAuthority{timestampClient(s.timestampURL)}
	signed, err := sigstore.Bundle(content, s.keys, sigstore.BundleOptions{Context: ctx, TimestampAuthorities: authorities})
	if err != nil {
		return nil, fmt.Errorf("no timestamp was given: %w\n--timestamp-url takes the whole address of an RFC 3161 service", err)
	}
	b, err := bundle.NewBundle(signed)
	if err != nil {
		return nil, err
	}
	return b, new(Attested).checkTimestamps(b, s.timestampRoot)
}

// checkTimestamps notes the earliest timestamp that trusted vouches for. It
// fails if there are timestamps and it vouches for none.
func (a *Attested) checkTimestamps(b *bundle.Bundle, trusted *TrustedRoot) error {
	if len(b.GetVerificationMaterial().GetTimestampVerificationData().GetRfc3161Timestamps()) == 0 {
		return nil
	}
	if trusted == nil {
		a.TimestampUnchecked = true
		return nil
	}
	stamps, err := verify.VerifySignedTimestampWithThreshold(b, trusted.material, 1)
	if err != nil {
		return errors.New("the timestamp is damaged, or its authority is not in the trusted root\nthe root must hold that authority's whole certificate chain")
	}
	for _, stamp := range stamps {
		if a.AttestedAt.IsZero() || stamp.Time.Before(a.AttestedAt) {
			a.AttestedAt, a.AttestedBy = stamp.Time.UTC(), stamp.URI
		}
	}
	return nil
}
