package judge

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

const (
	// interval is the pause between two looks.
	interval = 30 * time.Millisecond
	// chainPatience is how long after the assertions first hold a new request still counts against settling.
	chainPatience = 2 * time.Second
	// sweepAfter is how long something is missing before the page is scrolled through for it.
	sweepAfter = time.Second
	// restFactor is how many times the length of a try a still page is left alone, up to longestRest.
	restFactor  = 20
	longestRest = 3 * time.Second
)

// A poll looks at a tab until assertions hold together on a settled page, or time is up.
type poll struct {
	tab        tab
	assertions []schema.Assertion
	deadline   time.Time
	// window is how long they must go on holding.
	window time.Duration
	// eager means not to wait for the page to settle.
	eager bool
	// pictures says which to take of the moment judged; nil for none.
	pictures  *capture.PictureOptions
	baselines Baselines
	// acted is true if the page is still reacting to a step, so that things may come and go.
	acted    bool
	standing Standing
	// sleepsUntil, if set, reports whether nothing can change the page before a time. asleepSince is since when it has said so.
	sleepsUntil func(context.Context, time.Time) bool
	asleepSince time.Time

	look  look
	album *capture.Album
	// cutoff is set when the assertions first hold. Requests that begin after it do not count against settling.
	cutoff time.Time
	// broken has the results of the assertions that stopped passing in the latest try.
	broken map[int]schema.Result
	// interrupted marks the "not" assertions that held, and then for a moment did not.
	interrupted map[int]bool
	// swept is true once the page has been scrolled through for something that is missing.
	swept    bool
	witness  witness
	unwanted map[int]*appearance
}

// run leaves the moment judged in p.look and its pictures in p.album.
func (p *poll) run(ctx context.Context) error {
	started := time.Now()
	p.interrupted, p.unwanted, p.witness = map[int]bool{}, map[int]*appearance{}, witness{}
	for {
		began := time.Now()
		last := !began.Before(p.deadline)
		done, err := p.try(ctx, last)
		if err != nil || done || last {
			if err == nil && !done {
				err = p.photograph(ctx)
			}
			p.annotate(started)
			if err == nil && done {
				err = p.writeBaselines()
			}
			return err
		}
		took := time.Since(began)
		// What an answer brings may not stay for long, so the page is not scrolled while one is awaited.
		if !p.swept && time.Since(started) > sweepAfter && p.lacksSomething() && (!p.committing() || time.Until(p.deadline) < 2*sweepAfter) {
			p.swept, err = true, p.tab.Sweep(ctx)
		}
		p.giveUpIfHopeless(ctx, started)
		if err = cmp.Or(err, p.rest(ctx, time.Since(started), took)); err != nil {
			return err
		}
	}
}

// rest waits before the next try. After the first moments, a page that gives no sign of a change is
// left alone for many times as long as the latest try took, so that waiting costs little.
func (p *poll) rest(ctx context.Context, waited, took time.Duration) error {
	end := time.Now().Add(min(max(restFactor*took, waited/20), longestRest, time.Until(p.deadline)))
	if !p.asleepSince.IsZero() {
		end = p.asleepSince.Add(defaultWindow)
	}
	// Even a page that never stops changing gets a pause, which grows to the length of a try.
	if err := Pause(ctx, min(interval+min(took, waited/20), time.Until(p.deadline))); err != nil || waited < sweepAfter || p.passed() || p.witness.look != nil {
		return err
	}
	for time.Now().Before(end) && !p.busy(false) && !p.tab.AwaitChange(ctx, min(3*interval, time.Until(end))) {
		for _, shown := range p.unwanted {
			shown.last = time.Now() // nothing has changed, so it is still there
		}
	}
	return context.Cause(ctx)
}

