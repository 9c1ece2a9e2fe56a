// Package plain makes text from a page or a spec safe to print.
package plain

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"
)

// ciCommand matches "##[", "##vso[" and "##teamcity[", which count anywhere in a line.
var ciCommand = regexp.MustCompile(`(##\w*)\[`)

// Line returns s as one line that a terminal or a CI system shows and does not
// obey: control characters, line separators and bidirectional overrides become
// escapes, and a backslash breaks what would be a command.
func Line(s string) string {
	s = ciCommand.ReplaceAllString(visible(s), `$1\[`)
	// GitHub's runner skips white space before it looks for "::".
	if rest := strings.TrimLeftFunc(s, unicode.IsSpace); strings.HasPrefix(rest, "::") {
		return s[:len(s)-len(rest)] + `\` + rest
	}
	return s
}

// Lines is [Line] for each line of s. Lines after the first get the indent.
func Lines(s, indent string) string { return eachLine(s, indent, Line) }

// Text is [Lines] for a document, where nothing is a command and only unseen characters need escapes.
func Text(s string) string { return eachLine(s, "", visible) }

func eachLine(s, indent string, change func(string) string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n"+indent)
}

func visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(`\n`)
		case isControl(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isControl(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// JSON returns a writer that spells JSON so that no terminal or CI system obeys it,
// and keeps its values. Each write must be a whole value, as a json.Encoder's are.
func JSON(w io.Writer) io.Writer { return jsonWriter{w} }

type jsonWriter struct{ io.Writer }

func (w jsonWriter) Write(data []byte) (int, error) {
	// A "#" can stand only inside a string, and no line of JSON starts with "::".
	var b strings.Builder
	for _, r := range ciCommand.ReplaceAllString(string(data), `$1\u005b`) {
		// The encoder has escaped the controls below a space within strings, so those that remain are layout.
		if r > ' ' && isControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	if _, err := io.WriteString(w.Writer, b.String()); err != nil {
		return 0, err
	}
	return len(data), nil
}
