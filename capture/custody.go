package capture

import (
	"cmp"
	"context"
	_ "embed" // for the script that notes an agent's writes
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

//go:embed witness.js
var witnessScript string

// A loan is the record of what an agent did with a session. The session's lock guards its maps.
type loan struct {
	lender engine.Lender
	// homes are the addresses of the tab when the agent got it, and of the spec.
	homes []string
	// start has the cookies, and the storage of the first page, as the agent got them.
	start  *State
	powers map[schema.Power]bool
	// untraced is a power whose effect may be in any tab, or "".
	untraced schema.Power
	resized  bool
	// deceived has the origins at which its scripts answered in the network's place.
	deceived []string
	planted  map[place]engine.Planted
	traces   map[*Tab]Traces
}

// Traces are what an agent has left in a tab other than by using the site.
type Traces struct {
	// Wrote is true if writes of its scripts still stand in the page. [Session.UndoWrites] undoes them.
	Wrote bool
	// Lasting is a power whose effect on the page cannot be undone there, or "".
	Lasting schema.Power
}

// A testimony is what witness.js says.
type testimony struct {
	Power, Lasting schema.Power
	Planted        *engine.Planted
	Wrote          bool
	// Origin is where Power was used.
	Origin string
}

func readTestimony(text string) (t testimony) {
	_ = json.Unmarshal([]byte(text), &t)
	// The witness shares its world with the page, and the evidence takes only our own words.
	for _, power := range []*schema.Power{&t.Power, &t.Lasting} {
		if *power != "" && !slices.Contains(schema.Powers(), *power) {
			*power = schema.PowerPageWrites
		}
	}
	return t
}

// noteAgent takes in an event about what an agent does.
func (s *Session) noteAgent(event engine.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch l := s.loan; e := event.(type) {
	case engine.PowerUsed:
		if l.powers[e.Power] = true; e.Untraced {
			l.untraced = e.Power
		}
		l.resized = l.resized || e.Resizes
		// Without this entry, the replay would show the new page as the result of the agent's last click.
		if e.Power == schema.PowerNavigation {
			s.log.Note(nil, "action", "open an address")
		}
	case engine.Planted:
		l.plant(e)
	case engine.WitnessMessage:
		said := readTestimony(e.Text)
		if l.powers[said.Power] = true; said.Planted != nil {
			l.plant(*said.Planted)
		}
		if origin := originOf(said.Origin); said.Power == schema.PowerFakedAnswers && origin != "" && !slices.Contains(l.deceived, origin) {
			l.deceived = append(l.deceived, origin)
		}
		if said.Power == schema.PowerWorkers { // which serve later documents too
			l.untraced = said.Power
		}
	}
}

func (l *loan) plant(p engine.Planted) {
	if p.Area == engine.AreaCookie {
		l.powers[schema.PowerCookies] = true
	} else {
		l.powers[schema.PowerStorage] = true
	}
	if len(l.planted) < limits.Planted {
		l.planted[place{p.Area, p.Origin, p.Key, p.All}] = p
	} else {
		l.powers[schema.PowerDatabases] = true // which is how we name what cannot be taken back
	}
}

// EndLoan takes the session back from an agent. It cuts the agent's connections, dismisses any dialog that
// it left open, and keeps the timers and listeners of its scripts from writing any more.
func (s *Session) EndLoan(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, errBrowserStuck)
	defer cancel()
	err := s.loan.lender.Reclaim(ctx)
	s.takeBackDialogs()
	s.mu.Lock()
	resized := s.loan.resized
	s.mu.Unlock()
	var tabs sync.WaitGroup
	for _, t := range s.tabsForSteps() {
		tabs.Go(func() {
			s.askWitnesses(ctx, t, "stop")
			ctx, cancel := t.page.Bound(ctx, t.page.Grace())
			defer cancel()
			_ = s.loan.lender.Reset(ctx, t.engine, resized) // a tab that does not answer cannot be judged either
		})
	}
	tabs.Wait()
	return err
}

// askWitnesses adds what a tab's witnesses answer to its traces. Without an answer, anything may have been written.
func (s *Session) askWitnesses(ctx context.Context, t *Tab, method string) {
	ctx, cancel := t.page.Bound(ctx, 3*t.page.Grace())
	defer cancel()
	answers, err := s.loan.lender.AskWitnesses(ctx, t.engine, method)
	s.mu.Lock()
	defer s.mu.Unlock()
	traces := s.loan.traces[t]
	if err != nil {
		traces.Lasting = schema.PowerScripts
	}
	for _, answer := range answers {
		said := readTestimony(answer)
		traces = Traces{traces.Wrote || said.Wrote, cmp.Or(traces.Lasting, said.Lasting)}
	}
	if s.loan.traces[t] = traces; traces.Wrote {
		s.loan.powers[schema.PowerPageWrites] = true
	}
}

// UndoWrites undoes what the agent's scripts wrote into the current tab.
func (s *Session) UndoWrites(ctx context.Context) { s.askWitnesses(ctx, s.Tab(), "undo") }

// Traces returns what the agent has left in the current tab. A session that was not lent has none.
func (s *Session) Traces() (traces Traces) {
	t := s.Tab()
	faked := s.log.ShowsFakes(t.engine)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loan != nil {
		traces = s.loan.traces[t]
		traces.Lasting = cmp.Or(traces.Lasting, s.loan.untraced)
		if faked {
			traces.Lasting = schema.PowerFakedAnswers
		}
		if s.loan.powers[schema.PowerDatabases] {
			traces.Lasting = schema.PowerDatabases
		}
	}
	return traces
}

// Powers returns the powers that the agent has used.
func (s *Session) Powers() []schema.Power {
	s.mu.Lock()
	defer s.mu.Unlock()
	used := maps.Clone(s.loan.powers)
	return slices.DeleteFunc(schema.Powers(), func(p schema.Power) bool { return !used[p] })
}

// baseFor returns the address against which a tab that is at current resolves others. An agent
// must not be able to send an "at" to a server of its own by leaving the tab there.
func (s *Session) baseFor(current string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loan == nil || originOf(s.loan.homes[0]) == "" || slices.ContainsFunc(s.loan.homes, func(home string) bool { return originOf(home) == originOf(current) }) {
		return current
	}
	return s.loan.homes[0]
}
