// Package clients puts the stop hook into the settings of Claude Code and Codex.
package clients

import (
	"fmt"
	"path/filepath"
)

// A Client is a coding agent that runs stop hooks.
type Client struct {
	Name string
	// Settings is the file that holds a folder's hooks, from that folder.
	Settings string
	// Approval says what the user must do before the client runs a new or changed hook.
	Approval string
	// Headless is the command that runs the client on a task with no user.
	Headless string
	// MaxBlocks is how many blocks in a row the client obeys, or 0 if no limit is known.
	MaxBlocks int

	skipsWorktrees bool
}

// Named returns the client that --install names.
func Named(name string) (Client, error) {
	switch name {
	case "claude":
		return Client{
			Name:     "Claude Code",
			Settings: filepath.Join(".claude", "settings.json"),
			Approval: `Claude Code runs the hook once you trust this folder. Start claude here, not
in a folder below, and accept if it asks. /hooks then lists the hook.`,
			Headless:  "claude -p",
			MaxBlocks: 8,
		}, nil
	case "codex":
		return Client{
			Name:     "Codex",
			Settings: filepath.Join(".codex", "hooks.json"),
			Approval: `Codex skips the hook, and says nothing, until you approve it. Start codex here,
trust the folder, and then trust the hook when it asks, or in /hooks. Do that
again whenever the hook changes.`,
			Headless:       "codex exec",
			skipsWorktrees: true,
		}, nil
	}
	return Client{}, fmt.Errorf("--install does not know the client %q\nname claude or codex", name)
}
