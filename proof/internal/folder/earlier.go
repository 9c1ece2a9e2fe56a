package folder

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

// removeEarlier removes the proof that the folder holds. The journal names its
// files meanwhile, so that the next run can finish the job if this one is killed.
func (f *Folder) removeEarlier() error {
	if info, err := f.root.Lstat(layout.PicturesDir); err == nil && !info.IsDir() {
		return f.inTheWay(layout.PicturesDir)
	}
	owned := f.earlierFiles()
	for _, name := range layout.TopFiles {
		// Not every run writes a card, a replay, an agent's output or a summary. A user's own file with
		// one of those names is only in the way once this run writes it.
		if !slices.Contains(owned, name) && !slices.Contains([]string{"card.png", "replay.json", layout.OutputFile, layout.IndexFile, layout.SummaryFile}, name) {
			if err := f.checkFree(name); err != nil {
				return err
			}
		}
	}
	if err := f.writeAtomically(journalFile, []byte(strings.Join(owned, "\n"))); err != nil {
		return unwritable(f.dir, err)
	}
	for _, name := range owned {
		if err := f.remove(name); err != nil {
			return unwritable(f.dir, err)
		}
	}
	if slices.Contains(owned, layout.SummaryFile) {
		f.removeSuiteProofs()
	}
	if slices.ContainsFunc(owned, layout.PictureName.MatchString) {
		_ = f.root.Remove(layout.PicturesDir) // It stays if the user has files there.
	}
	if err := f.writeAtomically(journalFile, nil); err != nil {
		return unwritable(f.dir, err)
	}
	return nil
}

// earlierFiles returns the files of the folder's proof, the bundle first.
func (f *Folder) earlierFiles() []string {
	named := slices.Concat(f.filesInBundle(), f.filesInReport(), f.filesInSummary(), strings.Fields(string(f.read(journalFile, limits.BundleBytes))))
	var owned []string
	for _, name := range layout.TopFiles {
		if slices.Contains(named, name) {
			owned = append(owned, name)
		}
	}
	slices.Sort(named)
	for _, name := range slices.Compact(named) {
		if layout.PictureName.MatchString(name) {
			owned = append(owned, name)
		}
	}
	return owned
}

// read returns a file's content, or nil if it cannot be read. A damaged file then
// simply lists no files to remove.
func (f *Folder) read(name string, limit int64) []byte {
	var data bytes.Buffer
	if layout.CopyFile(&data, f.root.FS(), name, limit) != nil {
		return nil
	}
	return data.Bytes()
}

// filesInBundle returns the files that the folder's signature lists. The signature is
// not checked, because an earlier proof is replaced whoever signed it.
func (f *Folder) filesInBundle() []string {
	claimed, err := sign.UnverifiedStatement(f.read(layout.BundleFile, limits.BundleBytes))
	if err != nil || claimed.Files[layout.ReportFile] == "" && claimed.Files[layout.SummaryFile] == "" {
		return nil
	}
	return append(slices.Collect(maps.Keys(claimed.Files)), layout.BundleFile)
}

// filesInReport returns the files that the folder's report lists. Other tools also
// write a report.json, so it looks for two fields that ours and the TypeScript
// BrowserProof's have.
func (f *Folder) filesInReport() []string {
	var report struct {
		FinalURL, ScreenshotSHA256 *string
		ScreenshotPath             string
		Pictures                   []schema.Picture
		Browser                    struct{ Agent struct{ OutputPath string } }
	}
	if json.Unmarshal(f.read(layout.ReportFile, limits.EvidenceFileBytes), &report) != nil || report.FinalURL == nil || report.ScreenshotSHA256 == nil {
		return nil
	}
	names := []string{layout.BundleFile, layout.ReportFile, layout.HTMLFile, filepath.Base(report.ScreenshotPath), report.Browser.Agent.OutputPath}
	for _, picture := range report.Pictures {
		names = append(names, picture.Path)
	}
	return names
}

// checkFree fails if name exists, so that a file of the user's is never overwritten.
func (f *Folder) checkFree(name string) error {
	switch _, err := f.root.Lstat(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return unwritable(f.dir, err)
	}
	return f.inTheWay(name)
}

func (f *Folder) inTheWay(name string) error {
	return fmt.Errorf("%s is in the way, and is no part of an earlier proof\nmove it, or name another folder with -o", filepath.Join(f.dir, name))
}

// addToJournal lists a file before it is written, so that the next run can remove it
// if this one is killed.
func (f *Folder) addToJournal(name string) error {
	journal, err := f.root.OpenFile(journalFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	_, err = journal.WriteString(name + "\n")
	return errors.Join(err, journal.Close())
}

// dropJournal removes the journal of an unsigned proof, unless the next run
// could not find all its files from the report.
func (f *Folder) dropJournal() error {
	named := slices.Concat(f.filesInReport(), f.filesInSummary())
	if _, err := f.root.Lstat(layout.ProofsDir); f.suite && len(named) == 0 && err == nil {
		return nil
	}
	for name := range f.written {
		if !slices.Contains(named, name) {
			return nil
		}
	}
	return f.remove(journalFile)
}