// try reports whether the assertions held, from a look to the end of its pictures.
func (p *poll) try(ctx context.Context, last bool) (bool, error) {
	p.broken, p.album = nil, nil
	if err := p.awaitReaction(ctx, last); err != nil {
		return false, err
	}
	busy, began := p.busy(last), time.Now()
	if ok, err := p.lookAgain(ctx, last); err != nil {
		return false, err
	} else if !ok {
		return p.afterFailure(ctx, last)
	}
	if p.cutoff.IsZero() {
		p.cutoff = time.Now().Add(chainPatience)
	}
	if busy || p.busy(last) {
		return false, p.watch(ctx)
	}
	if ok, err := p.hold(ctx, began.Add(p.window), last); !ok || p.pictures == nil {
		return ok, err
	}
	if ok, err := p.reread(ctx); !ok || p.busy(last) {
		return false, err
	}
	if err := p.photograph(ctx); err != nil || p.album == nil {
		return false, err
	}
	if !p.album.Scrolled {
		return true, nil
	}
	if ok, err := p.reread(ctx); ok || err != nil || !p.album.Disturbed {
		return ok, err
	}
	return p.excuseScrolling(ctx)
}

// excuseScrolling reports whether the assertions still count, although our own scrolling has broken some, as it does the
// count of an endless list. They do not if it brought up something that must be absent and that stays, as a spinner does not.
func (p *poll) excuseScrolling(ctx context.Context) (bool, error) {
	for end := time.Now().Add(chainPatience); p.anyNegativeBroke(); {
		if time.Now().After(end) {
			return false, nil
		}
		if err := Pause(ctx, interval); err != nil {
			return false, err
		}
		if _, err := p.reread(ctx); err != nil {
			return false, err
		}
	}
	p.album.Notes = append(p.album.Notes, "The page changed while it was scrolled for the full-page picture. What was judged is shown as it was before that.")
	p.broken = nil
	return true, nil
}

// afterFailure follows a look in which not all held, and reports whether an earlier look counts in its place.
func (p *poll) afterFailure(ctx context.Context, last bool) (bool, error) {
	if done, err := p.recall(ctx); done || err != nil || last {
		return done, err
	}
	return false, p.confirmUnwanted(ctx)
}

// glance gives the page patience to settle, and then looks once, for at most timeout.
func (p *poll) glance(ctx context.Context, patience, timeout time.Duration, thorough bool) (holds bool, err error) {
	p.deadline = time.Now().Add(patience)
	if err := p.settle(ctx); err != nil {
		return false, err
	}
	p.deadline = time.Now().Add(timeout)
	return p.lookAgain(ctx, thorough)
}

// lookAgain takes a new look, with pictures, and reports whether all the assertions hold.
func (p *poll) lookAgain(ctx context.Context, last bool) (ok bool, err error) {
	at := p.now()
	if p.look, err = p.tab.look(ctx, p.assertions, capture.LookOptions{Deadline: p.deadline, Last: last}); err != nil {
		return false, err
	}
	ok = len(p.failures(p.look.observations)) == 0
	p.noteHolding(at, ok)
	p.noteUnwanted(at, p.look.observations)
	return ok, nil
}

// reread reads the page again without pictures, and reports whether all the assertions still hold.
func (p *poll) reread(ctx context.Context) (bool, error) {
	at := p.now()
	observations, err := p.look.reread(ctx)
	p.broken = p.failures(observations)
	p.noteHolding(at, err == nil && len(p.broken) == 0)
	return err == nil && len(p.broken) == 0, err
}

// hold reports whether the assertions go on holding, on a settled page, until end. It ends with a fresh look.
func (p *poll) hold(ctx context.Context, end time.Time, last bool) (ok bool, err error) {
	for final := p.window == 0; !final; {
		if err := Pause(ctx, min(interval, time.Until(end))); err != nil || p.busy(last) {
			return false, err
		}
		// Only pixels tell when something that is there but not seen comes to be seen.
		if final = !time.Now().Before(end); final || p.hasUnseenMatch() {
			if err := p.secureWitness(ctx); err != nil {
				return false, err
			}
			ok, err = p.lookAgain(ctx, last)
		} else if ok, err = p.reread(ctx); !ok && err == nil && p.onlyNegativesBroke() {
			// Something new is in the page, and it may well not be seen.
			ok, err = p.lookAgain(ctx, last)
		}
		if !ok {
			p.noteInterruptions()
			return false, err
		}
		clear(p.broken)
	}
	return true, nil
}

