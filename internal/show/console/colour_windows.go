package console

import "golang.org/x/sys/windows"

// enableColour asks the console to obey colour codes, which it otherwise prints.
func enableColour(fd int) bool {
	var mode uint32
	console := windows.Handle(fd)
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
