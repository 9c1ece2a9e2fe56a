// Package observe records what a tab shows for each assertion, as plain data. It has one
// file for each family of assertions, and look.go runs them all at one moment.
package observe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"browserproof/assert"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/ocr"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/seen"
	"browserproof/capture/internal/traffic"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// A Subject is a tab to be looked at, with what its session knows about it.
type Subject struct {
	*page.Tab
	Log *traffic.Log
	// Counts reports whether the requests and errors of another tab count as this one's.
	Counts func(engine.Tab) bool
	// Live is true for someone else's tab, whose past is unknown. Beside is true for one that no step has acted on.
	Live, Beside bool
	// URL is the tab's address as last heard of.
	URL string
	// Masks are the selectors of what no picture may show, and Axe is the path of axe-core's script.
	Masks []string
	Axe   string
	// Reader reads drawn text. It is nil if the session was given no models.
	Reader *ocr.Shared
	// Diagnose turns a missed deadline into an error that names what is stuck.
	Diagnose func(error) error
}

// A Look is what a tab showed at one moment for some assertions.
type Look struct {
	// Observations has one entry for each assertion.
	Observations []schema.Observation
	Moment       schema.Moment

	tab        Subject
	assertions []schema.Assertion
	// root and camera are nil if the page could not be read, and queries if the look failed at any point.
	root    *page.Frame
	camera  *pictures.Camera
	queries []*query
	// deadline is when examining should have ended.
	deadline time.Time
	// rereading is true for a look that takes no pictures, and so has no use for what only they decide.
	rereading bool
	// explaining is true for a look that is to say all that it can about a failure.
	explaining bool
	// sawFloating is true if something seen is of a kind that goes by itself.
	sawFloating bool
	// foundSecret is true if a secret was read in a picture after some views of it had been taken.
	foundSecret bool
}

// LookOptions say how far a look goes.
type LookOptions struct {
	// Deadline is when time is up. A look that is under way gets a little longer.
	Deadline time.Time
	// Last asks for all that explains a failure. Any other look takes no
	// pictures once some assertion is sure to fail.
	Last bool
}

// At looks at a tab for assertions. What could not be observed is marked in
// the observation; an error means that the tab or the browser is lost.
func At(ctx context.Context, tab Subject, assertions []schema.Assertion, o LookOptions) (*Look, error) {
	l, err := lookOnce(ctx, tab, assertions, o)
	if err == nil && l.foundSecret {
		// Now that its place is known, every view paints it over.
		return lookOnce(ctx, tab, assertions, o)
	}
	return l, err
}

func lookOnce(ctx context.Context, tab Subject, assertions []schema.Assertion, o LookOptions) (*Look, error) {
	l := &Look{tab: tab, assertions: assertions, explaining: o.Last, deadline: time.Now().Add(max(0, time.Until(o.Deadline)) + tab.Grace())}
	reading, cancel := tab.Bound(ctx, time.Until(l.deadline))
	defer cancel()
	worthGoingOn := func() bool { return o.Last || !l.isHopeless() }
	err := l.read(reading, nil)
	if err == nil && o.Last {
		l.findNearest(ctx)
	}
	if err == nil && worthGoingOn() {
		// Many things far apart take many pictures, which have a budget of their own.
		err = l.examine(ctx, func() bool {
			return (time.Now().Before(l.deadline) || time.Since(o.Deadline) < limits.ExamineBudget) && worthGoingOn()
		})
	}
	if err == nil && worthGoingOn() {
		err = l.readDrawings(ctx)
	}
	if err == nil && worthGoingOn() {
		err = l.finishQueries(ctx)
	}
	return l, l.conclude(err)
}

// read reads the page, and does for each assertion all that needs no picture.
func (l *Look) read(ctx context.Context, keep *page.Frame) (err error) {
	withText := slices.ContainsFunc(l.assertions, func(a schema.Assertion) bool { return a.Traits().NeedsText || a.Snapshot != "" })
	if l.root, err = l.tab.Read(ctx, keep, withText); err != nil {
		return err
	}
	l.camera = pictures.NewCamera(l.root, l.tab.Masks)
	// Searches of the whole page's text share nothing, and a spec may have hundreds, so their calls overlap.
	var texts errgroup.Group
	texts.SetLimit(16)
	for _, a := range l.assertions {
		q := newQuery(a)
		if l.queries = append(l.queries, q); q.OfText && q.isAboutThePage() {
			texts.Go(func() error { return l.observe(ctx, q) })
		} else if err = l.observe(ctx, q); err != nil {
			break
		}
	}
	return cmp.Or(err, texts.Wait())
}

func (l *Look) observe(ctx context.Context, q *query) error {
	observe := observers[q.Type]
	if q.o.Unchecked = q.Source.Unfilled; observe == nil {
		q.o.Unchecked = fmt.Sprintf("this release cannot observe the type %q", q.Type)
	}
	if q.o.Unchecked != "" {
		return nil
	}
	err := observe(l, ctx, q)
	if engine.Recoverable(err) {
		q.o.Unchecked, q.Candidates = err.Error(), nil
	}
	return unlessRecoverable(err)
}

