package capture

import (
	_ "embed" // for the script that watches an agent
	"encoding/json"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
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

// Lend hands the session to an agent: its dialogs are left to it, and its writes count as those of a step.
func (s *Session) Lend() {
	s.log.StepBegins()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.dialogs = dialogs{leftToOthers: true}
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

// Reclaim takes the session back from an agent, and dismisses any dialog that it left open.
func (s *Session) Reclaim() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, dialog := range s.dialogs.unanswered {
		dialog.Answer(false, "")
	}
	s.dialogs = dialogs{}
}
