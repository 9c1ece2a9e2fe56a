package proof

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A suite's folder has a signed summary and its index, and under proofs/ a folder for each proof.
const (
	summaryFile = "summary.json"
	indexFile   = "index.html"
	proofsDir   = "proofs"
)

var memberName = regexp.MustCompile(`^` + proofsDir + `/[\w-]+$`)

// BeginSuite is [Begin] for a suite. Each proof is begun by itself, in a folder
// proofs/NAME with a NAME of ASCII letters, digits, hyphens and underscores.
// Then summary.json and index.html are written, and [Folder.SealSuite] signs them.
func BeginSuite(dir string) (*Folder, error) {
	f, err := Begin(dir)
	if err != nil {
		return nil, err
	}
	// In the journal, the summary tells the next run that the proofs are this one's.
	if err = errors.Join(f.checkFree(summaryFile), f.checkFree(indexFile)); err == nil {
		err, f.suite = f.record(summaryFile), true
	}
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// SealSuite is [Folder.Seal] for a suite, whose summary names each proof by digest.
func (f *Folder) SealSuite(ctx context.Context, summary *schema.Summary, signer *Signer) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.written[summaryFile] == "" || f.written[indexFile] == "" {
		return errors.New("cannot sign the suite before its summary and index are written")
	}
	return f.seal(ctx, suiteResult(summary), summaryFile, signer)
}

func suiteResult(summary *schema.Summary) string {
	if summary.Passed {
		return "PASSED"
	}
	return "FAILED"
}

// Digests returns the SHA-256 of report.json and of the signature, as a summary names a proof. One not written is "".
func (f *Folder) Digests() (report, bundle string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.written[reportFile], f.written[bundleFile]
}

// Adopt copies the proofs of an authentic suite into the suite being written.
func (f *Folder) Adopt(v *Verification) error {
	if !v.Authentic || v.Summary == nil {
		return errors.New("it is not an authentic suite")
	}
	from, closer, err := openProof(v.path)
	if err != nil {
		return err
	}
	defer func() { _ = closer.Close() }()
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, name := range v.Files {
		if !strings.HasPrefix(name, proofsDir+"/") {
			continue
		}
		data, err := readFile(from, name, v.signed[name])
		if err != nil {
			return err
		}
		if err := errors.Join(f.checkFree(name), f.replace(name, data)); err != nil {
			return unwritable(f.dir, err)
		}
	}
	return nil
}

// namedBySummary tells a suite's summary from another tool's summary.json.
func (f *Folder) namedBySummary() []string {
	if _, ok := summaryIn(f.root.FS()); !ok {
		return nil
	}
	return []string{bundleFile, summaryFile, indexFile}
}

func summaryIn(folder fs.FS) (summary *schema.Summary, ok bool) {
	data, err := readFile(folder, summaryFile, "")
	ok = err == nil && json.Unmarshal(data, &summary) == nil && summary != nil && summary.FormatVersion > 0 && summary.Plan.SHA256 != ""
	return summary, ok
}

// removeMembers removes the proofs of an earlier suite, and leaves whatever else is among them.
func (f *Folder) removeMembers() {
	if info, err := f.root.Lstat(proofsDir); err != nil || !info.IsDir() {
		return
	}
	entries, _ := fs.ReadDir(f.root.FS(), proofsDir)
	for _, entry := range entries {
		if name := path.Join(proofsDir, entry.Name()); entry.IsDir() && memberName.MatchString(name) {
			_ = Remove(filepath.Join(f.dir, name)) // one that is in use or not ours stays
		}
	}
	_ = f.root.Remove(proofsDir)
}

// Finished returns when the proof or suite in dir was finished, and false if dir holds neither. It verifies nothing.
func Finished(dir string) (time.Time, bool) {
	if summary, ok := summaryIn(os.DirFS(dir)); ok {
		return summary.FinishedAt, !summary.FinishedAt.IsZero()
	}
	var report schema.Report
	data, err := readFile(os.DirFS(dir), reportFile, "")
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

// members returns the folders of a summary's proofs.
func members(summary *schema.Summary) (dirs []string, err error) {
	for _, entry := range summary.Specs {
		for _, attempt := range entry.Attempts {
			if attempt.Dir != "" && !memberName.MatchString(attempt.Dir) {
				return nil, fmt.Errorf("%q cannot be the folder of a proof", attempt.Dir)
			} else if attempt.Dir != "" {
				dirs = append(dirs, attempt.Dir)
			}
		}
	}
	if slices.Sort(dirs); len(slices.Compact(slices.Clone(dirs))) != len(dirs) || len(dirs) > limits.SuiteProofs {
		return nil, errors.New("it names a proof twice, or too many proofs")
	}
	return dirs, nil
}
