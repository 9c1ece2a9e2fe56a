package scratch

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func mustNew(t *testing.T) *Folder {
	t.Helper()
	f, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestOnlyAbandonedFoldersAreSwept(t *testing.T) {
	temp, elsewhere := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temp)
	inUse, abandoned := mustNew(t), mustNew(t)
	defer inUse.Remove()
	users, link, linked := filepath.Join(temp, "browserproof-123"), filepath.Join(temp, prefix+"1"), filepath.Join(elsewhere, "kept")
	for _, err := range []error{abandoned.lock.Close(), os.Mkdir(users, 0o700), os.Symlink(elsewhere, link), os.WriteFile(linked, nil, 0o600)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	mustNew(t).Remove()
	for path, want := range map[string]bool{inUse.Path: true, abandoned.Path: false, users: true, link: true, linked: true} {
		if _, err := os.Lstat(path); (err == nil) != want {
			t.Errorf("%s: want it kept: %v; got %v", path, want, err)
		}
	}
}

func TestRunsThatStartTogetherKeepTheirFolders(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			for range 200 {
				f, err := New()
				if err == nil {
					err = os.WriteFile(filepath.Join(f.Path, "file"), nil, 0o600)
					f.Remove()
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	runs.Wait()
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
