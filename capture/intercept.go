package capture

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/traffic"
	"browserproof/internal/leaf/textmatch"
)

type (
	// A Ruling says what becomes of a request that has not been sent yet. The zero value sends it as it is.
	Ruling = engine.Ruling
	// An Answer is a whole HTTP response.
	Answer = engine.Answer
	// A Purpose is what a request is for.
	Purpose = traffic.Purpose
)

// An Outgoing is a write, or a script's request for data, that has not been sent yet.
type Outgoing struct {
	Purpose
	Method, URL, Body string
	// Page is the address of the document or worker that asks, and Origin the header of that name.
	Page, Origin string
	// Document is true for a form, whose answer replaces the page.
	Document bool
}

// An Interceptor rules on the requests of all of a session's roles. It is not asked about the tabs
// that [Session.OpenBeside] opens, which so see the true server.
type Interceptor struct {
	// Rule must return at once.
	Rule func(Outgoing) Ruling
	// answered has the ids of the requests that Rule has answered itself.
	answered sync.Map
}

// interceptor returns nil for a session that has none.
func (s *Session) interceptor() engine.Interceptor {
	i := s.options.Intercept
	if i == nil {
		return nil
	}
	return func(e engine.HeldRequest) (ruling Ruling) {
		purpose := s.log.PurposeOf(e)
		// A worker that belongs to no tab may be reading for the one beside.
		if !purpose.Writes && !purpose.Loads || s.isBeside(e.Tab) || e.Tab == nil && purpose.Loads && s.hasTabBeside() {
			return ruling
		}
		ruling = i.Rule(Outgoing{Purpose: purpose, Method: e.Method, URL: e.URL, Body: e.Body, Page: e.From, Origin: e.Headers["Origin"], Document: e.Kind == "document"})
		if ruling.Answer != nil {
			i.answered.Store(e.ID, true)
		}
		return ruling
	}
}

func (s *Session) hasTabBeside() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.tabs, func(t *Tab) bool { return s.besides[t.engine] })
}

// SleepsUntil reports whether nothing can change any of the session's pages before a time: no request is
// unfinished, and no page has a timer, an animation, a frame, a worker or a socket. Only a session with
// an [Interceptor] can tell, and any other reports false.
func (s *Session) SleepsUntil(ctx context.Context, end time.Time) bool {
	if s.options.Intercept == nil {
		return false
	}
	// An answer of ours is whole, though the browser reports no end for one that no script reads.
	isOurs := func(id string) bool {
		_, ours := s.options.Intercept.answered.Load(id)
		return ours
	}
	if s.log.Awaits(isOurs) {
		return false
	}
	s.mu.Lock()
	tabs := slices.Clone(s.tabs)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for _, t := range tabs {
		if sleeper, ok := t.engine.(engine.Sleeper); !ok || !sleeper.SleepsFor(ctx, time.Until(end)) {
			return false
		}
	}
	return !s.log.Awaits(isOurs)
}

// Lines returns the texts of the tab's own document that no style hides, in order. It takes no picture, so they may not be seen.
func (t *Tab) Lines(ctx context.Context) (lines []string, err error) {
	ctx, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	root, err := t.page.Read(ctx, nil, true)
	if err != nil {
		return nil, err
	}
	for _, segment := range root.Segments {
		if line := strings.TrimSpace(textmatch.Fold(segment.Text)); line != "" && !segment.Hidden {
			lines = append(lines, line)
		}
	}
	return lines, nil
}
