package ticket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	gitlabIssue = regexp.MustCompile(`^(` + pathPart + `(?:/` + pathPart + `)+)([#!])([1-9]\d*)$`)
	// gitlabUpload is the address of an upload, which Markdown takes to be within the project.
	gitlabUpload = regexp.MustCompile(`^/uploads/[0-9a-f]+/[\w.-]+$`)
)

// In GitLab a file belongs to the project, and is on an issue only through a link in a comment.
type gitlab struct {
	client
	name, project, notes string
	// links has the Markdown for each file that was uploaded.
	links []string
}

type gitlabNote struct {
	Body   string
	Author struct{ ID int64 }
}

// GitLab returns the issue GROUP/PROJECT#N or the merge request GROUP/PROJECT!N on
// server, or else on GITLAB_URL, reached with GITLAB_TOKEN. It sends nothing.
func GitLab(issue, server string) (Ticket, error) {
	parts := gitlabIssue.FindStringSubmatch(strings.TrimSpace(issue))
	if parts == nil {
		return nil, errors.New("--gitlab takes GROUP/PROJECT#N for an issue, or GROUP/PROJECT!N for a merge request\nfor example: --gitlab 'shop/web!12'")
	}
	base, err := serverAddress(server, "GITLAB_URL", "https://gitlab.com")
	if err != nil {
		return nil, err
	}
	token, err := tokenIn("GITLAB_TOKEN", "a personal, project or group access token with the scope api")
	if err != nil {
		return nil, err
	}
	project := "/api/v4/projects/" + url.PathEscape(parts[1])
	kind := map[string]string{"#": "/issues/", "!": "/merge_requests/"}[parts[2]]
	return &gitlab{name: parts[0], project: project, notes: project + kind + parts[3] + "/notes", client: client{
		product: "GitLab", base: base, secrets: []string{token},
		header:     http.Header{"Private-Token": {token}},
		signIn:     "check that GITLAB_TOKEN is a current access token of this server; a job's CI_JOB_TOKEN cannot comment",
		permission: "GITLAB_TOKEN needs the scope api, and its user must be allowed to comment",
		notFound:   "#N is an issue, and !N a merge request",
	}}, nil
}

func (g *gitlab) String() string { return g.name + " on " + g.base }

func (g *gitlab) read(ctx context.Context, p *Parcel) (*state, error) {
	isOurs := authorCheck(func() (int64, error) {
		var user struct{ ID int64 }
		err := g.get(ctx, "/api/v4/user", &user)
		return user.ID, err
	})
	note, err := findInPages(ctx, &g.client, g.notes, func(note gitlabNote) (bool, error) {
		if !strings.Contains(note.Body, p.mark) {
			return false, nil
		}
		return isOurs(note.Author.ID)
	})
	if err != nil || note == nil {
		return &state{enabled: true}, err
	}
	s := &state{commented: true, closed: true}
	for i, file := range p.files {
		linked := strings.Contains(note.Body, "/"+file.Name+")")
		if linked {
			s.attachments = append(s.attachments, attachment{file.Name, int64(len(file.Data))})
		} else if i < p.zips {
			// Someone has edited the link away, so the comment is written anew.
			return &state{enabled: true}, nil
		}
	}
	return s, nil
}

func (g *gitlab) attach(ctx context.Context, file File) error {
	var upload struct{ URL string }
	if err := g.upload(ctx, g.project+"/uploads", "file", file, &upload); err != nil {
		return err
	}
	if !gitlabUpload.MatchString(upload.URL) {
		return fmt.Errorf("%s does not answer as GitLab's API does: an upload has the address %q\ncheck the address", g.base, g.quote(upload.URL))
	}
	link := "[" + path.Base(upload.URL) + "](" + upload.URL + ")"
	if file.MediaType == "image/png" {
		link = "!" + link
	}
	g.links = append(g.links, link)
	return nil
}

func (g *gitlab) comment(ctx context.Context, c Comment) (Outcome, error) {
	body := c.markdown() + "\n" + strings.Join(g.links, "\n\n")
	return Sent, g.send(ctx, http.MethodPost, g.notes, map[string]string{"body": body}, new(any))
}
