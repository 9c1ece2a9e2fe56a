package judge

import (
	"context"
	"slices"
	"time"

	"browserproof/schema"
)

// A toast may be gone before the page has settled, or before a slow machine has looked often
// enough. It counts if it was seen for the whole window while no write or document was
// awaited, if no answer took it away, and if all the other assertions hold on the settled page.

const (
	// reactionTime is how long a page takes to act on an answer.
	reactionTime = 150 * time.Millisecond
	// closingTime is about how long the last look and its pictures take on a machine that is not busy.
	closingTime = 300 * time.Millisecond
)

// A witness is the latest look that has held for long enough to count, should something in it go by itself.
type witness struct {
	// since is when the assertions began to hold without a break, and heldAt when they last did.
	since, heldAt time.Time
	look          *look
	// gone is true once they have stopped holding with no answer to explain it.
	gone bool
}

// An instant is when a reading began, and whether a write or a document was awaited then.
type instant struct {
	time.Time
	committing bool
}

func (p *poll) now() instant { return instant{time.Now(), p.acted && p.committing()} }

// awaitReaction spares a look that would only have to be taken again, since an answer has just come.
func (p *poll) awaitReaction(ctx context.Context, last bool) (err error) {
	for end := time.Now().Add(reactionTime); err == nil && p.acted && !last && p.committing() && time.Now().Before(end); {
		err = Pause(ctx, 10*time.Millisecond)
	}
	return err
}

// watch waits for the page to settle. While only reads are awaited, it keeps reading the page.
func (p *poll) watch(ctx context.Context) error {
	if !p.acted {
		return p.settle(ctx)
	}
	// A look that was taken during a write is no witness, so another is due once that has ended.
	witnessing := !p.witness.since.IsZero()
	for time.Now().Before(p.deadline) && p.busy(false) && witnessing != p.committing() {
		if err := Pause(ctx, interval/2); err != nil {
			return err
		}
		if !witnessing {
			continue
		}
		if ok, err := p.reread(ctx); !ok {
			return err
		}
	}
	return nil
}

// secureWitness reads the page before a look that may be slow enough to miss a toast, if the window is long over.
func (p *poll) secureWitness(ctx context.Context) (err error) {
	if since := p.witness.since; !since.IsZero() && time.Since(since) >= p.window+closingTime {
		_, err = p.reread(ctx)
	}
	return err
}

// noteHolding records whether the assertions held in a reading.
func (p *poll) noteHolding(at instant, held bool) {
	w := &p.witness
	switch {
	case !p.acted:
	case at.committing || p.committing():
		*w = witness{}
	case held:
		if w.since.IsZero() {
			w.since = at.Time
		}
		if lasted := at.Sub(w.since); lasted >= p.window+closingTime || lasted >= p.window && p.busy(false) {
			w.look = new(p.look)
		}
		w.heldAt, w.gone = at.Time, false
	case w.look == nil || !w.gone && p.tab.HeardSince(w.heldAt.Add(-p.window-reactionTime), false):
		*w = witness{}
	default:
		w.since, w.gone = time.Time{}, true
	}
}

// recall puts the witness in the place of a look that lacks only what has gone by itself, and reports whether it did.
func (p *poll) recall(ctx context.Context) (bool, error) {
	if !p.witness.gone {
		return false, nil
	}
	rest := &poll{tab: p.tab, deadline: p.deadline, window: p.window, cutoff: p.cutoff, acted: true, standing: p.standing}
	var indexes []int
	for i, a := range p.assertions {
		if !hasLeft(a, p.look.observations[i]) {
			rest.assertions, indexes = append(rest.assertions, a), append(indexes, i)
		}
	}
	if len(indexes) == len(p.assertions) {
		return false, nil
	}
	earlier, latest := *p.witness.look, p.look
	p.witness = witness{}
	if err := rest.run(ctx); err != nil || !rest.passed() || rest.look.moment.URL != earlier.moment.URL {
		return false, err
	}
	p.look, p.look.moment.Writes = earlier, rest.look.moment.Writes
	if err := p.photograph(ctx); err != nil || p.pictures != nil && p.album == nil {
		p.look = latest
		return false, err
	}
	for k := range rest.interrupted {
		p.interrupted[indexes[k]] = true
	}
	if p.album != nil {
		p.album.Notes = append(p.album.Notes, "Something that was seen went by itself soon afterwards. It is shown as it was before that.")
	}
	return true, nil
}

func (p *poll) passed() bool { return len(p.failures(p.look.observations)) == 0 }

// hasLeft reports whether something that should be seen is no longer drawn at all. What is covered has not left.
func hasLeft(a schema.Assertion, o schema.Observation) bool {
	return !a.Not && isAboutSight(a) && o.Unchecked == "" && !isDrawn(o)
}

// isAboutSight reports whether an assertion only asks if a text or an element is seen.
func isAboutSight(a schema.Assertion) bool {
	return a.Traits().NeedsPixels && a.Traits().OneMatchDecides
}

func isDrawn(o schema.Observation) bool {
	return slices.ContainsFunc(o.Matches, func(m schema.Match) bool { return m.Rendered })
}
