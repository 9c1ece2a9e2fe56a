package runner

import (
	"context"
	"sync"
)

// signIns keeps the latest sign-in of each session, for all the runs that share a [Browsers].
type signIns struct {
	mu    sync.Mutex
	slots map[string]*signInSlot
}

type signInSlot struct {
	// turn is held by whoever reads or replaces latest. It is a channel so that waiting for it can be interrupted.
	turn   chan struct{}
	latest *signIn
	// failures counts the sign-ins that getNew has seen fail since the last that worked.
	failures int
}

// get returns the sign-in under a key. It calls attempt if there is none yet, or only one that
// isLapsed rejects, and meanwhile all other callers wait. A failed sign-in is kept like any other.
// An error of attempt, which says nothing about the sign-in, is not.
func (s *signIns) get(ctx context.Context, key string, isLapsed func(*signIn) bool, attempt func() (*signIn, error)) (*signIn, error) {
	slot := s.slot(key)
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if latest := slot.latest; latest != nil && (latest.failure != nil || !isLapsed(latest)) {
		return latest, nil
	}
	made, err := attempt()
	if err == nil {
		slot.latest = made
	}
	return made, err
}

// failuresInARow ends the signing in. One failure may be the site's bad moment, and many could lock the account.
const failuresInARow = 2

// getNew is get for callers that must not share a sign-in. They share only a failure that has repeated itself.
func (s *signIns) getNew(ctx context.Context, key string, attempt func() (*signIn, error)) (made *signIn, err error) {
	slot := s.slot(key)
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if slot.failures >= failuresInARow {
		return slot.latest, nil
	}
	if made, err = attempt(); err != nil {
		return nil, err
	}
	if slot.latest, slot.failures = made, slot.failures+1; made.failure == nil {
		slot.failures = 0
	}
	return made, nil
}

func (s *signIns) slot(key string) *signInSlot {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.slots == nil {
		s.slots = map[string]*signInSlot{}
	}
	if s.slots[key] == nil {
		s.slots[key] = &signInSlot{turn: make(chan struct{}, 1)}
	}
	return s.slots[key]
}

// ForgetFailedSignIns lets the sessions whose sign-in failed be tried again.
func (b *Browsers) ForgetFailedSignIns() {
	b.signIns.mu.Lock()
	defer b.signIns.mu.Unlock()
	for _, slot := range b.signIns.slots {
		select {
		case slot.turn <- struct{}{}:
			if slot.latest != nil && slot.latest.failure != nil {
				slot.latest = nil
			}
			<-slot.turn
		default: // it is being tried right now
		}
	}
}
