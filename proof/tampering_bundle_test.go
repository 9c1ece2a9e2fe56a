package proof

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sigstore/sigstore/pkg/cryptoutils"

	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
)

func changedBundleBytes(t *testing.T) (cases []tampering) {
	signer := testSigner()
	whole := inMemory("a", signer, t)
	data := whole[layout.BundleFile].Data
	for i := range data {
		cases = append(cases, tampering{name: fmt.Sprint("byte ", i), files: with(whole, layout.BundleFile, flipped(data, i, 1)), trust: signer.PublicKey(), want: refused})
	}
	return cases
}

// withBundleEdit replaces what a pattern matches in the bundle.
func withBundleEdit(files fstest.MapFS, pattern, replacement string) fstest.MapFS {
	return with(files, layout.BundleFile, regexp.MustCompile(pattern).ReplaceAll(files[layout.BundleFile].Data, []byte(replacement)))
}

func signatureIn(files fstest.MapFS) []byte {
	var b struct {
		DSSEEnvelope struct{ Signatures []struct{ Sig []byte } }
	}
	noError(json.Unmarshal(files[layout.BundleFile].Data, &b))
	return b.DSSEEnvelope.Signatures[0].Sig
}

func withSignature(files fstest.MapFS, signature []byte) fstest.MapFS {
	return withBundleEdit(files, `"sig":"[^"]*"`, `"sig":"`+base64.StdEncoding.EncodeToString(signature)+`"`)
}

func editedBundles(t *testing.T) []tampering {
	signer := testSigner()
	whole := inMemory("a", signer, t)
	var numbers struct{ R, S *big.Int }
	must(asn1.Unmarshal(signatureIn(whole), &numbers))
	stamped := func(data string) fstest.MapFS {
		return withBundleEdit(whole, `}}$`, `,"timestampVerificationData":`+data+`}}`)
	}
	// Anyone can add a timestamp, and it counts only with a trusted root.
	cases := []tampering{{name: "a timestamp", files: stamped(`{"rfc3161Timestamps":[{"signedTimestamp":"MAA="}]}`), trust: signer.PublicKey(), want: aPass}}
	for name, files := range map[string]fstest.MapFS{
		"no timestamps":       stamped(`{}`),
		"an empty timestamp":  stamped(`{"rfc3161Timestamps":[{}]}`),
		"a line break":        withBundleEdit(whole, `$`, "\n"),
		"a byte order mark":   withBundleEdit(whole, `^`, "\ufeff"),
		"a field twice":       withBundleEdit(whole, `"mediaType":"[^"]*",`, "$0$0"),
		"another field":       withBundleEdit(whole, `}$`, `,"x":1}`),
		"a key's name":        withBundleEdit(whole, `"sig":`, `"keyid":"x","sig":`),
		"two signatures":      withBundleEdit(whole, `{"sig":"[^"]*"}`, "$0,$0"),
		"no signature":        withBundleEdit(whole, `{"sig":"[^"]*"}`, ""),
		"an older version":    withBundleEdit(whole, `\.v0\.3\+json`, "+json;version=0.3"),
		"a log entry":         withBundleEdit(whole, `}}$`, `,"tlogEntries":[{}]}}`),
		"a false certificate": withBundleEdit(whole, `"publicKey":{[^}]*}`, `"certificate":{"rawBytes":"MAA="}`),
		"bare numbers":        withSignature(whole, slices.Concat(numbers.R.FillBytes(make([]byte, 32)), numbers.S.FillBytes(make([]byte, 32)))),
		"a longer signature":  withSignature(whole, append(signatureIn(whole), 0)),
		"too large":           with(whole, layout.BundleFile, []byte(strings.Repeat(" ", 4<<20+1))),
	} {
		cases = append(cases, tampering{name: name, files: files, trust: signer.PublicKey(), want: refused})
	}
	return cases
}

