package proving

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"
)

// currentCommit returns the commit of the working folder's checkout, or else the
// one that a CI system names, or "". The checkout comes first because CI names
// what set the job off, and a job may check out something else.
func currentCommit(ctx context.Context) string {
	named := commitNamedByCI()
	args := []string{"rev-parse", "--verify", "--quiet", "HEAD"}
	if named != "" {
		// In a job's container the checkout often belongs to another user. rev-parse runs nothing that a repository configures.
		args = append([]string{"-c", "safe.directory=*"}, args...)
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", args...).Output()
	return cmp.Or(strings.TrimSpace(string(out)), named)
}

// commitHash keeps out what only stands for a commit, such as the "HEAD" that Buildkite may give.
var commitHash = regexp.MustCompile(`^[0-9a-fA-F]{7,64}$`)

func commitNamedByCI() string {
	for _, name := range []string{"GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"} {
		if commit := os.Getenv(name); commitHash.MatchString(commit) {
			return commit
		}
	}
	return ""
}

// ciRun returns the address of the CI job that this process is part of, or "".
func ciRun() string {
	if id := os.Getenv("GITHUB_RUN_ID"); id != "" {
		return os.Getenv("GITHUB_SERVER_URL") + "/" + os.Getenv("GITHUB_REPOSITORY") + "/actions/runs/" + id
	}
	return cmp.Or(os.Getenv("CI_JOB_URL"), os.Getenv("BUILDKITE_BUILD_URL"), os.Getenv("CIRCLE_BUILD_URL"), os.Getenv("BUILD_URL"))
}
