package traffic

import (
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A timeline is the first of a session's navigations and of an agent's actions.
type timeline struct {
	events []schema.Event
	count  int
	// lastUse has, for each tab, the count at its latest event.
	lastUse map[engine.Tab]int
}

// Note adds an event of a tab to the timeline.
func (l *Log) Note(tab engine.Tab, kind, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := &l.timeline
	t.count++
	t.lastUse[tab] = t.count
	if len(t.events) < limits.Events {
		t.events = append(t.events, schema.Event{AtMs: l.elapsedMs(), Kind: kind, Text: Clip(text)})
	}
}

// LastUse returns a number that is higher for a tab whose latest event came later.
func (l *Log) LastUse(tab engine.Tab) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.timeline.lastUse[tab]
}

// Events returns the events that were kept, and how many there were in all.
func (l *Log) Events() (list []schema.Event, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.timeline.events), l.timeline.count
}
