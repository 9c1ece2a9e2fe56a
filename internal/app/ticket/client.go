package ticket

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"browserproof/internal/leaf/limits"
)

// A client calls one server's JSON API.
type client struct {
	// product is a name such as "Jira", and base the server's address.
	product, base string
	header        http.Header
	// secrets are removed from whatever the server says.
	secrets []string
	// signIn and permission are the hints for a refused token and a refused action.
	signIn, permission string
	// notFound, if it is set, adds to the hint for an issue that was not found.
	notFound string
}

func (c *client) get(ctx context.Context, path string, out any) error {
	_, err := c.call(ctx, http.MethodGet, path, "", nil, out)
	return err
}

func (c *client) send(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err == nil {
		_, err = c.call(ctx, method, path, "application/json", body, out)
	}
	return err
}

// findInPages returns the first item that is wanted in a list with numbered pages, or nil.
// It counts the pages itself, since a link to the next one could name another host.
func findInPages[T any](ctx context.Context, c *client, path string, wanted func(T) (bool, error)) (*T, error) {
	const perPage = 100
	for page := 1; page <= limits.TicketComments/perPage; page++ {
		var items []T
		header, err := c.call(ctx, http.MethodGet, fmt.Sprintf("%s?per_page=%d&page=%d", path, perPage, page), "", nil, &items)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if found, err := wanted(item); err != nil {
				return nil, err
			} else if found {
				return &item, nil
			}
		}
		// A short page need not be the last: GitLab drops from it what the user may not see.
		if !strings.Contains(header.Get("Link"), `rel="next"`) && header.Get("X-Next-Page") == "" {
			return nil, nil
		}
	}
	return nil, errTooManyComments
}

var errTooManyComments = fmt.Errorf("the issue has more than the limit of %d comments\npublish to another issue", limits.TicketComments)

func (c *client) upload(ctx context.Context, path, field string, file File, out any) error {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(field, file.Name)},
		"Content-Type":        {file.MediaType},
	})
	if err != nil {
		return err
	}
	_, err = part.Write(file.Data)
	if err := errors.Join(err, form.Close()); err != nil {
		return err
	}
	_, err = c.call(ctx, http.MethodPost, path, form.FormDataContentType(), body.Bytes(), out)
	return err
}

// call reads the answer into out, and returns its header.
func (c *client) call(ctx context.Context, method, path, mediaType string, body []byte, out any) (http.Header, error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return nil, err
	}
	request.Header = c.header.Clone()
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "browserproof")
	if mediaType != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	response, err := retryingClient().Do(request)
	if err != nil {
		return nil, c.unanswered(err)
	}
	defer response.Body.Close()
	return response.Header, c.decode(response, out)
}

func (c *client) decode(response *http.Response, out any) error {
	answer, err := io.ReadAll(io.LimitReader(response.Body, limits.TicketAnswerBytes+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return c.refusal(response, answer)
	case err != nil:
		return c.unanswered(err)
	case len(answer) > limits.TicketAnswerBytes:
		return fmt.Errorf("%s's answer is larger than the limit of %s\npublish to an issue with fewer comments", c.product, size(limits.TicketAnswerBytes))
	case response.StatusCode != http.StatusNoContent && json.Unmarshal(answer, out) != nil:
		return fmt.Errorf("%s does not answer as %s's API does\ncheck the address, and that no sign-in page stands before it", c.base, c.product)
	}
	return nil
}

func (c *client) unanswered(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return fmt.Errorf("%w from %s: %s\ncheck the address and publish again; only what is missing will be sent", errNoAnswer, c.base, c.quote(err.Error()))
}

var errNoAnswer = errors.New("no answer")

// retryingClient repeats only a request that was rate-limited: after any other
// failure the server may have acted, and a second try would be a duplicate. It
// follows no redirect, which could carry the token away or turn a POST into a GET.
func retryingClient() *retryablehttp.Client {
	return &retryablehttp.Client{
		HTTPClient: &http.Client{
			Timeout:       limits.TicketTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		RetryMax:     limits.TicketRetries,
		RetryWaitMin: time.Second,
		RetryWaitMax: limits.TicketWait,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(_ context.Context, response *http.Response, err error) (bool, error) {
			return err == nil && rateLimited(response) && retryAfter(response) <= limits.TicketWait, nil
		},
	}
}

// rateLimited also knows GitHub's way to say so, which is a 403 with one of two headers.
func rateLimited(response *http.Response) bool {
	return response.StatusCode == http.StatusTooManyRequests ||
		response.StatusCode == http.StatusForbidden && (response.Header.Get("Retry-After") != "" || quotaSpent(response))
}

func quotaSpent(response *http.Response) bool {
	return response.Header.Get("X-Ratelimit-Remaining") == "0"
}

// backoff returns the wait that a rate limit asks for, or else one that doubles with each attempt.
func backoff(shortest, longest time.Duration, attempt int, response *http.Response) time.Duration {
	reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64)
	if err == nil && quotaSpent(response) && response.Header.Get("Retry-After") == "" {
		return max(time.Until(time.Unix(reset, 0)), shortest)
	}
	// The library reads Retry-After only on a 429.
	return retryablehttp.DefaultBackoff(shortest, longest, attempt, &http.Response{StatusCode: http.StatusTooManyRequests, Header: response.Header})
}

// retryAfter returns the wait that a rate limit asks for, or 0 if it names none.
func retryAfter(response *http.Response) time.Duration {
	return backoff(0, 0, 0, response).Round(time.Second)
}
