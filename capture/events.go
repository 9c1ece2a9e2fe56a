package capture

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mxschmitt/playwright-go"

	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// events keeps a session's navigations, and an agent's actions.
type events struct {
	started time.Time

	mu    sync.Mutex
	list  []schema.Event
	count int
	// used has for each tab the count at its latest event.
	used map[playwright.Page]int
}

func (e *events) add(page playwright.Page, kind, text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.used == nil {
		e.used = map[playwright.Page]int{}
	}
	e.count++
	e.used[page] = e.count
	if len(e.list) < limits.Events {
		e.list = append(e.list, schema.Event{AtMs: int(time.Since(e.started).Milliseconds()), Kind: kind, Text: clip(text)})
	}
}

func (e *events) lastUse(page playwright.Page) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.used[page]
}

// Events returns the first of the session's navigations and of an agent's actions, and how many there were.
func (s *Session) Events() (list []schema.Event, count int) {
	s.events.mu.Lock()
	defer s.events.mu.Unlock()
	return slices.Clone(s.events.list), s.events.count
}

// Still returns a masked picture of the window, without a path. It returns nil
// if the page cannot give one at once, and that does the tab no harm.
func (t *Tab) Still(ctx context.Context) *Picture {
	ctx, cancel := t.bound(ctx, 2*time.Second)
	defer cancel()
	l := &Look{tab: t}
	if t.session.traffic.navigation(t.page) != "" || l.read(ctx, nil, 0) != nil || l.ensureHome(ctx) != nil {
		return nil
	}
	png, err := l.home.maskedPNG()
	if err != nil {
		return nil
	}
	return new(NewPicture("", "frame", "", png))
}
