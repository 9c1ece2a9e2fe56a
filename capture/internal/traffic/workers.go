package traffic

// A service worker mostly passes a page's request on to the network, and the browser then
// reports both. The two are twins, and count once unless they end differently.

// pairWithTwin links a new request to the waiting one that it passes on, or that passes it on.
// They are reported by different processes, so either may come first.
func (l *Log) pairWithTwin(r *request) {
	for _, other := range l.open {
		if other.byServiceWorker != r.byServiceWorker && other.twin == nil && other.answered.IsZero() && other.Method == r.Method && other.URL == r.URL {
			r.twin, other.twin = other, r
			if r.byServiceWorker {
				r.tab = other.tab
			} else {
				other.tab = r.tab
			}
			return
		}
	}
}

// isEcho reports whether r is a service worker's copy of a page's request, and adds nothing to it.
func (r *request) isEcho() bool {
	return r.byServiceWorker && r.twin != nil && (r.twin.isWaiting() || r.endedLikeTwin())
}

func (r *request) endedLikeTwin() bool {
	return r.twin != nil && r.Status == r.twin.Status && (r.Failure == "") == (r.twin.Failure == "")
}

func (r *request) isWaiting() bool { return r.answered.IsZero() && r.ended.IsZero() }
