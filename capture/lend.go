package capture

import (
	"context"
	_ "embed" // for the script that watches an agent
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

//go:embed actions.js
var actionsScript string

// noteAction takes in what actions.js reports of a click or a key.
func (s *Session) noteAction(message engine.WatcherMessage) {
	var action struct{ Text, Password, Earlier string }
	_ = json.Unmarshal([]byte(message.Text), &action)
	s.options.Secrets.AddKeystroke(action.Earlier, action.Password)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dialogs.leftToOthers && action.Text != "" {
		s.log.Note(message.Tab, "action", action.Text)
	}
}

// Lend is [Session.BeginLoan] for a caller that needs no error. Where there
// can be no custody, it only leaves the dialogs and the writes to the agent.
func (s *Session) Lend() {
	if s.BeginLoan(s.life, "") != nil {
		s.log.StepBegins()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.dialogs.leftToOthers = true
	}
}

// Reclaim is [Session.EndLoan] for a caller that needs no error.
func (s *Session) Reclaim() {
	if s.loan == nil {
		s.takeBackDialogs()
		return
	}
	_ = s.EndLoan(s.life)
}

// takeBackDialogs dismisses the dialogs that an agent left open, and answers later ones again.
func (s *Session) takeBackDialogs() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dialog := range s.dialogs.unanswered {
		dialog.Answer(false, "")
	}
	s.dialogs = dialogs{}
}

// BeginLoan hands the session to an agent: its dialogs are left to it, and its writes count as those of a step.
// home is the address of the site, against which an "at" is resolved if the agent goes to another.
func (s *Session) BeginLoan(ctx context.Context, home string) error {
	lender, ok := s.context.(engine.Lender)
	if !ok {
		return errors.ErrUnsupported
	}
	start, err := s.PageState(ctx)
	if err != nil {
		return err
	}
	t := s.Tab()
	s.log.StepBegins()
	s.mu.Lock()
	s.dialogs = dialogs{leftToOthers: true}
	s.loan = &loan{lender: lender, homes: []string{t.engine.URL(), home}, start: start, powers: map[schema.Power]bool{}, planted: map[place]engine.Planted{}, traces: map[*Tab]Traces{}}
	s.mu.Unlock()
	ctx, cancel := t.page.Bound(ctx, startTimeout)
	defer cancel()
	return t.diagnose(lender.Lend(ctx, witnessScript))
}

// Follow makes the current tab the one that an agent last used, of those whose
// address holds part if there are any. It returns how many tabs are open.
func (s *Session) Follow(part string) int {
	all := s.tabsForSteps()
	tabs := engine.Prefer(all, func(t *Tab) bool { return !engine.IsBlank(t.engine.URL()) })
	tabs = engine.Prefer(tabs, func(t *Tab) bool { return strings.Contains(t.engine.URL(), part) })
	if len(tabs) > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.current = slices.MaxFunc(tabs, func(a, b *Tab) int { return s.log.LastUse(a.engine) - s.log.LastUse(b.engine) })
	}
	return len(all)
}
