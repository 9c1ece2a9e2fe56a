package agileflow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/proof"
	"browserproof/schema"
)

// RunsFolder holds a folder for each run. Like AgileFlow's other paths, it starts from the project's root.
const RunsFolder = ".agileflow/ui-review/runs"

const (
	resultsFile = "results.json"
	summaryFile = "summary.json"
)

// newRunFolder takes the next free second, since AgileFlow knows a run only by a name that is a local time.
func newRunFolder(at time.Time) (string, error) {
	if err := os.MkdirAll(RunsFolder, 0o777); err != nil {
		return "", err
	}
	for ; ; at = at.Add(time.Second) {
		dir := filepath.Join(RunsFolder, at.Format("2006-01-02_15-04-05"))
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

var unsafeInName = regexp.MustCompile(`[^\w-]+`)

// folderNames returns a folder name for each scenario, unique even where letter case is ignored.
// No name has a dot, so none can clash with summary.json or an earlier attempt's folder.
func folderNames(specs []*schema.Spec) (names []string) {
	taken := map[string]bool{}
	for _, spec := range specs {
		stem := strings.Trim(fmt.Sprintf("%.80s", unsafeInName.ReplaceAllString(spec.Scenario.ID, "-")), "-")
		if !filepath.IsLocal(stem) { // empty, or a device on Windows
			stem = "scenario" + stem
		}
		name := stem
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(stem, "-", n)
		}
		names, taken[strings.ToLower(name)] = append(names, name), true
	}
	return names
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return replace(path, append(data, '\n'), 0o644)
}

// replace writes a file atomically, so that a reader never sees a part of it.
func replace(path string, data []byte, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Remove is [proof.Remove], and also removes the results.json that we wrote
// beside the proof and, with a run's last proof, the summary.json that we wrote.
func Remove(dir string) error {
	run := filepath.Dir(dir)
	if err := proof.Remove(dir); err != nil {
		return err
	}
	if err := removeOurs(filepath.Join(dir, resultsFile)); err != nil {
		return err
	}
	if !isOurs(filepath.Join(run, summaryFile)) {
		return nil
	}
	entries, err := os.ReadDir(run)
	if err != nil || slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_, isProof := proof.Finished(filepath.Join(run, entry.Name()))
		return isProof
	}) {
		return err
	}
	return removeOurs(filepath.Join(run, summaryFile))
}

// removeOurs removes the file's folder too, if nothing else is in it.
func removeOurs(path string) error {
	if !isOurs(path) {
		return nil
	}
	err := os.Remove(path)
	_ = os.Remove(filepath.Dir(path))
	return err
}

func isOurs(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > limits.EvidenceFileBytes {
		return false
	}
	var content struct{ Generator string }
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, &content) == nil && content.Generator == generator
}
