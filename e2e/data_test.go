package e2e

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"browserproof/internal/leaf/onetime"
	"browserproof/schema"
)

const (
	orderToken = "k7Qw92mZx41Lp0aa"
	orderSeed  = "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ"
)

// An orderSite keeps orders for those who have the cookie that its first page sets.
type orderSite struct {
	url     string
	mu      sync.Mutex
	orders  map[string]string
	made    int
	stalled chan bool
}

func serveOrders(t *testing.T) *orderSite {
	s := &orderSite{orders: map[string]string{}, stalled: make(chan bool, 1)}
	mux := http.NewServeMux()
	page := func(w http.ResponseWriter, body string) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = fmt.Fprint(w, body)
	}
	known := func(pattern string, handle http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if cookie, err := r.Cookie("sid"); err != nil || cookie.Value != "visitor-5f1c9a" {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			handle(w, r)
		})
	}
	add := func(name string) string {
		s.made++
		s.orders[fmt.Sprint(100+s.made)] = name
		return fmt.Sprint(100 + s.made)
	}
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "visitor-5f1c9a", HttpOnly: true})
		page(w, `<h1>Shop</h1><form method=post action=/orders><label>Item <input name=item></label><button>Create</button></form>
			<p id=odd>a.b "c" ]/?#&amp;</p><p data-code='a.b "c" ]/?#&amp;'>Found by its code</p><p>Near axb "c" ]/?#&amp;</p>
			<p id=empty style="height:20px"> </p><p id=hidden hidden>Order 7</p><ul><li>Lot 1<li>Lot 2</ul>`)
	})
	mux.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) { page(w, "Sign in") })
	mux.HandleFunc("/stall", func(_ http.ResponseWriter, r *http.Request) { s.stalled <- true; <-r.Context().Done() })
	mux.HandleFunc("/echo/{text}", func(w http.ResponseWriter, r *http.Request) { page(w, "Echo "+html.EscapeString(r.PathValue("text"))) })
	known("POST /orders", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/orders/"+add(r.FormValue("item")), http.StatusSeeOther)
	})
	known("GET /orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		page(w, fmt.Sprintf("<h1>Order %s</h1><p>%s</p>", r.PathValue("id"), html.EscapeString(s.orders[r.PathValue("id")])))
	})
	known("POST /api/orders", func(w http.ResponseWriter, r *http.Request) {
		var order struct{ Item string }
		_ = json.NewDecoder(r.Body).Decode(&order)
		_, _ = fmt.Fprintf(w, `{"id": %s, "token": %q}`, add(order.Item), orderToken)
	})
	known("/api/orders/{id}", func(w http.ResponseWriter, r *http.Request) {
		item, found := s.orders[r.PathValue("id")]
		switch {
		case !found:
			http.Error(w, "no such order", http.StatusNotFound)
		case r.Method == http.MethodDelete:
			delete(s.orders, r.PathValue("id"))
		default:
			_, _ = fmt.Fprintf(w, `{"item": %q, "total": 12.50, "token": %q}`, item, orderToken)
		}
	})
	mux.HandleFunc("POST /code", func(w http.ResponseWriter, r *http.Request) {
		seed, _ := onetime.Parse(orderSeed)
		now, _ := seed.Code(time.Now())
		if earlier, _ := seed.Code(time.Now().Add(-30 * time.Second)); r.FormValue("code") != now && r.FormValue("code") != earlier {
			w.WriteHeader(http.StatusForbidden)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *orderSite) wantCleanAfter(t *testing.T, made int) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.made != made || len(s.orders) > 0 {
		t.Errorf("%d orders were made, want %d; these are left: %v", s.made, made, s.orders)
	}
}

func (s *orderSite) call(t *testing.T, spec string, flags ...string) call {
	path := filepath.Join(t.TempDir(), "spec.yaml")
	must(t, os.WriteFile(path, []byte("url: "+s.url+"/\n"+spec), 0o644))
	return call{args: append([]string{"run", path}, flags...), env: []string{"SEED=" + orderSeed}}
}

const (
	makeOrder   = "setup: [{action: request, url: /api/orders, json: {item: 'Tea ${run:id}'}, as: first, path: $.id}]\n"
	removeOrder = "teardown: [{action: request, method: DELETE, url: '/api/orders/${var:first}'}]\n"
)

func TestASpecUsesItsOwnDataAndCleansUp(t *testing.T) {
	t.Parallel()
	s := serveOrders(t)
	c := s.call(t, makeOrder+`steps:
  - {action: request, url: /code, form: {code: "${totp:SEED}"}}
  - {action: remember, as: odd, selector: "#odd"}
  - action: assert
    assertions:
      - {type: text, selector: '[data-code="${var:odd}"]', value: Found by its code}
      - {type: text, matches: 'Near ${var:odd}', not: true}
      - {type: text, value: 'Echo ${var:odd}', at: '/echo/${var:odd}'}
  - {action: fill, label: Item, value: "Cake ${run:id}"}
  - {action: click, role: button, name: Create}
  - {action: remember, as: order, selector: h1, matches: 'Order (\d+)'}
assertions:
  - {type: text, value: "Cake ${run:id}"}
  - {type: url, part: path, equals: "/orders/${var:order}"}
  - {type: api, url: "/api/orders/${var:order}", path: $.item, equals: "Cake ${run:id}"}
  - {type: api, url: "/api/orders/${var:first}", path: $.total, equals: 12.5}
  - {type: api, url: "/api/orders/${var:first}", contains: Tea}
  - {type: api, url: /api/orders/9, status: 404}
teardown:
  - {action: request, method: DELETE, url: "/api/orders/${var:first}"}
  - {action: request, method: DELETE, url: "/api/orders/${var:order}"}
`, "--strict")
	run := c.run(t).wantExit(t, 0)
	s.wantCleanAfter(t, 2)
	if report := run.report(t); report.Steps[6].Remembered != "102" || report.Teardown[1].Summary != "request DELETE /api/orders/102" {
		t.Errorf("it remembered %q, and its teardown did %q", report.Steps[6].Remembered, report.Teardown[1].Summary)
	}
	wantNoLeak(t, run, orderToken, orderSeed, "visitor-5f1c9a")
	browserproof(t, "verify", run.evidence(), "--spec", c.args[1]).wantExit(t, 0)
}

func TestTeardownFollowsAFailure(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ step, says string }{
		"an empty value":    {`{action: remember, as: x, selector: "#empty"}`, "nothing to remember"},
		"a hidden value":    {`{action: remember, as: x, selector: "#hidden"}`, "not seen"},
		"several values":    {`{action: remember, as: x, matches: 'Lot (\d)'}`, `2 different values, such as "1" and "2"`},
		"a refused request": {`{action: request, url: /api/orders/9, as: x}`, "it answered 404: no such order"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serveOrders(t)
			run := s.call(t, makeOrder+"steps: ["+strings.Replace(c.step, "{", "{timeoutMs: 2000, ", 1)+`]
assertions: [{type: text, value: "Shop${var:x}"}]
teardown:
  - {action: request, method: DELETE, url: "/api/orders/${var:x}"}
  - {action: request, method: DELETE, url: "/api/orders/${var:first}"}
`).run(t).wantExit(t, 1)
			wantContains(t, run.stdout, c.says)
			s.wantCleanAfter(t, 1)
			if report := run.report(t); len(report.Warnings) > 0 || report.Teardown[0].Status != schema.StatusSkipped {
				t.Errorf("the step that lacks its value is %s, with the warnings %v", report.Teardown[0].Status, report.Warnings)
			}
			browserproof(t, "verify", run.evidence()).wantExit(t, 1)
		})
	}
}

