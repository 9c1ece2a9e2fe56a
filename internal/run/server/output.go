package server

import (
	"regexp"
	"strings"
	"sync"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/secret"
)

// keptBytes leaves so much before the part that a report shows that a secret across that cut is still whole.
const keptBytes = 16 * limits.ServerOutputBytes

// output keeps the end of what is written to it.
type output struct {
	mu   sync.Mutex
	data []byte
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.data = append(o.data, data...); len(o.data) > 2*keptBytes {
		o.data = append(o.data[:0], o.data[len(o.data)-keptBytes:]...)
	}
	return len(data), nil
}

var (
	colourCode = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	// loggedCredential finds a header in a log. It may be from another spec's request, whose secrets this proof never learnt.
	loggedCredential = regexp.MustCompile(`(?i)((?:cookie|authorization)["']?\s*[:=]\s*)\S.*`)
)

func (o *output) text() string {
	o.mu.Lock()
	text := strings.ToValidUTF8(string(o.data), "\uFFFD")
	o.mu.Unlock()
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(colourCode.ReplaceAllString(text, ""))
	return loggedCredential.ReplaceAllString(text, "${1}"+secret.Mark)
}

// Tail returns as much of the end of a server's output as a report keeps, in whole lines where it can.
func Tail(text string) string {
	text = strings.TrimRight(text, " \t\n")
	room := limits.ServerOutputBytes - len("…\n")
	if len(text) <= room {
		return text
	}
	text = strings.ToValidUTF8(text[len(text)-room:], "")
	if _, lines, ok := strings.Cut(text, "\n"); ok && len(lines) > room/2 {
		text = lines
	}
	return "…\n" + text
}
