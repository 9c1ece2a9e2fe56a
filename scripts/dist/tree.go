package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// A tree holds files by their paths, with forward slashes. It has nothing that
// differs between two checkouts, such as times, owners or exact modes.
type tree map[string]file

type file struct {
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// readFiles returns the files under root that match the patterns, each of which must match some.
func readFiles(root string, patterns ...string) (tree, error) {
	t := tree{}
	for _, pattern := range patterns {
		names, err := doublestar.Glob(os.DirFS(root), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
		if err != nil {
			return nil, err
		}
		if len(names) == 0 {
			return nil, fmt.Errorf("there is no %s\nrun this in the checkout's root", path.Join(root, pattern))
		}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				return nil, err
			}
			t[name] = file{data: data}
		}
	}
	return t, nil
}

func (t tree) names() []string { return slices.Sorted(maps.Keys(t)) }

// add copies another tree into a folder of this one, and returns this one.
func (t tree) add(folder string, other tree) tree {
	for name, f := range other {
		t[path.Join(folder, name)] = f
	}
	return t
}

// write puts the files into dir. Those files, and the folders below dir, get the same modes whatever the umask.
func (t tree) write(dir string) error {
	for name, f := range t {
		target := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if err := os.Chmod(filepath.Join(dir, folder), 0o755); err != nil {
				return err
			}
		}
		if err := os.WriteFile(target, f.data, f.mode()); err != nil {
			return err
		}
		if err := os.Chmod(target, f.mode()); err != nil {
			return err
		}
	}
	return nil
}
