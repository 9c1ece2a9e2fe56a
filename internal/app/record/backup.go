package record

import (
	"errors"
	"fmt"
	"os"

	"browserproof/internal/app/draft"
)

// A backup holds the spec so far, in case this process is killed. Its name is none that a search for specs takes.
type backup struct{ spec, path string }

// newBackup also shows, before anyone has recorded anything, that the spec's folder can be written to.
func newBackup(spec string) (backup, error) {
	b := backup{spec, spec + ".recording"}
	err := draft.WriteNewFile(b.path, nil)
	if errors.Is(err, os.ErrExist) {
		err = fmt.Errorf("%s holds an earlier recording\nrename it to %s to keep it, or else remove it", b.path, spec)
	}
	return b, err
}

// write replaces the content without a moment in which there is none.
func (b backup) write(data []byte) error {
	next := fmt.Sprintf("%s.%d", b.path, os.Getpid())
	if err := draft.WriteNewFile(next, data); err != nil {
		return err
	}
	return os.Rename(next, b.path)
}

func (b backup) remove() { _ = os.Remove(b.path) }

// save writes the spec itself, and only then drops the backup.
func (b backup) save(data []byte) error {
	err := draft.WriteNewFile(b.spec, data)
	if err == nil {
		b.remove()
		return nil
	}
	if b.write(data) == nil {
		return fmt.Errorf("%w\nthe recording is in %s", err, b.path)
	}
	return fmt.Errorf("%w\nhere is the recording:\n%s", err, data)
}
