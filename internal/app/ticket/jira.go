package ticket

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"browserproof/internal/leaf/limits"
)

var jiraKey = regexp.MustCompile(`^[A-Z][A-Z0-9_]*-[1-9]\d*$`)

type jira struct {
	client
	key string
	// cloud is true for Jira Cloud. The method read sets it.
	cloud bool
}

// Jira returns the issue with this key on server, or else on JIRA_URL, reached
// with JIRA_TOKEN and, for Jira Cloud, JIRA_EMAIL. It sends nothing.
func Jira(key, server string) (Ticket, error) {
	if key = strings.ToUpper(strings.TrimSpace(key)); !jiraKey.MatchString(key) {
		return nil, errors.New("--jira takes an issue's key\nfor example: --jira SHOP-12")
	}
	base, err := serverAddress(server, "JIRA_URL", "https://SITE.atlassian.net")
	if err != nil {
		return nil, err
	}
	token, err := tokenIn("JIRA_TOKEN", "an API token (Jira Cloud, with JIRA_EMAIL) or a personal access token (Data Center)")
	if err != nil {
		return nil, err
	}
	scheme, credential := "Bearer ", token
	if email := strings.TrimSpace(os.Getenv("JIRA_EMAIL")); email != "" {
		scheme, credential = "Basic ", base64.StdEncoding.EncodeToString([]byte(email+":"+token))
	}
	const signIn = "Jira Cloud takes JIRA_EMAIL and an API token in JIRA_TOKEN; Data Center takes a personal access token and no JIRA_EMAIL"
	const scoped = "an API token with scopes works only at https://api.atlassian.com/ex/jira/CLOUD_ID, and needs read:jira-work, write:jira-work and read:jira-user"
	return &jira{key: key, client: client{
		product: "Jira", base: base, secrets: []string{credential, token},
		header: http.Header{"Authorization": {scheme + credential}, "X-Atlassian-Token": {"no-check"}},
		signIn: signIn + "\n" + scoped,
		// At the site's own address, Jira takes a token with scopes for no token at all.
		notFound:   scoped,
		permission: "the token's user needs Browse projects, Create attachments and Add comments\n" + signIn,
	}}, nil
}

func (j *jira) String() string { return j.key + " on " + j.base }

func (j *jira) api() string {
	if j.cloud {
		return "/rest/api/3"
	}
	return "/rest/api/2"
}

func (j *jira) issue() string { return j.api() + "/issue/" + j.key }

func (j *jira) read(ctx context.Context, p *Parcel) (*state, error) {
	var server struct{ DeploymentType string }
	if err := j.get(ctx, "/rest/api/2/serverInfo", &server); err != nil {
		return nil, err
	}
	j.cloud = server.DeploymentType == "Cloud"
	var issue struct {
		Fields struct {
			Attachment []struct {
				Filename string
				Size     int64
			}
		}
	}
	if err := j.get(ctx, j.issue()+"?fields=attachment", &issue); err != nil {
		return nil, err
	}
	var settings struct {
		Enabled     bool
		UploadLimit int64
	}
	if err := j.get(ctx, j.api()+"/attachment/meta", &settings); err != nil {
		return nil, err
	}
	// Jira omits a field that the project hides. Files could then be sent, but never found again.
	if settings.Enabled && issue.Fields.Attachment == nil {
		return nil, fmt.Errorf("%s does not show its attachments\nask Jira's administrator to show the Attachment field in this project", j.key)
	}
	s := &state{enabled: settings.Enabled, maxBytes: settings.UploadLimit}
	for _, a := range issue.Fields.Attachment {
		s.attachments = append(s.attachments, attachment{a.Filename, a.Size})
	}
	var err error
	s.commented, err = j.hasComment(ctx, p.mark)
	return s, err
}

// A jiraUser has an AccountID in Jira Cloud, and a Key in Data Center.
type jiraUser struct{ AccountID, Key string }

func (u jiraUser) id() string { return cmp.Or(u.AccountID, u.Key) }

func (j *jira) hasComment(ctx context.Context, mark string) (bool, error) {
	isOurs := authorCheck(func() (string, error) {
		var user jiraUser
		err := j.get(ctx, j.api()+"/myself", &user)
		return user.id(), err
	})
	for seen := 0; seen < limits.TicketComments; {
		var page struct {
			Total int
			// A body is a string in version 2 and a document in version 3.
			Comments []struct {
				Body   json.RawMessage
				Author jiraUser
			}
		}
		if err := j.get(ctx, fmt.Sprintf("%s/comment?startAt=%d&maxResults=100", j.issue(), seen), &page); err != nil {
			return false, err
		}
		for _, comment := range page.Comments {
			if !bytes.Contains(comment.Body, []byte(mark)) {
				continue
			}
			if ours, err := isOurs(comment.Author.id()); ours || err != nil {
				return ours, err
			}
		}
		if seen += len(page.Comments); seen >= page.Total || len(page.Comments) == 0 {
			return false, nil
		}
	}
	return false, errTooManyComments
}

func (j *jira) attach(ctx context.Context, file File) error {
	return j.upload(ctx, j.issue()+"/attachments", "file", file, new(any))
}

// wikiActive finds what a {noformat} block may not disarm: the start of a
// macro, which could end the block, and of a mention.
var wikiActive = regexp.MustCompile(`(\{)([A-Za-z])|(\[)(~)`)

func (j *jira) comment(ctx context.Context, c Comment) (Outcome, error) {
	type node = map[string]any
	text := strings.Join(c.Lines, "\n")
	var body any = "*" + c.Headline + "*\n{noformat}\n" + wikiActive.ReplaceAllString(text, "$1$3 $2$4") + "\n{noformat}"
	if j.cloud {
		body = node{"type": "doc", "version": 1, "content": []node{
			{"type": "paragraph", "content": []node{{"type": "text", "text": c.Headline, "marks": []node{{"type": "strong"}}}}},
			{"type": "codeBlock", "content": []node{{"type": "text", "text": text}}},
		}}
	}
	return Sent, j.send(ctx, http.MethodPost, j.issue()+"/comment", node{"body": body}, new(any))
}
