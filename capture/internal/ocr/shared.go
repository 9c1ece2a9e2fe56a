package ocr

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/ocrfiles"
)

// A Shared is a reader that is opened when it is first needed, and that several goroutines take turns with.
type Shared struct {
	// Folder has the installed files. Host returns the browser that is to run them.
	Folder string
	Host   func(context.Context) (engine.Browser, error)

	mu     sync.Mutex
	reader *Reader
}

// Use calls work with the reader. One that has failed is replaced the next time.
func (s *Shared) Use(ctx context.Context, work func(context.Context, *Reader) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, limits.DrawnTimeout, fmt.Errorf("it took more than %v; name a smaller target", limits.DrawnTimeout))
	defer cancel()
	if s.reader == nil {
		host, err := s.Host(ctx)
		if err == nil {
			s.reader, err = Open(ctx, host, s.Folder)
		}
		if errors.Is(err, ocrfiles.ErrNotInstalled) {
			return ocrfiles.ErrNotInstalled
		} else if err != nil {
			return failure{err}
		}
	}
	err := work(ctx, s.reader)
	if _, broke := errors.AsType[failure](err); broke {
		s.reader.Close(ctx)
		s.reader = nil
	}
	return err
}

// A failure is one of the models or of their browser. It does not unwrap, so that it is never taken for a fault of the page.
type failure struct{ cause error }

func (f failure) Error() string {
	if thrown, ok := errors.AsType[*engine.ScriptError](f.cause); ok {
		return "drawn text could not be read: " + thrown.Message
	}
	return "drawn text could not be read: " + f.cause.Error()
}
