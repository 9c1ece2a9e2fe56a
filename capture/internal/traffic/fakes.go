package traffic

import (
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
)

// fakes are the requests that an agent answered in the server's place.
type fakes struct {
	// early has those of which we heard before they began, by id.
	early map[string]engine.RequestFaked
	// latest has the latest faked request of each tab, and documents the request for its present document.
	latest, documents map[engine.Tab]*request
	// ownSite has the addresses of those that were for the page's own site.
	ownSite []string
}

func newFakes() fakes {
	return fakes{early: map[string]engine.RequestFaked{}, latest: map[engine.Tab]*request{}, documents: map[engine.Tab]*request{}}
}

func (l *Log) fake(e engine.RequestFaked) {
	r := l.open[e.ID]
	if r == nil {
		if len(l.fakes.early) < limits.Requests {
			l.fakes.early[e.ID] = e
		}
		return
	}
	delete(l.fakes.early, e.ID)
	// To block a read hides something at most, as an advertisement blocker does.
	if r.Faked = !e.Blocked || r.write; !r.Faked || r.ignored {
		return
	}
	if known := l.fakes.latest[r.tab]; known == nil || known.began.Before(r.began) {
		l.fakes.latest[r.tab] = r
	}
	if r.ownSite && len(l.fakes.ownSite) < limits.Requests {
		l.fakes.ownSite = append(l.fakes.ownSite, r.URL)
	}
}

// ShowsFakes reports whether a tab's present document, or a worker, has had an answer that an agent faked.
func (l *Log) ShowsFakes(tab engine.Tab) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	latest, document := l.fakes.latest[tab], l.fakes.documents[tab]
	return l.fakes.latest[nil] != nil || latest != nil && (document == nil || !latest.began.Before(document.began))
}

// OriginsWithFakes returns the origins of the pages' own sites for which an agent faked an answer.
func (l *Log) OriginsWithFakes(originOf func(string) string) (origins []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, address := range l.fakes.ownSite {
		if origin := originOf(address); !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}
