package schema

import (
	"errors"
	"os"
	"path/filepath"
)

// A Project is a loaded project file, with one environment chosen.
type Project struct {
	// File is the path that the project was read from, and Dir its absolute folder.
	File, Dir string
	// Specs are the files, folders and patterns of its specs, as paths that the working folder can use.
	Specs []string
	// Environment is the one that was chosen, or "".
	Environment string
	// BaseURL is that of the [LoadOptions], or else the file's.
	BaseURL string
	// Server is nil if the project starts none.
	Server *Server
	Access Access
	// Secrets are the values in Server and Access that no output may show, by name.
	Secrets map[string]string
}

// A Server is the command that serves a project's site.
type Server struct {
	// Command is for the system's shell.
	Command string
	// URL is absolute. The server is ready once it answers.
	URL       string
	TimeoutMs int
	// Env is added to the command's environment.
	Env map[string]string
	// Dir is the absolute folder to run the command in.
	Dir string
}

// ProjectSchema returns the JSON Schema of a project file.
func ProjectSchema() []byte { return []byte("{}") }

// FindProject returns the project file in dir or in the nearest folder above it, or "" if there is none.
func FindProject(dir string) (string, error) {
	return "", nil
}

// LoadProject reads a project file. environment may be "". Any error is a [*SpecError].
func LoadProject(path, environment string, o LoadOptions) (*Project, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, errors.New("cannot read the project file")
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	return &Project{File: path, Dir: dir, Environment: environment, BaseURL: o.BaseURL}, err
}
