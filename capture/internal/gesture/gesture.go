// Package gesture has the script that turns a person's clicks and keys into steps, and the form of its messages.
package gesture

import (
	_ "embed" // for the scripts
	"fmt"

	"browserproof/schema"
)

var (
	//go:embed gestures.js
	gesturesScript string
	//go:embed targets.js
	targetsScript string
	//go:embed hover.js
	hoverScript string
)

// Watcher returns the function that runs in every document. selectorEngine is one that makes Playwright's engine.
func Watcher(selectorEngine string) string {
	return fmt.Sprintf("(report) => (%s)(report, (%s)(%s), (%s))", gesturesScript, targetsScript, selectorEngine, hoverScript)
}

// A Gesture is one thing that a person did. Its target matched that element and no other at that moment.
type Gesture struct {
	// Action is that of a step, or one of the constants below.
	Action string
	Target schema.Target
	// Value is what was typed, or the text of a prompt or a remark. Values are options, or the names of files.
	Value  string
	Values []string
	// Secret says what a field is called, if what it takes is a secret.
	Secret string
	// Resumed is true for typing that goes on in a password field after that was shown or hidden.
	Resumed bool
	// OnField is true for a click that only put the caret into a field.
	OnField     bool
	Key, Button string
	Modifiers   []string
	Position    *schema.Point
	To          *schema.Drop
	URL         string
	// Index is the tab of switchTab.
	Index int
	// Element is set for [Picked].
	Element *Element
}

// The gestures that are no steps.
const (
	// Picked is an element that was pointed at, and PickCancelled the end of pointing without one.
	Picked        = "picked"
	PickCancelled = "pickCancelled"
	// Accepted says that the dialog of the latest step was accepted.
	Accepted = "accepted"
	// Missed says that something was done that no step can repeat.
	Missed = "missed"
)

// An Element is what could be asserted of an element that was pointed at.
type Element struct {
	// Text is the first line that it shows. Within tells that from the same words elsewhere, if there are any.
	Text   string
	Within schema.Target
	// Control is the field or the checkbox that it is or labels, with its Value or whether it is Checked.
	Control schema.Target
	Value   *string
	Checked *bool
}

// A Message is what the script reports.
type Message struct {
	Gesture
	// Path says which document it is from, by its place among the frames of each one above it.
	Path []int
	// Frames, if it is not nil, has the selector of each of the document's frames, and the message no gesture.
	Frames []string
	// Traversal, if it is not nil, is how far the person is moving through the history, or 0 if the page is.
	Traversal *int
}
