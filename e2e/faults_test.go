package e2e

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"browserproof/schema"
)

const faultTimeout = 2 * time.Second

// A fault is something that goes wrong while a spec waits for the text "Done".
type fault struct {
	name string
	// script runs in a page that says "Working". serve, if set, answers in that page's place.
	script string
	serve  http.HandlerFunc
	tls    bool
	steps  string
	// signal goes, once the page has loaded, to each of the run's processes whose command line holds victim.
	victim string
	signal syscall.Signal
	// cause, if set, is what exit 3 must say. judged means that exit 1 is right.
	cause  string
	judged bool
	// firefox inflicts it on Firefox, even without -firefox. causeInFirefox and judgedInFirefox are set where that differs.
	firefox, judgedInFirefox bool
	causeInFirefox           string
}

const (
	renderer    = "--type=renderer"
	mainProcess = "--no-first-run"
)

// hits reports whether a command line is that of the fault's victim. Those are named as Chromium's are.
func (f fault) hits(line string) bool {
	switch inFirefox := f.firefox || *inFirefox; {
	case inFirefox && f.victim == renderer:
		return strings.Contains(line, " -contentproc ") && strings.HasSuffix(strings.TrimSpace(line), " tab")
	case inFirefox && f.victim == mainProcess:
		return strings.Contains(line, "--remote-debugging-port")
	}
	return strings.Contains(line, f.victim) && strings.Contains(line, "--type=") == (f.victim == renderer)
}

func hangUp(linger int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(linger)
			_ = conn.Close()
		}
	}
}

const (
	clickPay = `{"action": "click", "selector": "button"}`
	clickOff = `{"action": "click", "selector": "#absent"}`
)

var faults = []fault{
	{name: "an endless loop while loading", script: `for (;;);`, cause: "the page is not responding"},
	{name: "an endless loop later", script: `setTimeout(() => { for (;;); }, 500)`, cause: "the page is not responding"},
	{name: "an endless loop on a click", script: `onclick = () => { for (;;); }`, steps: clickPay, cause: "the page is not responding"},
	{name: "an endless loop just after Done", script: `onclick = () => { document.body.append("Done"); setTimeout(() => { for (;;); }, 100) }`, steps: clickPay, cause: "the page is not responding"},
	{name: "endless microtasks", script: `(async () => { for (;;) await 0 })()`, cause: "the page is not responding"},

	{name: "a crashed renderer", victim: renderer, signal: syscall.SIGKILL, cause: "the page crashed"},
	{name: "a crashed renderer in a step", steps: clickOff, victim: renderer, signal: syscall.SIGKILL, cause: "the page crashed"},
	{name: "a frozen renderer", victim: renderer, signal: syscall.SIGSTOP, cause: "the page is not responding"},
	{name: "a killed browser", victim: mainProcess, signal: syscall.SIGKILL, cause: "the browser closed or crashed"},
	{name: "a killed browser in a step", steps: clickOff, victim: mainProcess, signal: syscall.SIGKILL, cause: "the browser closed or crashed"},
	{name: "a frozen browser", victim: mainProcess, signal: syscall.SIGSTOP, cause: "the browser is not responding"},
	{name: "a frozen browser in a step", steps: clickOff, victim: mainProcess, signal: syscall.SIGSTOP, cause: "the browser is not responding"},
	{name: "a killed driver", victim: "run-driver", signal: syscall.SIGKILL, cause: "the Playwright driver ended"},
	{name: "a killed driver in a step", steps: clickOff, victim: "run-driver", signal: syscall.SIGKILL, cause: "the Playwright driver ended"},
	{name: "a frozen driver", victim: "run-driver", signal: syscall.SIGSTOP, cause: "the Playwright driver is not responding"},
	{name: "a frozen driver and a page that errs", script: `setTimeout(() => { console.error("lost"); document.body.append("Done") }, 1000)`, victim: "run-driver", signal: syscall.SIGSTOP, cause: "the Playwright driver is not responding"},
	{name: "a frozen driver in a step", steps: clickOff, victim: "run-driver", signal: syscall.SIGSTOP, cause: "the Playwright driver is not responding"},

	{name: "a server that never answers", serve: func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, cause: "no answer in 2s"},
	{name: "a server that resets", serve: hangUp(0), cause: "the server reset the connection"},
	{name: "a server that hangs up", serve: hangUp(-1), cause: "closed the connection without an answer", causeInFirefox: "the server reset the connection"},
	{name: "redirects for ever", serve: func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }, cause: "it redirects without end"},
	{name: "reloads for ever", script: `location.reload()`, judged: true, cause: "could not open"},
	{name: "a bad certificate", tls: true, cause: "its certificate is not trusted"},
	{name: "a link to a server that never answers", script: `onclick = () => location = "/never"`, steps: clickPay, cause: "/never did not answer"},

	{name: "endless console output", script: `setInterval(() => { for (let i = 0; i < 200; i++) console.log("x".repeat(100)) })`, judged: true, causeInFirefox: flooded},
	{name: "endless console errors", script: `setInterval(() => { for (let i = 0; i < 200; i++) console.error("x".repeat(100), {i}) })`, judged: true, causeInFirefox: flooded},
	{name: "endless exceptions", script: `setInterval(() => { for (let i = 0; i < 200; i++) reportError(new Error("again")) })`, judged: true, causeInFirefox: flooded},
	{name: "console errors in an endless loop", script: `for (;;) console.error("again")`, cause: "the page is not responding", causeInFirefox: flooded},
	{name: "endless requests", script: `setInterval(() => { for (let i = 0; i < 3; i++) fetch("/ready").catch(() => {}) })`, judged: true, causeInFirefox: flooded},
	{name: "dialogs in an endless loop", script: `for (;;) alert("again")`, cause: "the page opens one dialog after another", judgedInFirefox: true},
	{name: "endless dialogs", script: `setInterval(() => alert("again"), 20)`, judged: true},
	{name: "endless tabs", script: `setInterval(() => open("/ready"), 20)`, judged: true},
}

