package schema

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"browserproof/internal/leaf/visual"
	"browserproof/schema/internal/read"
)

// localFile returns the absolute path of a file that the spec names, which must exist.
func (l *loader) localFile(n *read.Node, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(l.spec.Dir, path)
	}
	if l.options.Confine != "" {
		path = filepath.Clean(path) // as it is checked, so that ".." cannot follow a link
	}
	if l.report != nil || !l.mayUseFile(n, path) {
		return path
	}
	if _, err := os.Stat(path); err != nil {
		l.Fail(n, "cannot find the file "+read.Quote(n.Text)+": "+fileCause(err), "a relative path starts from "+l.spec.Dir)
	}
	return path
}

// baseline finds a screenshot assertion's file. One that is missing is left for the run to report, or to write.
func (l *loader) baseline(n *read.Node, a *Assertion) {
	if a.FullPage && (a.Target.IsSet() || a.Frame != "") {
		l.Fail(n.Get("fullPage"), `"fullPage" does not go with a target`, "leave one of them out")
	}
	n = n.Get("baseline")
	if !strings.EqualFold(filepath.Ext(a.Baseline), ".png") {
		l.FailAs(read.BadBaseline, n, "the baseline "+read.Quote(n.Text)+" is not the name of a PNG", "end it in .png")
		return
	}
	if a.Baseline = baselineIn(l.spec.Browser, a.Baseline); l.report != nil {
		return
	}
	if a.BaselineFile = filepath.FromSlash(strings.ReplaceAll(a.Baseline, `\`, "/")); !filepath.IsAbs(a.BaselineFile) {
		a.BaselineFile = filepath.Join(l.spec.Dir, a.BaselineFile)
	}
	if a.BaselineFile = filepath.Clean(a.BaselineFile); !l.mayUseFile(n, a.BaselineFile) {
		return
	}
	digest, err := l.digest(a.BaselineFile)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err != nil {
		l.FailAs(read.BadBaseline, n, "the baseline "+read.Quote(baselineIn(l.spec.Browser, n.Text))+" cannot be used: "+fileCause(err), "restore it, or remove it and run with --update-baselines")
		return
	}
	a.BaselineSHA256 = digest
	if l.spec.Inputs.Baselines == nil {
		l.spec.Inputs.Baselines = map[string]string{}
	}
	l.spec.Inputs.Baselines[a.Baseline] = a.BaselineSHA256
}

// digest reads a baseline once, however many assertions name it.
func (l *loader) digest(file string) (digest string, err error) {
	if l.digests[file] == "" {
		l.digests[file], err = visual.Digest(file)
	}
	return l.digests[file], err
}

// mayUseFile reports whether a spec may name a file, and records the problem if it may not.
func (l *loader) mayUseFile(n *read.Node, path string) bool {
	if l.options.Confine == "" || isUnder(l.options.Confine, path) {
		return true
	}
	l.Fail(n, read.Quote(n.Text)+" is not a file under the working folder", "only those may be used here")
	return false
}

// isUnder reports whether path is a plain file under dir, or could become one. It follows no link out of dir.
func isUnder(dir, path string) bool {
	dir, errDir := filepath.Abs(dir)
	path, errPath := filepath.Abs(path)
	name, errName := filepath.Rel(dir, path)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return false
	}
	defer func() { _ = root.Close() }()
	if errors.Join(errDir, errPath, errName) != nil || !filepath.IsLocal(name) {
		return false
	}
	info, err := root.Stat(name)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular()
}

// fileCause is err without its path, which may hold a variable's value.
func fileCause(err error) string {
	var failure *fs.PathError
	if errors.As(err, &failure) {
		err = failure.Err
	}
	return err.Error()
}