func TestAFailedTeardownIsAWarningAndTheRestGoesOn(t *testing.T) {
	t.Parallel()
	s := serveOrders(t)
	run := s.call(t, makeOrder+`assertions: [{type: text, value: Shop}]
teardown:
  - {action: click, role: button, name: Absent, timeoutMs: 300}
  - {action: click, role: button, name: Create}
  - {action: request, method: DELETE, url: "/api/orders/${var:first}"}
  - {action: navigate, url: /login}
`).run(t).wantExit(t, 0)
	s.wantCleanAfter(t, 1)
	var statuses []schema.Status
	for _, step := range run.report(t).Teardown {
		statuses = append(statuses, step.Status)
	}
	if warnings := run.report(t).Warnings; !slices.Equal(statuses, []schema.Status{"failed", "skipped", "passed", "passed"}) || len(warnings) != 1 || warnings[0].Code != "teardown-failed" {
		t.Errorf("the teardown's steps are %v, with the warnings %v", statuses, warnings)
	}
	browserproof(t, "verify", run.evidence()).wantExit(t, 0)
}

func TestTeardownFollowsAnInterruption(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*testing.T, *os.Process){
		"Ctrl-C":         func(t *testing.T, p *os.Process) { must(t, p.Signal(os.Interrupt)) },
		"a lost browser": func(t *testing.T, p *os.Process) { must(t, childOf(t, p.Pid, "--remote-debugging-p").Kill()) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := serveOrders(t)
			cmd := s.call(t, makeOrder+"steps: [{action: navigate, url: /stall, timeoutMs: 60000}]\nassertions: [{type: text, value: Shop}]\n"+removeOrder).command(t)
			must(t, cmd.Start())
			select {
			case <-s.stalled:
			case <-time.After(time.Minute):
				t.Fatal("the run never came to its step")
			}
			interrupt(t, cmd.Process)
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
				t.Errorf("exit %d, want 3", cmd.ProcessState.ExitCode())
			}
			s.wantCleanAfter(t, 1)
		})
	}
}

func TestTheSignInPageIsNoAnswer(t *testing.T) {
	t.Parallel()
	s := serveOrders(t)
	spec := writeSpec(t, fmt.Sprintf(`{"url": "%s/echo/stranger", "timeoutMs": 1500, "assertions": [
		{"type": "api", "url": "/api/orders/1"},
		{"type": "api", "url": "/api/orders/1", "contains": "Tea", "not": true},
		{"type": "api", "url": "/api/orders/1", "status": 302}]}`, s.url))
	results := browserproof(t, "run", spec).wantExit(t, 1).report(t).Assertions
	if results[0].Status != schema.StatusUnchecked || results[1].Status != schema.StatusUnchecked || !results[2].Passed {
		t.Errorf("the results are %s, %s and %s", results[0].Status, results[1].Status, results[2].Status)
	}
}
