// Package evidence looks after finished evidence on disk: it packs it into zips, and finds what is old.
package evidence

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"browserproof/internal/run/fault"
	"browserproof/proof"
)

// Pack writes the zip of the proof in dir to out, whole or not at all.
func Pack(dir, out string) error {
	if !strings.EqualFold(filepath.Ext(out), ".zip") {
		return fmt.Errorf("%q is not the name of a zip\nend it in .zip, as in proof.zip", out)
	}
	unwritable := func(err error) error {
		return fault.CannotCheck.Wrap(fmt.Errorf("cannot write %s: %w", out, err))
	}
	partial := fmt.Sprintf("%s.%d.part", out, os.Getpid())
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return unwritable(err)
	}
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return unwritable(err)
	}
	defer func() { _ = os.Remove(partial) }()
	err = errors.Join(proof.Pack(dir, file), file.Close())
	var failure *fs.PathError
	switch {
	case errors.Is(err, proof.ErrDamaged):
		return fault.NotAuthentic.Wrap(err)
	case errors.As(err, &failure) && failure.Path == partial:
		return unwritable(failure.Err)
	case err != nil:
		return err
	}
	if err := os.Rename(partial, out); err != nil {
		return unwritable(err)
	}
	return nil
}

// RemoveZip removes the zip of an earlier run, which must not pass for that of the next. path may be "".
func RemoveZip(path string) error {
	if path == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		return fmt.Errorf("--zip %s: end its name in .zip", path)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--zip: %w", err)
	}
	return nil
}
