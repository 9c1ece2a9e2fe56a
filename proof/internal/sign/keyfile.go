package sign

import (
	"cmp"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"browserproof/internal/leaf/limits"
)

const makeKeyHint = "make one with: browserproof key --new key.pem"

// LoadSigner reads a private key in PEM form, from the file ref or from env://NAME.
func LoadSigner(ref string) (*Signer, error) {
	block, err := readKey(ref)
	switch {
	case err != nil:
		return nil, err
	case strings.HasSuffix(block.Type, "PUBLIC KEY"):
		return nil, fmt.Errorf("%s is a public key, which cannot sign\n--key takes the private key; the public one is for verify --trust", ref)
	}
	var signer *Signer
	password := cmp.Or(os.Getenv("BROWSERPROOF_KEY_PASSWORD"), os.Getenv("COSIGN_PASSWORD"))
	key, err := cryptoutils.UnmarshalPEMToPrivateKey(pem.EncodeToMemory(block), cryptoutils.StaticPasswordFunc([]byte(password)))
	if err != nil && (strings.HasPrefix(block.Type, "ENCRYPTED") || block.Headers["DEK-Info"] != "") {
		return nil, cannotDecrypt(ref, password)
	}
	if err == nil {
		signer, err = NewSigner(key)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a key that can sign proofs: %w\n%s", ref, err, makeKeyHint)
	}
	return signer, nil
}

func cannotDecrypt(ref, password string) error {
	const where = "the password is read from BROWSERPROOF_KEY_PASSWORD or else COSIGN_PASSWORD"
	switch {
	case password == "":
		return fmt.Errorf("%s is encrypted, and no password is set\n%s", ref, where)
	case password != strings.TrimSpace(password):
		return fmt.Errorf("the password does not open %s, and it starts or ends with a space or a line break\n%s", ref, where)
	}
	return fmt.Errorf("the password does not open %s\n%s", ref, where)
}

// LoadPublicKey reads a public key in PEM form, from the file ref or from env://NAME.
func LoadPublicKey(ref string) (*PublicKey, error) {
	block, err := readKey(ref)
	switch {
	case err != nil:
		return nil, err
	case strings.HasSuffix(block.Type, "PRIVATE KEY"):
		return nil, fmt.Errorf("%s is a private key, which only its owner should have\n--trust takes the public key; get it with: browserproof key --key KEY", ref)
	}
	var public *PublicKey
	key, err := cryptoutils.UnmarshalPEMToPublicKey(pem.EncodeToMemory(block))
	if err == nil {
		public, err = newPublicKey(key)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a key that can verify proofs: %w\nask the signer for the public key, in PEM form", ref, err)
	}
	return public, nil
}

// readText reads a text file as an editor or a shell may have saved it.
func readText(name string, limit int) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if len(text) > limit {
		return nil, fmt.Errorf("%s is too large: the limit is %d KiB", name, limit>>10)
	}
	return text, err
}

func keyText(ref string) ([]byte, error) {
	variable, inEnvironment := strings.CutPrefix(ref, "env://")
	if !inEnvironment {
		return readText(ref, limits.KeyBytes)
	}
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return nil, fmt.Errorf("the variable %s is unset or empty\nCI systems withhold secrets from pull requests of forks", variable)
	}
	return []byte(text), nil
}

// readKey returns the one key in a PEM file or variable. Its errors never quote a key.
func readKey(name string) (*pem.Block, error) {
	if strings.Contains(name, "-----BEGIN") {
		return nil, errors.New("a key's text was given in place of a file name\nname its file, or the variable that holds it as env://NAME")
	}
	text, err := keyText(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the key: %w", err)
	}
	var keys []*pem.Block
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if strings.HasSuffix(block.Type, " KEY") {
			keys = append(keys, block)
		}
	}
	switch len(keys) {
	case 0:
		return nil, fmt.Errorf("%s holds no key in PEM form\na key has several lines, from -----BEGIN … KEY----- to -----END … KEY-----; keep its line breaks", name)
	case 1:
		return keys[0], nil
	}
	return nil, fmt.Errorf("%s holds %d keys\nput each in a file of its own", name, len(keys))
}
