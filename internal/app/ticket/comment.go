package ticket

import (
	"fmt"
	"strings"
	"time"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
)

// A Comment is a headline in our own words above a block of literal text.
type Comment struct {
	Headline string
	// Lines may hold a page's text. Each is one line that starts with our own words.
	Lines []string
	// Link is set if the evidence is not attached.
	Link *Link
}

// markdown uses a fenced block, in which Gitea, GitHub and GitLab find no mention or reference.
// Since no line starts with a page's text, none can close the block or be a quick action of GitLab.
func (c Comment) markdown() string {
	return "**" + c.Headline + "**\n\n```text\n" + strings.Join(c.Lines, "\n") + "\n```\n"
}

// These keep a comment below the 32,767 characters that Jira takes.
const (
	// commentItems is how many failures, and how many warnings, a comment lists.
	commentItems = 5
	// commentSpecs is how many specs it lists.
	commentSpecs = 20
	commentWidth = 240
)

// lines are the literal text of a comment.
type lines []string

// add shortens the text after it is escaped, since an escape is longer than its character.
func (l *lines) add(label, text string) {
	if text != "" {
		*l = append(*l, label+": "+phrase.Shorten(plain.Line(text), commentWidth))
	}
}

func (l *lines) list(label string, items []string) {
	for _, item := range items[:min(len(items), commentItems)] {
		l.add(label, item)
	}
	if more := len(items) - commentItems; more > 0 {
		l.add(label, fmt.Sprintf("%d more, in the report", more))
	}
}

func (l *lines) addOrigin(finished time.Time, commit, signer string) {
	l.add("finished", finished.UTC().Format(time.DateTime)+" UTC, by the signer's clock")
	l.add("commit", commit)
	l.add("signer", signer)
}
