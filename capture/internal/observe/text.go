package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	// element is the target's piece, or -1 for a whole document.
	element int
	// flaw is the target's, and so that of each text in it.
	flaw *schema.Flaw
}

func (l *Look) observeText(ctx context.Context, q *query) error {
	scopes, err := l.scopes(ctx, q)
	if err != nil || len(scopes) == 0 {
		return err
	}
	pattern := textmatch.New(q.Equals, q.Contains, q.Matches, q.IgnoreCase)
	for _, s := range scopes {
		found, more := s.find(q, pattern)
		if more {
			q.o.Incomplete = fmt.Sprintf("the text occurs more than %d times", limits.Matches)
		}
		if err := s.addCandidates(ctx, q, found); err != nil {
			return err
		}
	}
	if q.Drawn {
		if err := l.findPictures(ctx, q, scopes); err != nil {
			return err
		}
	}
	if err := l.doubtUnreadText(ctx, q, scopes); err != nil {
		return err
	}
	q.BestFirst()
	q.nearest = func(context.Context) string { return nearestText(scopes, pattern.Text) }
	return nil
}

func (s scope) find(q *query, pattern textmatch.Pattern) (found []textmatch.Occurrence, more bool) {
	room := limits.Matches - len(q.Candidates)
	if q.IsTyped() {
		// Blocks stay apart even in a target, or two cells would read as one number with a space in it.
		return s.text.FindWith(assert.QuantitiesIn(q.Assertion), false, room)
	}
	return s.text.Find(pattern, s.whole, room)
}

func (l *Look) scopes(ctx context.Context, q *query) (scopes []scope, err error) {
	add := func(top *page.Frame) {
		for f := range top.Tree() {
			if f.Observer != nil {
				scopes = append(scopes, scope{frame: f, text: f.Text(), element: -1})
			} else if f.Unread != "" && !f.Hidden.IsFinal() {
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
		scopes = append(scopes, scope{c.Frame, textmatch.NewPage(c.Frame.Segments[from:to]), from, q.Target.IsSet(), c.ID, c.Flaw})
		for _, child := range c.Frame.Children {
			if from <= child.Segment && child.Segment < to {
				add(child)
			}
		}
	}
	return scopes, err
}

// addCandidates makes a candidate of each occurrence.
func (s scope) addCandidates(ctx context.Context, q *query, found []textmatch.Occurrence) error {
	spans := make([][]textmatch.Span, len(found))
	for i, occurrence := range found {
		spans[i] = s.inDocument(occurrence.Spans)
	}
	// What a pattern matches, such as a clock, stays the same match when its digits change.
	pieces, err := s.frame.TextPieces(ctx, spans, q.Matches != nil || q.IsTyped())
	for i := 0; err == nil && i < len(found); i++ {
		o := found[i]
		c := seen.NewCandidate(schema.Match{Value: &o.Text, Before: o.Before, After: o.After}, pieces[i]...)
		// A pattern for a target's whole text is how a spec states the order of its rows.
		if flaw := c.Match.Flaw; flaw != nil && flaw.Kind == "across-rows" && s.whole && q.Matches != nil {
			c.Match.Flaw = nil
		}
		c.Match.Flaw = cmp.Or(c.Match.Flaw, s.flaw)
		if q.Candidates = append(q.Candidates, c); c.IsPartial() && q.Contains != nil && !q.Not && len(q.sides) < maxSides {
			err = errors.Join(s.dropIfUnseen(ctx, q, o.Previous, &c.Match.Before), s.dropIfUnseen(ctx, q, o.Next, &c.Match.After))
		}
	}
	return err
}

// dropIfUnseen empties the context on one side of a match if the character there is not seen, since it then joins no word.
func (s scope) dropIfUnseen(ctx context.Context, q *query, neighbour []textmatch.Span, words *string) error {
	if len(neighbour) == 0 {
		return nil
	}
	pieces, err := s.frame.TextPieces(ctx, [][]textmatch.Span{s.inDocument(neighbour)}, true)
	if err == nil {
		search := &seen.Search{Candidates: []*seen.Candidate{seen.NewCandidate(schema.Match{}, pieces[0]...)}}
		q.sides = append(q.sides, side{Search: search, ifUnseen: func(string) { *words = "" }})
	}
	return err
}

// inDocument turns spans of the scope into spans of its document.
func (s scope) inDocument(spans []textmatch.Span) []textmatch.Span {
	spans = slices.Clone(spans)
	for i := range spans {
		spans[i].Segment += s.offset
	}
	return spans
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
