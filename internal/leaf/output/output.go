// Package output keeps the end of what a program prints.
package output

import (
	"regexp"
	"strings"
	"sync"

	"browserproof/internal/leaf/secret"
)

// A Buffer keeps at least the last Keep bytes that are written to it. Several goroutines may use it at once.
type Buffer struct {
	Keep int

	mu   sync.Mutex
	data []byte
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.data = append(b.data, data...); len(b.data) > 2*b.Keep {
		b.data = append(b.data[:0], b.data[len(b.data)-b.Keep:]...)
	}
	return len(data), nil
}

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	// loggedCredential finds a header in a log. It may be from a request whose secrets this proof never learnt.
	loggedCredential = regexp.MustCompile(`(?i)((?:cookie|authorization)["']?\s*[:=]\s*)\S.*`)
)

// Text returns what was kept as plain lines, without colours or the values of credential headers.
func (b *Buffer) Text() string {
	b.mu.Lock()
	text := strings.ToValidUTF8(string(b.data), "\uFFFD")
	b.mu.Unlock()
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode.ReplaceAllString(text, ""))
	return loggedCredential.ReplaceAllString(text, "${1}"+secret.Mark)
}

// Tail returns at most limit bytes from the end of text, in whole lines where it can. A first line of "…" marks a cut.
func Tail(text string, limit int) string {
	text = strings.TrimRight(text, " \t\n")
	room := limit - len("…\n")
	if len(text) <= room {
		return text
	}
	text = strings.ToValidUTF8(text[len(text)-room:], "")
	if _, lines, ok := strings.Cut(text, "\n"); ok && len(lines) > room/2 {
		text = lines
	}
	return "…\n" + text
}
