package sign

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// DefaultSigner returns the user's own key, and makes it on first use.
func DefaultSigner() (*Signer, error) {
	name, err := defaultKeyFile()
	if err != nil {
		return nil, cannotMakeKey(err)
	}
	if _, err := os.Stat(name); err != nil {
		if err := makeDefaultKey(name); err != nil {
			return nil, cannotMakeKey(err)
		}
	}
	signer, err := LoadSigner(name)
	if err != nil {
		return nil, err
	}
	public := signer.PublicKey().PEM()
	publicFile := filepath.Join(filepath.Dir(name), "key.pub")
	if old, _ := os.ReadFile(publicFile); string(old) != public {
		_ = saveKey(publicFile, []byte(public), 0o644) // A key on a read-only mount still signs.
	}
	return signer, nil
}

func cannotMakeKey(err error) error {
	return fmt.Errorf("cannot make the default signing key: %w\nname a private key with --key, or run with --no-sign", err)
}

func defaultKeyFile() (string, error) {
	config, err := os.UserConfigDir()
	return filepath.Join(config, "browserproof", "key.pem"), err
}

// defaultTrust returns the default key if there is one. It never makes one.
func defaultTrust() ([]*PublicKey, error) {
	name, errConfig := defaultKeyFile()
	if _, errStat := os.Stat(name); errConfig != nil || errStat != nil {
		return nil, nil //nolint:nilerr // With no key, nobody is trusted.
	}
	signer, err := LoadSigner(name)
	if err != nil {
		return nil, err
	}
	return []*PublicKey{signer.PublicKey()}, nil
}

// makeDefaultKey makes the key unless a parallel run has done so.
func makeDefaultKey(name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(filepath.Dir(name), ".key.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if _, err := os.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, _, err := generateKey("")
	if err != nil {
		return err
	}
	return saveKey(name, text, 0o600)
}

// saveKey writes a file whole or not at all. It syncs, because a lost key cannot be
// made again.
func saveKey(name string, text []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(name), ".key-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(text)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
