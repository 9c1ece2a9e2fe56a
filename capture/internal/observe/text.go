package observe

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"browserproof/assert"
	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/seen"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/textmatch"
	"browserproof/schema"
)

// A scope is a run of one document's segments in which a text is looked for.
type scope struct {
	frame *page.Frame
	text  *textmatch.Page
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
		found, more := s.text.Find(pattern, s.whole, limits.Matches-len(q.Candidates))
		if more {
			q.o.Incomplete = fmt.Sprintf("the text occurs more than %d times", limits.Matches)
		}
		candidates, err := s.candidates(ctx, found, q.Matches != nil)
		if err != nil {
			return err
		}
		q.Candidates = append(q.Candidates, candidates...)
	}
	q.BestFirst()
	q.nearest = func(context.Context) string { return nearestText(scopes, pattern.Text) }
	return nil
}

func (l *Look) scopes(ctx context.Context, q *query) (scopes []scope, err error) {
	add := func(top *page.Frame) {
		for f := range top.Tree() {
			if f.Observer != nil {
				scopes = append(scopes, scope{frame: f, text: f.Text()})
			} else if f.Unread != "" && (f.Hidden == nil || !f.Hidden.Final) {
				q.o.Incomplete = f.Unread
			}
		}
	}
	if q.isAboutThePage() {
		add(l.root)
		return scopes, nil
	}
	found, err := l.findTarget(ctx, q)
	if len(found) == 0 && q.o.Incomplete == "" {
		q.o.Missing = cmp.Or(q.o.Missing, assert.TargetWords(q.Target))
	} else if len(found) == 0 {
		q.o.Unchecked = q.o.Incomplete
	}
	for _, c := range found {
		if c.Span == nil {
			return nil, engine.ErrChanged
		}
		from, to := c.Span[0], c.Span[1]
		scopes = append(scopes, scope{c.Frame, textmatch.NewPage(c.Frame.Segments[from:to]), from, q.Target.IsSet()})
		for _, child := range c.Frame.Children {
			if from <= child.Segment && child.Segment < to {
				add(child)
			}
		}
	}
	return scopes, err
}

// candidates makes a candidate of each occurrence. With anyDigits, it stays the same candidate when its digits change.
func (s scope) candidates(ctx context.Context, found []textmatch.Occurrence, anyDigits bool) (candidates []*seen.Candidate, err error) {
	spans := make([][]textmatch.Span, len(found))
	for i, occurrence := range found {
		for _, span := range occurrence.Spans {
			span.Segment += s.offset
			spans[i] = append(spans[i], span)
		}
	}
	pieces, err := s.frame.TextPieces(ctx, spans, anyDigits)
	if err != nil {
		return nil, err
	}
	for i, o := range found {
		candidates = append(candidates, seen.NewCandidate(schema.Match{Value: &o.Text, Before: o.Before, After: o.After}, pieces[i]...))
	}
	return candidates, nil
}

// nearestText returns a target's own text if it is short, or else the most similar words.
func nearestText(scopes []scope, want string) string {
	var lines []string
	for _, s := range scopes {
		if s.frame.Hidden == nil {
			lines = append(lines, s.text.Text())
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
