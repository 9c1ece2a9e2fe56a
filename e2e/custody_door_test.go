package e2e

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"browserproof/schema"
)

// askDoor sends a request to a lent browser's address, and decodes the answer into value if that is not nil.
func askDoor(t *testing.T, method, address string, header http.Header, value any) (status int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
	must(t, err)
	if header != nil {
		request.Header, request.Host = header, header.Get("Host")
	}
	answer, err := http.DefaultClient.Do(request)
	must(t, err)
	defer func() { _ = answer.Body.Close() }()
	if value != nil {
		must(t, json.NewDecoder(answer.Body).Decode(value))
	}
	return answer.StatusCode
}

// The test is the agent's client here, while the agent only prints the address and waits.
func TestCustodyServesPlainClientsAndCutsThemOff(t *testing.T) {
	t.Parallel()
	site, _ := ticketSite(t)
	spec := writeSpec(t, `{"url": "`+site+`/", "timeoutMs": 20000, "assertions": [`+saysThanks+`]}`)
	temporary := t.TempDir()
	cmd := call{args: []string{"exec", spec, "--", "sh", "-c", `echo "at $BROWSERPROOF_CDP_URL"; read -r _`}, env: []string{"TMPDIR=" + temporary}}.command(t)
	stdin, err := cmd.StdinPipe()
	must(t, err)
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())
	var address string
	for lines := bufio.NewScanner(stderr); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "at http")
	}
	address = "http" + address
	parsed, err := url.Parse(address)
	must(t, err)
	if len(parsed.Path) < 20 {
		t.Fatalf("%s has no secret path", address)
	}
	profiles, _ := filepath.Glob(filepath.Join(temporary, "*", "profile"))
	if len(profiles) != 1 {
		t.Fatalf("the browser's profiles are %v", profiles)
	} else if _, err := os.Stat(filepath.Join(profiles[0], "DevToolsActivePort")); err == nil {
		t.Error("the browser has a debugging port of its own")
	}

	type entry struct{ ID, Type, URL, Browser, WebSocketDebuggerURL string }
	var version, opened entry
	var tabs []entry
	askDoor(t, "GET", address+"/json/version/", nil, &version)
	askDoor(t, "GET", address+"/json", nil, &tabs)
	if !strings.Contains(version.Browser, "Chrome/") || len(tabs) != 1 || tabs[0].URL != site+"/" {
		t.Fatalf("the browser is %+v, with the tabs %+v", version, tabs)
	}
	askDoor(t, "PUT", address+"/json/new?"+url.QueryEscape(site+"/state"), nil, &opened)
	withoutPath := map[bool]int{true: http.StatusOK, false: http.StatusForbidden}[runtime.GOOS == "linux"]
	for _, c := range []struct {
		address string
		header  http.Header
		want    int
	}{
		{address + "/json/activate/" + tabs[0].ID, nil, http.StatusOK},
		{address + "/json/close/" + opened.ID, nil, http.StatusOK},
		{address + "/json/close/none", nil, http.StatusNotFound},
		{"http://" + parsed.Host + "/json/version", nil, withoutPath},
		{address + "/json", http.Header{"Origin": {site}}, http.StatusForbidden},
		{address + "/json", http.Header{"Host": {"shop.test:" + parsed.Port()}}, http.StatusForbidden},
	} {
		if got := askDoor(t, "GET", c.address, c.header, nil); got != c.want {
			t.Errorf("%s with %v answered %d, want %d", c.address, c.header, got, c.want)
		}
	}

	var last *websocket.Conn
	for _, c := range []struct{ socket, send, want string }{
		{"ws" + strings.TrimPrefix(address, "http"), `{"id": 0, "method": "Browser.getVersion"}`, `{"id":0,"result":{"protocolVersion"`},
		{version.WebSocketDebuggerURL, `{"id": 1073741830, "method": "Target.getTargets"}`, `{"id":1073741830,"result"`},
		{version.WebSocketDebuggerURL, `{"id": 1, "method": "Page.reload", "sessionId": "NOT-OURS"}`, "Session with given id not found"},
		{version.WebSocketDebuggerURL, `{"id": 1, "method": "Target.exposeDevToolsProtocol"}`, "not allowed in a lent browser"},
		{version.WebSocketDebuggerURL, `nonsense`, `"error"`},
		{tabs[0].WebSocketDebuggerURL, `{"id": 1, "method": "Runtime.evaluate", "params": {"expression": "document.querySelector('#close').click(); 6 * 7 // sum"}}`, `"value":42`},
	} {
		last, _, err = websocket.Dial(t.Context(), c.socket, nil)
		must(t, err)
		must(t, last.Write(t.Context(), websocket.MessageText, []byte(c.send)))
		_, answer, err := last.Read(t.Context())
		must(t, err)
		wantContains(t, string(answer), c.want)
	}

	must(t, stdin.Close())
	if _, message, err := last.Read(t.Context()); err == nil {
		t.Errorf("a connection outlived the agent, and got %s", message)
	}
	if _, _, err := websocket.Dial(t.Context(), version.WebSocketDebuggerURL, nil); err == nil {
		t.Error("a client could connect after the agent had ended")
	}
	rest, _ := io.ReadAll(stderr)
	_ = cmd.Wait()
	report := result{exit: cmd.ProcessState.ExitCode(), stderr: string(rest), dir: cmd.Dir}.wantExit(t, 0).report(t)
	if want := []schema.Power{schema.PowerNavigation, schema.PowerScripts}; !slices.Equal(report.Browser.Agent.Powers, want) {
		t.Errorf("the powers are %v, want %v", report.Browser.Agent.Powers, want)
	}
}
