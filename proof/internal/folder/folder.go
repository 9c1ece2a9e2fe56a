// Package folder writes an evidence folder. It replaces the proof that was there
// before, and never touches a file that belongs to the user.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

const (
	// journalFile lists, one to a line, the files of a run that has not finished.
	journalFile = ".browserproof-unfinished"
	// scratchFile holds a file's content until it is whole.
	scratchFile = ".browserproof-scratch"
)

// A Folder is an evidence folder that one run is writing. Its methods may be
// called from several goroutines.
type Folder struct {
	dir  string
	root *os.Root
	lock *flock.Flock

	mu      sync.Mutex
	written layout.Digests
	suite   bool
	sealed  bool
	closed  bool
}

// Begin locks dir for this run, and removes the proof that it holds.
func Begin(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, unwritable(dir, err)
	}
	lock, err := lockFolder(dir)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errors.Join(unwritable(dir, err), lock.Close())
	}
	f := &Folder{dir: dir, root: root, lock: lock, written: layout.Digests{}}
	if err := f.removeEarlier(); err != nil {
		return nil, errors.Join(err, root.Close(), lock.Close())
	}
	return f, nil
}

func unwritable(dir string, err error) error {
	return fmt.Errorf("cannot write evidence to %s: %w\nname a folder that you can write to with -o", dir, err)
}

// lockFolder takes a lock that ends with the process and leaves nothing in dir.
func lockFolder(dir string) (*flock.Flock, error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if runtime.GOOS == "windows" { // Windows can lock a file, but not a folder.
		absolute, err := filepath.Abs(dir)
		if err == nil {
			absolute, err = filepath.EvalSymlinks(absolute)
		}
		if err != nil {
			return nil, unwritable(dir, err)
		}
		lock = flock.New(filepath.Join(os.TempDir(), "browserproof-"+layout.DigestOf([]byte(strings.ToLower(absolute)))+".lock"))
	}
	switch ok, err := lock.TryLock(); {
	case err != nil:
		return nil, unwritable(dir, err)
	case !ok:
		return nil, fmt.Errorf("another run is writing evidence to %s\nwait for it to end, or name another folder with -o", dir)
	}
	return lock, nil
}

// Write stores one file of the proof, whole or not at all, and replaces what an
// earlier call stored under that name. The name is report.json, report.html,
// final.png, card.png, replay.json, agent-output.txt, a suite's summary.json or index.html, or pictures/NAME.png with a NAME of ASCII letters,
// digits, dots, hyphens and underscores.
func (f *Folder) Write(name string, data []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, again := f.written[name]
	switch {
	case !layout.IsEvidenceName(name) || name == layout.BundleFile:
		return fmt.Errorf("%q cannot be written as a file of a proof", name)
	case !again && len(f.written) >= limits.EvidenceFiles:
		return fmt.Errorf("a proof holds at most %d files\ntake fewer pictures, or split the spec", limits.EvidenceFiles)
	case len(data) > limits.EvidenceFileBytes:
		return fmt.Errorf("%s is larger than the limit of %d MiB\ntake fewer pictures, or split the spec", name, limits.EvidenceFileBytes>>20)
	}
	return f.store(name, data)
}

func (f *Folder) store(name string, data []byte) error {
	if f.sealed || f.closed {
		return fmt.Errorf("cannot write %s: the proof in %s is finished", name, f.dir)
	}
	if _, again := f.written[name]; !again {
		if err := f.checkFree(name); err != nil {
			return err
		}
		if err := f.addToJournal(name); err != nil {
			return unwritable(f.dir, err)
		}
	}
	if err := f.writeAtomically(name, data); err != nil {
		return unwritable(f.dir, err)
	}
	f.written[name] = layout.DigestOf(data)
	return nil
}

// writeAtomically writes a file whole or not at all. It does not sync, because a file
// that a power cut damages fails verification anyway.
func (f *Folder) writeAtomically(name string, data []byte) error {
	if err := f.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	if err := f.remove(scratchFile); err != nil {
		return err
	}
	if err := f.root.WriteFile(scratchFile, data, 0o666); err != nil {
		return err
	}
	return f.root.Rename(scratchFile, name)
}

func (f *Folder) remove(name string) error {
	if err := f.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Seal signs every file that was written, and ends the writing. The report is
// the one in report.json; Seal refuses if a file that it needs is absent or has
// another digest. If Seal fails or is never called, the files stay, unsigned.
func (f *Folder) Seal(ctx context.Context, report *schema.Report, signer *sign.Signer) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if problems := layout.CheckComplete(report, f.written); len(problems) > 0 {
		return fmt.Errorf("cannot sign the proof: %s", problems[0].Message)
	}
	return f.seal(ctx, layout.ResultOf(report), layout.ReportFile, signer)
}

func (f *Folder) seal(ctx context.Context, result, configuration string, signer *sign.Signer) error {
	if signer == nil {
		return errors.New("cannot sign the proof without a key")
	}
	bundle, err := sign.Attest(ctx, signer, sign.Statement{Files: f.written, Result: result}, configuration)
	if err != nil {
		return fmt.Errorf("cannot sign the proof: %w", err)
	}
	if err := f.store(layout.BundleFile, bundle); err != nil {
		return err
	}
	f.sealed = true
	return f.remove(journalFile)
}

// Close frees the folder for other runs. It may be called more than once.
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil
	}
	f.closed = true
	var err error
	if !f.sealed {
		err = f.dropJournal()
	}
	return errors.Join(err, f.remove(scratchFile), f.root.Close(), f.lock.Close())
}
