package e2e

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"browserproof/internal/run/setup"
)

var recordPictures = flag.String("record-pictures", "", "save pictures of the recorder's screen in this folder; it needs ImageMagick")

// A person uses record through an X server's own pointer and keyboard. They read the windows
// through a debugging port, to learn where things are, and never act through it.
type person struct {
	*ownersBrowser
	display, port, dir string
	cmd                *exec.Cmd
	stdout, stderr     bytes.Buffer
	ended              chan struct{}
	origins            map[bool][2]int
}

// startRecording runs a call of record on a display of its own, and returns when both windows are ready.
func startRecording(t *testing.T, c call) *person {
	t.Helper()
	full, errFull := setup.FindBrowser("", true)
	shell, errShell := setup.FindBrowser("", false)
	must(t, errFull)
	must(t, errShell)
	p := &person{ownersBrowser: &ownersBrowser{t: t}, display: startDisplay(t, "1800x900"), ended: make(chan struct{}), origins: map[bool][2]int{}}
	tools := t.TempDir()
	must(t, os.WriteFile(filepath.Join(tools, "chromium"), fmt.Appendf(nil, `#!/bin/sh
for flag; do case "$flag" in --headless) exec %q "$@";; --user-data-dir=*) profile="${flag#*=}";; esac; done
ln -s "$profile" %q/profile
exec %q --remote-debugging-port=0 '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE *.localhost' "$@"
`, shell, tools, full), 0o755))
	c.args, c.env = append(c.args, "--browser", filepath.Join(tools, "chromium")), append(c.env, "DISPLAY="+p.display)
	p.cmd = c.command(t)
	p.dir, p.cmd.Stdout, p.cmd.Stderr = p.cmd.Dir, &p.stdout, &p.stderr
	must(t, p.cmd.Start())
	go func() { _ = p.cmd.Wait(); close(p.ended) }()
	t.Cleanup(func() {
		if t.Failed() {
			p.picture("failed-" + filepath.Base(t.Name()))
		}
		_ = p.cmd.Process.Signal(syscall.SIGINT)
		if <-p.ended; t.Failed() {
			spec, _ := filepath.Glob(filepath.Join(p.dir, "spec.*"))
			t.Logf("record said:\n%s%s\n%s", &p.stdout, &p.stderr, fileText(strings.Join(spec, "")))
		}
	})
	var address []string
	p.until("the browser listens", func() bool {
		address = strings.Fields(fileText(filepath.Join(tools, "profile", "DevToolsActivePort")))
		return len(address) == 2
	})
	conn, _, err := websocket.Dial(t.Context(), "ws://127.0.0.1:"+address[0]+address[1], nil) //nolint:bodyclose // the connection owns the body
	must(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	p.port, p.conn = address[0], conn
	p.awaitPanel("Use the page")
	return p
}

func fileText(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

// tab returns the id of the panel, or else of the page that was last in front.
func (p *person) tab(panel bool) string {
	answer, err := http.Get("http://127.0.0.1:" + p.port + "/json/list")
	must(p.t, err)
	defer answer.Body.Close()
	var tabs []struct{ ID, Type, Title string }
	must(p.t, json.NewDecoder(answer.Body).Decode(&tabs))
	for _, tab := range tabs {
		if tab.Type == "page" && panel == (tab.Title == "browserproof recorder") {
			return tab.ID
		}
	}
	return ""
}

func (p *person) xdotool(args ...string) {
	p.t.Helper()
	cmd := exec.Command("xdotool", args...)
	cmd.Env = append(os.Environ(), "DISPLAY="+p.display)
	if out, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("xdotool %v: %v\n%s", args, err, out)
	}
}

// moveTo puts the pointer on the middle of an element once that shows.
func (p *person) moveTo(panel bool, selector string) {
	p.t.Helper()
	var at []string
	p.until(selector+" shows", func() bool {
		at = strings.Fields(p.ask(p.tab(panel), fmt.Sprintf(`(async () => {
			const el = document.querySelector(%q)
			el.scrollIntoView({block: "nearest", behavior: "instant"})
			await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))
			const box = el.getBoundingClientRect()
			return box.width && !el.disabled && document.readyState == "complete" ? (box.x + box.width / 2 | 0) + " " + (box.y + box.height / 2 | 0) : ""})()`, selector)))
		return len(at) == 2
	})
	x, y := p.origin(panel)
	var dx, dy int
	_, _ = fmt.Sscan(at[0]+" "+at[1], &dx, &dy)
	p.xdotool("mousemove", fmt.Sprint(x+dx-1), fmt.Sprint(y+dy), "mousemove", fmt.Sprint(x+dx), fmt.Sprint(y+dy))
}

// origin finds where a window's page begins on the screen, from an event of the pointer in it.
func (p *person) origin(panel bool) (x, y int) {
	tab := p.tab(panel)
	if at, known := p.origins[panel]; known {
		return at[0], at[1]
	}
	p.ask(tab, `addEventListener("mousemove", (e) => window.corner = (e.screenX - e.clientX) + " " + (e.screenY - e.clientY), {once: true})`)
	tries := 0
	p.until("the pointer is in the window", func() bool {
		tries++
		p.xdotool("mousemove", map[bool]string{false: "1200", true: "1500"}[panel], fmt.Sprint(500+tries%2))
		n, _ := fmt.Sscan(p.ask(tab, `window.corner ?? ""`), &x, &y)
		return n == 2
	})
	p.origins[panel] = [2]int{x, y}
	return x, y
}

func (p *person) click(selector string) {
	p.t.Helper()
	p.moveTo(false, selector)
	p.xdotool("click", "1")
}

// enter clicks a field and types into it.
func (p *person) enter(selector, text string) {
	p.t.Helper()
	p.click(selector)
	p.awaitPage(fmt.Sprintf("document.activeElement.matches(%q)", selector))
	p.xdotool("type", "--", text)
	p.awaitPage(fmt.Sprintf("document.querySelector(%q).value.endsWith(%q)", selector, text))
}

// shortcut presses the keys for one of the browser's own buttons. They go to the page first,
// and a page that has not been drawn yet drops them.
func (p *person) shortcut(keys string) {
	p.t.Helper()
	p.until("the page is drawn", func() bool {
		return p.ask(p.tab(false), `new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(() =>
			drawn(document.readyState + performance.getEntriesByName("first-contentful-paint").length))))`) == "complete1"
	})
	p.xdotool("key", keys)
}

// enterAddress types into the address bar. The bar gets the focus only when the page has let
// Ctrl+L pass, and on a busy machine the letters typed until then would go to the page.
func (p *person) enterAddress(address string) {
	p.t.Helper()
	p.ask(p.tab(false), `addEventListener("keydown", (e) => window.lastKey = e.key)`)
	p.shortcut("ctrl+l")
	p.awaitPage(`window.lastKey == "l"`)
	p.xdotool("type", address+"\n")
}

func (p *person) press(button string) {
	p.t.Helper()
	p.moveTo(true, "#"+button)
	p.xdotool("click", "1")
}

// point presses one of the panel's buttons, and then clicks an element of the page.
func (p *person) point(button, selector string) {
	p.t.Helper()
	p.press(button)
	p.awaitPanel("In the page, click")
	p.click(selector)
	p.until("the element is taken", func() bool { return !strings.Contains(p.panelText(), "In the page, click") })
}

func (p *person) panelText() string { return p.ask(p.tab(true), "document.body.innerText") }

func (p *person) awaitPanel(text string) {
	p.t.Helper()
	p.until("the panel says "+text, func() bool { return strings.Contains(p.panelText(), text) })
}

func (p *person) awaitPage(condition string) {
	p.t.Helper()
	p.until(condition, func() bool { return p.ask(p.tab(false), "String(!!("+condition+"))") == "true" })
}

func (p *person) picture(name string) {
	if *recordPictures != "" {
		must(p.t, exec.Command("import", "-display", p.display, "-window", "root", filepath.Join(*recordPictures, name+".png")).Run())
	}
}

// result waits for record to end.
func (p *person) result() result {
	<-p.ended
	return result{p.cmd.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String(), p.dir}
}

// acceptDialog presses Enter until the dialog has gone. The browser ignores keys while one is still opening.
func (p *person) acceptDialog() {
	p.t.Helper()
	p.until("the dialog is accepted", func() bool {
		time.Sleep(time.Second)
		if strings.Contains(p.panelText(), "accept") {
			return true
		}
		p.xdotool("key", "Return")
		return false
	})
}

// shortTemp is a temporary folder whose path leaves room for the full Chromium's socket.
func shortTemp(t *testing.T) string {
	dir, err := os.MkdirTemp("", "")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
