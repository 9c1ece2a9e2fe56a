package mcp

import (
	"maps"
	"slices"
	"strings"

	"browserproof/schema"
)

// A task is what the agent has done since it opened the page, or since its latest proof that passed.
type task struct {
	// opening says where the task began, in the keys of browser_open.
	opening object
	steps   []doneStep
	// proved is true once a proof of it has passed. The next step then begins another task.
	proved bool
}

// A doneStep is a step that passed, as the replay holds it and as it was loaded.
type doneStep struct {
	written object
	schema.Step
	typedSecret bool
}

func writtenSteps(steps []doneStep) (list []any) {
	for _, step := range steps {
		list = append(list, step.written)
	}
	return list
}

// withRemembering returns steps after those of the task that gave a variable its value, since the
// loader refuses a variable that no earlier step remembers. It also returns how many those are.
func (t *task) withRemembering(steps ...any) (all []any, earlier int) {
	all = writtenSteps(slices.DeleteFunc(slices.Clone(t.steps), func(s doneStep) bool { return s.As == "" }))
	return append(all, steps...), len(all)
}

// A wayIn is the little of earlier tasks that a replay needs to get to where its own task began.
type wayIn struct {
	// signIn are the steps from signInURL up to the sending of the first password.
	signInURL any
	signIn    []any
	// resize is the latest step that changed the window, or nil.
	resize object
}

// beginTask starts a new task at the page's present address, if the last one has been proved.
func (s *session) beginTask() {
	if !s.proved {
		return
	}
	opening := maps.Clone(s.opening)
	if end := endOfSignIn(s.steps); s.signIn == nil && opening["session"] == nil && end > 0 {
		s.signInURL, s.signIn = opening["url"], writtenSteps(s.steps[:end])
	}
	for _, step := range s.steps {
		if step.Session != "" {
			opening["session"], s.signIn = step.Session, nil
		} else if step.Action == "resize" {
			s.resize = step.written
		}
	}
	if address := s.BeginTask(); strings.HasPrefix(address, "http") {
		// A path lets the replay run in another environment too.
		base := strings.TrimSuffix(s.baseURL, "/")
		isOrigin := strings.Count(base, "/") == 2
		if path, ok := strings.CutPrefix(address, base+"/"); ok && isOrigin && !strings.HasPrefix(path, "/") {
			address = "/" + path
		}
		opening["url"] = literal(address)
	}
	s.task = task{opening: opening}
}

// endOfSignIn counts the steps up to the click or key that follows the first password. It returns 0 if there is none.
func endOfSignIn(steps []doneStep) int {
	typed := false
	for i, step := range steps {
		sends := step.Action == "click" && step.Role != "checkbox" || step.Action == "tap" || step.Key == "Enter"
		if typed && sends {
			return i + 1
		}
		typed = typed || step.typedSecret
	}
	return 0
}

// replayParts returns the keys that a replay needs besides those of the task itself.
func (s *session) replayParts() object {
	parts, setup := object{}, slices.Clone(s.signIn)
	if s.signIn != nil {
		parts["url"], setup = s.signInURL, append(setup, object{"action": "navigate", "url": s.opening["url"]})
	}
	if s.resize != nil {
		setup = append(setup, s.resize)
	}
	if len(setup) > 0 {
		parts["setup"] = setup
	}
	return parts
}

// literal keeps a text of the page from being read as a variable.
func literal(text string) string { return strings.ReplaceAll(text, "${", "$${") }