// otherSigners are those for which Verify and the page answer differently: the page can be
// given no further key or identity, so it says that it cannot check, unless it finds a change.
func otherSigners(t *testing.T) []tampering {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	stranger := must(sign.NewSigner(key))
	strange := inMemory("a", stranger, t)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), EmailAddresses: []string{"ci@shop.test"}}
	certificate := base64.StdEncoding.EncodeToString(must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)))
	keyless := withBundleEdit(strange, `"publicKey":{[^}]*}`, `"certificate":{"rawBytes":"`+certificate+`"}`)

	suite, summary := smallSuite()
	suite = with(suite, "proofs/a/"+layout.BundleFile, attestedLike(t, stranger, suite, "proofs/a/"))
	summary.Specs[0].Attempts[0].BundleSHA256 = layout.DigestOf(suite["proofs/a/"+layout.BundleFile].Data)

	const unknown = "Cannot check: the key is unknown"
	return []tampering{
		{name: "a stranger", files: strange, want: "untrusted", page: unknown},
		{name: "a stranger who adds the key", files: with(strange, "key.pub", []byte(stranger.PublicKey().PEM())), want: "untrusted", page: unknown},
		{name: "a stranger's proof in a suite", files: signedSuite(suite, summary), want: "untrusted", page: unknown},
		{name: "a stranger's proof, changed", files: with(strange, "final.png", []byte("x")), want: "untrusted"},
		{name: "a stranger under a trusted name", files: withBundleEdit(strange, `"hint":"[^"]*"`, regexp.MustCompile(`"hint":"[^"]*"`).FindString(string(suite[layout.BundleFile].Data))), want: "signature"},
		{name: "keyless", files: keyless, want: "untrusted", page: "Cannot check: the proof is keyless"},
		{name: "keyless, by a trusted key", files: keyless, trust: stranger.PublicKey(), want: "untrusted", page: "Cannot check: the proof is keyless"},
		{name: "keyless, changed", files: with(keyless, "final.png", []byte("x")), want: "untrusted"},
		{name: "keyless, with another signature", files: withSignature(keyless, signatureIn(inMemory("b", stranger, t))), want: "untrusted"},
		{name: "nobody", files: inMemory("a", nil, t), want: "unsigned"},
	}
}

// attestedLike returns another signer's bundle for a passed proof in a suite.
func attestedLike(t *testing.T, signer *Signer, suite fstest.MapFS, prefix string) []byte {
	contents := map[string][]byte{}
	for name, file := range suite {
		if name, inside := strings.CutPrefix(name, prefix); inside {
			contents[name] = file.Data
		}
	}
	return attested(t, signer, contents, layout.BundleFile, "PASSED")[layout.BundleFile].Data
}

func kindsOfKey(t *testing.T) (cases []tampering) {
	for name, key := range map[string]crypto.Signer{
		"P-256":    must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)),
		"P-384":    must(ecdsa.GenerateKey(elliptic.P384(), rand.Reader)),
		"P-521":    must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader)),
		"RSA 2048": must(rsa.GenerateKey(rand.Reader, 2048)),
		"RSA 3072": must(rsa.GenerateKey(rand.Reader, 3072)),
		"RSA 4096": must(rsa.GenerateKey(rand.Reader, 4096)),
		"Ed25519":  ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)),
	} {
		signer := must(LoadSigner(put(t.TempDir(), "key.pem", string(must(cryptoutils.MarshalPrivateKeyToPEM(key))))))
		// The numbers in an ECDSA signature have a leading zero in some signatures, and not in others.
		for range 8 {
			cases = append(cases, tampering{name: name, files: inMemory("a", signer, t), trust: signer.PublicKey(), want: aPass})
		}
		forged := withSignature(inMemory("a", signer, t), signatureIn(inMemory("b", signer, t)))
		cases = append(cases, tampering{name: name + " with another signature", files: forged, trust: signer.PublicKey(), want: "signature"})
	}
	return cases
}