// hasUnseenMatch reports whether something that must not be seen is in the page, with no style to hide it.
func (p *poll) hasUnseenMatch() bool {
	for i, a := range p.assertions {
		if a.Not && slices.ContainsFunc(p.look.observations[i].Matches, func(m schema.Match) bool { return m.Rendered && !m.Seen }) {
			return true
		}
	}
	return false
}

// isNegative reports whether one match that is seen breaks an assertion, given by its index.
func (p *poll) isNegative(i int) bool {
	return p.assertions[i].Not && p.assertions[i].Traits().OneMatchDecides
}

func (p *poll) anyNegativeBroke() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(p.broken)), p.isNegative)
}

func (p *poll) onlyNegativesBroke() bool {
	for i := range p.broken {
		if !p.isNegative(i) {
			return false
		}
	}
	return true
}

// noteInterruptions marks the "not" assertions that have just failed. One that merely could not be read is not known to have.
func (p *poll) noteInterruptions() {
	for i, a := range p.assertions {
		// A reading without pictures decides only what needs none.
		if a.Not && (p.broken[i].Status == schema.StatusFailed && !a.Traits().NeedsPixels || assert.Judge(a, p.look.observations[i]).Status == schema.StatusFailed) {
			p.interrupted[i] = true
		}
	}
}

// busy reports whether the page is not settled. Once time is up, it is judged as it is.
func (p *poll) busy(last bool) bool {
	return !last && !p.eager && p.tab.Busy(cmp.Or(p.cutoff, p.deadline))
}

// committing reports whether the page waits for a document or a write, and not only for reads.
func (p *poll) committing() bool { return p.tab.Committing(cmp.Or(p.cutoff, p.deadline)) }

func (p *poll) settle(ctx context.Context) error {
	for time.Now().Before(p.deadline) && p.busy(false) {
		if err := Pause(ctx, 10*time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

// lacksSomething reports whether a text or an element that is wanted is not in the page at all.
func (p *poll) lacksSomething() bool {
	for i, a := range p.assertions {
		onPage := a.Traits().NeedsText || a.Target.IsSet()
		if onPage && !a.Not && assert.Judge(a, p.look.observations[i]).Failure == "missing" {
			return true
		}
	}
	return false
}

func (p *poll) photograph(ctx context.Context) (err error) {
	if p.pictures != nil && p.album == nil {
		o := *p.pictures
		o.FullPageUntil = time.Now().Add(limits.FullPageBudget)
		p.album, err = p.look.pictures(ctx, o)
	}
	return err
}

// annotate adds to the last look what only the poll knows.
func (p *poll) annotate(started time.Time) {
	p.look.moment.WaitedMs = int(time.Since(started).Milliseconds())
	failed := p.failures(p.look.observations)
	for i := range p.assertions {
		o := &p.look.observations[i]
		o.Interrupted = p.interrupted[i]
		switch again, broke := p.broken[i]; {
		case len(failed) > 0:
		case broke:
			o.Unchecked = "it held, but not when it was read again: " + cmp.Or(again.Error, string(again.Status))
		case p.pictures != nil && p.album == nil:
			o.Unchecked = "the page was replaced before its picture could be taken"
		}
	}
}

// failures returns the result of each assertion that does not pass, by its index. One that waiting cannot help is left out.
func (p *poll) failures(observations []schema.Observation) map[int]schema.Result {
	results := map[int]schema.Result{}
	for i, a := range p.assertions {
		if result := assert.Judge(a, observations[i]); !result.Passed && !p.baselines.awaitsBaseline(a, observations[i]) {
			results[i] = result
		}
	}
	return results
}

// Pause waits for d, or until ctx ends.
func Pause(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
