package ticket

import (
	"errors"
	"os"
	"regexp"
)

// A Link stands in for the files on a GitHub issue, whose API takes none.
type Link struct {
	// URL is where the evidence can be downloaded, or "" if that is not known.
	URL string
	// Name tells this comment from those of other jobs on the same issue. It may be "".
	Name string
}

var (
	// linkAddress has no character that could end a link in Markdown, and no user or password.
	linkAddress = regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w.~:/?#@!$&'()*+,;=%-]*)?$`)
	actionsRun  = regexp.MustCompile(`/actions/runs/\d+(/attempts/\d+)?$`)
)

// Validate refuses a URL that cannot stand in a link.
func (l Link) Validate() error {
	if l.URL != "" && (!linkAddress.MatchString(l.URL) || len(l.URL) > 4096) {
		return errors.New("--artifact-url is not a web address\nwrite it in full, starting with https://, with no user and with spaces and other special characters percent-encoded")
	}
	return nil
}

// orRun gives a link that has no URL the artifacts of a run of GitHub Actions:
// the run that made the evidence, or else the one that is publishing it.
func (l Link) orRun(madeBy string) *Link {
	current := os.Getenv("GITHUB_SERVER_URL") + "/" + os.Getenv("GITHUB_REPOSITORY") + "/actions/runs/" + os.Getenv("GITHUB_RUN_ID")
	for _, run := range []string{madeBy, current} {
		if l.URL == "" && linkAddress.MatchString(run) && actionsRun.MatchString(run) {
			l.URL = run + "#artifacts"
		}
	}
	return &l
}
