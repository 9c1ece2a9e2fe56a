package seen

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
	"browserproof/capture/internal/pixels"
)

// examine decides what it can of the pending candidates at this position, focus first.
func (e *Examiner) examine(ctx context.Context, focus *Candidate) (err error) {
	pending := e.pending()
	e.focus = focus
	if at := slices.Index(pending, focus); at > 0 {
		pending[0], pending[at] = pending[at], pending[0]
	}
	if len(pending) == 0 {
		return nil
	}
	defer func() { err = cmp.Or(err, e.unmark(ctx, pending)) }()
	spots := spotsOf(pending)
	if err := locate(ctx, spots, true); err != nil {
		return err
	}
	batches := batch(e.decideWithoutPictures(spots))
	if len(batches) == 0 {
		return nil
	}
	// The page may have moved on since an earlier picture at this position, and the three must belong together.
	if e.view, err = e.Camera.TakeView(ctx); err != nil {
		return err
	}
	if e.view.DecodeSoon(); e.position == homePosition {
		e.Camera.Home = e.view
	}
	for _, spots := range batches {
		if err := e.examineBatch(ctx, spots); err != nil {
			return err
		}
	}
	return review(ctx, pending, e.view.Zoom)
}

// decideWithoutPictures decides what needs no picture, and returns the spots that do need one.
func (e *Examiner) decideWithoutPictures(spots []*spot) (left []*spot) {
	for _, s := range spots {
		if s.Kind != "" {
			s.candidate.hiddenNow = false
		}
	}
	for _, s := range spots {
		c, bounds := s.candidate, s.bounds()
		switch {
		case s.Gone:
			c.doubt = engine.ErrChanged.Error()
		case s.Kind == "text" && len(s.Units) == 0:
			s.piece.seen = len(c.pieces) > 1 // a lone accent or the like
		case bounds.Empty():
		case s.Hidden != nil || s.Opacity < 0.08:
			c.hiddenNow, c.examinedAt = true, e.position
			c.Match.Why = cmp.Or(c.Match.Why, "transparent")
			// What shows on scrolling has done so by the time that it is well inside the window.
			if depth := bounds[1] / s.clip[3]; s.Hidden != nil && c.frame().Parent == nil && depth > 0.1 && depth < 0.6 {
				c.Match.Why, c.decided = s.Hidden.Why, true
			}
		default:
			left = append(left, s)
		}
	}
	return slices.DeleteFunc(left, func(s *spot) bool { return !s.candidate.isOpen() || s.candidate.hiddenNow })
}

// examineBatch takes the bright picture, which decides what is in plain sight, and the dark one for the rest.
func (e *Examiner) examineBatch(ctx context.Context, spots []*spot) (err error) {
	if spots = e.stillPending(spots); len(spots) == 0 {
		return nil
	}
	trio := pixels.Trio{Scale: e.view.Scale}
	if trio.Bright, err = e.photographMarks(ctx, spots, true); err != nil {
		return err
	}
	trio.Plain, _ = e.view.Image()
	if err := e.decideUnmoved(ctx, spots, trio); err != nil {
		return err
	}
	// A hidden element may have uncovered a text, so those texts start over by themselves.
	var texts []*spot
	marked, hidElements := len(spots), slices.ContainsFunc(spots, (*spot).isBox)
	if hidElements {
		texts = slices.DeleteFunc(slices.Clone(spots), (*spot).isBox)
		spots = slices.DeleteFunc(spots, func(s *spot) bool { return !s.isBox() })
	}
	switch spots = e.postponeCutOff(e.stillPending(spots)); {
	case hidElements && len(spots) < marked:
		// The dark picture lets an element count that is not on top, so the change in its place must be none of the others' doing.
		err = e.examineBatch(ctx, spots)
	case len(spots) > 0:
		if trio.Dark, err = e.photographMarks(ctx, spots, false); err == nil {
			err = e.decideUnmoved(ctx, spots, trio)
		}
	}
	if err != nil {
		return err
	}
	return e.examineBatch(ctx, texts)
}

// postponeCutOff spares the dark picture when only the window's lower edge has kept the bright one
// from deciding, since the page is about to be scrolled there. It returns the spots that still need it.
func (e *Examiner) postponeCutOff(spots []*spot) []*spot {
	needsPicture := func(s *spot) bool {
		bounds := s.bounds()
		return s.candidate == e.focus || bounds[1]+bounds[3] < s.clip[1]+s.clip[3]-1
	}
	if len(e.pending()) <= crowd || slices.ContainsFunc(spots, needsPicture) {
		return spots
	}
	for _, s := range spots {
		s.candidate.examinedAt = 0
	}
	return nil
}

func (e *Examiner) stillPending(spots []*spot) []*spot {
	pending := map[*Candidate]bool{}
	for _, c := range e.pending() {
		pending[c] = true
	}
	return slices.DeleteFunc(spots, func(s *spot) bool { return !pending[s.candidate] || s.piece.seen })
}

func (e *Examiner) decideUnmoved(ctx context.Context, spots []*spot, trio pixels.Trio) error {
	after := make([]*spot, len(spots))
	for i, s := range spots {
		after[i] = &spot{candidate: s.candidate, piece: s.piece}
	}
	if err := locate(ctx, after, false); err != nil {
		return err
	}
	var unmoved []*spot
	for i, s := range spots {
		s.candidate.examinedAt = e.position
		if !after[i].bounds().Near(s.bounds()) || after[i].Hidden != nil {
			s.candidate.doubt = "it moved or changed while it was examined"
		} else {
			unmoved = append(unmoved, s)
		}
	}
	return e.decide(ctx, unmoved, trio)
}

func (e *Examiner) photographMarks(ctx context.Context, spots []*spot, bright bool) (*image.RGBA, error) {
	groups := byFrame(spots)
	for f, group := range groups {
		if err := f.Ask(ctx, nil, "mark", pieceIDs(group), bright); err != nil {
			return nil, err
		}
	}
	shot, err := e.Camera.Shoot(ctx)
	if err == nil {
		shot.DecodeSoon()
	}
	for f := range groups {
		err = cmp.Or(err, f.Ask(ctx, nil, "mark", []int{}, false))
	}
	if err != nil {
		return nil, err
	}
	if _, err := e.view.Image(); err != nil {
		return nil, err
	}
	img, err := shot.Image()
	if err == nil && img.Rect.Size() != e.view.Size {
		err = engine.ErrChanged
	}
	return img, err
}

// unmark runs even when the look is cancelled: no mark may stay, or get into a later picture.
func (e *Examiner) unmark(ctx context.Context, candidates []*Candidate) (err error) {
	if errors.Is(context.Cause(ctx), engine.ErrUnresponsive) {
		return nil
	}
	ctx, cancel := e.Root.Tab.Bound(context.WithoutCancel(ctx), e.Root.Tab.Grace())
	defer cancel()
	done := map[*page.Frame]bool{}
	for _, c := range candidates {
		if !done[c.frame()] {
			done[c.frame()] = true
			err = cmp.Or(err, c.frame().Observer.Call(ctx, nil, "unmark"))
		}
	}
	return err
}
