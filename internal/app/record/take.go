package record

import (
	"fmt"
	"slices"
	"strings"

	"browserproof/capture"
	"browserproof/internal/app/transcript"
	"browserproof/internal/leaf/limits"
)

// A take is a recording as it stands. It turns gestures and the panel's buttons into a transcript.
type take struct {
	transcript.Transcript
	// picking is the button whose element the person is about to point at, or "".
	picking string
	// remark is why the last thing that they did added nothing.
	remark string
	// notes are what they should know at the end.
	notes []string
}

// prompts has the buttons that ask for an element, with what the panel then says.
var prompts = map[string]string{
	"text":    "In the page, click the text that should be seen.",
	"visible": "In the page, click the element that should be seen.",
	"value":   "In the page, click the field or the box that should be as it is now.",
	"hover":   "In the page, click the element that the pointer should move over.",
}

// message returns what the panel says.
func (t *take) message() string {
	switch {
	case t.picking != "":
		return strings.TrimSpace(t.remark + " " + prompts[t.picking])
	case t.remark != "":
		return t.remark
	case t.EndsWithCheck():
		return "Go on in the page, add more checks, or finish."
	}
	return "Use the page as usual. To finish, end with a check of what your steps have changed."
}

// press takes one of the panel's buttons. address is that of the page.
func (t *take) press(button, address string) {
	was := t.picking
	t.picking, t.remark = "", ""
	switch {
	case prompts[button] != "" && button != was:
		t.picking = button
	case button == "undo":
		t.Undo()
	case button == "address":
		if check, ok := transcript.AddressCheck(address); ok {
			t.Add(check)
		} else {
			t.remark = "This page has no address that a spec can check."
		}
	}
}

// hear takes a gesture. from is the address of the page before it.
func (t *take) hear(g capture.Gesture, from string) {
	t.remark = ""
	switch g.Action {
	case capture.GesturePickCancelled:
		t.picking = ""
	case capture.GesturePicked:
		t.pick(g)
	case capture.GestureMissed:
		t.remark = "Not recorded: " + g.Value + "."
		t.note("not recorded: " + g.Value)
	case capture.GestureAccepted:
		// A dialog may open some time after its step, when a check has been added.
		for i, e := range slices.Backward(t.Entries) {
			if !e.IsCheck() {
				t.Entries[i].Dialog, t.Entries[i].PromptText = "accept", g.Value
				break
			}
		}
	default:
		t.addStep(g, from)
	}
	if len(t.Entries) > limits.Steps {
		t.remark = fmt.Sprintf("A spec holds at most %d steps, so this one will have to be split.", limits.Steps)
	}
}

func (t *take) addStep(g capture.Gesture, from string) {
	e := transcript.Entry{
		Action: g.Action, Target: g.Target, Key: g.Key, Button: g.Button, Modifiers: g.Modifiers, Position: g.Position,
		OnlyFocuses: g.OnField || g.Key == "Tab" || g.Key == "Shift+Tab",
	}
	switch g.Action {
	case "fill":
		e.Value, e.Secret = &g.Value, g.Secret
		// The start of a password would otherwise be a secret of its own.
		for i, earlier := range slices.Backward(t.Entries) {
			if g.Resumed && earlier.Action == "fill" && earlier.HasTargetOf(e) {
				t.Entries = slices.Delete(t.Entries, i, i+1)
				break
			}
		}
	case "select":
		if e.Values = g.Values; len(g.Values) == 1 {
			e.Value, e.Values = &g.Values[0], nil
		}
	case "upload":
		if len(g.Values) == 0 {
			return
		}
		if last := t.Last(); last.Action == "click" { // it opened the file chooser
			t.Undo()
		}
		e.Files = g.Values
		t.note("a browser tells only a file's name; put " + strings.Join(g.Values, ", ") + " beside the spec")
	case "drag":
		e.To = g.To
	case "navigate":
		e.URL = transcript.FromPage(from, g.URL)
	case "switchTab":
		e.Index = &g.Index
	}
	t.Add(e)
}

// pick adds what the person asked for of the element that they pointed at. If it has none, they go on pointing.
func (t *take) pick(g capture.Gesture) {
	el := g.Element
	switch {
	case t.picking == "":
	case t.picking == "hover":
		t.Add(transcript.Entry{Action: "hover", Target: g.Target})
	case t.picking == "visible":
		t.Add(transcript.Entry{Type: "visible", Target: g.Target})
	case t.picking == "text" && el.Text != "":
		el.Within.Frame = g.Target.Frame
		t.Add(transcript.Entry{Type: "text", Target: el.Within, Value: &el.Text})
	case t.picking == "text":
		t.remark = "That shows no text."
		return
	case el.Checked != nil && el.Control.IsSet():
		t.Add(transcript.Entry{Type: "state", Target: el.Control, Is: "checked", Not: !*el.Checked})
	case el.Value != nil && el.Control.IsSet():
		t.Add(transcript.Entry{Type: "value", Target: el.Control, Equals: *el.Value})
	default:
		t.remark = "That is no field, or it holds a secret."
		return
	}
	t.picking = ""
}

func (t *take) note(text string) {
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}
