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
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"browserproof/internal/leaf/limits"
)

// A client calls one server's JSON API.
type client struct {
	// product is "Jira" or "Gitea", and base the server's address.
	product, base string
	header        http.Header
	// secrets are removed from whatever the server says.
	secrets []string
	// signIn and permission are the hints for a refused token and a refused action.
	signIn, permission string
}

func (c *client) get(ctx context.Context, path string, out any) error {
	return c.call(ctx, http.MethodGet, path, "", nil, out)
}

func (c *client) post(ctx context.Context, path string, in any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	return c.call(ctx, http.MethodPost, path, "application/json", body, new(any))
}

func (c *client) upload(ctx context.Context, path, field string, file File) error {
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
	return c.call(ctx, http.MethodPost, path, form.FormDataContentType(), body.Bytes(), new(any))
}

func (c *client) call(ctx context.Context, method, path, mediaType string, body []byte, out any) error {
	request, err := retryablehttp.NewRequestWithContext(ctx, method, c.base+path, body)
	if err != nil {
		return err
	}
	request.Header = c.header.Clone()
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "browserproof")
	if mediaType != "" {
		request.Header.Set("Content-Type", mediaType)
	}
	response, err := retryingClient().Do(request)
	if err != nil {
		return c.unanswered(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, limits.TicketAnswerBytes+1))
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return c.refusal(response, answer)
	case err != nil:
		return c.unanswered(err)
	case len(answer) > limits.TicketAnswerBytes:
		return fmt.Errorf("%s's answer is larger than the limit of %s\npublish to an issue with fewer comments", c.product, size(limits.TicketAnswerBytes))
	case json.Unmarshal(answer, out) != nil:
		return fmt.Errorf("%s does not answer as %s's API does\ncheck the address, and that no sign-in page stands before it", c.base, c.product)
	}
	return nil
}

func (c *client) unanswered(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	return fmt.Errorf("no answer from %s: %s\ncheck the address and publish again; only what is missing will be sent", c.base, c.quote(err.Error()))
}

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
		Backoff:      retryablehttp.DefaultBackoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
		CheckRetry: func(_ context.Context, response *http.Response, err error) (bool, error) {
			return err == nil && response.StatusCode == http.StatusTooManyRequests && retryAfter(response) <= limits.TicketWait, nil
		},
	}
}

// retryAfter returns the wait in Retry-After, or 0 if there is none.
func retryAfter(response *http.Response) time.Duration {
	return retryablehttp.DefaultBackoff(0, 0, 0, response).Round(time.Second)
}
