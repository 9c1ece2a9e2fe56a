package console

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal returns what use writes to a real terminal of 20 columns.
func onTerminal(t *testing.T, use func(*os.File)) string {
	t.Helper()
	t.Setenv("TERM", "xterm")
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	fd := int(screen.Fd())
	check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	check(unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: 20}))
	n, err := unix.IoctlGetUint32(fd, unix.TIOCGPTN)
	check(err)
	tty, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|unix.O_NOCTTY, 0)
	check(err)
	use(tty)
	check(tty.Close())
	out, _ := io.ReadAll(screen) // A closed terminal ends with an error.
	check(screen.Close())
	return string(out)
}

func TestColourOnlyWhenWanted(t *testing.T) {
	for noColour, first := range map[string]string{"": "\x1b[1m\x1b[31mFAIL\x1b[0m https", "1": "FAIL https"} {
		t.Setenv("NO_COLOR", noColour)
		out := onTerminal(t, func(tty *os.File) { Print(tty, failing(), "") })
		if !strings.HasPrefix(out, first) || strings.Contains(out, "\x1b") != (noColour == "") {
			t.Errorf("NO_COLOR=%s gave %q", noColour, out)
		}
	}
}

func TestProgressErasesItself(t *testing.T) {
	want(t, onTerminal(t, func(tty *os.File) {
		p := NewProgress(tty)
		p.Set("a\nb")
		p.Set("支払いを待っていますので")
		p.Clear()
		p.Clear()
	}), `… a\nb`+"\r      \r… 支払いを待ってい\r"+strings.Repeat(" ", 18)+"\r")
}

func TestProgressFromSeveralGoroutines(t *testing.T) {
	use := func(w io.Writer) {
		p := NewProgress(w)
		var group sync.WaitGroup
		for range 20 {
			group.Go(func() { p.Set("x") })
		}
		group.Wait()
		p.Clear()
	}
	want(t, onTerminal(t, func(tty *os.File) { use(tty) }), strings.Repeat("… x\r   \r", 20))
	var piped strings.Builder
	use(&piped)
	want(t, piped.String(), "")
}
