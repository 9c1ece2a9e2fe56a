package judge

import (
	"context"
	"time"
)

// sleepsUntil returns nil for a judge that always waits its full time.
func (j Judge) sleepsUntil() func(context.Context, time.Time) bool {
	if !j.Impatient {
		return nil
	}
	return j.Session.SleepsUntil
}

// giveUpIfHopeless makes the next try the last, if the page fails and nothing can change it before the deadline.
// The page has to stay that way for a while, since short work such as a read of IndexedDB is not counted.
func (p *poll) giveUpIfHopeless(ctx context.Context, started time.Time) {
	switch {
	case p.sleepsUntil == nil:
	case time.Since(started) <= sweepAfter, p.passed(), p.witness.look != nil, !p.swept && p.lacksSomething(), !p.sleepsUntil(ctx, p.deadline):
		p.asleepSince = time.Time{}
	case p.asleepSince.IsZero():
		p.asleepSince = time.Now()
	case time.Since(p.asleepSince) >= defaultWindow && !p.tab.HeardSince(p.asleepSince, true):
		p.deadline = time.Now()
	}
}
