package judge

import (
	"context"
	"slices"
	"time"

	"browserproof/assert"
	"browserproof/capture"
	"browserproof/schema"
)

// An error that a step brings up, and that then goes by itself, was there. A spinner that
// goes with its request was no error, and nor was a dialog that the step closed.

const (
	// flashTime is how long something new must stay to have been shown, and not only passed through.
	flashTime = 400 * time.Millisecond
	// leavingTime is how long something that was there before the step may take to leave.
	leavingTime = 2 * time.Second
	// lingerTime is how long a spinner may outlast its request.
	lingerTime = 600 * time.Millisecond
	// extraLooks is how often one assertion is looked at alone, when the others keep a look from taking pictures.
	extraLooks = 3
)

// Standing has the "not" assertions, as written, whose text or element was in the page before a step.
type Standing map[string]bool

// FindStanding looks which of the things that must not be seen after a step are there before it.
func (j Judge) FindStanding(ctx context.Context, assertions []schema.Assertion) Standing {
	assertions = slices.DeleteFunc(schema.Leaves(assertions...), func(a schema.Assertion) bool { return !isUnwanted(a) || a.At != "" })
	tab := j.Session.Tab()
	// A tab that waits for a document cannot be read.
	if len(assertions) == 0 || tab.AwaitsDocument() {
		return nil
	}
	l, err := tab.Look(ctx, assertions, capture.LookOptions{Deadline: time.Now().Add(leavingTime)})
	if err != nil {
		return nil // the step will meet the same fault, and report it
	}
	standing := Standing{}
	for i, a := range assertions {
		standing[string(a.Source.Written)] = isDrawn(l.Observations[i])
	}
	return standing
}

func isUnwanted(a schema.Assertion) bool { return a.Not && isAboutSight(a) }

// An appearance is a stretch of time for which something that must not be seen was in the page.
type appearance struct {
	first, last time.Time
	// seen is true once the pixels have shown it, and looks counts the extra looks for that.
	seen  bool
	looks int
}

// noteUnwanted follows what must not be seen from one reading to the next, and marks what went by itself.
func (p *poll) noteUnwanted(at instant, observations []schema.Observation) {
	for i, a := range p.assertions {
		if !p.acted || !isUnwanted(a) {
			continue
		}
		shown := p.unwanted[i]
		switch result := assert.Judge(a, observations[i]); {
		case result.Passed || observations[i].Missing != "":
			if shown != nil && shown.seen && p.wentByItself(a, shown) {
				p.interrupted[i] = true
			}
			delete(p.unwanted, i)
		case !isDrawn(observations[i]), shown == nil && at.committing:
		case shown == nil:
			p.unwanted[i] = &appearance{first: at.Time, last: at.Time, seen: result.Status == schema.StatusFailed}
		default:
			shown.last, shown.seen = at.Time, shown.seen || result.Status == schema.StatusFailed
		}
	}
}

func (p *poll) wentByItself(a schema.Assertion, shown *appearance) bool {
	least := flashTime
	if p.standing[string(a.Source.Written)] {
		least = leavingTime
	}
	return shown.last.Sub(shown.first) >= least && !p.tab.HeardSince(shown.last.Add(-lingerTime), true)
}

// confirmUnwanted asks the pixels about what is in the page and must not be seen. A look takes no
// pictures while some other assertion is sure to fail, and the thing may be gone when that one holds.
func (p *poll) confirmUnwanted(ctx context.Context) error {
	for i, shown := range p.unwanted {
		if shown.seen || shown.looks == extraLooks {
			continue
		}
		shown.looks++
		l, err := p.tab.look(ctx, p.assertions[i:i+1], capture.LookOptions{Deadline: p.deadline})
		if err != nil {
			return err
		}
		shown.seen = assert.Judge(p.assertions[i], l.observations[0]).Status == schema.StatusFailed
	}
	return nil
}
