package sign

import (
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	protocommon "github.com/sigstore/protobuf-specs/gen/pb-go/common/v1"
	"github.com/sigstore/sigstore-go/pkg/bundle"
	"github.com/sigstore/sigstore-go/pkg/fulcio/certificate"
	"github.com/sigstore/sigstore-go/pkg/root"
	"github.com/sigstore/sigstore-go/pkg/verify"
	"github.com/sigstore/sigstore/pkg/signature"

	"browserproof/proof/internal/layout"
)

// A Signature is a statement that a trusted signer made.
type Signature struct {
	Statement
	// Signer is the fingerprint of a key, or the identity of a keyless signer.
	Signer string
	Attested
}

// Verify checks the content of a bundle's file against the trusted keys and authorities.
func Verify(data []byte, keys []*PublicKey, trusted Authorities) (*Signature, *layout.Problem) {
	b, err := decodeBundle(data)
	if err != nil {
		return nil, damagedBundle(err)
	}
	var s Signature
	var result *verify.VerificationResult
	var problem *layout.Problem
	if b.GetVerificationMaterial().GetCertificate() != nil {
		s.Signer, s.Identity, s.Issuer = trusted.Identity, trusted.Identity, trusted.Issuer
		result, problem = checkKeyless(b, trusted)
	} else {
		result, s.Signer, problem = checkKeyed(b, keys)
	}
	if problem != nil {
		return nil, problem
	}
	if s.Statement, err = readStatement(result.Statement); err != nil {
		return nil, damagedBundle(err)
	}
	if err := s.checkTimestamps(b, trusted.TrustedRoot); err != nil {
		return nil, untrusted(err.Error())
	}
	return &s, nil
}

func untrusted(message string) *layout.Problem {
	return &layout.Problem{Code: "untrusted", File: layout.BundleFile, Message: message}
}

func damagedBundle(err error) *layout.Problem {
	return &layout.Problem{Code: "signature", File: layout.BundleFile, Message: fmt.Sprintf("%s cannot be accepted: %v", layout.BundleFile, err)}
}

// checkKeyed uses the bundle's hint only to choose among the trusted keys.
func checkKeyed(b *bundle.Bundle, keys []*PublicKey) (*verify.VerificationResult, string, *layout.Problem) {
	hint := b.GetVerificationMaterial().GetPublicKey().GetHint()
	i := slices.IndexFunc(keys, func(key *PublicKey) bool { return key.hint() == hint })
	if i < 0 {
		return nil, "", unknownKey(hint)
	}
	if len(b.GetVerificationMaterial().GetTlogEntries()) > 0 {
		return nil, "", damagedBundle(errors.New("a log entry was added to a key's signature"))
	}
	if !isPlainlyKeyed(b, keys[i]) {
		return nil, "", damagedBundle(errors.New("it is not as browserproof writes it"))
	}
	result, err := verifyWithKey(b, keys[i])
	if err != nil {
		return nil, "", damagedBundle(errors.New("the signature does not match what it signs"))
	}
	return result, keys[i].Fingerprint(), nil
}

// isPlainlyKeyed finds the edits to a key's bundle that Sigstore lets pass: a name for the
// key beside the signature, a timestamp that is empty, and an ECDSA signature that is not in DER.
func isPlainlyKeyed(b *bundle.Bundle, key *PublicKey) bool {
	if data := b.GetVerificationMaterial().GetTimestampVerificationData(); data != nil {
		isEmpty := func(stamp *protocommon.RFC3161SignedTimestamp) bool { return len(stamp.GetSignedTimestamp()) == 0 }
		if stamps := data.GetRfc3161Timestamps(); len(stamps) == 0 || slices.ContainsFunc(stamps, isEmpty) {
			return false
		}
	}
	for _, s := range b.GetDsseEnvelope().GetSignatures() {
		rest, err := asn1.Unmarshal(s.GetSig(), &struct{ R, S *big.Int }{})
		if s.GetKeyid() != "" || key.algorithm.GetKeyType() == signature.ECDSA && (err != nil || len(rest) > 0) {
			return false
		}
	}
	return true
}

func unknownKey(hint string) *layout.Problem {
	signer := "it is not signed by a trusted key"
	if sum, err := base64.StdEncoding.DecodeString(hint); err == nil && len(sum) > 0 {
		signer = fmt.Sprintf("it names the signer sha256:%x, which is not a trusted key", sum)
	}
	return untrusted(signer + "\nget the public key from the signer, not from the evidence, and pass it with --trust")
}

func verifyWithKey(b *bundle.Bundle, key *PublicKey) (*verify.VerificationResult, error) {
	checker, err := signature.LoadDefaultVerifier(key.key)
	if err != nil {
		return nil, err
	}
	material := root.NewTrustedPublicKeyMaterialFromMapping(map[string]*root.ExpiringKey{
		key.hint(): root.NewExpiringKey(checker, time.Time{}, time.Time{}),
	})
	verifier, err := verify.NewVerifier(material, verify.WithNoObserverTimestamps())
	if err != nil {
		return nil, err
	}
	// Sigstore would match a file to any subject; package check matches each by name.
	return verifier.Verify(b, verify.NewPolicy(verify.WithoutArtifactUnsafe(), verify.WithKey()))
}

func checkKeyless(b *bundle.Bundle, trusted Authorities) (*verify.VerificationResult, *layout.Problem) {
	content, err := b.VerificationContent()
	if err != nil {
		return nil, damagedBundle(err)
	}
	named, err := certificate.SummarizeCertificate(content.Certificate())
	if err != nil {
		return nil, damagedBundle(err)
	}
	if trusted.Identity == "" || named.SubjectAlternativeName != trusted.Identity || named.Issuer != trusted.Issuer {
		return nil, untrusted(fmt.Sprintf(
			"it names the signer %q of the issuer %q, which is not a trusted identity\nif that is whom you expect, pass them with --identity and --issuer",
			named.SubjectAlternativeName, named.Issuer))
	}
	identity, err := verify.NewShortCertificateIdentity(trusted.Issuer, "", trusted.Identity, "")
	if err != nil {
		return nil, damagedBundle(err)
	}
	result, err := verifyCertified(b, trusted.TrustedRoot.material, verify.WithCertificateIdentity(identity))
	if err != nil {
		return nil, damagedBundle(fmt.Errorf("%w\nit was changed, or the trusted root is not that of the Sigstore that signed it", err))
	}
	return result, nil
}

// verifyCertified requires an entry in Rekor, a timestamp from while the
// certificate was valid and, if the root lists a certificate log, its receipt.
func verifyCertified(b *bundle.Bundle, trusted *root.TrustedRoot, who verify.PolicyOption) (*verify.VerificationResult, error) {
	required := []verify.VerifierOption{verify.WithTransparencyLog(1), verify.WithSignedTimestamps(1)}
	if len(trusted.CTLogs()) > 0 {
		required = append(required, verify.WithSignedCertificateTimestamps(1))
	}
	verifier, err := verify.NewVerifier(trusted, required...)
	if err != nil {
		return nil, err
	}
	return verifier.Verify(b, verify.NewPolicy(verify.WithoutArtifactUnsafe(), who))
}
