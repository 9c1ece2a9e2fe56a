package clients

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// CheckFolder returns an error if the client would not read its settings in the folder dir, which is absolute.
func (c Client) CheckFolder(dir string) error {
	if c.skipsWorktrees && inLinkedWorktree(dir) {
		return fmt.Errorf("this is a linked Git worktree, where %s reads only the main checkout's %s\nname that file with --settings; the hook then runs for all the repository's worktrees, and proves this one", c.Name, c.Settings)
	}
	return nil
}

// inLinkedWorktree reads the nearest .git. A submodule's is a file too, but does not point into "worktrees".
func inLinkedWorktree(dir string) bool {
	for ; ; dir = filepath.Dir(dir) {
		git := filepath.Join(dir, ".git")
		if _, err := os.Stat(git); err == nil || dir == filepath.Dir(dir) {
			pointer, _ := os.ReadFile(git)
			return filepath.Base(filepath.Dir(strings.TrimSpace(string(pointer)))) == "worktrees"
		}
	}
}
