package console

import (
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"browserproof/internal/leaf/plain"
	"browserproof/schema"
)

const (
	bold   = "\x1b[1m"
	dim    = "\x1b[2m"
	red    = "\x1b[31m"
	green  = "\x1b[32m"
	yellow = "\x1b[33m"
	reset  = "\x1b[0m"

	indent = "  "
	// sourceColumn is where "file:line" starts, if the text before it leaves room.
	sourceColumn = 47
)

// A mark is the sign, such as ✓, that starts a line. It never comes from a page.
type mark struct{ sign, colour string }

var marks = map[schema.Status]mark{
	schema.StatusPassed:    {"✓", green},
	schema.StatusFailed:    {"✗", red},
	schema.StatusUnchecked: {"?", yellow},
	schema.StatusSkipped:   {"–", dim},
}

// A sheet collects output lines, escaped so that no terminal or CI system takes them
// for commands.
type sheet struct {
	strings.Builder
	colour bool
}

// entry adds one line: a mark, its text and, in a column, its source.
func (s *sheet) entry(margin string, m mark, text, source string) {
	text = plain.Line(text)
	line := margin + s.paint(m.colour, m.sign)
	if text != "" {
		line += " " + text
	}
	if source != "" {
		gap := max(2, sourceColumn-columns(margin+m.sign+" "+text))
		line += strings.Repeat(" ", gap) + s.paint(dim, plain.Line(source))
	}
	s.WriteString(line + "\n")
}

// detail adds an explanation under an entry. Only a first line that begins as
// a sentence does is taken for the product's own; the rest is quoted.
func (s *sheet) detail(margin, text string) {
	if start, _ := utf8.DecodeRuneInString(text); unicode.In(start, unicode.Letter, unicode.Digit) {
		var first string
		first, text, _ = strings.Cut(text, "\n")
		s.WriteString(margin + indent + indent + plain.Line(first) + "\n")
	}
	s.quote(margin, text)
}

// quote adds lines that may begin with a page's text. Each gets a bar, since
// CI systems skip the indent when they look for a command.
func (s *sheet) quote(margin, text string) {
	for line := range strings.Lines(text) {
		s.WriteString(margin + indent + indent + plain.Line(strings.TrimRight("| "+line, " \r\n")) + "\n")
	}
}

func (s *sheet) paint(colour, text string) string {
	if !s.colour || colour == "" {
		return text
	}
	return colour + text + reset
}

// columns is the width of text on a terminal.
func columns(text string) int {
	n := 0
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Me):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

// terminal returns w's descriptor, if w is a terminal that can do more than print.
func terminal(w io.Writer) (fd int, ok bool) {
	f, ok := w.(*os.File)
	if !ok {
		return 0, false
	}
	fd = int(f.Fd())
	return fd, term.IsTerminal(fd) && os.Getenv("TERM") != "dumb"
}

func wantsColour(w io.Writer) bool {
	fd, ok := terminal(w)
	return ok && os.Getenv("NO_COLOR") == "" && enableColour(fd)
}
