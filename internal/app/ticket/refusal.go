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

func refusedWith(err error, statuses ...int) bool {
	refusal, ok := errors.AsType[*refusalError](err)
	return ok && slices.Contains(statuses, refusal.status)
}

// refusesFile reports whether err turns down one file for its size or type.
func refusesFile(err error) bool {
	return refusedWith(err, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity)
}

// barsServer reports whether err would meet every other ticket of the same
// server too. Trying them could get the token's user locked out.
func barsServer(err error) bool {
	return errors.Is(err, errNoAnswer) || refusedWith(err, http.StatusUnauthorized, http.StatusTooManyRequests)
}

func (c *client) refusal(response *http.Response, answer []byte) error {
	status := response.StatusCode
	cause := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.product, status, http.StatusText(status)))
	if words := errorMessages(answer); words != "" {
		cause += ": " + c.quote(words)
	}
	if rateLimited(response) {
		status = http.StatusTooManyRequests
	}
	return &refusalError{status, cause + "\n" + c.hint(status, response)}
}

func (c *client) hint(status int, response *http.Response) string {
	switch status {
	case http.StatusUnauthorized:
		return c.signIn
	case http.StatusForbidden:
		return c.permission
	case http.StatusNotFound:
		return strings.TrimSpace("check the issue, the server's address, and that the token is valid and may see the issue\n" + c.notFound)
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

// errorMessages returns the messages in an error answer. Each system has its own
// keys for them, under which stands a text, a list, or texts by field.
func errorMessages(answer []byte) string {
	var body struct {
		ErrorMessages, Message, Errors, Error any
		Description                           any `json:"error_description"`
	}
	_ = json.Unmarshal(answer, &body)
	return strings.Join(textsIn([]any{body.ErrorMessages, body.Message, body.Errors, body.Error, body.Description}), "; ")
}

func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		if value != "" {
			texts = []string{value}
		}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case map[string]any:
		// GitHub has an error's codes beside its message.
		if message, ok := value["message"]; ok {
			return textsIn(message)
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			texts = append(texts, textsIn(value[key])...)
		}
	}
	return texts
}

// quote makes a server's text fit to print: one short line without the token.
func (c *client) quote(text string) string {
	for _, secret := range c.secrets {
		text = strings.ReplaceAll(text, secret, "[token]")
	}
	return plain.Line(phrase.Shorten(text, 300))
}
