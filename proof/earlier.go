package proof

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
	"browserproof/schema"
)

// removeEarlier removes the proof that the folder holds. The journal names its
// files meanwhile, so that the next run can finish the job if this one is killed.
func (f *Folder) removeEarlier() error {
	if info, err := f.root.Lstat(picturesDir); err == nil && !info.IsDir() {
		return f.inTheWay(picturesDir)
	}
	owned := f.earlierFiles()
	for _, name := range topFiles {
		// Only the runs that make a card, a replay or a summary mind a stranger's.
		if !slices.Contains(owned, name) && !slices.Contains([]string{"card.png", "replay.json", indexFile, summaryFile}, name) {
			if err := f.checkFree(name); err != nil {
				return err
			}
		}
	}
	if err := f.replace(journalFile, []byte(strings.Join(owned, "\n"))); err != nil {
		return unwritable(f.dir, err)
	}
	for _, name := range owned {
		if err := f.remove(name); err != nil {
			return unwritable(f.dir, err)
		}
	}
	if slices.Contains(owned, summaryFile) {
		f.removeMembers()
	}
	if slices.ContainsFunc(owned, pictureName.MatchString) {
		_ = f.root.Remove(picturesDir) // It stays if the user has files there.
	}
	if err := f.replace(journalFile, nil); err != nil {
		return unwritable(f.dir, err)
	}
	return nil
}

// earlierFiles returns the files of the folder's proof, the bundle first.
func (f *Folder) earlierFiles() []string {
	named := slices.Concat(f.namedByBundle(), f.namedByReport(), f.namedBySummary(), strings.Fields(string(f.read(journalFile, limits.BundleBytes))))
	var owned []string
	for _, name := range topFiles {
		if slices.Contains(named, name) {
			owned = append(owned, name)
		}
	}
	slices.Sort(named)
	for _, name := range slices.Compact(named) {
		if pictureName.MatchString(name) {
			owned = append(owned, name)
		}
	}
	return owned
}

// read returns nothing for a file that cannot be read: it then names no others.
func (f *Folder) read(name string, limit int64) []byte {
	var data bytes.Buffer
	if copyFile(&data, f.root.FS(), name, limit) != nil {
		return nil
	}
	return data.Bytes()
}

// namedByBundle needs no trust: an earlier proof is replaced whoever signed it.
func (f *Folder) namedByBundle() []string {
	claimed, err := unverifiedStatement(f.read(bundleFile, limits.BundleBytes))
	if err != nil || claimed.files[reportFile] == "" && claimed.files[summaryFile] == "" {
		return nil
	}
	return append(slices.Collect(maps.Keys(claimed.files)), bundleFile)
}

// namedByReport tells a proof's report from another tool's report.json by
// fields that the TypeScript BrowserProof writes too.
func (f *Folder) namedByReport() []string {
	var report struct {
		FinalURL, ScreenshotSHA256 *string
		ScreenshotPath             string
		Pictures                   []schema.Picture
	}
	if json.Unmarshal(f.read(reportFile, limits.EvidenceFileBytes), &report) != nil || report.FinalURL == nil || report.ScreenshotSHA256 == nil {
		return nil
	}
	names := []string{bundleFile, reportFile, htmlFile, filepath.Base(report.ScreenshotPath)}
	for _, picture := range report.Pictures {
		names = append(names, picture.Path)
	}
	return names
}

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

// record adds a name to the journal, before the file exists.
func (f *Folder) record(name string) error {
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
	named := slices.Concat(f.namedByReport(), f.namedBySummary())
	if _, err := f.root.Lstat(proofsDir); f.suite && len(named) == 0 && err == nil {
		return nil
	}
	for name := range f.written {
		if !slices.Contains(named, name) {
			return nil
		}
	}
	return f.remove(journalFile)
}
