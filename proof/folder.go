package proof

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
	"browserproof/schema"
)

// A Folder is an evidence folder that one run is writing. Its methods may be
// called from several goroutines.
type Folder struct {
	dir  string
	root *os.Root
	lock *flock.Flock

	mu      sync.Mutex
	written digests
	suite   bool
	sealed  bool
	closed  bool
}

// Begin creates dir if need be, reserves it for this run and removes the files
// of the proof that it holds, and no others. It fails at once if another run has
// the folder, if it cannot be written, or if a file that is no part of a proof
// would be overwritten. The caller must call [Folder.Close].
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
	f := &Folder{dir: dir, root: root, lock: lock, written: digests{}}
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
	if runtime.GOOS == "windows" { // which locks only files
		absolute, err := filepath.Abs(dir)
		if err == nil {
			absolute, err = filepath.EvalSymlinks(absolute)
		}
		if err != nil {
			return nil, unwritable(dir, err)
		}
		lock = flock.New(filepath.Join(os.TempDir(), "browserproof-"+digestOf([]byte(strings.ToLower(absolute)))+".lock"))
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
// final.png, card.png, replay.json, a suite's summary.json or index.html, or pictures/NAME.png with a NAME of ASCII letters,
// digits, dots, hyphens and underscores.
func (f *Folder) Write(name string, data []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	_, again := f.written[name]
	switch {
	case !isEvidenceName(name) || name == bundleFile:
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
		if err := f.record(name); err != nil {
			return unwritable(f.dir, err)
		}
	}
	if err := f.replace(name, data); err != nil {
		return unwritable(f.dir, err)
	}
	f.written[name] = digestOf(data)
	return nil
}

// replace does not sync: what a power cut damages fails verification.
func (f *Folder) replace(name string, data []byte) error {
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
func (f *Folder) Seal(ctx context.Context, report *schema.Report, signer *Signer) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if problems := gaps(report, f.written); len(problems) > 0 {
		return fmt.Errorf("cannot sign the proof: %s", problems[0].Message)
	}
	return f.seal(ctx, resultOf(report), reportFile, signer)
}

func (f *Folder) seal(ctx context.Context, result, configuration string, signer *Signer) error {
	if signer == nil {
		return errors.New("cannot sign the proof without a key")
	}
	bundle, err := signer.attest(ctx, statement{files: f.written, result: result}, configuration)
	if err != nil {
		return fmt.Errorf("cannot sign the proof: %w", err)
	}
	if err := f.store(bundleFile, bundle); err != nil {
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
