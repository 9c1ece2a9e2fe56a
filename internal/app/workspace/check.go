package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/support"
	"browserproof/schema"
)

// Check loads the project, its sessions and the specs that args stand for. It lists
// the sound files on w, and returns the problems of the rest. browser outranks that of the specs, unless it is "".
func (o Options) Check(w io.Writer, args []string, browser string) error {
	// A project file among the arguments, as from "check *.yaml", is the project to check.
	if at := slices.IndexFunc(args, isProjectFile); at >= 0 && o.Config == "" {
		o.Config, args = args[at], slices.Delete(slices.Clone(args), at, at+1)
	}
	load, err := o.Open(schema.LoadOptions{Browser: browser})
	if err != nil {
		return err
	}
	paths, err := Paths(args, load.Project)
	if errors.Is(err, ErrNoSpec) {
		return errors.New("no spec to check\nname one, as in: browserproof check spec.json")
	}
	var failures []error
	report := func(file, remark string, err error) {
		if err == nil {
			_, err = fmt.Fprintln(w, "ok", plain.Line(file+remark))
		}
		failures = append(failures, err)
	}
	// A spec that is checked alone needs only the variables of its own sessions, as it does in a run.
	if load.Project != nil && (len(args) == 0 || slices.ContainsFunc(args, suite.NamesMany)) {
		report(load.Project.File, "", load.Project.CheckSessions())
	}
	files, err := filesToCheck(paths, len(args) == 0)
	for _, file := range files {
		specs, err := schema.LoadAll(file, load)
		report(file, remarkOn(specs), cmp.Or(err, support.Check(support.Run, specs...)))
	}
	if problems := joinProblems(failures); problems != nil {
		return problems
	}
	return err
}

// filesToCheck keeps a file that is named by itself even if it does not look like a spec, so that it is told what it lacks.
func filesToCheck(paths []string, ofProject bool) (files []string, err error) {
	many := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !suite.NamesMany(path) })
	files = slices.DeleteFunc(slices.Clone(paths), suite.NamesMany)
	// The shell's expansion of a pattern takes in flows too. They are checked with the specs that use them.
	if len(paths) > 1 {
		files = slices.DeleteFunc(files, schema.IsSupportFile)
	}
	if len(many) == 0 && len(files) > 0 {
		return files, nil
	} else if len(many) == 0 {
		many = paths
	}
	found, err := findSpecs(many, ofProject)
	return append(files, slices.DeleteFunc(found, func(file string) bool { return slices.Contains(files, file) })...), err
}

func remarkOn(specs []*schema.Spec) string {
	switch {
	case len(specs) > 0 && specs[0].Skip != "":
		return " (skipped: " + specs[0].Skip + ")"
	case len(specs) > 1:
		return fmt.Sprintf(" (%d combinations)", len(specs))
	}
	return ""
}

func isProjectFile(path string) bool {
	return slices.Contains([]string{ProjectFileName, "browserproof.yml", "browserproof.json"}, filepath.Base(path))
}
