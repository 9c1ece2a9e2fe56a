package ticket

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

type github struct {
	client
	name, issues, path string
	// earlier is the comment to replace, or nil. The method read sets it.
	earlier *githubComment
}

type githubComment struct {
	ID   int64
	Body string
	User struct{ Login string }
}

// GitHub returns the issue or pull request OWNER/REPO#N of the API at server, or else at
// GITHUB_API_URL, reached with GITHUB_TOKEN. It sends nothing. Its parcels need a [Link].
func GitHub(issue, server string) (Ticket, error) {
	parts := repositoryIssue.FindStringSubmatch(strings.TrimSpace(issue))
	if parts == nil {
		return nil, errors.New("--github takes OWNER/REPO#N\nfor example: --github 'shop/web#12'")
	}
	base, err := serverAddress(server, "GITHUB_API_URL", "https://api.github.com")
	if err != nil {
		return nil, err
	}
	token, err := tokenIn("GITHUB_TOKEN", "a token that may write to issues or pull requests; in a workflow, ${{ github.token }}")
	if err != nil {
		return nil, err
	}
	issues := "/repos/" + parts[1] + "/issues"
	return &github{name: parts[0], issues: issues, path: issues + "/" + parts[2], client: client{
		product: "GitHub", base: base, secrets: []string{token},
		header: http.Header{"Authorization": {"Bearer " + token}},
		signIn: "check that GITHUB_TOKEN is a current token of this server",
		permission: `GITHUB_TOKEN needs the permission "pull-requests: write" or "issues: write", and the issue must not be locked` +
			"\nin a workflow for a pull request from a fork, the job's token can only read",
		notFound: "the address is that of the API: https://api.github.com, or https://HOST/api/v3 for GitHub Enterprise Server",
	}}, nil
}

func (g *github) String() string { return g.name + " on " + g.base }

func (g *github) read(ctx context.Context, p *Parcel) (*state, error) {
	isOurs := authorCheck(func() (string, error) { return g.login(ctx) })
	var err error
	g.earlier, err = findInPages(ctx, &g.client, g.path+"/comments", func(c githubComment) (bool, error) {
		// Only the start counts: all workflows share one user, and another may quote our comment.
		if !strings.HasPrefix(c.Body, githubMark(p.link)) {
			return false, nil
		}
		return isOurs(c.User.Login)
	})
	if err != nil || g.earlier == nil {
		return &state{}, err
	}
	return &state{commented: g.earlier.Body == githubBody(p.comment(nil)), outdated: true}, nil
}

// login returns the name of the token's user. The token of a workflow or
// an app may not ask for /user, and GraphQL names its bot.
func (g *github) login(ctx context.Context) (string, error) {
	var user struct{ Login string }
	if err := g.get(ctx, "/user", &user); !refusedWith(err, http.StatusForbidden) {
		return user.Login, err
	}
	var answer struct {
		Data   struct{ Viewer struct{ Login string } }
		Errors any
	}
	// Enterprise Server has /api/graphql beside /api/v3.
	graphQL := g.client
	graphQL.base = strings.TrimSuffix(g.base, "/v3")
	err := graphQL.send(ctx, http.MethodPost, "/graphql", map[string]string{"query": "query { viewer { login } }"}, &answer)
	if err == nil && answer.Data.Viewer.Login == "" {
		err = fmt.Errorf("GitHub did not name the token's user: %s\n%s", g.quote(strings.Join(textsIn(answer.Errors), "; ")), g.signIn)
	}
	return answer.Data.Viewer.Login, err
}

func (*github) attach(context.Context, File) error { return errors.ErrUnsupported }

func (g *github) comment(ctx context.Context, c Comment) (Outcome, error) {
	body := map[string]string{"body": githubBody(c)}
	if g.earlier == nil {
		return Sent, g.send(ctx, http.MethodPost, g.path+"/comments", body, new(any))
	}
	return Updated, g.send(ctx, http.MethodPatch, fmt.Sprintf("%s/comments/%d", g.issues, g.earlier.ID), body, new(any))
}

// githubMark is the unseen first line of a comment. Escaping keeps a name from ending it.
func githubMark(link *Link) string {
	return "<!-- browserproof comment=" + url.QueryEscape(link.Name) + " -->"
}

func githubBody(c Comment) string {
	body := githubMark(c.Link) + "\n" + c.markdown()
	if c.Link.URL != "" {
		body += "\n[Download the evidence](<" + c.Link.URL + ">)"
	}
	// A body with no space at its end comes back the same from a server that trims it.
	return strings.TrimSpace(body)
}
