package observe

import (
	"context"
	"slices"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/seen"
	"browserproof/schema"
)

// A query is one assertion being observed.
type query struct {
	schema.Assertion
	// Search has the texts or elements that pictures are to decide. o is the rest of the observation.
	seen.Search
	o schema.Observation
	// nearest finds the most similar thing in the page. Only a failure is worth its cost.
	nearest func(context.Context) string
	// sides are things beside the candidates, whose being seen or not bears on them.
	sides []side
	// finish, if set, does the costly part of observing, once the candidates are decided.
	finish func(context.Context, *query) error
	// drawing is set for a text that is looked for in pictures too.
	drawing *drawing
	// comparison holds a screenshot's pictures, and boxes where a scan's findings are in the window.
	comparison *comparison
	boxes      []page.Rect
	// defects are those that an inspection recorded, with their close-ups.
	defects []*defect
}

// maxSides bounds the sides of one query.
const maxSides = 60

// A side is a further search that pictures decide.
type side struct {
	*seen.Search
	// ifSeen, if set, gets the first candidate that is seen. ifUnseen, if set, runs if there are candidates and none is seen.
	ifSeen   func(*seen.Candidate)
	ifUnseen func(why string)
}

// report calls whichever of the two functions applies.
func (s side) report() {
	recorded := s.Recorded()
	switch at := slices.IndexFunc(recorded, func(c *seen.Candidate) bool { return c.Match.Seen }); {
	case at >= 0 && s.ifSeen != nil:
		s.ifSeen(recorded[at])
	case at < 0 && len(recorded) > 0 && s.ifUnseen != nil:
		s.ifUnseen(recorded[0].Match.Why)
	}
}

func newQuery(a schema.Assertion) *query {
	return &query{Assertion: a, Search: seen.Search{OneDecides: a.Traits().OneMatchDecides && !a.EveryMatch, Negated: a.Not, OfText: a.Traits().NeedsText}}
}

// observers has, for each type of assertion, the function that does all of the observing that needs no picture.
// It fills in q.o, and adds to q.Candidates whatever only counts if it is seen.
var observers = map[string]func(*Look, context.Context, *query) error{
	"url":     (*Look).observeURL,
	"title":   (*Look).observeTitle,
	"status":  (*Look).observeStatus,
	"cookie":  (*Look).observeCookie,
	"storage": (*Look).observeStorage,

	"text": (*Look).observeText,

	"visible":   (*Look).observeElements,
	"count":     (*Look).observeElements,
	"value":     (*Look).observeElements,
	"state":     (*Look).observeElements,
	"attribute": (*Look).observeElements,
	"style":     (*Look).observeElements,
	"aria":      (*Look).observeAria,

	"request":  (*Look).observeRequests,
	"noErrors": (*Look).observeErrors,
	"download": (*Look).observeDownloads,

	"screenshot":    (*Look).observeScreenshot,
	"accessibility": (*Look).observeAccessibility,
	"intact":        (*Look).observeIntact,
}
