package proof

import (
	"context"

	"browserproof/proof/internal/sign"
)

// A Signer signs proofs, with a key or keyless. Several goroutines may share one.
type Signer = sign.Signer

// A PublicKey verifies the proofs of one signer.
type PublicKey = sign.PublicKey

// KeylessOptions say who signs, and with which Sigstore.
type KeylessOptions = sign.KeylessOptions

// A TrustedRoot lists certificate authorities, logs and timestamp authorities.
type TrustedRoot = sign.TrustedRoot

// DefaultSigner returns the user's own key, browserproof/key.pem in
// [os.UserConfigDir], and makes it on first use. Its public key is key.pub beside it.
func DefaultSigner() (*Signer, error) { return sign.DefaultSigner() }

// LoadSigner reads an ECDSA, Ed25519 or RSA private key in PEM form, from the
// file ref or, if ref is env://NAME, from that variable. The password of an
// encrypted key is in BROWSERPROOF_KEY_PASSWORD or else COSIGN_PASSWORD.
func LoadSigner(ref string) (*Signer, error) { return sign.LoadSigner(ref) }

// KeylessSigner returns a signer that signs as the holder of a token. Each
// signature puts that identity into the Sigstore's logs for good. Nothing is
// contacted before the first signature.
func KeylessSigner(options KeylessOptions) (*Signer, error) { return sign.KeylessSigner(options) }

// CreateKey makes a P-256 key and saves its halves in two new files. It never
// replaces a file. With a password, the private key is encrypted as cosign's are.
func CreateKey(privateFile, publicFile, password string) (*PublicKey, error) {
	return sign.CreateKey(privateFile, publicFile, password)
}

// LoadPublicKey reads a public key in PEM form, from the file ref or from env://NAME.
func LoadPublicKey(ref string) (*PublicKey, error) { return sign.LoadPublicKey(ref) }

// TrustedKeys returns the keys that [Verify] accepts under options: those that are named or,
// if no signer is, the user's default key. It makes no key, so there may be none.
func TrustedKeys(options VerifyOptions) ([]*PublicKey, error) {
	return sign.TrustedKeys(options.Trust, options.Authorities)
}

// LoadTrustedRoot reads a file in Sigstore's trusted-root format.
func LoadTrustedRoot(name string) (*TrustedRoot, error) { return sign.LoadTrustedRoot(name) }

// FetchTrustedRoot downloads the trusted root of public Sigstore.
func FetchTrustedRoot(ctx context.Context) (*TrustedRoot, error) { return sign.FetchTrustedRoot(ctx) }
