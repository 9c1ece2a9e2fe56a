package evidence

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/run/proving"
	"browserproof/proof"
)

// Old lists the proofs and suites under folders that finished before a time. It
// never lists a suite's proofs apart from the suite. Without folders, it looks
// in those where evidence goes by default.
func Old(folders []string, before time.Time) (old []string, err error) {
	if len(folders) == 0 {
		folders = slices.DeleteFunc([]string{proving.DefaultOut, agileflow.RunsFolder}, func(folder string) bool {
			_, err := os.Stat(folder)
			return err != nil
		})
	}
	for _, folder := range folders {
		err = errors.Join(err, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				return err
			case entry.Name() == ".git" || entry.Name() == "node_modules":
				return fs.SkipDir
			}
			if _, inSuite := proof.Finished(filepath.Dir(path)); inSuite && entry.Name() == "proofs" {
				return fs.SkipDir
			}
			if finished, ours := proof.Finished(path); ours && finished.Before(before) {
				old = append(old, path)
			}
			return nil
		}))
	}
	slices.Reverse(old) // an inner folder goes first, so that the outer can be empty
	return old, err
}
