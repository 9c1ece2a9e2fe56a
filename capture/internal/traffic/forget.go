package traffic

import (
	"maps"
	"slices"

	"browserproof/capture/internal/engine"
)

// Forget drops the requests and errors of a tab so far, which then count for no assertion. Its navigations stay in the timeline.
func (l *Log) Forget(tab engine.Tab) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests = slices.DeleteFunc(l.requests, func(r *request) bool { return r.tab == tab })
	maps.DeleteFunc(l.open, func(_ string, r *request) bool { return r.tab == tab })
	d := &l.diagnostics
	for i := len(d.records) - 1; i >= 0; i-- {
		if d.tabs[i] == tab {
			d.bytes -= sizeInReport(d.records[i])
			d.records, d.tabs = slices.Delete(d.records, i, i+1), slices.Delete(d.tabs, i, i+1)
		}
	}
}
