package challenge

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// runMark stands for ${run:id} in what is compared between runs. No address or line of a page holds it.
const runMark = "\x00"

func withoutRunID(text, runID string) string { return strings.ReplaceAll(text, runID, runMark) }

// A route is where a request goes, in a form that is the same in each run. It has no query, which often holds a token.
type route struct {
	method, origin, operation string
	// segments are the parts of the path, and varies marks those that differed between the controls.
	segments []string
	varies   []bool
}

func routeOf(e *exchange) route {
	r := route{method: e.Method, operation: e.Operation}
	if u, err := url.Parse(e.URL); err == nil {
		r.origin, r.segments = u.Scheme+"://"+u.Host, strings.Split(withoutRunID(u.EscapedPath(), e.RunID), "/")
	}
	r.varies = make([]bool, len(r.segments))
	return r
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// distance counts the segments in which another route differs, other than by an id. It is -1 for a route of another form.
func (r route) distance(other route) (n int) {
	if r.method != other.method || r.origin != other.origin || r.operation != other.operation || len(r.segments) != len(other.segments) {
		return -1
	}
	for i, own := range r.segments {
		if theirs := other.segments[i]; own != theirs && !r.varies[i] && (!hasDigit(own) || !hasDigit(theirs)) {
			n++
		}
	}
	return n
}

func (r route) takes(e *exchange) bool { return r.distance(routeOf(e)) == 0 }

// joined returns the route that stands for r and for its twin in another run.
func (r route) joined(twin route) route {
	r.varies = slices.Clone(r.varies)
	for i := range r.segments {
		r.varies[i] = r.segments[i] != twin.segments[i]
	}
	return r
}

// spell joins the segments, each as quote gives it, with wildcard for those that vary.
func (r route) spell(quote func(string) string, wildcard string) string {
	parts := make([]string, len(r.segments))
	for i, segment := range r.segments {
		if parts[i] = quote(segment); r.varies[i] {
			parts[i] = wildcard
		}
	}
	return strings.Join(parts, "/")
}

func (r route) path() string { return r.spell(func(s string) string { return s }, "*") }

func (r route) pattern() string { return r.spell(regexp.QuoteMeta, "[^/]+") + `(\?|$)` }

func (r route) String() string {
	text := r.method + " " + strings.ReplaceAll(r.path(), runMark, "${run:id}")
	if r.operation != "" {
		text += " (" + r.operation + ")"
	}
	return text
}

// twins returns, for each of the later requests, the earlier one that did the same work, or nil.
func twins(earlier, later []*exchange) []*exchange {
	found := make([]*exchange, len(later))
	// Ids without a digit show only by differing, so they are allowed for once all else is paired.
	for distance := range 2 {
		for i, e := range later {
			at := slices.IndexFunc(earlier, func(other *exchange) bool {
				return !slices.Contains(found, other) && routeOf(e).distance(routeOf(other)) == distance && (distance == 0 || e.Step == other.Step)
			})
			if found[i] == nil && at >= 0 {
				found[i] = earlier[at]
			}
		}
	}
	return found
}
