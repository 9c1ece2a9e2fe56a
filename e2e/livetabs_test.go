package e2e

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"browserproof/internal/run/setup"
)

// An ownersBrowser is a full Chromium as a person runs it. Playwright cannot stand in for
// that person, since it keeps every tab visible and awake.
type ownersBrowser struct {
	t       *testing.T
	profile string
	conn    *websocket.Conn
	calls   int
}

// startOwnersBrowser starts one without a window, or with one on an X display.
func startOwnersBrowser(t *testing.T, display string) *ownersBrowser {
	t.Helper()
	full, err := setup.FindBrowser("", true)
	must(t, err)
	b := &ownersBrowser{t: t}
	b.profile, err = os.MkdirTemp("", "owner")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(b.profile) })
	// This setting allows chrome://discards.
	must(t, os.WriteFile(filepath.Join(b.profile, "Local State"), []byte(`{"internal_only_uis_enabled": true}`), 0o600))
	cmd := exec.Command(full, "--no-sandbox", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost", "--remote-debugging-port=0", "--user-data-dir="+b.profile, "about:blank")
	if cmd.Env = append(os.Environ(), "DISPLAY="+display); display == "" {
		cmd.Args = append(cmd.Args, "--headless")
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, cmd.Start())
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL); _ = cmd.Wait() })
	var address []string
	b.until("the browser listens", func() bool {
		data, _ := os.ReadFile(filepath.Join(b.profile, "DevToolsActivePort"))
		address = strings.Fields(string(data))
		return len(address) == 2
	})
	b.conn, _, err = websocket.Dial(t.Context(), "ws://127.0.0.1:"+address[0]+address[1], nil) //nolint:bodyclose // the connection owns the body
	must(t, err)
	t.Cleanup(func() { _ = b.conn.CloseNow() })
	return b
}

func (b *ownersBrowser) until(what string, reached func() bool) {
	b.t.Helper()
	for end := time.Now().Add(time.Minute); !reached(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(end) {
			b.t.Fatalf("waited in vain until %s", what)
		}
	}
}

// ownersAnswer has the fields of all the answers that the tests read.
type ownersAnswer struct {
	TargetID, SessionID string
	WindowID            int
	Result              struct{ Value string }
}

func (b *ownersBrowser) call(session, method string, params map[string]any) ownersAnswer {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Minute)
	defer cancel()
	b.calls++
	must(b.t, wsjson.Write(ctx, b.conn, map[string]any{"id": b.calls, "sessionId": session, "method": method, "params": params}))
	for {
		var m struct {
			ID     int
			Result ownersAnswer
		}
		if must(b.t, wsjson.Read(ctx, b.conn, &m)); m.ID == b.calls {
			return m.Result
		}
	}
}

// ask evaluates an expression that gives a text, and leaves the tab again.
func (b *ownersBrowser) ask(tab, expression string) string {
	b.t.Helper()
	session := b.call("", "Target.attachToTarget", map[string]any{"targetId": tab, "flatten": true}).SessionID
	defer b.call("", "Target.detachFromTarget", map[string]any{"sessionId": session})
	return b.call(session, "Runtime.evaluate", map[string]any{"expression": expression, "awaitPromise": true}).Result.Value
}

func (b *ownersBrowser) open(address string, background bool) (tab string) {
	b.t.Helper()
	tab = b.call("", "Target.createTarget", map[string]any{"url": address, "background": background}).TargetID
	b.until(address+" is loaded", func() bool {
		return b.ask(tab, `location.href == 'about:blank' ? "" : document.readyState`) == "complete"
	})
	return tab
}

// manage evaluates an expression in chrome://discards, where tabs is its service and tab the one whose address ends in path.
func (b *ownersBrowser) manage(discards, path, expression string) string {
	b.t.Helper()
	quoted, _ := json.Marshal(path)
	return b.ask(discards, fmt.Sprintf(`(async () => {
		const tabs = (await import('chrome://discards/discards.js')).getOrCreateDetailsProvider()
		const tab = (await tabs.getTabDiscardsInfo()).infos.find((tab) => tab.tabUrl.endsWith(%s))
		return String(await %s)})()`, quoted, expression))
}

const asidePage = `<title>Aside</title><h1 style="background:#ff00aa">Signed in</h1><p id=state>Saved</p><p style="opacity: 0">Ghost</p>
	<iframe src=OTHER/inner></iframe><div style="height:1500px"></div><button>Far down</button>
	<script>heard = []; for (const kind of ['visibilitychange', 'freeze', 'resume', 'focus', 'blur', 'resize']) addEventListener(kind, () => heard.push(kind), true)</script>`

var asidePages = map[string]string{
	"/behind": asidePage, "/frozen": asidePage, "/discarded": asidePage, "/inner": `<p>In a frame</p>`, "/front": `<title>Front</title><h1>In front</h1>`,
}

