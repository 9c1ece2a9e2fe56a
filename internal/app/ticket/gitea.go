package ticket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
)

type gitea struct {
	client
	name, issues, path string
	// markedBy has the authors of the comments that hold the mark, if the token may not ask who its own user is.
	markedBy []int64
}

type giteaComment struct {
	ID   int64
	Body string
	User struct{ ID int64 }
}

// Gitea returns the issue or pull request OWNER/REPO#N on server, or else on
// GITEA_URL, reached with GITEA_TOKEN. It sends nothing.
func Gitea(issue, server string) (Ticket, error) {
	parts := repositoryIssue.FindStringSubmatch(strings.TrimSpace(issue))
	if parts == nil {
		return nil, errors.New("--gitea takes OWNER/REPO#N\nfor example: --gitea 'shop/web#12'")
	}
	base, err := serverAddress(server, "GITEA_URL", "https://git.example.com")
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
		name:   parts[0],
		issues: "/api/v1/repos/" + parts[1] + "/issues",
		path:   "/api/v1/repos/" + parts[1] + "/issues/" + parts[2],
	}, nil
}

func (g *gitea) String() string { return g.name + " on " + g.base }

func (g *gitea) read(ctx context.Context, p *Parcel) (*state, error) {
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
	s := &state{
		enabled: settings.Enabled, maxBytes: settings.MaxMiB << 20,
		accepts: func(file File) bool { return giteaAllows(settings.AllowedTypes, file) },
	}
	for _, asset := range issue.Assets {
		s.attachments = append(s.attachments, attachment{asset.Name, asset.Size})
	}
	var err error
	s.commented, err = g.hasComment(ctx, p.mark)
	return s, err
}

func (g *gitea) hasComment(ctx context.Context, mark string) (bool, error) {
	// This list has no pages.
	var comments []giteaComment
	if err := g.get(ctx, g.path+"/comments", &comments); err != nil {
		return false, err
	}
	var authors []int64
	for _, comment := range comments {
		if strings.Contains(comment.Body, mark) && comment.User.ID != 0 {
			authors = append(authors, comment.User.ID)
		}
	}
	if len(authors) == 0 {
		return false, nil
	}
	var user struct{ ID int64 }
	err := g.get(ctx, "/api/v1/user", &user)
	if refusedWith(err, http.StatusForbidden) {
		g.markedBy = authors
		return false, nil
	}
	return slices.Contains(authors, user.ID), err
}

// giteaAllows reads ALLOWED_TYPES: extensions and media types, or nothing for all.
func giteaAllows(setting string, file File) bool {
	allowed := strings.FieldsFunc(strings.ToLower(setting), func(r rune) bool { return strings.ContainsRune(",| ", r) })
	family, _, _ := strings.Cut(file.MediaType, "/")
	names := []string{"*/*", family + "/*", file.MediaType, path.Ext(file.Name)}
	return len(allowed) == 0 || slices.ContainsFunc(names, func(name string) bool { return slices.Contains(allowed, name) })
}

func (g *gitea) attach(ctx context.Context, file File) error {
	return g.upload(ctx, g.path+"/assets", "attachment", file, new(any))
}

// comment takes the new comment back if it shows that an earlier one was ours. Without
// the scope read:user, writing a comment is how a token learns who its user is.
func (g *gitea) comment(ctx context.Context, c Comment) (Outcome, error) {
	var made giteaComment
	err := g.send(ctx, http.MethodPost, g.path+"/comments", map[string]string{"body": c.markdown()}, &made)
	if err != nil || !slices.Contains(g.markedBy, made.User.ID) {
		return Sent, err
	}
	_, err = g.call(ctx, http.MethodDelete, fmt.Sprintf("%s/comments/%d", g.issues, made.ID), "", nil, new(any))
	return Present, err
}
