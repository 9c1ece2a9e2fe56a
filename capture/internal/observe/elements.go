package observe

import (
	"cmp"
	"context"
	"fmt"

	"browserproof/assert"
	"browserproof/capture/internal/act"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/seen"
	"browserproof/schema"
)

// findTarget returns a piece for each element of q's target, and notes in q what stood in the way.
func (l *Look) findTarget(ctx context.Context, q *query) ([]page.Piece, error) {
	name := cmp.Or(q.Name, q.Label)
	found, count, err := l.root.Find(ctx, q.Target, page.Question{
		Type: q.Type, Is: q.Is, Attribute: q.Attribute, Property: q.Property, Equals: q.Equals,
		// A picture or a scan is of the element itself, and so is the text inside it.
		AsDrawn: q.finish == nil && !q.Traits().NeedsText,
		Named:   name != "" && !q.Exact,
	})
	for i, p := range found {
		found[i].Flaw = cmp.Or(p.Flaw, partlyNamed(p, name))
	}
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
	for i := 0; err == nil && i < len(found); i++ {
		p := found[i]
		match := schema.Match{Value: p.Value, Label: p.Label, Lacks: p.Lacks, Off: p.Off, Numeric: p.Numeric, Secret: p.Secret}
		if q.Is == "clickable" {
			err = l.readClickable(ctx, p, &match)
		} else if p.Custom {
			err = readInternals(ctx, p, q.Is, &match)
		}
		q.Candidates = append(q.Candidates, seen.NewCandidate(match, p))
	}
	if err == nil {
		err = l.doubtFramedElements(ctx, q)
	}
	if err != nil {
		return err
	}
	return l.doubtUndrawnElements(ctx, q)
}

// readInternals gives a match the state, or else the value, that its custom element keeps to itself, if it has one.
func readInternals(ctx context.Context, p page.Piece, state string, match *schema.Match) error {
	internals, err := p.Internals(ctx)
	held := internals.States[state]
	switch {
	case state == "" && internals.Value != nil:
		if match.Value != nil {
			match.Label = *match.Value // what it shows
		}
		match.Value, match.Lacks = internals.Value, ""
	case state == "enabled" && internals.States["disabled"] == "true":
		match.Value = new("false")
	case state == "checked" && held == "":
		held = internals.States["pressed"]
	}
	if held == "true" || held == "false" || held == "mixed" {
		match.Value, match.Lacks = &held, ""
	}
	return err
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