func (l *Look) findNearest(ctx context.Context) {
	ctx, cancel := l.tab.Bound(ctx, 2*time.Second)
	defer cancel()
	for _, q := range l.queries {
		if q.nearest != nil && len(q.Candidates) == 0 && ctx.Err() == nil && !assert.Judge(q.Assertion, q.o).Passed {
			q.o.Nearest = q.nearest(ctx)
		}
	}
}

// isHopeless reports whether some assertion fails whatever the pictures show.
func (l *Look) isHopeless() bool {
	return slices.ContainsFunc(l.queries, func(q *query) bool {
		return (q.finish == nil || q.o.Missing != "") && !q.HasOpen() && !q.awaitsReading() && !assert.Judge(q.Assertion, q.observation()).Passed
	})
}

func (l *Look) examine(ctx context.Context, goOn func() bool) error {
	examiner := seen.Examiner{Root: l.root, Camera: l.camera, Deadline: l.deadline}
	for _, q := range l.queries {
		examiner.Searches = append(examiner.Searches, &q.Search)
		for _, s := range q.sides {
			examiner.Searches = append(examiner.Searches, s.Search)
		}
	}
	err := examiner.Run(ctx, goOn)
	for _, q := range l.queries {
		for _, s := range q.sides {
			if o := s.AddTo(schema.Observation{}); o.Incomplete != "" && goOn() {
				q.o.Unchecked = o.Incomplete
			} else {
				s.report()
			}
		}
	}
	l.sawFloating = examiner.SawFloating
	return err
}

func (l *Look) finishQueries(ctx context.Context) error {
	for _, q := range l.queries {
		if q.finish == nil || q.o.Unchecked != "" {
			continue
		}
		if err := l.ensureHome(ctx); err != nil {
			return err
		}
		if err := q.finish(ctx, q); engine.Recoverable(err) {
			q.o.Unchecked = err.Error()
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (l *Look) ensureHome(ctx context.Context) error {
	ctx, cancel := l.tab.Bound(ctx, l.tab.Grace())
	defer cancel()
	return l.camera.EnsureHome(ctx)
}

// conclude fills in the exported fields. A look that failed leaves all its assertions unchecked.
func (l *Look) conclude(err error) error {
	l.Moment = schema.Moment{URL: l.tab.URL}
	if l.root != nil {
		l.Moment.URL, l.Moment.Title, l.Moment.Status = l.root.URL, l.root.Title, l.root.Status
	}
	if !l.tab.Beside {
		l.Moment.Writes = l.tab.Log.Writes()
	}
	if err = l.tab.Diagnose(err); err != nil {
		l.queries, l.Observations = nil, slices.Repeat([]schema.Observation{{Unchecked: err.Error()}}, len(l.assertions))
	}
	for _, q := range l.queries {
		l.Observations = append(l.Observations, q.observation())
	}
	return unlessRecoverable(err)
}

func unlessRecoverable(err error) error {
	if engine.Recoverable(err) {
		return nil
	}
	return err
}

// Reread takes the picture of the window if the look has none yet, and then
// observes again without pictures. What is as it was keeps what the pixels said
// of it; anything new is unchecked.
func (l *Look) Reread(ctx context.Context) ([]schema.Observation, error) {
	if l.root == nil || len(l.queries) != len(l.assertions) {
		return l.Observations, nil
	}
	patience := max(time.Until(l.deadline), l.tab.Grace())
	again := &Look{tab: l.tab, assertions: l.assertions, rereading: true, deadline: time.Now().Add(patience)}
	ctx, cancel := l.tab.Bound(ctx, patience)
	defer cancel()
	err := l.camera.EnsureHome(ctx)
	if err == nil {
		err = again.read(ctx, l.root)
	}
	if err == nil && again.root.Observer != l.root.Observer {
		err = engine.ErrChanged
	}
	for i, q := range again.queries {
		q.o.Visual, q.o.Scan = l.queries[i].o.Visual, l.queries[i].o.Scan
		q.o.Inspection = l.queries[i].o.Inspection
		q.Inherit(&l.queries[i].Search)
		q.inheritReadings(l.queries[i])
	}
	err = again.conclude(err)
	return again.Observations, err
}

// Sweep scrolls through the page and back, so that what loads only when it comes near does load.
func Sweep(ctx context.Context, tab Subject) error {
	ctx, cancel := tab.Bound(ctx, 2*tab.Grace())
	defer cancel()
	observer, err := tab.Observer(ctx)
	if err == nil {
		err = observer.Call(ctx, nil, "sweep", 1500)
	}
	return tab.Diagnose(unlessRecoverable(err))
}
