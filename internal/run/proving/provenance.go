package proving

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"time"
)

// currentCommit returns the commit that a CI system names, or else that of the working folder's checkout, or "".
func currentCommit(ctx context.Context) string {
	for _, name := range []string{"GITHUB_SHA", "CI_COMMIT_SHA", "BUILDKITE_COMMIT", "CIRCLE_SHA1", "GIT_COMMIT"} {
		if commit := os.Getenv(name); commit != "" {
			return commit
		}
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	out, _ := exec.CommandContext(ctx, "git", "rev-parse", "--verify", "--quiet", "HEAD").Output()
	return strings.TrimSpace(string(out))
}

// ciRun returns the address of the CI job that this process is part of, or "".
func ciRun() string {
	if id := os.Getenv("GITHUB_RUN_ID"); id != "" {
		return os.Getenv("GITHUB_SERVER_URL") + "/" + os.Getenv("GITHUB_REPOSITORY") + "/actions/runs/" + id
	}
	return cmp.Or(os.Getenv("CI_JOB_URL"), os.Getenv("BUILDKITE_BUILD_URL"), os.Getenv("CIRCLE_BUILD_URL"), os.Getenv("BUILD_URL"))
}
