package observe

import (
	"context"
	"fmt"

	"browserproof/assert"
	"browserproof/capture/internal/act"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/seen"
	"browserproof/schema"
)

// findTarget returns a piece for each element of q's target, and notes in q what stood in the way.
func (l *Look) findTarget(ctx context.Context, q *query) ([]page.Piece, error) {
	found, count, err := l.root.Find(ctx, q.Target, page.Question{Type: q.Type, Is: q.Is, Attribute: q.Attribute, Property: q.Property, Equals: q.Equals})
	switch {
	case act.IsRefusal(err):
		q.o.Unchecked = fmt.Sprintf("%s could not be looked up: %v", assert.TargetWords(q.Target), err)
		return nil, nil
	case err != nil:
		return nil, err
	case len(found) < count:
		q.o.Incomplete = fmt.Sprintf("only %d of the %d matches could be examined", len(found), count)
	case count == 0:
		q.nearest = func(ctx context.Context) string { return l.tab.NearestTarget(ctx, q.Target) }
		err = l.requireFrame(ctx, q)
	}
	return found, err
}

// requireFrame keeps a frame that is not there from passing as an empty one.
func (l *Look) requireFrame(ctx context.Context, q *query) error {
	if q.Frame == "" {
		return nil
	}
	count, err := l.tab.Playwright.Count(ctx, schema.Target{Frame: q.Frame})
	if count == 0 {
		q.o.Missing = "the frame " + q.Frame
	}
	if act.IsRefusal(err) {
		return nil
	}
	return err
}

func (l *Look) observeElements(ctx context.Context, q *query) error {
	found, err := l.findTarget(ctx, q)
	for _, p := range found {
		q.Candidates = append(q.Candidates, seen.NewCandidate(schema.Match{Value: p.Value, Label: p.Label, Lacks: p.Lacks, Off: p.Off, Secret: p.Secret}, p))
	}
	return err
}

func (l *Look) observeAria(ctx context.Context, q *query) error {
	if err := l.observeElements(ctx, q); err != nil {
		return err
	}
	for i, c := range q.Candidates {
		if c.IsDecided() {
			continue
		}
		snapshot, err := l.tab.Playwright.AriaSnapshotOfMatch(ctx, q.Target, i, page.Grace)
		if act.IsRefusal(err) {
			return engine.ErrChanged
		} else if err != nil {
			return err
		}
		c.Match.Value = &snapshot
	}
	return nil
}

// observeRegion starts on an assertion about the whole page or about exactly one element. finish does the rest.
func (l *Look) observeRegion(ctx context.Context, q *query, finish func(context.Context, *query) error) error {
	if q.finish = finish; q.isAboutThePage() {
		return nil
	}
	err := l.observeElements(ctx, q)
	if len(q.Candidates) == 0 && q.o.Missing == "" && q.o.Incomplete == "" {
		q.o.Missing = assert.TargetWords(q.Target)
	}
	return err
}

func (q *query) isAboutThePage() bool { return !q.Target.IsSet() && q.Frame == "" }

// region returns the one element that q is about, or nil for the page. It reports false if there is none to examine.
func (q *query) region() (*seen.Candidate, bool) {
	if len(q.Candidates) == 1 && q.Candidates[0].Match.Seen {
		return q.Candidates[0], true
	}
	return nil, q.isAboutThePage()
}
