package agileflow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"browserproof/internal/leaf/limits"
)

var specFolders = []string{".agileflow/ui-review/specs", "docs/07-testing/agentic"}

// Find returns the scenarios in files, folders and patterns, or else in
// AgileFlow's own folders. As for AgileFlow, every YAML file in a folder is one.
func Find(args []string) (files []string, err error) {
	if len(args) == 0 {
		args = slices.DeleteFunc(slices.Clone(specFolders), func(folder string) bool {
			_, err := os.Stat(folder)
			return errors.Is(err, fs.ErrNotExist)
		})
	}
	if len(args) == 0 {
		return nil, fmt.Errorf("there is no %s here\nrun this in the project's root, or name the scenarios", strings.Join(specFolders, " or "))
	}
	for _, arg := range args {
		paths := []string{arg}
		if _, err := os.Stat(arg); err != nil {
			if paths, _ = doublestar.FilepathGlob(arg, doublestar.WithNoFollow()); len(paths) == 0 {
				return nil, fmt.Errorf("%s is no file or folder, and matches none", arg)
			}
		}
		for _, path := range paths {
			if files, err = appendScenarios(files, filepath.Clean(path)); err != nil {
				return nil, err
			}
		}
	}
	if slices.Sort(files); len(files) == 0 {
		return nil, fmt.Errorf("there is no .yaml or .yml file in %s", strings.Join(args, " or "))
	}
	return slices.Compact(files), nil
}

func appendScenarios(files []string, top string) ([]string, error) {
	if info, err := os.Stat(top); err != nil || !info.IsDir() {
		return append(files, top), err
	}
	err := filepath.WalkDir(top+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(path))
		switch {
		case err != nil:
			return err
		case len(files) > limits.SuiteSpecs:
			return fmt.Errorf("there are more than %d scenarios", limits.SuiteSpecs)
		case !entry.IsDir() && (extension == ".yaml" || extension == ".yml") && !strings.HasPrefix(entry.Name(), "._"):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}
