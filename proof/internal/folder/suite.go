package folder

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"browserproof/proof/internal/check"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// BeginSuite is [Begin] for a suite. Each proof is begun by itself, in a folder
// proofs/NAME with a NAME of ASCII letters, digits, hyphens and underscores.
// Then summary.json and index.html are written, and [Folder.SealSuite] signs them.
func BeginSuite(dir string) (*Folder, error) {
	f, err := Begin(dir)
	if err != nil {
		return nil, err
	}
	// The summary goes into the journal at once. If this run is killed, that tells
	// the next one that the folders under proofs/ are a suite's and may be removed.
	if err = errors.Join(f.checkFree(layout.SummaryFile), f.checkFree(layout.IndexFile)); err == nil {
		err, f.suite = f.addToJournal(layout.SummaryFile), true
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// SealSuite is [Folder.Seal] for a suite, whose summary names each proof by digest.
func (f *Folder) SealSuite(ctx context.Context, summary *schema.Summary, signer *sign.Signer) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.written[layout.SummaryFile] == "" || f.written[layout.IndexFile] == "" {
		return errors.New("cannot sign the suite before its summary and index are written")
	}
	return f.seal(ctx, layout.SuiteResult(summary), layout.SummaryFile, signer)
}

// Digests returns the SHA-256 of report.json and of the signature, as a summary names a proof. One not written is "".
func (f *Folder) Digests() (report, bundle string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.written[layout.ReportFile], f.written[layout.BundleFile]
}

// Adopt copies the proofs of an authentic suite into the suite being written.
func (f *Folder) Adopt(v *check.Verification) error {
	if !v.Authentic || v.Summary == nil {
		return errors.New("it is not an authentic suite")
	}
	from, closer, signed, err := check.Reopen(v)
	if err != nil {
		return err
	}
	defer func() { _ = closer.Close() }()
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, name := range v.Files {
		if !strings.HasPrefix(name, layout.ProofsDir+"/") {
			continue
		}
		data, err := layout.ReadFile(from, name, signed[name])
		if err != nil {
			return err
		}
		if err := errors.Join(f.checkFree(name), f.writeAtomically(name, data)); err != nil {
			return unwritable(f.dir, err)
		}
	}
	return nil
}

// filesInSummary returns a suite's own files, if the folder holds a suite.
func (f *Folder) filesInSummary() []string {
	if _, ok := layout.ReadSummary(f.root.FS()); !ok {
		return nil
	}
	return []string{layout.BundleFile, layout.SummaryFile, layout.IndexFile}
}

// removeSuiteProofs removes the proofs of an earlier suite, and leaves whatever else is among them.
func (f *Folder) removeSuiteProofs() {
	if info, err := f.root.Lstat(layout.ProofsDir); err != nil || !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(f.root.FS(), layout.ProofsDir)
	for _, entry := range entries {
		if name := path.Join(layout.ProofsDir, entry.Name()); entry.IsDir() && layout.ProofDirName.MatchString(name) {
			_ = Remove(filepath.Join(f.dir, name)) // A folder that is in use, or holds no proof, stays.
		}
	}
	_ = f.root.Remove(layout.ProofsDir)
}

// Finished returns when the proof or suite in dir was finished, and false if dir holds neither. It verifies nothing.
func Finished(dir string) (time.Time, bool) {
	if summary, ok := layout.ReadSummary(os.DirFS(dir)); ok {
		return summary.FinishedAt, !summary.FinishedAt.IsZero()
	}
	var report schema.Report
	data, err := layout.ReadFile(os.DirFS(dir), layout.ReportFile, "")
	ok := err == nil && json.Unmarshal(data, &report) == nil && report.FormatVersion > 0 && report.RulesVersion > 0
	return report.FinishedAt, ok && !report.FinishedAt.IsZero()
}

// Remove removes the files of the proof or suite in dir, and then dir if nothing else is in it.
func Remove(dir string) error {
	f, err := Begin(dir)
	if err != nil {
		return err
	}
	if err := f.Close(); err != nil {
		return err
	}
	_ = os.Remove(dir)
	return nil
}
