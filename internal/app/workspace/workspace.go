// Package workspace finds the project that a command runs in, and loads specs as part of it.
package workspace

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"browserproof/internal/app/ci"
	"browserproof/internal/app/suite"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/proof"
	"browserproof/schema"
)

// ProjectFileName is the usual name of a project file.
const ProjectFileName = "browserproof.yaml"

// Options are the flags that say how specs are loaded.
type Options struct {
	// Config is the project file. By default it is looked for from the working folder upward.
	Config string
	// Environment is one of the project's, or "".
	Environment string
	BaseURL     string
}

// ProjectFile returns the path of the project file, or "" if there is none.
func (o Options) ProjectFile() (string, error) {
	if o.Config != "" {
		return o.Config, nil
	}
	file, err := schema.FindProject(".")
	if err == nil && file == "" && o.Environment != "" {
		err = errors.New("--env names an environment of a project, and there is no browserproof.yaml in this folder or above it\nname one with --config, or write one with: browserproof init --project")
	}
	return file, err
}

// Open returns the options that load a spec in the project, if there is one. They begin as those given.
func (o Options) Open(load schema.LoadOptions) (schema.LoadOptions, error) {
	load.BaseURL = o.BaseURL
	file, err := o.ProjectFile()
	if err == nil && file != "" {
		load.Project, err = schema.LoadProject(file, o.Environment, load)
	}
	return load, err
}

// Require adds the project to requirements that name a spec, so that it is resolved as it was for the run.
func (o Options) Require(r proof.Requirements) (proof.Requirements, error) {
	if r.Spec == "" {
		if o.Config != "" || o.Environment != "" {
			return r, errors.New("--config and --env need --spec, which they help to read")
		}
		return r, nil
	}
	var err error
	r.Config, err = o.ProjectFile()
	r.Environment = o.Environment
	return r, err
}

// ErrNoSpec means that a command was given no spec, and has no project to take them from.
var ErrNoSpec = errors.New("no spec was named, and there is no browserproof.yaml in this folder or above it\nname a spec or a folder of them, as in: browserproof run spec.json")

// Paths returns args or, if there are none, the files, folders and patterns of the project's specs.
func Paths(args []string, project *schema.Project) ([]string, error) {
	switch {
	case len(args) > 0:
		return args, nil
	case project == nil:
		return nil, ErrNoSpec
	}
	return project.Specs, nil
}

// LoadFiles loads every file, with a spec for each combination of a matrix. The error joins the problems of all.
func LoadFiles(files []string, o schema.LoadOptions) (specs []*schema.Spec, err error) {
	var failures []error
	for _, file := range files {
		loaded, err := schema.LoadAll(file, o)
		specs, failures = append(specs, loaded...), append(failures, err)
	}
	return specs, joinProblems(failures)
}

// LoadSuite loads the specs that [Paths] stands for.
func LoadSuite(args []string, o schema.LoadOptions) ([]*schema.Spec, error) {
	paths, err := Paths(args, o.Project)
	if err != nil {
		return nil, err
	}
	files, err := findSpecs(paths, len(args) == 0)
	if err != nil {
		return nil, err
	}
	return LoadFiles(files, o)
}

// findSpecs is [suite.Find]. Among a project's own specs it leaves out the replays in an agent's evidence.
func findSpecs(paths []string, ofProject bool) ([]string, error) {
	files, err := suite.Find(paths)
	return slices.DeleteFunc(files, func(file string) bool {
		if !ofProject || filepath.Base(file) != runner.ReplayFile {
			return false
		}
		_, err := os.Stat(filepath.Join(filepath.Dir(file), "report.json"))
		return err == nil
	}), err
}

// joinProblems lists each problem once, though many specs may share the flow or the session that has it.
func joinProblems(failures []error) error {
	all, listed := &schema.SpecError{}, map[string]bool{}
	for _, err := range failures {
		refusal, ok := errors.AsType[*schema.SpecError](err)
		if err == nil {
			continue
		} else if !ok {
			return err
		}
		for _, problem := range refusal.Problems {
			if text := problem.String(); !listed[text] {
				listed[text], all.Problems = true, append(all.Problems, problem)
			}
		}
	}
	if len(all.Problems) == 0 {
		return nil
	}
	return all
}

// Explain prints the problems of a [*schema.SpecError] in the form that editors and
// CI systems link, and returns [fault.Usage]. It returns any other error as it is.
func Explain(w io.Writer, err error) error {
	refusal, ok := errors.AsType[*schema.SpecError](err)
	if !ok {
		return err
	}
	fmt.Fprintln(w, refusal)
	if ci.OnGitHub() {
		for _, problem := range refusal.Problems {
			ci.Annotation(w, "error", problem.File, problem.Line, problem.Cause)
		}
	}
	return fault.Usage
}
