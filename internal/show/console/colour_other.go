//go:build !windows

package console

func enableColour(int) bool { return true }
