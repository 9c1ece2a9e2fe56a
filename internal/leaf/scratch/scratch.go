// Package scratch makes temporary folders that outlive a killed process only until the next run.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// prefix is one that nobody would give to a folder of their own.
const prefix = ".browserproof-tmp-"

// A Folder is locked for as long as its process lives.
type Folder struct {
	Path string
	lock *flock.Flock
}

// New makes a folder, and removes those whose process has ended.
func New() (*Folder, error) {
	removeAbandoned()
	// The path is handed to programs that run in other folders.
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	// Another process may remove a new folder as abandoned before we have locked it.
	for range 10 {
		path, err := os.MkdirTemp(parent, prefix)
		if err != nil {
			return nil, fmt.Errorf("cannot make a temporary folder: %w\nset TMPDIR to a folder that you can write to", err)
		}
		f, err := tryLock(path)
		if f != nil || err != nil && !errors.Is(err, os.ErrNotExist) {
			return f, err
		}
	}
	return nil, errors.New("something keeps removing new folders from " + os.TempDir())
}

// tryLock locks a folder. It returns nil if another process holds the lock.
func tryLock(path string) (*Folder, error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // Windows can lock a file, but not a folder.
		lock = flock.New(filepath.Join(path, "lock"))
	}
	if ok, err := lock.TryLock(); !ok {
		return nil, err
	}
	if _, err := os.Stat(path); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return &Folder{path, lock}, nil
}

func removeAbandoned() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if f, _ := tryLock(filepath.Join(os.TempDir(), entry.Name())); f != nil {
			f.Remove()
		}
	}
}

// Remove removes the folder. What it cannot remove is left to a later run.
func (f *Folder) Remove() {
	err := os.RemoveAll(f.Path)
	_ = f.lock.Close()
	// A killed browser may still be writing its last file, and Windows keeps an open lock.
	for try := 0; err != nil && try < 4; try++ {
		time.Sleep(20 * time.Millisecond)
		err = os.RemoveAll(f.Path)
	}
}
