// Package proof writes, signs and verifies the evidence folder.
//
// A run calls [Begin], and then Write for each file, Seal and Close on the
// [Folder]. Anyone can then check the folder offline with [Verify].
//
// The types here are aliases. Their fields and methods are documented where they are defined.
package proof

import (
	"io"
	"time"

	"browserproof/proof/internal/archive"
	"browserproof/proof/internal/folder"
)

// A Folder is an evidence folder that one run is writing. Several goroutines may share one.
type Folder = folder.Folder

// Begin creates dir if need be, reserves it for this run and removes the files
// of the proof that it holds, and no others. It fails at once if another run has
// the folder, if it cannot be written, or if a file that is no part of a proof
// would be overwritten. The caller must call [Folder.Close].
func Begin(dir string) (*Folder, error) { return folder.Begin(dir) }

// BeginSuite is [Begin] for a suite. Each proof is begun by itself, in a folder
// proofs/NAME with a NAME of ASCII letters, digits, hyphens and underscores.
// Then summary.json and index.html are written, and [Folder.SealSuite] signs them.
func BeginSuite(dir string) (*Folder, error) { return folder.BeginSuite(dir) }

// Finished returns when the proof or suite in dir was finished, and false if dir holds neither. It verifies nothing.
func Finished(dir string) (time.Time, bool) { return folder.Finished(dir) }

// Remove removes the files of the proof or suite in dir, and then dir if nothing else is in it.
func Remove(dir string) error { return folder.Remove(dir) }

// ErrDamaged is wrapped by the error of [Pack] for a proof that is changed or incomplete.
var ErrDamaged = archive.ErrDamaged

// Pack writes the proof in dir, which may itself be a zip, to w as a zip. The
// same proof always gives the same bytes. Files that are no part of the proof
// are left out. Pack does not check who signed, and takes an unsigned proof too.
// After an error, what w has received is to be thrown away.
func Pack(dir string, w io.Writer) error { return archive.Pack(dir, w) }
