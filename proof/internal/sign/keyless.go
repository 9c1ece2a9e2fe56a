package sign

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	protobundle "github.com/sigstore/protobuf-specs/gen/pb-go/bundle/v1"
	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/root"
	sigstore "github.com/sigstore/sigstore-go/pkg/sign"
	"github.com/sigstore/sigstore-go/pkg/verify"
)

// retries is how often a service that is busy or failing is asked again.
const retries = 2

// KeylessOptions say who signs, and with which Sigstore.
type KeylessOptions struct {
	// Token returns an OpenID Connect identity token. It is called for each
	// signature, possibly from several goroutines.
	Token func(context.Context) (string, error)
	// SigningConfig and TrustedRoot are the files that describe a Sigstore.
	// With neither, it is the public one.
	SigningConfig, TrustedRoot string
}

// KeylessSigner returns a signer that signs as the holder of an identity token.
func KeylessSigner(options KeylessOptions) (*Signer, error) {
	k := &keyless{token: options.Token}
	switch {
	case options.Token == nil:
		return nil, errors.New("keyless signing needs an identity token")
	case options.SigningConfig == "" && options.TrustedRoot == "":
		return &Signer{keyless: k}, nil
	case options.SigningConfig == "" || options.TrustedRoot == "":
		return nil, errors.New("a Sigstore is described by two files\ngive both --signing-config and --trusted-root, or neither for public Sigstore")
	}
	config, err := loadTrustFile(options.SigningConfig, "signing-config", root.NewSigningConfigFromJSON)
	if err != nil {
		return nil, err
	}
	trusted, err := LoadTrustedRoot(options.TrustedRoot)
	if err != nil {
		return nil, err
	}
	if k.services, err = chooseServices(config, trusted.material); err != nil {
		return nil, fmt.Errorf("%s: %w", options.SigningConfig, err)
	}
	return &Signer{keyless: k}, nil
}

type keyless struct {
	token func(context.Context) (string, error)

	mu       sync.Mutex
	services *services
	// identity is the name in the latest certificate.
	identity string
}

// Name returns the fingerprint of the signer's key, or the identity of a keyless signer. That is ""
// before its first signature, since the certificate authority works it out from the token.
func (s *Signer) Name() string {
	if s.keyless == nil {
		return s.PublicKey().Fingerprint()
	}
	s.keyless.mu.Lock()
	defer s.keyless.mu.Unlock()
	return s.keyless.identity
}

// services are the servers of one Sigstore.
type services struct {
	fulcio           root.Service
	logs, timestamps []root.Service
	trusted          *root.TrustedRoot
}

func chooseServices(config *root.SigningConfig, trusted *root.TrustedRoot) (s *services, err error) {
	lacks := func(what string) (*services, error) {
		return nil, fmt.Errorf("no %s can be used: %w\nkeyless signing needs Fulcio, Rekor and a timestamp authority", what, err)
	}
	s, now := &services{trusted: trusted}, time.Now()
	if s.fulcio, err = root.SelectService(config.FulcioCertificateAuthorityURLs(), sigstore.FulcioAPIVersions, now); err != nil {
		return lacks("Fulcio")
	}
	if s.logs, err = root.SelectServices(config.RekorLogURLs(), config.RekorLogURLsConfig(), sigstore.RekorAPIVersions, now); err != nil {
		return lacks("Rekor")
	}
	s.timestamps, err = root.SelectServices(config.TimestampAuthorityURLs(), config.TimestampAuthorityURLsConfig(), sigstore.TimestampAuthorityAPIVersions, now)
	if err != nil {
		return lacks("timestamp authority")
	}
	return s, nil
}

// locate fetches the public services once, unless others were named.
func (k *keyless) locate(ctx context.Context) (*services, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.services != nil {
		return k.services, nil
	}
	repository, err := publicRepository(ctx)
	if err != nil {
		return nil, err
	}
	config, configErr := root.GetSigningConfig(repository)
	trusted, rootErr := root.GetTrustedRoot(repository)
	if err := errors.Join(configErr, rootErr); err != nil {
		return nil, cannotFetch(err)
	}
	k.services, err = chooseServices(config, trusted)
	return k.services, err
}

// sign uses a new key, token and certificate, so that nothing expires in a long suite.
func (k *keyless) sign(ctx context.Context, content sigstore.Content) (*bundle.Bundle, error) {
	s, err := k.locate(ctx)
	if err != nil {
		return nil, err
	}
	token, err := k.token(ctx)
	if err != nil {
		return nil, err
	}
	keys, err := sigstore.NewEphemeralKeypair(nil)
	if err != nil {
		return nil, err
	}
	signed, err := sigstore.Bundle(content, keys, s.options(ctx, token))
	if err != nil {
		return nil, err
	}
	b, err := bundle.NewBundle(signed)
	if err != nil {
		return nil, err
	}
	result, err := verifyCertified(b, s.trusted, verify.WithoutIdentitiesUnsafe())
	if err != nil {
		return nil, fmt.Errorf("the new signature would not verify: %w\nthe trusted root must describe the services of the signing config", err)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.identity = result.Signature.Certificate.SubjectAlternativeName
	return b, nil
}

// options makes new clients, since Rekor's cannot be shared between goroutines.
func (s *services) options(ctx context.Context, token string) sigstore.BundleOptions {
	fulcio := sigstore.NewFulcio(&sigstore.FulcioOptions{BaseURL: s.fulcio.URL, Retries: retries})
	options := sigstore.BundleOptions{
		Context:                    ctx,
		CertificateProvider:        tokenHidingFulcio{fulcio},
		CertificateProviderOptions: &sigstore.CertificateProviderOptions{IDToken: token},
	}
	for _, authority := range s.timestamps {
		options.TimestampAuthorities = append(options.TimestampAuthorities, timestampClient(authority.URL))
	}
	for _, log := range s.logs {
		rekor := sigstore.NewRekor(&sigstore.RekorOptions{BaseURL: log.URL, Version: log.MajorAPIVersion, Retries: retries})
		options.TransparencyLogs = append(options.TransparencyLogs, panicSafeRekor{rekor})
	}
	return options
}

// tokenHidingFulcio keeps the identity token out of errors, because they go into the
// report.
type tokenHidingFulcio struct{ client *sigstore.Fulcio }

func (f tokenHidingFulcio) GetCertificate(ctx context.Context, keys sigstore.Keypair, options *sigstore.CertificateProviderOptions) ([]byte, error) {
	certificate, err := f.client.GetCertificate(ctx, keys, options)
	if err == nil {
		return certificate, nil
	}
	cause := strings.TrimSpace(err.Error())
	if options.IDToken != "" {
		cause = strings.ReplaceAll(cause, options.IDToken, "[token]")
	}
	return nil, fmt.Errorf("no certificate was issued: %s\nFulcio must be reachable and know the token's issuer; the token must be unexpired, with the audience \"sigstore\"", cause)
}

// panicSafeRekor turns a panic into an error. sigstore-go panics when a version 1
// Rekor answers without an ETag.
type panicSafeRekor struct{ client *sigstore.Rekor }

func (r panicSafeRekor) GetTransparencyLogEntry(ctx context.Context, certificate []byte, b *protobundle.Bundle) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the answer of Rekor is incomplete\na proxy may have removed its ETag header")
		}
	}()
	return r.client.GetTransparencyLogEntry(ctx, certificate, b)
}
