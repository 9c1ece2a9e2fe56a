package engine

import "context"

// This file has what it takes to follow a person who uses a browser's window.

// A Picker is a tab in which a person can point at an element without the page noticing.
type Picker interface {
	// Pick turns the browser's own element picker on or off. Each element that is chosen
	// is passed to the global function onPicked of the [Settings.Watcher] of its document.
	Pick(ctx context.Context, on bool) error
}

// PickCancelled says that the person has left the element picker without choosing.
type PickCancelled struct{}

// DialogClosed says how a dialog was answered, whoever did that. Text is what was typed into a prompt.
type DialogClosed struct {
	Accepted bool
	Text     string
}

// Steered says that a tab has a new address that its page did not ask for, as after the
// address bar or the Back button. It comes before [Navigated].
type Steered struct {
	Tab Tab
	// From is the address that was left, and To the one that was asked for, before any redirect.
	From, To string
	// Reloaded and Traversed say that it was a reload, or a move through the history.
	// A script's own move through the history cannot be told from a person's.
	Reloaded, Traversed bool
}
