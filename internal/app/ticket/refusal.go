package ticket

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/show/phrase"
)

// A refusalError is a server's answer that is not a success.
type refusalError struct {
	status  int
	message string
}

func (e *refusalError) Error() string { return e.message }

// refusesFile reports whether err turns down one file for its size or type.
func refusesFile(err error) bool {
	refusal, ok := errors.AsType[*refusalError](err)
	return ok && slices.Contains([]int{http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity}, refusal.status)
}

func (c *client) refusal(response *http.Response, answer []byte) error {
	status := response.StatusCode
	cause := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.product, status, http.StatusText(status)))
	if words := errorMessages(answer); words != "" {
		cause += ": " + c.quote(words)
	}
	return &refusalError{status, cause + "\n" + c.hint(response)}
}

func (c *client) hint(response *http.Response) string {
	switch response.StatusCode {
	case http.StatusUnauthorized:
		return c.signIn
	case http.StatusForbidden:
		return c.permission
	case http.StatusNotFound:
		return "check the issue, the server's address, and that the token is valid and may see the issue"
	case http.StatusRequestEntityTooLarge:
		return "the server, or a proxy before it, takes no upload of this size, or the issue is full; ask its administrator"
	case http.StatusTooManyRequests:
		when := "later"
		if wait := retryAfter(response); wait > 0 {
			when = "in " + wait.String()
		}
		return "this is a rate limit: publish again " + when + "; only what is missing will be sent"
	}
	if to, err := response.Location(); err == nil {
		return "it redirects to " + c.quote(to.Scheme+"://"+to.Host+to.Path) + ", and the token follows no redirect; name the server and the issue as they are now"
	}
	return "once that is mended, publish again; only what is missing will be sent"
}

// errorMessages returns the messages in an error answer of Gitea or Jira.
func errorMessages(answer []byte) string {
	var body struct {
		Message       string
		ErrorMessages []string
		Errors        map[string]string
	}
	// Gitea's "errors" is a list; the fields that do fit are still read.
	_ = json.Unmarshal(answer, &body)
	words := append(body.ErrorMessages, body.Message)
	words = append(words, slices.Sorted(maps.Values(body.Errors))...)
	return strings.Join(slices.DeleteFunc(words, func(s string) bool { return s == "" }), "; ")
}

// quote makes a server's text fit to print: one short line without the token.
func (c *client) quote(text string) string {
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, "[token]")
	}
	return plain.Line(phrase.Shorten(text, 300))
}
