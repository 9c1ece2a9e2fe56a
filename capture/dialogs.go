package capture

import (
	"cmp"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

// dialogs is what a session needs to answer them.
type dialogs struct {
	// step is the latest step that acted, which says how to answer.
	step schema.Step
	// leftToOthers is true while someone else holds the browser, and unanswered are the dialogs left to them.
	leftToOthers bool
	unanswered   []engine.DialogOpened
	// lastAnswer is when we last answered one.
	lastAnswer time.Time
}

// answer dismisses a dialog unless the latest step says to accept it. Leaving a page is accepted.
func (s *Session) answer(dialog engine.DialogOpened) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := &s.dialogs
	if d.leftToOthers && !s.besides[dialog.Tab] {
		d.unanswered = append(d.unanswered[max(0, len(d.unanswered)-limits.Tabs):], dialog)
		s.log.Dialog(dialog, "opened")
		return
	}
	outcome := "dismissed"
	if d.step.Dialog == "accept" || d.step.Dialog == "" && dialog.Kind == "beforeunload" {
		outcome = "accepted"
	}
	d.lastAnswer = time.Now()
	s.log.Dialog(dialog, outcome)
	dialog.Answer(outcome == "accepted", cmp.Or(d.step.PromptText, dialog.Default))
}

func (s *Session) justAnsweredADialog() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.dialogs.lastAnswer) < time.Second
}
