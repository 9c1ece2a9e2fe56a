package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/show/phrase"
	"browserproof/schema"
)

// ErrNothingFailed is [NewPlan]'s answer when the earlier run leaves nothing to run again.
var ErrNothingFailed = errors.New("nothing failed in the last run")

// A LastRun is what the evidence of an earlier run says. It only chooses specs, so it is not verified.
type LastRun struct {
	dir     string
	summary schema.Summary
}

// ReadLastRun reads the suite, or the one proof, in the folder dir. Call it before a new run replaces that.
func ReadLastRun(dir string) (*LastRun, error) {
	last := &LastRun{dir: dir}
	err := readJSON(filepath.Join(dir, "summary.json"), &last.summary)
	if errors.Is(err, fs.ErrNotExist) {
		var r schema.Report
		err = readJSON(filepath.Join(dir, "report.json"), &r)
		entry := schema.Entry{File: filepath.ToSlash(r.SpecFile), Variant: r.Variant, Verdict: r.Verdict}
		last.summary = schema.Summary{FormatVersion: r.FormatVersion, Specs: []schema.Entry{entry}}
	}
	const hint = "\nrun once without --last-failed, or name the earlier run's folder with -o"
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("--last-failed: there is no earlier run in %s%s", dir, hint)
	case err != nil:
		return nil, fmt.Errorf("--last-failed: the earlier run in %s cannot be read: %w%s", dir, err, hint)
	case last.summary.FormatVersion < 1 || last.summary.FormatVersion > schema.SummaryFormatVersion:
		return nil, fmt.Errorf("--last-failed: %s holds no earlier run that this release can read%s", dir, hint)
	}
	return last, nil
}

func readJSON(path string, into any) error {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return json.NewDecoder(io.LimitReader(file, limits.EvidenceFileBytes)).Decode(into)
}

// narrow keeps the items that did not pass. One that was skipped counts once it is skipped no more.
func (l *LastRun) narrow(items []item) ([]item, error) {
	again, failed := map[*schema.Spec]bool{}, []string{}
	for _, entry := range l.summary.Specs {
		if entry.Verdict == schema.VerdictPassed {
			continue
		}
		wasSkipped := entry.Verdict == schema.VerdictSkipped
		if !wasSkipped {
			failed = append(failed, entry.Label())
		}
		for _, it := range itemsOf(entry, items) {
			again[it.spec] = again[it.spec] || !wasSkipped || it.spec.Skip == ""
		}
	}
	items = slices.DeleteFunc(items, func(it item) bool { return !again[it.spec] })
	switch {
	case len(items) > 0:
		return items, nil
	case len(failed) > 0:
		return nil, fmt.Errorf("--last-failed: what did not pass in %s is not among the specs chosen now: %s\nname the same specs as then, or run without --last-failed",
			l.dir, phrase.Shorten(strings.Join(failed, ", "), 300))
	case l.summary.Error != "":
		return nil, fmt.Errorf("--last-failed: no spec failed in %s, but the run did not pass: %s\nrun without --last-failed", l.dir, l.summary.Error)
	}
	return nil, fmt.Errorf("%w (%s), so no spec was run", ErrNothingFailed, l.dir)
}

// itemsOf finds an earlier entry among today's items. In doubt it finds more, since a
// spec that runs again does no harm: all the variants of a file whose matrix has changed.
func itemsOf(entry schema.Entry, items []item) []item {
	keep := func(from []item, wanted func(*schema.Spec) bool) (kept []item) {
		for _, it := range from {
			if wanted(it.spec) {
				kept = append(kept, it)
			}
		}
		return kept
	}
	file := filepath.Clean(filepath.FromSlash(entry.File))
	ofFile := keep(items, func(s *schema.Spec) bool { return filepath.Clean(s.File) == file })
	if len(ofFile) == 0 {
		// The earlier run may have been started in another folder, from which the path was another.
		const separator = string(filepath.Separator)
		tail := separator + strings.TrimPrefix(strings.ReplaceAll(file, ".."+separator, ""), separator)
		ofFile = keep(items, func(s *schema.Spec) bool {
			return strings.HasSuffix(filepath.Join(s.Dir, filepath.Base(s.File)), tail)
		})
	}
	if same := keep(ofFile, func(s *schema.Spec) bool { return s.Variant == entry.Variant }); len(same) > 0 {
		return same
	}
	return ofFile
}
