package ticket

import (
	"context"
	"errors"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
)

var giteaIssue = regexp.MustCompile(`^(\w[\w.-]*/\.*[\w-][\w.-]*)#([1-9]\d*)$`)

type gitea struct {
	client
	name, path string
}

// Gitea returns the issue or pull request OWNER/REPO#N on server, or else on
// GITEA_URL, reached with GITEA_TOKEN. It sends nothing.
func Gitea(issue, server string) (Ticket, error) {
	parts := giteaIssue.FindStringSubmatch(strings.TrimSpace(issue))
	if parts == nil {
		return nil, errors.New("--gitea takes OWNER/REPO#N\nfor example: --gitea 'shop/web#12'")
	}
	base, err := serverAddress(server, "GITEA_URL")
	if err != nil {
		return nil, err
	}
	token, err := tokenIn("GITEA_TOKEN", "an access token with the scope write:issue")
	if err != nil {
		return nil, err
	}
	return &gitea{
		client: client{
			product: "Gitea", base: base, secrets: []string{token},
			header:     http.Header{"Authorization": {"token " + token}},
			signIn:     "check that GITEA_TOKEN is a current access token of this server",
			permission: "GITEA_TOKEN needs the scope write:issue, and its user must be allowed to edit the issue",
		},
		name: parts[0],
		path: "/api/v1/repos/" + parts[1] + "/issues/" + parts[2],
	}, nil
}

func (g *gitea) String() string { return g.name + " on " + g.base }

func (g *gitea) read(ctx context.Context, mark string) (*state, error) {
	var settings struct {
		Enabled      bool
		AllowedTypes string `json:"allowed_types"`
		MaxMiB       int64  `json:"max_size"`
	}
	if err := g.get(ctx, "/api/v1/settings/attachment", &settings); err != nil {
		return nil, err
	}
	var issue struct {
		Assets []struct {
			Name string
			Size int64
		}
	}
	if err := g.get(ctx, g.path, &issue); err != nil {
		return nil, err
	}
	// This list has no pages.
	var comments []struct{ Body string }
	if err := g.get(ctx, g.path+"/comments", &comments); err != nil {
		return nil, err
	}
	s := &state{
		enabled: settings.Enabled, maxBytes: settings.MaxMiB << 20,
		accepts: func(file File) bool { return giteaAllows(settings.AllowedTypes, file) },
	}
	for _, asset := range issue.Assets {
		s.attachments = append(s.attachments, attachment{asset.Name, asset.Size})
	}
	for _, comment := range comments {
		s.commented = s.commented || strings.Contains(comment.Body, mark)
	}
	return s, nil
}

// giteaAllows reads ALLOWED_TYPES: extensions and media types, or nothing for all.
func giteaAllows(setting string, file File) bool {
	allowed := strings.FieldsFunc(strings.ToLower(setting), func(r rune) bool { return strings.ContainsRune(",| ", r) })
	family, _, _ := strings.Cut(file.MediaType, "/")
	names := []string{"*/*", family + "/*", file.MediaType, path.Ext(file.Name)}
	return len(allowed) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(allowed, name) })
}

func (g *gitea) attach(ctx context.Context, file File) error {
	return g.upload(ctx, g.path+"/assets", "attachment", file)
}

// comment uses a fenced block, in which Gitea finds no mention or reference.
// No line can close it, since none starts with a page's text.
func (g *gitea) comment(ctx context.Context, c Comment) error {
	body := "**" + c.Headline + "**\n\n```text\n" + strings.Join(c.Lines, "\n") + "\n```\n"
	return g.post(ctx, g.path+"/comments", map[string]string{"body": body})
}
