package sign

import (
	"strings"
	"testing"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"golang.org/x/text/encoding/unicode"
)

func TestKeyFilesAsPeopleSaveThem(t *testing.T) {
	signer, dir := testSigner(), t.TempDir()
	private, public := string(must(cryptoutils.MarshalPrivateKeyToPEM(signer.keys.private))), must(signer.keys.GetPublicKeyPem())
	for _, text := range []string{
		"\ufeff" + private,
		strings.ReplaceAll(private, "\n", "\r\n"),
		strings.TrimSpace(private),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(private)),
		"-----BEGIN EC PARAMETERS-----\nBggqhkjOPQMBBw==\n-----END EC PARAMETERS-----\n" + private,
	} {
		if got, err := LoadSigner(put(dir, "key", text)); err != nil || got.PublicKey().Fingerprint() != signer.PublicKey().Fingerprint() {
			t.Errorf("%q: %v", text, err)
		}
	}
	for text, want := range map[string]string{
		public:           "is a public key",
		private + public: "holds 2 keys",
		"":               "holds no key",
		strings.ReplaceAll(private, "PRIVATE", "ENCRYPTED SIGSTORE PRIVATE"): "is encrypted",
		strings.ReplaceAll(private, "PRIVATE", "OPENSSH PRIVATE"):            "not a key that can sign",
		strings.Repeat(" ", 1<<17):                                           "too large",
	} {
		_, err := LoadSigner(put(dir, "key", text))
		wantError(t, err, want)
	}
	_, err := LoadPublicKey(put(dir, "key", private))
	wantError(t, err, "is a private key")
	_, err = LoadSigner(private)
	wantError(t, err, "in place of a file name")
}
