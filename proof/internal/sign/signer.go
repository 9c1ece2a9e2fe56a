// Package sign makes and checks the signature of a proof, and keeps the keys.
// It is the only package that knows Sigstore.
package sign

import (
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"

	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"github.com/sigstore/sigstore/pkg/signature"
)

// A Signer signs proofs, with a key or keyless. Several goroutines may share one.
type Signer struct {
	keys          keypair
	timestampURL  string
	timestampRoot *TrustedRoot
	// keyless, if it is set, stands in for all the above.
	keyless *keyless
}

// PublicKey returns the key that verifies what s signs, or nil for a keyless signer.
func (s *Signer) PublicKey() *PublicKey { return s.keys.public }

// A PublicKey verifies the proofs of one signer.
type PublicKey struct {
	key       crypto.PublicKey
	algorithm signature.AlgorithmDetails
	der       []byte
	sum       [sha256.Size]byte
}

// Fingerprint returns "sha256:" and the hexadecimal digest of the key in PKIX DER form.
func (k *PublicKey) Fingerprint() string { return fmt.Sprintf("sha256:%x", k.sum) }

// PEM returns the key as [LoadPublicKey] reads it.
func (k *PublicKey) PEM() string {
	return string(cryptoutils.PEMEncode(cryptoutils.PublicKeyPEMType, k.der))
}

// hint is the fingerprint as Sigstore's bundles spell it.
func (k *PublicKey) hint() string { return base64.StdEncoding.EncodeToString(k.sum[:]) }

func newPublicKey(key crypto.PublicKey) (*PublicKey, error) {
	algorithm, err := signature.GetDefaultAlgorithmDetails(key)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalPKIXPublicKey(key)
	if err != nil {
		return nil, err
	}
	return &PublicKey{key, algorithm, der, sha256.Sum256(der)}, nil
}

// NewSigner returns a signer for an ECDSA, Ed25519 or RSA private key.
func NewSigner(key crypto.PrivateKey) (*Signer, error) {
	private, ok := key.(crypto.Signer)
	if !ok {
		return nil, fmt.Errorf("a %T cannot sign", key)
	}
	public, err := newPublicKey(private.Public())
	if err != nil {
		return nil, err
	}
	return &Signer{keys: keypair{private, public}}, nil
}

// keypair implements sigstore-go's Keypair for a stored key. The library has an
// implementation only for throwaway keys.
type keypair struct {
	private crypto.Signer
	public  *PublicKey
}

func (k keypair) GetHashAlgorithm() protocommon.HashAlgorithm {
	return k.public.algorithm.GetProtoHashType()
}

func (k keypair) GetSigningAlgorithm() protocommon.PublicKeyDetails {
	return k.public.algorithm.GetSignatureAlgorithm()
}

func (k keypair) GetHint() []byte { return []byte(k.public.hint()) }

func (k keypair) GetKeyAlgorithm() string {
	return map[signature.PublicKeyType]string{
		signature.ECDSA: "ECDSA", signature.RSA: "RSA", signature.ED25519: "ED25519",
	}[k.public.algorithm.GetKeyType()]
}

func (k keypair) GetPublicKey() crypto.PublicKey { return k.public.key }

func (k keypair) GetPublicKeyPem() (string, error) { return k.public.PEM(), nil }

// SignData returns the signature, and the digest that was signed. Ed25519 signs the data itself.
func (k keypair) SignData(_ context.Context, data []byte) (sig, signed []byte, err error) {
	hash := k.public.algorithm.GetHashType()
	if hash != 0 {
		h := hash.New()
		h.Write(data)
		data = h.Sum(nil)
	}
	sig, err = k.private.Sign(rand.Reader, data, hash)
	return sig, data, err
}
