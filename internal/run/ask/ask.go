// Package ask sends the requests that a spec makes itself, for "request" steps and "api" assertions.
// They leave from this process with the browser's cookies, so nothing in the browser can answer them.
package ask

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"browserproof/internal/leaf/access"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

// A Client asks one site.
type Client struct {
	// Site is an address on the origin that a /path belongs to. Where the tab has gone since makes no difference.
	Site    string
	Access  schema.Access
	Jar     Jar
	Secrets *secret.Set
}

// An Answer is what a server said.
type Answer struct {
	Status int
	Body   []byte
	// SignIn is the address of the sign-in page, if the request was sent on to one.
	SignIn string
}

// Send makes the request of a step. It follows redirects, unless the step expects one.
func (c Client) Send(ctx context.Context, step schema.Step, timeout time.Duration) (Answer, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took more than %v", timeout))
	defer cancel()
	request, err := c.newRequest(ctx, step)
	if err != nil {
		return Answer{}, err
	}
	transport, err := access.Transport(c.Access)
	if err != nil {
		return Answer{}, err
	}
	client := http.Client{Transport: withCookies{transport, c.Jar}, CheckRedirect: redirectRule(step)}
	defer (&http.Client{Transport: transport}).CloseIdleConnections()
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return Answer{}, fmt.Errorf("%s %s got no answer: %w", request.Method, request.URL.Redacted(), failed.Err)
	}
	defer response.Body.Close()
	answer := Answer{Status: response.StatusCode}
	if landed := response.Request.URL; SignInPath.MatchString(landed.Path) && !sessionPath.MatchString(request.URL.Path) {
		answer.SignIn = landed.Redacted()
	}
	if answer.Body, err = io.ReadAll(io.LimitReader(response.Body, limits.ResponseBytes+1)); err != nil {
		return Answer{}, fmt.Errorf("the answer of %s broke off: %w", request.URL.Redacted(), err)
	} else if len(answer.Body) > limits.ResponseBytes {
		return Answer{}, fmt.Errorf("the answer of %s is larger than %d MB, which is the limit", request.URL.Redacted(), limits.ResponseBytes>>20)
	}
	answer.Body = toUTF8(answer.Body, response.Header.Get("Content-Type"))
	if document, err := answer.decode(); err == nil {
		learnCredentials(c.Secrets, "", document)
	}
	return answer, nil
}

var (
	// SignInPath matches the path of a sign-in page.
	SignInPath = regexp.MustCompile(`(?i)/(\w+[_-])?(sign|log)[_-]?(in|on)\b`)
	// sessionPath matches the addresses from which it is no surprise to end at the sign-in page.
	sessionPath = regexp.MustCompile(`(?i)(sign|log)[_-]?(in|on|out|off|up)\b|/(register|sessions?)\b`)
)

func (c Client) newRequest(ctx context.Context, step schema.Step) (*http.Request, error) {
	site, _ := url.Parse(c.Site)
	address, err := url.Parse(step.URL)
	if err != nil {
		return nil, fmt.Errorf("%q is not an address", step.URL)
	}
	if site != nil {
		address = site.ResolveReference(address)
	}
	if address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s has no server to ask, since the page is not from one\ngive a whole http:// or https:// address", step.URL)
	}
	body, kind := bodyOf(step)
	request, err := http.NewRequestWithContext(ctx, step.Method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json, */*;q=0.8")
	request.Header.Set("User-Agent", "browserproof")
	if kind != "" {
		request.Header.Set("Content-Type", kind)
	}
	for name, value := range step.Headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}

func bodyOf(step schema.Step) (body, contentType string) {
	switch {
	case step.JSON != nil:
		return string(step.JSON), "application/json"
	case step.Form != nil:
		fields := url.Values{}
		for name, value := range step.Form {
			fields.Set(name, value)
		}
		return fields.Encode(), "application/x-www-form-urlencoded"
	case step.Body != "":
		return step.Body, "text/plain; charset=utf-8"
	}
	return "", ""
}

// redirectRule keeps a step's own headers from any origin but the one that it named.
func redirectRule(step schema.Step) func(*http.Request, []*http.Request) error {
	return func(next *http.Request, before []*http.Request) error {
		first := before[0].URL
		switch {
		case step.Status.IsSet() && step.Status.Holds(next.Response.StatusCode):
			return http.ErrUseLastResponse
		case len(before) > limits.Redirects:
			return fmt.Errorf("it was redirected more than %d times", limits.Redirects)
		case next.URL.Scheme != first.Scheme || !strings.EqualFold(next.URL.Host, first.Host):
			next.Header.Del("Referer")
			for name := range step.Headers {
				if !strings.EqualFold(name, "Content-Type") {
					next.Header.Del(name)
				}
			}
		}
		return nil
	}
}
