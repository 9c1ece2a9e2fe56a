package capture

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"browserproof/internal/leaf/limits"
)

// shares are how far down the window a candidate is put, try after try, to get it out from under fixed bars.
var shares = []float64{0.3, 0.7, 0.02, 0.98}

// A prober decides a look's candidates from pictures, scrolling where it must.
type prober struct {
	*Look
	// position counts the places that the page has been scrolled to; 1 is where it stood.
	position int
	// view is the plain picture at this position, once it is taken.
	view *view
}

// probe decides the candidates. Unless the look is the last, it stops once some assertion is sure to fail.
func (l *Look) probe(ctx context.Context, o LookOptions) (err error) {
	p := &prober{Look: l, position: 1}
	if len(p.pending()) == 0 {
		return nil
	}
	defer func() { err = cmp.Or(err, p.restore(ctx, err)) }()
	err = p.bounded(ctx, func(ctx context.Context) error { return p.examine(ctx, nil) })
	// Many things far apart take many pictures, which have a budget of their own.
	until := later(l.deadline, o.Deadline.Add(limits.ExamineBudget))
	for err == nil && time.Now().Before(until) && (o.Last || !l.hopeless()) {
		pending := p.pending()
		if len(pending) == 0 {
			break
		}
		err = p.bounded(ctx, func(ctx context.Context) error { return p.pursue(ctx, pending[0]) })
	}
	return err
}

// bounded runs one round of the probe. A slow round is no stuck page, so each has its own grace.
func (p *prober) bounded(ctx context.Context, round func(context.Context) error) error {
	ctx, cancel := p.tab.bound(ctx, time.Until(later(p.deadline, time.Now().Add(p.tab.grace()+time.Second))))
	defer cancel()
	return round(ctx)
}

func (p *prober) pending() (all []*candidate) {
	for _, q := range p.queries {
		all = append(all, q.pending()...)
	}
	return all
}

// pursue scrolls to a candidate and examines it there, and gives it up when no place is left to try.
func (p *prober) pursue(ctx context.Context, c *candidate) error {
	if p.position == 1 {
		// Scrolling may change the page, so the window as it stood comes first.
		if err := p.ensureHome(ctx); err != nil {
			return err
		}
	}
	moved, err := p.reveal(ctx, c, shares[c.scrolls])
	if err != nil {
		return err
	}
	c.scrolls++
	if moved {
		p.position, p.view = p.position+1, nil
		if c.hidden {
			time.Sleep(150 * time.Millisecond) // scroll handlers are often throttled
		}
	}
	if c.examined != p.position {
		if err := p.examine(ctx, c); err != nil {
			return err
		}
	}
	if !c.open() || c.scrolls == 0 {
		return nil
	}
	if c.scrolls == 1 {
		if err := p.explain(ctx, c); err != nil {
			return err
		}
	}
	c.decided = c.scrolls == len(shares) || c.hidden || strings.HasPrefix(c.match.Why, "clipped")
	return nil
}

type revealed struct {
	Moved bool
	Rect  rect
}

// reveal scrolls a candidate's own document and then each one around it.
func (p *prober) reveal(ctx context.Context, c *candidate, share float64) (moved bool, err error) {
	ports, err := p.layouts(ctx, []*frame{c.frame})
	if err != nil {
		return false, err
	}
	piece, unit := c.next()
	var r revealed
	err = c.frame.world.call(ctx, &r, "reveal", c.frame.reading, piece.id, unit, share, ports[c.frame].locked)
	for f := c.frame; err == nil && f.parent != nil; f = f.parent {
		moved = moved || r.Moved
		err = f.parent.world.call(ctx, &r, "revealFrame", f.parent.reading, f.index, r.Rect, share, ports[f.parent].locked)
	}
	return moved || r.Moved, err
}

// explain asks the candidate's document, and then each one around it, why it is not seen.
func (p *prober) explain(ctx context.Context, c *candidate) error {
	piece, unit := c.next()
	var reason struct {
		Why  string
		Rect rect
	}
	err := c.frame.world.call(ctx, &reason, "explain", c.frame.reading, piece.id, unit)
	for f := c.frame; err == nil && reason.Why == "" && f.parent != nil; f = f.parent {
		err = f.parent.world.call(ctx, &reason, "explainFrame", f.parent.reading, f.index, reason.Rect)
	}
	c.match.Why = cmp.Or(reason.Why, string(piece.fault), "outside the window, where a person cannot scroll to it")
	return err
}

func (p *prober) restore(ctx context.Context, failure error) error {
	if errors.Is(failure, errUnresponsive) {
		return nil
	}
	// Even an interrupted run leaves the page where it was.
	ctx, cancel := p.tab.bound(context.WithoutCancel(ctx), p.tab.grace())
	defer cancel()
	var errs []error
	for _, f := range slices.Backward(slices.Collect(p.root.documents())) {
		errs = append(errs, f.world.call(ctx, nil, "restore"))
	}
	return errs[len(errs)-1] // a frame that has gone needs no restoring
}
