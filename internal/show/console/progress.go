package console

import (
	"io"
	"strings"
	"sync"

	"golang.org/x/term"

	"browserproof/internal/leaf/plain"
)

// Progress is one status line that erases itself. It is silent unless it writes
// to a terminal. Several goroutines may use it at once.
type Progress struct {
	w  io.Writer // nil if silent
	fd int

	mu    sync.Mutex
	shown int // columns in use
}

// NewProgress returns a status line on w.
func NewProgress(w io.Writer) *Progress {
	if fd, ok := terminal(w); ok {
		return &Progress{w: w, fd: fd}
	}
	return &Progress{}
}

// Set replaces the line with text.
func (p *Progress) Set(text string) {
	if p.w == nil {
		return
	}
	room, _, err := term.GetSize(p.fd)
	if err != nil || room < 2 {
		room = 80
	}
	// A line that reaches the last column wraps, and could not be erased.
	if text != "" {
		text = fit("… "+plain.Line(text), room-1)
	}
	p.draw(text)
}

// Clear erases the line. Call it before anything else is written to the terminal.
func (p *Progress) Clear() { p.draw("") }

func (p *Progress) draw(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	erase := ""
	if p.shown > 0 {
		erase = "\r" + strings.Repeat(" ", p.shown) + "\r"
	}
	if p.shown = columns(line); erase+line != "" {
		_, _ = io.WriteString(p.w, erase+line) // Progress is a courtesy.
	}
}

func fit(line string, room int) string {
	for i, r := range line {
		if room -= columns(string(r)); room < 0 {
			return line[:i]
		}
	}
	return line
}
