package sign

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/sigstore/sigstore/pkg/cryptoutils"
)

// CreateKey makes a P-256 key and saves its halves in two new files. It never
// replaces a file. With a password, the private key is encrypted as cosign's are.
func CreateKey(privateFile, publicFile, password string) (*PublicKey, error) {
	text, public, err := generateKey(password)
	if err != nil {
		return nil, err
	}
	if err := createKeyFile(privateFile, text, 0o600); err != nil {
		return nil, err
	}
	if err := createKeyFile(publicFile, []byte(public.PEM()), 0o644); err != nil {
		return nil, errors.Join(err, os.Remove(privateFile))
	}
	return public, nil
}

// generateKey returns a new private key in PEM form, and its public key.
func generateKey(password string) ([]byte, *PublicKey, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	text, errPrivate := encodePrivateKey(key, password)
	public, errPublic := newPublicKey(key.Public())
	return text, public, errors.Join(errPrivate, errPublic)
}

func encodePrivateKey(key crypto.PrivateKey, password string) ([]byte, error) {
	if password == "" {
		return cryptoutils.MarshalPrivateKeyToPEM(key)
	}
	der, err := cryptoutils.MarshalPrivateKeyToEncryptedDER(key, cryptoutils.StaticPasswordFunc([]byte(password)))
	return cryptoutils.PEMEncode(cryptoutils.EncryptedSigstorePrivateKeyPEMType, der), err
}

func createKeyFile(name string, text []byte, mode fs.FileMode) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists, and a key never replaces a file\nchoose another name", name)
	} else if err != nil {
		return fmt.Errorf("cannot save the key: %w", err)
	}
	_, err = file.Write(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return fmt.Errorf("cannot save the key: %w", errors.Join(err, os.Remove(name)))
	}
	return nil
}
