package sign

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/tuf"
	"github.com/theupdateframework/go-tuf/v2/metadata/fetcher"

	"browserproof/internal/leaf/limits"
)

// Authorities name the third parties whose word is taken in verifying.
type Authorities struct {
	// Identity and Issuer accept the keyless proofs of one signer. Both must
	// match exactly, and they need a TrustedRoot.
	Identity, Issuer string
	// TrustedRoot vouches for identities and timestamps.
	TrustedRoot *TrustedRoot
}

// Attested is what trusted third parties say of a signature.
type Attested struct {
	// Identity and Issuer name the signer of a keyless proof, whose
	// verification also has the identity as its Signer.
	Identity string `json:"identity,omitempty"`
	Issuer   string `json:"issuer,omitempty"`
	// AttestedAt is when a trusted timestamp authority saw the signature. If it is
	// zero, the only times are the report's, which are the signer's word. Anyone
	// can have an old signature stamped anew, so it never shows that a proof is fresh.
	AttestedAt time.Time `json:"attestedAt,omitzero"`
	// AttestedBy is that authority's address in the trusted root.
	AttestedBy string `json:"attestedBy,omitempty"`
	// TimestampUnchecked is true if there is a timestamp, and no trusted root to check it.
	TimestampUnchecked bool `json:"timestampUnchecked,omitempty"`
}

// A TrustedRoot lists certificate authorities, logs and timestamp authorities.
type TrustedRoot struct{ material *root.TrustedRoot }

// LoadTrustedRoot reads a file in Sigstore's trusted-root format.
func LoadTrustedRoot(name string) (*TrustedRoot, error) {
	material, err := loadTrustFile(name, "trusted-root", root.NewTrustedRootFromJSON)
	if err != nil {
		return nil, err
	}
	return &TrustedRoot{material}, nil
}

func loadTrustFile[T any](name, kind string, parse func([]byte) (*T, error)) (*T, error) {
	text, err := readText(name, limits.TrustFileBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read the %s file: %w", kind, err)
	}
	value, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s is not a %s file: %w\nmake one with: cosign %[2]s create", name, kind, err)
	}
	return value, nil
}

// FetchTrustedRoot downloads the trusted root of public Sigstore.
func FetchTrustedRoot(ctx context.Context) (*TrustedRoot, error) {
	repository, err := publicRepository(ctx)
	if err != nil {
		return nil, err
	}
	material, err := root.GetTrustedRoot(repository)
	if err != nil {
		return nil, cannotFetch(err)
	}
	return &TrustedRoot{material}, nil
}

// publicRepository opens public Sigstore's TUF repository. It keeps no cache,
// which parallel runs would have to share.
func publicRepository(ctx context.Context) (*tuf.Client, error) {
	download := fetcher.NewDefaultFetcher()
	download.SetHTTPClient(&http.Client{Transport: contextTransport{ctx}, Timeout: limits.SigningBudget})
	repository, err := tuf.New(tuf.DefaultOptions().WithDisableLocalCache().WithFetcher(download))
	if err != nil {
		return nil, cannotFetch(err)
	}
	return repository, nil
}

func cannotFetch(err error) error {
	return fmt.Errorf("cannot fetch public Sigstore's trust files: %w\ncheck the network, or name copies of them", err)
}

// contextTransport cancels requests with a context, for clients that accept none.
type contextTransport struct{ ctx context.Context }

func (t contextTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	return http.DefaultTransport.RoundTrip(r.WithContext(t.ctx))
}

// TrustedKeys returns the keys to verify with: those given or, if the caller names
// no signer at all, the user's default key.
func TrustedKeys(keys []*PublicKey, a Authorities) (_ []*PublicKey, err error) {
	switch {
	case (a.Identity == "") != (a.Issuer == ""):
		err = errors.New("an identity means nothing without its issuer\ngive both --identity and --issuer")
	case a.Identity != "" && a.TrustedRoot == nil:
		err = errors.New("an identity is checked against a trusted root\nname one with --trusted-root, or get public Sigstore's with --fetch-trusted-root")
	case a.Identity == "" && len(keys) == 0:
		keys, err = defaultTrust()
	}
	return keys, err
}