// flooded is the cause where Firefox falls behind in reporting what a page does. The page or the browser is then the first to miss its time.
const flooded = "is not responding"

// site serves the fault's page, sets began when that is first asked for, and closes loaded when it has run.
func (f fault) site(t testing.TB) (address string, began *atomic.Pointer[time.Time], loaded chan struct{}) {
	began, loaded = new(atomic.Pointer[time.Time]), make(chan struct{})
	load := sync.OnceFunc(func() { close(loaded) })
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/ready":
			load()
		case r.URL.Path == "/never":
			<-r.Context().Done()
		case f.serve != nil:
			f.serve(w, r)
		default:
			fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><body><p>Working</p><button>Pay</button>
				<script>setTimeout(() => fetch("/ready"), 300); %s</script>`, f.script)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.Config.ConnState = func(net.Conn, http.ConnState) { began.CompareAndSwap(nil, new(time.Now())) }
	if f.tls {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server.URL, began, loaded
}

// inflict runs a spec into the fault, checks how that ends, and returns the time from the page's first request to the exit.
func (f fault) inflict(t testing.TB) time.Duration {
	address, began, loaded := f.site(t)
	// The driver starts only for a spec that needs it, as a role does.
	byRole := ""
	if f.victim == "run-driver" {
		byRole = `, {"type": "visible", "role": "button"}`
	}
	spec := writeSpec(t, fmt.Sprintf(`{"url": %q, "timeoutMs": %d, "steps": [%s], "assertions": [{"type": "text", "value": "Done"}, {"type": "noErrors"}%s]}`,
		address, faultTimeout.Milliseconds(), f.steps, byRole))
	args := []string{"run", spec}
	if f.firefox || *inFirefox {
		args = append(args, "--browser", "firefox")
		f.cause, f.judged = cmp.Or(f.causeInFirefox, f.cause), f.judged || f.judgedInFirefox
	}
	run := startWatched(t, call{args: args, limit: time.Minute})
	if f.victim != "" {
		select {
		case <-loaded:
		case <-time.After(time.Minute):
			t.Fatal("the page never loaded")
		}
		for _, id := range descendants(run.Process.Pid) {
			if f.hits(commandLine(id)) {
				_ = syscall.Kill(id, f.signal)
			}
		}
	}
	ended := run.wait()
	exited := time.Now()
	report := ended.report(t)
	cannotCheck := ended.exit == 3 && f.cause != "" && strings.Contains(report.Error, f.cause)
	notProved := ended.exit == 1 && f.judged && !report.Assertions[0].Passed
	if !cannotCheck && !notProved {
		t.Errorf("exit %d; want 3 with %q, or 1 if that is right (%v)\n%s%s", ended.exit, f.cause, f.judged, ended.stdout, ended.stderr)
	}
	run.wantNoProcess(t)
	run.wantNoTemporaryFile(t)
	browserproof(t, "verify", ended.evidence()).wantExit(t, 1)
	return exited.Sub(*cmp.Or(began.Load(), &exited))
}

// How long each takes is in BenchmarkFaults.
func TestFaultsEndWithTheirCause(t *testing.T) {
	// A fault with a script may keep a core busy. The others only wait.
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, f := range faults {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			if f.script != "" {
				cores <- struct{}{}
				defer func() { <-cores }()
			}
			f.inflict(t)
		})
	}
}

func TestTwoRunsOnOneFolder(t *testing.T) {
	t.Parallel()
	arrived, release := make(chan struct{}, 1), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			arrived <- struct{}{}
			<-release
		}
		fmt.Fprint(w, "<!doctype html>First")
	}))
	defer server.Close()
	first := startWatched(t, call{args: []string{"run", writeSpec(t, strings.Replace(seeing(server.URL, "First", ""), "1500", "60000", 1))}})
	<-arrived
	second := in(t, first.Dir, "run", writeSpec(t, seeing(server.URL+"/other", "Second", "")))
	close(release)
	wantContains(t, second.wantExit(t, 3).stderr, "another run is writing evidence to browserproof-artifacts")
	ended := first.wait().wantExit(t, 0)
	browserproof(t, "verify", ended.evidence()).wantExit(t, 0)
	if report := ended.report(t); report.Verdict != schema.VerdictPassed || strings.Contains(report.URL, "other") {
		t.Errorf("%s of %s", report.Verdict, report.URL)
	}
}

func TestAKilledRunTakesItsAgentAlong(t *testing.T) {
	t.Parallel()
	spec := writeSpec(t, seeing(standardSite(t), "Never", ""))
	run := startWatched(t, call{args: []string{"exec", spec, "--", "sh", "-c", "sleep 600 & touch started; wait"}})
	eventually(t, "the agent starts", func() bool {
		_, err := os.Stat(filepath.Join(run.Dir, "started"))
		return err == nil
	})
	must(t, run.Process.Kill())
	run.wantNoProcess(t)
	run.wait()
}