const asideState = `JSON.stringify([document.visibilityState, document.hasFocus(), innerWidth, innerHeight, scrollY, heard, performance.timeOrigin])`

func TestTabsThatTheBrowserHasPutAside(t *testing.T) {
	t.Parallel()
	t.Run("headless", func(t *testing.T) { testTabsPutAside(t, "") })
	if *wide {
		t.Run("in a window", func(t *testing.T) { testTabsPutAside(t, startDisplay(t, "1280x900")) })
	}
}

func startDisplay(t *testing.T, size string) string {
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-nolisten", "tcp")
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Process.Signal(syscall.SIGTERM); _ = cmd.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return ":" + strings.TrimSpace(number)
}

func testTabsPutAside(t *testing.T, display string) {
	site, b := featureSite(t, asidePages), startOwnersBrowser(t, display)
	behind, frozen := b.open(site+"/behind", true), b.open(site+"/frozen", true)
	b.open(site+"/discarded", true)
	discards, front := b.open("chrome://discards", true), b.open(site+"/front", false)
	b.manage(discards, "/frozen", `tabs.freezeById(tab.id)`)
	b.manage(discards, "/discarded", `tabs.discardById(tab.id, 1)`)
	b.until("a tab is frozen and another discarded", func() bool {
		return strings.Contains(b.ask(frozen, asideState), "freeze") && b.manage(discards, "/discarded", `tab.discardCount`) == "1"
	})
	state := func() string {
		return strings.Join([]string{b.ask(behind, asideState), b.ask(frozen, asideState), b.ask(front, `document.visibilityState`),
			b.manage(discards, "/discarded", `[tab.state, tab.loadingState, (await tabs.getTabDiscardsInfo()).infos.length]`)}, "\n")
	}
	before := state()
	run := func(t *testing.T, exit int, assertions string, args ...string) result {
		t.Helper()
		spec := writeSpec(t, `{"timeoutMs": 30000, "assertions": [`+assertions+`]}`)
		if exit == 1 {
			spec = writeSpec(t, `{"timeoutMs": 2000, "assertions": [`+assertions+`]}`)
		}
		return browserproof(t, append([]string{"run", spec, "--cdp", b.profile, "--strict"}, args...)...).wantExit(t, exit)
	}
	const signedIn, inFront, hiddenNote = `{"type": "text", "value": "Signed in"}`, `{"type": "text", "value": "In front"}`, "out of sight"

	t.Run("the active tab is judged", func(t *testing.T) {
		if out := run(t, 0, inFront).stdout; strings.Contains(out, hiddenNote) {
			t.Errorf("the tab in front is called hidden:\n%s", out)
		}
	})
	t.Run("a background tab is judged", func(t *testing.T) {
		passed := run(t, 0, signedIn+`, {"type": "text", "value": "In a frame"}, {"type": "visible", "role": "button", "name": "Far down"},
			{"type": "text", "value": "Ghost", "not": true}, {"type": "text", "value": "In front", "at": "/front"}`, "--tab", "/behind")
		wantContains(t, passed.stdout, hiddenNote)
		if !showsMarker(t, passed.evidence()) || evidencePicture(t, passed, "final.png").Bounds().Dy() < 1500 {
			t.Error("final.png is not the whole tab")
		}
	})
	t.Run("what a background tab has yet to draw counts", func(t *testing.T) {
		b.ask(behind, `void requestAnimationFrame(() => requestAnimationFrame(() => state.textContent = 'Refused'))`)
		wantContains(t, run(t, 1, `{"type": "text", "selector": "#state", "equals": "Saved"}`, "--tab", "/behind").stdout, "Refused")
	})
	t.Run("a frozen tab is refused", func(t *testing.T) {
		wantContains(t, run(t, 3, signedIn, "--tab", "/frozen").stdout, "is frozen")
	})
	t.Run("a discarded tab is refused", func(t *testing.T) {
		wantContains(t, run(t, 3, signedIn, "--tab", "/discarded").stdout, "discarded it")
	})
	t.Run("a discarded tab is not preferred to a background tab", func(t *testing.T) {
		wantContains(t, run(t, 3, signedIn, "--tab", "Aside").stdout, "ambiguous")
	})
	if after := state(); after != before {
		t.Errorf("the tabs were\n%s\nand are\n%s", before, after)
	}
	if display != "" {
		return // Only a window manager can minimise a window.
	}
	t.Run("a minimised window still has an active tab", func(t *testing.T) {
		window := b.call("", "Browser.getWindowForTarget", map[string]any{"targetId": front}).WindowID
		b.call("", "Browser.setWindowBounds", map[string]any{"windowId": window, "bounds": map[string]any{"windowState": "minimized"}})
		b.until("the tab is hidden", func() bool { return b.ask(front, `document.visibilityState`) == "hidden" })
		wantContains(t, run(t, 0, inFront).stdout, hiddenNote)
	})
}
