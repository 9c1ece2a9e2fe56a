package observe

import (
	"context"
	"fmt"

	"browserproof/capture/internal/act"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/seen"
	"browserproof/schema"
)

// A target is looked up in one document, but a person cannot tell where a frame begins.
// So "there is no alert" must not pass while a frame shows one.

// doubtFramedElements has the pictures decide a role's or a label's matches in the frames inside the target's document,
// if q claims that there is none. A selector is left alone, since it asks about the markup of one document.
func (l *Look) doubtFramedElements(ctx context.Context, q *query) error {
	if l.rereading || q.Role == "" && q.Label == "" || !q.claimsNoMatch() || q.o.Missing != "" || q.o.Unchecked != "" {
		return nil
	}
	frames, err := l.framesInside(ctx, q.Frame)
	if len(frames) == 0 {
		return err
	}
	for f := range l.root.Tree() {
		if frames[f] && f.Unread != "" {
			q.o.Incomplete = f.Unread
			return nil
		}
	}
	anywhere := q.Target
	anywhere.Frame = ""
	found, err := l.root.FindInAllFrames(ctx, act.SelectorOf(anywhere), page.Question{Type: q.Type, AsDrawn: true, Measured: true})
	search := &seen.Search{OneDecides: true, Negated: true}
	for _, p := range found {
		// Many widgets keep an empty alert ready, and scrolling to each in vain would take long.
		if frames[p.Frame] && !p.NoArea {
			search.Candidates = append(search.Candidates, seen.NewCandidate(schema.Match{}, p))
		}
	}
	q.sides = append(q.sides, side{Search: search, ifSeen: func(c *seen.Candidate) {
		q.o.Doubt = fmt.Sprintf(`%s is seen in the frame %s; add "frame" to look there, or use a selector, which leaves frames out`, c.Match.Element, c.First().Frame.Element)
	}})
	return err
}

// claimsNoMatch reports whether q holds with no match that is seen, and fails with one.
func (q *query) claimsNoMatch() bool {
	if q.Traits().CountsMatches {
		return q.Holds(0) != q.Not && q.Holds(1) == q.Not
	}
	return q.Not && q.Traits().OneMatchDecides
}

// framesInside returns the frames that may show, at any depth, inside the one that a target's "frame" names, or inside the page.
func (l *Look) framesInside(ctx context.Context, frame string) (map[*page.Frame]bool, error) {
	outer := l.root
	if frame != "" {
		roots, _, err := l.root.Find(ctx, schema.Target{Frame: frame}, page.Question{})
		if len(roots) == 0 {
			return nil, err
		}
		outer = roots[0].Frame
	}
	frames := map[*page.Frame]bool{}
	for f := range outer.Tree() {
		if f != outer && !f.Hidden.IsFinal() {
			frames[f] = true
		}
	}
	return frames, nil
}
