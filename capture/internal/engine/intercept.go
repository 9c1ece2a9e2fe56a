package engine

import (
	"context"
	"net/http"
	"time"
)

// An Interceptor says what becomes of a request for a document or of a script, before it is sent.
// It is asked in the order of the requests, and must return at once without calling the engine.
type Interceptor func(HeldRequest) Ruling

// A HeldRequest has not been sent yet. Its Kind is "document" or "fetch".
type HeldRequest = RequestBegan

// A Ruling says what becomes of a [HeldRequest]. The zero value sends it as it is.
type Ruling struct {
	// Answer, if set, goes to the page in the server's place, and the request is never sent.
	Answer *Answer
	// Done, if set, is told the answer that the page got, whether it is ours or the server's.
	// It is not called for a request that got none.
	Done func(Answer)
}

// An Answer is a whole HTTP response, with its body decoded.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
	// Unread is true if the body is a stream, or if it or the cookies could not be read.
	Unread bool
}

// A Sleeper is a [Tab] that knows what its page waits for. That takes a context with an [Interceptor].
type Sleeper interface {
	// SleepsFor reports whether nothing but an answer to a request can change the page within a time:
	// it has no timer that is due, no animation, and no frame, worker or socket. In doubt it reports false.
	SleepsFor(ctx context.Context, d time.Duration) bool
}
