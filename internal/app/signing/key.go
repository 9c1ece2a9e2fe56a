package signing

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// PasswordVariable holds the password of an encrypted key.
const PasswordVariable = "BROWSERPROOF_KEY_PASSWORD"

// LoadKey loads the private key in a file or env://NAME, or the default key if ref is empty.
func LoadKey(ref string) (*proof.Signer, error) {
	if ref != "" {
		return proof.LoadSigner(ref)
	}
	signer, err := proof.DefaultSigner()
	return signer, fault.CannotCheck.Wrap(err)
}

// NewKey saves a new private key in file, and its public key beside it in publicFile.
func NewKey(file string, encrypt bool) (public *proof.PublicKey, publicFile string, err error) {
	ending := filepath.Ext(file)
	if strings.EqualFold(ending, ".pub") || file == "-" || strings.HasPrefix(file, "env://") {
		return nil, "", errors.New("--new takes the name of a file for the private key\nfor example, --new ci.pem makes ci.pem and ci.pub")
	}
	var password string
	if encrypt {
		if password = os.Getenv(PasswordVariable); password == "" {
			return nil, "", errors.New("--encrypt has no password\nset " + PasswordVariable)
		}
	}
	publicFile = strings.TrimSuffix(file, ending) + ".pub"
	public, err = proof.CreateKey(file, publicFile, password)
	return public, publicFile, err
}
