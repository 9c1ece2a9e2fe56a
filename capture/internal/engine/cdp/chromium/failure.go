package chromium

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"browserproof/capture/internal/engine"
)

var (
	// logLine matches Chromium's own lines, such as "[12:12:0102/030405.678:FATAL:file.cc:315] Message".
	logLine = regexp.MustCompile(`^\[[\d:/.]+:([A-Z]+)\d*:([^\]]*)\] *(.*)`)
	// noise matches what the crash reporter and the helpers say once the browser has ended, and what healthy starts say too.
	noise     = regexp.MustCompile(`crashpad/|file_io_posix\.cc|zygote_linux\.cc|dbus/|\bbus\.cc`)
	noSandbox = regexp.MustCompile(`No usable sandbox|SUID sandbox helper|Failed to move to new namespace|:FATAL:[^\]]*(sandbox|zygote_host|credentials\.cc)`)
	noDisplay = regexp.MustCompile(`\$DISPLAY|Failed to connect to Wayland display`)
)

// startFailure explains err with what the browser wrote before it ended.
func startFailure(o Options, log string, err error) error {
	switch cause := causeIn(log); {
	case !errors.Is(err, engine.ErrClosed):
	case noSandbox.MatchString(log):
		err = errors.New("this system does not allow its sandbox\nif you trust the pages, pass --no-sandbox")
	case o.Headed && noDisplay.MatchString(log):
		err = errors.New("there is no display for its window\nleave out --headed")
	case strings.Contains(cause, "error while loading shared libraries"):
		err = fmt.Errorf("it ended with: %s\nrun: browserproof setup --with-deps", cause)
	case cause != "":
		err = fmt.Errorf("it ended with: %s\nrun: browserproof doctor", cause)
	default:
		err = errors.New("it ended without saying why; is it a Chromium?\nrun: browserproof doctor")
	}
	return fmt.Errorf("the browser %s did not start: %w", o.Path, err)
}

// causeIn picks from a log what ended the browser, which is seldom its last line.
// That is the first fatal message, or else the last errors and the words of a
// wrapper script or of the system's loader.
func causeIn(log string) string {
	var said []string
	for line := range strings.Lines(log) {
		line = strings.TrimSpace(line)
		switch parts := logLine.FindStringSubmatch(line); {
		case parts == nil:
			said = append(said, line)
		case parts[1] == "FATAL":
			return parts[3]
		case parts[1] == "ERROR" && !noise.MatchString(parts[2]):
			said = append(said, parts[3])
		}
	}
	said = slices.DeleteFunc(said, func(line string) bool { return line == "" })
	return fmt.Sprintf("%.600s", strings.Join(said[max(0, len(said)-3):], " "))
}

// A startLog keeps the beginning of what is written to it, since a stack trace may follow the cause of a failure.
type startLog struct {
	mu   sync.Mutex
	text []byte
}

func (l *startLog) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.text = append(l.text, b[:min(len(b), 64<<10-len(l.text))]...)
	return len(b), nil
}

func (l *startLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return string(l.text)
}
