package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
)

func readIn(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

// Each element says, when it is clicked, which one it is.
const clickLog = `<script>addEventListener('click', (e) => top.document.querySelector('#log').append(e.composedPath()[0].dataset.n + ','))</script>`

func TestReferencesBecomeTargetsThatAPersonWouldWrite(t *testing.T) {
	t.Parallel()
	site, c := featureSite(t, map[string]string{
		"/": `<p id=log></p><button data-n=1>Say "hi" >> now</button><input data-n=2 data-testid=code aria-label=Code><p data-n=3>Plain words</p>
			<table><tr><td>Tea<td><button data-n=4>Remove</button><tr><td>Milk<td><button data-n=5>Remove</button></table>
			<ul><li>Wash <input type=checkbox aria-label=Done><li>Cook <input data-n=6 type=checkbox aria-label=Done></ul>
			<a href=#><h2 data-n=7>Inside a link</h2> and more</a><div id=host></div><iframe title=Outer src=/outer width=400></iframe>
			<script>host.attachShadow({mode: 'open'}).innerHTML = '<button data-n=8>In shadow</button>'</script>` + clickLog,
		"/outer": `<iframe src=/inner height=80></iframe>`,
		"/inner": `<button data-n=9>Deep</button>` + clickLog,
	}), startTools(t)
	c.use("OK", "open", `{"url": "`+site+`/"}`)
	snapshot := c.use("OK", "inspect", `{}`)
	after := func(text string) string { return snapshot[strings.Index(snapshot, text):] }
	var steps []string
	for _, ref := range []string{
		c.ref(snapshot, `button "Say`), c.ref(snapshot, `textbox "Code"`), c.ref(after(`textbox "Code"`), `paragraph`), c.ref(snapshot, `button "Remove"`),
		c.ref(after("Milk"), `button "Remove"`), c.ref(after("Cook"), `checkbox`), c.ref(snapshot, `heading`), c.ref(snapshot, `button "In shadow"`), c.ref(snapshot, `button "Deep"`),
	} {
		steps = append(steps, `{"action": "click", `+ref+`}`)
	}
	acted := c.use("OK", "act", `{"steps": [`+strings.Join(steps, ",")+`]}`, `test id "code"`, `click button "In shadow"`)
	proof := c.proofIn(c.use("PASS", "prove", `{"assertions": [{"type": "text", "selector": "#log", "equals": "1,2,3,4,5,6,7,8,9,"},
		{"type": "text", "equals": "Inside a link", `+c.ref(snapshot, `heading`)+`}]}`))
	if t.Log(acted); strings.Contains(acted+readIn(t, proof, "replay.json")+readIn(t, proof, "report.json"), "internal:") {
		t.Errorf("Playwright's private notation is in the evidence:\n%s", readIn(t, proof, "replay.json"))
	}
	browserproof(t, "run", filepath.Join(proof, "replay.json"), "--strict").wantExit(t, 0)
}

// orderDesk is a site with a sign-in, an order form and an API. It counts the orders.
func orderDesk(t *testing.T) (string, *atomic.Int32) {
	orders := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch _, err := r.Cookie("in"); {
		case r.URL.Path == "/favicon.ico":
		case r.PostFormValue("password") == "desk-password":
			http.SetCookie(w, &http.Cookie{Name: "in", Value: "1"})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case err != nil:
			_, _ = fmt.Fprint(w, `<form method=post><input type=password name=password aria-label=Password><button>Enter</button></form>`)
		case r.URL.Path == "/api/order":
			_ = json.NewEncoder(w).Encode(map[string]any{"id": orders.Load(), "total": "$1,240.50"})
		case r.Method == http.MethodPost:
			http.Redirect(w, r, fmt.Sprint("/orders/", orders.Add(1)), http.StatusSeeOther)
		case r.URL.Path == "/":
			_, _ = fmt.Fprint(w, `<form method=post><button>Place order</button></form>`)
		default:
			_, _ = fmt.Fprintf(w, `<h1>Order %d</h1><input aria-label=Note oninput="echo.textContent = 'Noted ' + this.value"><p id=echo></p>`, orders.Load())
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, orders
}

func TestASecondTaskHasItsOwnProofAndVariables(t *testing.T) {
	t.Parallel()
	site, orders := orderDesk(t)
	c := startTools(t)
	c.use("OK", "open", `{"url": "`+site+`/", "session": null, "viewport": ""}`)
	c.use("OK", "act", `{"steps": [{"action": "type", "label": "Password", "value": "desk-password"}, {"action": "click", "role": "button", "name": "Enter"},
		{"action": "click", "role": "button", "name": "Place order"}, {"action": "waitFor", "text": "Order 1"}]}`)
	c.use("PASS", "prove", `{"assertions": [{"type": "text", "value": "Order 1"}]}`)

	c.use("OK", "act", `{"steps": [{"action": "remember", "as": "order", "selector": "h1", "matches": "Order (\\d+)"}]}`, `order = "1"`)
	c.use("OK", "act", `{"steps": [{"action": "request", "url": "/api/order", "as": "total", "path": "$.total"}]}`, `total = "$1,240.50"`)
	c.use("OK", "act", `{"steps": [{"action": "fill", "label": "Note", "value": "${var:order} ${var:total} ${run:id}"}]}`)
	c.use("ERROR", "act", `{"steps": [{"action": "fill", "label": "Note", "value": "${var:other}"}]}`, "no earlier step remembers")
	const claim = `{"assertions": [{"type": "text", "value": "Noted 1 ${var:total} ${run:id}"}, {"type": "api", "url": "/api/order", "path": "$.id", "equals": "${var:order}"}]}`
	c.use("PASS", "check", claim)
	second := c.proofIn(c.use("PASS", "prove", claim))
	if earlier := regexp.MustCompile(`Place order|desk-password`).FindString(readIn(t, second, "replay.json") + readIn(t, second, "report.json")); earlier != "" {
		t.Errorf("the second proof holds %q", earlier)
	}
	browserproof(t, "verify", second).wantExit(t, 0)
	call{args: []string{"run", filepath.Join(second, "replay.json"), "--strict"}, env: []string{"TYPED_1=desk-password"}}.run(t).wantExit(t, 0)
	if orders.Load() != 1 {
		t.Errorf("the replay of the second task made the orders %d", orders.Load())
	}
}

func TestToolsOfferTouchDraggingAndTypedClaims(t *testing.T) {
	t.Parallel()
	site, c := featureSite(t, map[string]string{
		"/": `<meta name=viewport content="width=device-width"><button ontouchend="total.textContent = 'Refunded $1,240.50'">Sum</button><p id=total></p>
			<h2 draggable=true>Card</h2><h3 ondragover="return false" ondrop="this.textContent = 'Filed'">Tray</h3>`,
	}), startTools(t)
	c.use("OK", "open", `{"url": "`+site+`/", "device": "Pixel 7"}`)
	snapshot := c.use("OK", "inspect", `{}`)
	c.use("OK", "act", `{"steps": [{"action": "tap", `+c.ref(snapshot, `button "Sum"`)+`},
		{"action": "drag", `+c.ref(snapshot, `heading "Card"`)+`, "to": {`+c.ref(snapshot, `heading "Tray"`)+`}}]}`)
	c.use("PASS", "check", `{"assertions": [{"type": "text", "value": "Filed"}, {"type": "anyOf", "assertions": [
		{"type": "text", "value": "Never"}, {"type": "visible", `+c.ref(snapshot, `button "Sum"`)+`}]},
		{"type": "text", "selector": "#total", "equals": null, "number": {"atLeast": 1240, "tolerance": null}}]}`)
	must(t, os.WriteFile(filepath.Join(c.dir, "task.json"), []byte(`{"timeoutMs": 3000, "assertions": [{"type": "answer", "number": {"equals": 1240.5}}]}`), 0o644))
	c.use("FAIL", "prove", `{"spec": "task.json", "answer": "$1,200"}`)
	c.use("FAIL", "prove", `{"spec": "task.json", "answer": null}`)
	proof := c.proofIn(c.use("PASS", "prove", `{"spec": "task.json", "answer": "We refunded $1,240.50."}`))
	browserproof(t, "verify", proof, "--spec", filepath.Join(c.dir, "task.json")).wantExit(t, 0)
}
