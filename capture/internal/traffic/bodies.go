package traffic

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/url"
	"strings"
	"sync"

	"browserproof/assert"
	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Sent is a request with its body, which is in memory only.
type Sent struct {
	schema.Request
	// Data returns the body as decoded JSON, or as the fields of a form.
	Data func() (any, error)
}

// A body is what one request sent.
type body struct {
	size int
	data func() (any, error)
}

func unreadBody(why string) body {
	return body{data: func() (any, error) { return nil, errors.New(why) }}
}

// keepBody remembers what a request sent, for an assertion that may ask later.
func (l *Log) keepBody(r *request, e engine.RequestBegan) {
	if e.Body != "" || e.FetchBody == nil {
		l.setBody(r, e.Body, e.Headers)
		return
	}
	r.body = unreadBody("its body is still being read")
	// The browser forgets a body when its page goes, so it cannot be asked for later.
	go func() {
		ctx, cancel := context.WithTimeout(context.Background(), readPatience)
		defer cancel()
		text, err := e.FetchBody(ctx)
		l.mu.Lock()
		defer l.mu.Unlock()
		if r.body = unreadBody("the browser does not show a body that is a file or a stream"); err == nil && text != "" {
			l.setBody(r, text, e.Headers)
		}
	}()
}

func (l *Log) setBody(r *request, text string, headers map[string]string) {
	if len(text) > limits.CallBytes {
		r.body = unreadBody(fmt.Sprintf("its body has more than %d MiB", limits.CallBytes>>20))
		return
	}
	contentType := ""
	for name, value := range headers {
		if strings.EqualFold(name, "content-type") {
			contentType = value
		}
	}
	r.body = body{len(text), sync.OnceValues(func() (any, error) { return decodeBody(text, contentType) })}
	if text == "" {
		return
	}
	l.bodies, l.bodyBytes = append(l.bodies, r), l.bodyBytes+len(text)
	for l.bodyBytes > limits.KeptBodyBytes || len(l.bodies) > limits.Requests {
		oldest := l.bodies[0]
		l.bodies, l.bodyBytes = l.bodies[1:], l.bodyBytes-oldest.body.size
		oldest.body = unreadBody("only the bodies of the latest requests were kept")
	}
}

// decodeBody takes JSON under any type, since scripts often send it as plain text or as a form.
func decodeBody(text, contentType string) (data any, err error) {
	media, parameters, _ := mime.ParseMediaType(contentType)
	switch {
	case text == "":
		return map[string]any{}, nil
	case json.Valid([]byte(text)):
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&data)
		return data, err
	case media == "multipart/form-data":
		return multipartFields(text, parameters["boundary"])
	case media == "application/x-www-form-urlencoded":
		if values, err := url.ParseQuery(strings.ReplaceAll(text, ";", "%3B")); err == nil {
			return assert.FormFields(values), nil
		}
	}
	return nil, errors.New("its body is neither JSON nor a form")
}

// multipartFields gives a file's name as the value of its field.
func multipartFields(text, boundary string) (any, error) {
	values := url.Values{}
	for parts := multipart.NewReader(strings.NewReader(text), boundary); ; {
		part, err := parts.NextRawPart()
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		switch {
		case err == io.EOF: //nolint:errorlint // A form that is cut short gives a wrapped io.EOF.
			return assert.FormFields(values), nil
		case err != nil:
			return nil, errors.New("its form cannot be read")
		case part.FileName() != "":
			values.Add(part.FormName(), part.FileName())
		default:
			values.Add(part.FormName(), string(content))
		}
	}
}
