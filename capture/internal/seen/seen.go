// Package seen answers one question from pixels: is this text or element painted
// where a person could look or scroll to, and if not, why not?
//
// It takes the window plain, and again with the thing marked (see [pixels.Trio]).
// This file scrolls from candidate to candidate. locate.go finds where they are,
// examine.go takes the pictures at one position, and decide.go reads them.
// review.go says what is wrong with something seen, or doubtful about something not seen.
package seen

import (
	"cmp"
	"context"
	"strings"
	"time"

	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pictures"
)

// scrollPositions are the heights, as fractions of the window, at which we try a candidate that a fixed bar may cover.
var scrollPositions = []float64{0.3, 0.7, 0.02, 0.98}

// While a crowd of candidates is pending, each is first tried near the top, so that one window shows many of them.
const (
	crowd      = 8
	nearTheTop = 0.06
)

// homePosition is where the page stood before anything was scrolled.
const homePosition = 1

// An Examiner decides the candidates of some searches.
type Examiner struct {
	Root     *page.Frame
	Camera   *pictures.Camera
	Searches []*Search
	// Deadline is when the page counts as stuck, unless a round of pictures has only just begun.
	Deadline time.Time
	// SawFloating is set if something seen is fixed to the window, as a toast is, and so may go by itself.
	SawFloating bool

	// position counts the places that the page has been scrolled to, and view is the plain picture at this one.
	position int
	view     *pictures.View
	// focus is the candidate for whose sake the page was scrolled here, or nil.
	focus *Candidate
	// topFailed is true once a candidate was not seen near the top, where a fixed bar may be.
	topFailed bool
}

// Run examines what is in the window, and then scrolls to each other candidate for as long as goOn says. It scrolls back.
func (e *Examiner) Run(ctx context.Context, goOn func() bool) (err error) {
	if len(e.pending()) == 0 {
		return nil
	}
	e.position = homePosition
	defer func() { err = cmp.Or(err, e.Root.Restore(ctx, err)) }()
	err = e.round(ctx, func(ctx context.Context) error { return e.examine(ctx, nil) })
	for pending := e.pending(); err == nil && len(pending) > 0 && goOn(); pending = e.pending() {
		err = e.round(ctx, func(ctx context.Context) error { return e.pursue(ctx, pending[0], len(pending)-1) })
	}
	if err != nil {
		return err
	}
	return e.round(ctx, e.doubtClearText)
}

// round runs the work at one position. A slow round is no stuck page, so each has its own grace.
func (e *Examiner) round(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := e.Root.Tab.Bound(ctx, max(time.Until(e.Deadline), e.Root.Tab.Grace()+time.Second))
	defer cancel()
	return work(ctx)
}

func (e *Examiner) pending() (all []*Candidate) {
	for _, s := range e.Searches {
		all = append(all, s.pending()...)
	}
	return all
}

// pursue scrolls to a candidate and examines it there, and gives it up when no position is left to try.
func (e *Examiner) pursue(ctx context.Context, c *Candidate, others int) error {
	if others >= crowd && !e.topFailed && c.scrolls == 0 && !c.hiddenNow {
		err := e.tryAt(ctx, c, nearTheTop)
		e.topFailed = c.isOpen()
		return err
	}
	c.scrolls++
	if err := e.tryAt(ctx, c, scrollPositions[c.scrolls-1]); err != nil {
		return err
	}
	if !c.isOpen() || c.scrolls == 0 {
		return nil
	}
	if c.scrolls == 1 && (!c.hiddenNow || c.Match.Why == "transparent" || len(c.pieces) == 1) {
		if err := explain(ctx, c); err != nil {
			return err
		}
	}
	if c.scrolls == len(scrollPositions) || c.hiddenNow || strings.HasPrefix(c.Match.Why, "clipped") {
		giveUp(c)
	}
	return nil
}

// tryAt scrolls a candidate to a height in the window, and examines what is there unless that has been done.
func (e *Examiner) tryAt(ctx context.Context, c *Candidate, height float64) error {
	// Scrolling may change the page, so the window as it stood is taken first.
	if err := e.Camera.EnsureHome(ctx); err != nil {
		return err
	}
	piece, unit := c.firstUnseen()
	moved, err := piece.Reveal(ctx, unit, height)
	if moved {
		e.position, e.view = e.position+1, nil
		if c.hiddenNow {
			time.Sleep(150 * time.Millisecond) // the scroll handlers that reveal things are often throttled
		}
	}
	if err != nil || c.examinedAt == e.position {
		return err
	}
	return e.examine(ctx, c)
}

// explain asks the candidate's document, and then each one around it, why it is not seen.
func explain(ctx context.Context, c *Candidate) error {
	piece, unit := c.firstUnseen()
	var reason struct {
		Why  string
		Rect page.Rect
	}
	err := c.frame().Ask(ctx, &reason, "explain", piece.ID, unit)
	for f := c.frame(); err == nil && reason.Why == "" && f.Parent != nil; f = f.Parent {
		err = f.Parent.Ask(ctx, &reason, "explainFrame", f.Index, reason.Rect)
	}
	c.Match.Why = cmp.Or(reason.Why, string(piece.fault), "outside the window, where a person cannot scroll to it")
	return err
}
