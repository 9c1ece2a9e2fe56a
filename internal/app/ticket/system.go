package ticket

import (
	"fmt"
	"regexp"
	"strings"
)

// pathPart is the name of an owner, a group or a repository. It is never "." or "..".
const pathPart = `\.*[\w-][\w.-]*`

var (
	repositoryIssue = regexp.MustCompile(`^(` + pathPart + `/` + pathPart + `)#([1-9]\d*)$`)
	digitsOnly      = regexp.MustCompile(`^\d+$`)
)

// A System is one kind of server for tickets.
type System struct {
	// Flag is the flag that names its tickets, and Usage describes that.
	Flag, Usage string
	// Open returns a ticket on server, or else on the server in the environment. It sends nothing.
	Open func(name, server string) (Ticket, error)
	// TakesFiles is false if its parcels need a [Link].
	TakesFiles bool

	// issue matches a ticket's name, which is its project, one of the separators, and a number.
	issue               *regexp.Regexp
	separators, example string
}

// Systems lists them all.
var Systems = []System{
	{"jira", "publish to the Jira issue with this `KEY`", Jira, true, regexp.MustCompile(`(?i)` + jiraKey.String()), "-", "SHOP"},
	{"gitea", "publish to the Gitea issue or pull request `OWNER/REPO#N`", Gitea, true, repositoryIssue, "#", "shop/web"},
	{"github", "comment on the GitHub issue or pull request `OWNER/REPO#N`", GitHub, false, repositoryIssue, "#", "shop/web"},
	{"gitlab", "publish to the GitLab issue `GROUP/PROJECT#N`, or the merge request GROUP/PROJECT!N", GitLab, true, gitlabIssue, "#!", "shop/web"},
}

// A Project is where the tickets of a suite's stories are. The user names it, so that
// a spec cannot send its proofs to any other place that the token may write to.
type Project struct {
	system System
	name   string
}

// Project returns the project or repository with this name.
func (s System) Project(name string) (Project, error) {
	p := Project{s, strings.TrimSpace(name)}
	if !s.issue.MatchString(p.FirstTicket()) {
		return p, fmt.Errorf("with --by-story, --%s takes a project and no issue\nfor example: --by-story --%[1]s %s", s.Flag, s.example)
	}
	return p, nil
}

// FirstTicket returns the name that the project's first ticket has.
func (p Project) FirstTicket() string { return p.name + p.system.separators[:1] + "1" }

// ticketOf returns the name of the project's ticket that a story names, or "" if it names none.
func (p Project) ticketOf(story string) string {
	rest := strings.TrimSpace(story)
	separators := p.system.separators
	if n := len(p.name); len(rest) > n && strings.EqualFold(rest[:n], p.name) && strings.Contains(separators, rest[n:n+1]) {
		rest = rest[n:]
	} else if separators == "-" {
		return "" // A Jira key is never written without its project.
	} else if digitsOnly.MatchString(rest) {
		rest = "#" + rest
	}
	if strings.IndexAny(rest, separators) != 0 || !digitsOnly.MatchString(rest[1:]) || !p.system.issue.MatchString(p.name+rest) {
		return ""
	}
	return p.name + rest
}
