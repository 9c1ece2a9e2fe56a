package capture

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"browserproof/assert"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A scope is a run of one document's segments in which a text is looked for.
type scope struct {
	frame *frame
	page  *textmatch.Page
	// offset is the number of its first segment in the document.
	offset int
	// whole is true for a target, whose text counts as one.
	whole bool
}

func (l *Look) observeText(ctx context.Context, q *query) error {
	scopes, err := l.scopes(ctx, q)
	if err != nil || len(scopes) == 0 {
		return err
	}
	pattern := textmatch.New(q.Equals, q.Contains, q.Matches, q.IgnoreCase)
	for _, s := range scopes {
		found, more := s.page.Find(pattern, s.whole, limits.Matches-len(q.candidates))
		if more {
			q.o.Incomplete = fmt.Sprintf("the text occurs more than %d times", limits.Matches)
		}
		candidates, err := s.claim(ctx, found, q.Matches != nil)
		if err != nil {
			return err
		}
		q.candidates = append(q.candidates, candidates...)
	}
	// A match that needs no warning is the one to look for first.
	slices.SortStableFunc(q.candidates, func(a, b *candidate) int { return cmp.Compare(a.rank(), b.rank()) })
	q.nearest = func(context.Context) string { return nearestText(scopes, pattern.Text) }
	return nil
}

func (l *Look) scopes(ctx context.Context, q *query) (scopes []scope, err error) {
	add := func(top *frame) {
		for f := range top.tree() {
			if f.world != nil {
				scopes = append(scopes, scope{frame: f, page: f.text()})
			} else if f.unread != "" && (f.Hidden == nil || !f.Hidden.Final) {
				q.o.Incomplete = f.unread
			}
		}
	}
	if !q.Target.IsSet() && q.Frame == "" {
		add(l.root)
		return scopes, nil
	}
	found, err := l.resolve(ctx, q)
	if len(found) == 0 && q.o.Incomplete == "" {
		q.o.Missing = cmp.Or(q.o.Missing, assert.TargetWords(q.Target))
	} else if len(found) == 0 {
		q.o.Unchecked = q.o.Incomplete
	}
	for _, c := range found {
		if c.Span == nil {
			return nil, errChanged
		}
		from, to := c.Span[0], c.Span[1]
		scopes = append(scopes, scope{c.frame, textmatch.NewPage(c.frame.segments[from:to]), from, q.Target.IsSet()})
		for _, child := range c.frame.children {
			if from <= child.Segment && child.Segment < to {
				add(child)
			}
		}
	}
	return scopes, err
}

// claim makes a candidate of each occurrence. With anyDigits, it stays the same candidate when its digits change.
func (s scope) claim(ctx context.Context, found []textmatch.Occurrence, anyDigits bool) (candidates []*candidate, err error) {
	if len(found) == 0 {
		return nil, nil
	}
	spans := make([][]textmatch.Span, len(found))
	for i, occurrence := range found {
		for _, span := range occurrence.Spans {
			span.Segment += s.offset
			spans[i] = append(spans[i], span)
		}
	}
	var pieces [][]claimed
	if err := s.frame.world.call(ctx, &pieces, "claimText", s.frame.reading, spans, anyDigits); err != nil {
		return nil, err
	}
	for i, o := range found {
		candidates = append(candidates, newCandidate(s.frame, schema.Match{Value: &o.Text, Before: o.Before, After: o.After}, pieces[i]...))
	}
	return candidates, nil
}

// nearestText returns a target's own text if it is short, or else the most similar words.
func nearestText(scopes []scope, want string) string {
	var lines []string
	for _, s := range scopes {
		if s.frame.Hidden == nil {
			lines = append(lines, s.page.Text())
		}
	}
	all := strings.Join(lines, "\n")
	nearest := textmatch.Nearest(all, want)
	if scopes[0].whole && (len(all) <= 200 || nearest == "") {
		nearest = textmatch.Fold(all)
		if len(nearest) > 200 {
			nearest = strings.ToValidUTF8(nearest[:200], "") + "…"
		}
	}
	if nearest == "" {
		return ""
	}
	return `"` + nearest + `"`
}
