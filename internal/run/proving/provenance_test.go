package proving

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheCheckoutOutranksWhatCINames(t *testing.T) {
	variables := []string{"GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"}
	for _, name := range variables {
		t.Setenv(name, "")
	}
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	want := func(variable, value, commit string) {
		t.Helper()
		t.Setenv(variable, value)
		if got := currentCommit(t.Context()); got != commit {
			t.Errorf("with %s=%s the commit is %q, want %q", variable, value, got, commit)
		}
		t.Setenv(variable, "")
	}
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@shop.test"}, args...)...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return strings.TrimSpace(string(out))
	}
	named := strings.Repeat("ab", 20)
	for _, name := range variables {
		want(name, named, named)
	}
	want("BUILDKITE_COMMIT", "HEAD", "")

	git("init")
	want("GITHUB_SHA", named, named)
	git("commit", "--allow-empty", "--message=first")
	head := git("rev-parse", "HEAD")
	want("GITHUB_SHA", "", head)
	for _, name := range variables {
		want(name, named, head)
	}

	// This is git's own switch for testing a checkout that belongs to another user.
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	want("GITHUB_SHA", named, head)
}
