package seen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
	"browserproof/capture/internal/pixels"
	"browserproof/schema"
)

// content is where an element's text or picture lies.
type content struct {
	Rects []page.Rect
	// Lacking says what is wrong if none of it shows.
	Lacking string
	// FillCounts is true if one even colour is content too.
	FillCounts bool
}

// A shell is a sight of an element's border or ground alone, and what it lacks.
type shell struct {
	pictures.Sight
	lacking string
}

// isEmptyShell reports whether nothing shows of the content of an element that is painted.
func (e *Examiner) isEmptyShell(s *spot, trio pixels.Trio) bool {
	return s.Content != nil && !slices.ContainsFunc(s.Content.Rects, func(r page.Rect) bool {
		area := r.Intersect(s.clip).Pixels(e.view.Scale)
		return trio.HasDetail(area) || s.Content.FillCounts && trio.IsFilled(area)
	})
}

// giveUp decides a candidate for which no position is left to try.
func giveUp(c *Candidate) {
	c.decided = true
	if c.shell != nil && !c.hiddenNow {
		c.accept()
		c.Sights, c.Match.Flaw = []pictures.Sight{c.shell.Sight}, &schema.Flaw{Kind: "unreadable", Message: c.shell.lacking}
		return
	}
	// A part that a style hides changes what the text says. A part that is cut off or covered only leaves the reader to guess it.
	if shown, all := c.shownCharacters(); !c.hiddenNow && shown >= 3 && 8*shown >= all {
		c.Match.Doubt = fmt.Sprintf("%d of its %d characters are seen, and the rest is %s", shown, all, c.Match.Why)
	}
}

// doubtClearText asks, for texts that a style keeps from being seen, whether a picture may show them instead.
// For the others that are not seen, it asks whether they will come into view, and whether the marks can be trusted.
func (e *Examiner) doubtClearText(ctx context.Context) error {
	for _, s := range e.Searches {
		for _, c := range s.Candidates {
			var err error
			switch {
			case !s.OfText || !s.Negated || !c.decided || c.Match.Doubt != "":
			case c.hiddenNow:
				err = c.frame().Ask(ctx, &c.Match.Doubt, "doubtAboutText", c.First().ID)
			case !c.Match.Seen:
				err = c.frame().Ask(ctx, &c.Match.Doubt, "doubtAboutMarks", c.First().ID, c.Match.Why == string(pixels.Unpainted))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// review notes, for candidates that have just been seen, what is wrong with them, and the modal dialog or layer that they are behind.
func review(ctx context.Context, candidates []*Candidate, zoom float64) error {
	type question struct {
		Piece    int  `json:"piece"`
		Dimmed   bool `json:"dimmed"`
		StrayInk bool `json:"strayInk"`
	}
	// owners has the candidate of each question.
	questions, owners := map[*page.Frame][]question{}, map[*page.Frame][]*Candidate{}
	for _, c := range candidates {
		for i := 0; c.Match.Seen && i < len(c.pieces); i++ {
			p := c.pieces[i]
			questions[p.Frame], owners[p.Frame] = append(questions[p.Frame], question{p.ID, p.dimmed, p.strayInk >= min(2, len(p.shown))}), append(owners[p.Frame], c)
		}
	}
	for f := range questions {
		var answers []struct {
			Behind string
			Flaw   *schema.Flaw
		}
		var outside string
		err := f.Ask(ctx, &answers, "review", questions[f], zoom)
		for inner := f; err == nil && outside == "" && inner.Parent != nil; inner = inner.Parent {
			err = inner.Parent.Ask(ctx, &outside, "frameBehind", inner.Index)
		}
		if err != nil {
			return err
		}
		for i, c := range owners[f] {
			c.Match.Behind, c.Match.Flaw = cmp.Or(c.Match.Behind, answers[i].Behind, outside), cmp.Or(c.Match.Flaw, answers[i].Flaw)
		}
	}
	return nil
}
