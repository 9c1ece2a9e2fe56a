//go:build unix

package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/output"
	"browserproof/schema"
)

// TestMain lets the test's own program stand in for a project's server.
func TestMain(m *testing.M) {
	switch address := os.Getenv("SERVE_AT"); {
	case address == "":
		m.Run()
	case os.Getenv("DETACH") != "":
		child := exec.Command(os.Args[0])
		child.Env, child.SysProcAttr = append(os.Environ(), "DETACH="), &syscall.SysProcAttr{Setsid: true}
		_ = child.Run()
	default:
		fmt.Println("listening with", os.Getenv("SHOP_PASS"), os.Getenv("API_TOKEN"), "["+os.Getenv("SIGNING")+"]")
		_ = http.ListenAndServe(address, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/crash" {
				os.Exit(7)
			}
		}))
	}
}

func projectWith(t *testing.T, command string) *schema.Project {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	self, _ := os.Executable()
	return &schema.Project{Secrets: map[string]string{"SHOP_PASS": "plum-Orchard-71"}, Server: &schema.Server{
		Command: command, URL: "http://" + address + "/", TimeoutMs: 60_000, Dir: t.TempDir(),
		Env: map[string]string{"SERVE_AT": address, "SELF": self, "SHOP_PASS": "plum-Orchard-71", "API_TOKEN": "f00dfeedf00dfeed77"},
	}}
}

func started(t *testing.T, s *Server, project *schema.Project) *Server {
	t.Helper()
	t.Cleanup(s.Stop)
	if err := s.Ensure(t.Context(), project); err != nil {
		t.Fatal(s.WithOutput(err))
	}
	return s
}

func TestStopEndsTheChildren(t *testing.T) {
	commands := []string{`"$SELF"`, `"$SELF" & wait`, `"$SELF" &`}
	if _, err := os.Stat("/proc/self/stat"); err == nil {
		commands = append(commands, `DETACH=1 "$SELF"`)
	}
	for _, command := range commands {
		project := projectWith(t, command)
		s := started(t, new(Server), project)
		first := s.process
		if started(t, s, project); s.process != first || s.Failure() != nil {
			t.Errorf("%s: a healthy server was not kept: %v", command, s.Failure())
		}
		if s.Stop(); s.probe(t.Context()) == nil {
			t.Errorf("%s: it still answers", command)
		}
	}
}

func TestOutputHasNoSecretsAndADeathIsNamed(t *testing.T) {
	t.Setenv("SIGNING", "key")
	project := projectWith(t, `printf '\033[31mCookie: sid=1\n'; "$SELF"`)
	s := started(t, &Server{Withheld: []string{"SIGNING"}}, project)
	if response, err := http.Get(project.Server.URL + "crash"); err == nil {
		_ = response.Body.Close()
	}
	if err := s.Failure(); err == nil || !strings.Contains(err.Error(), "exit status 7") {
		t.Errorf("the failure is %v", err)
	}
	if got := s.Output(); got != "Cookie: [secret]\nlistening with [secret] [secret] []\n" {
		t.Errorf("the output is %q", got)
	}
	if started(t, s, project); s.HasFailed() {
		t.Error("it was not started again")
	}
}

func TestAServerThatNeverAnswers(t *testing.T) {
	for command, want := range map[string]string{
		`echo "no $SHOP_PASS"; exit 4`:            "exit status 4",
		`echo "no $SHOP_PASS"; sleep 99 & exit 4`: "exit status 4",
		`echo "no $SHOP_PASS"`:                    "exit status 0",
		`echo "no $SHOP_PASS"; sleep 99`:          "after 1s: nothing listens there",
	} {
		project, s := projectWith(t, command), new(Server)
		if strings.HasSuffix(command, "99") {
			project.Server.TimeoutMs = 1000
		}
		err := s.WithOutput(s.Ensure(t.Context(), project))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasSuffix(err.Error(), "\nno [secret]") || !s.HasFailed() {
			t.Errorf("%s: %v", command, err)
		}
	}
}

func TestWhatCountsAsAnAnswer(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := map[string]int{"/": 404, "/missing": 404, "/starting": 503, "/moved": 302, "/private": 401}[r.URL.Path]
		if r.Header.Get("X-Preview") != "let-me-in" {
			status = http.StatusBadGateway
		}
		w.Header().Set("Location", "/starting")
		w.WriteHeader(status)
	}))
	defer site.Close()
	for path, answers := range map[string]bool{"/": true, "/moved": true, "/private": true, "/missing": false, "/starting": false} {
		project, s := projectWith(t, "exit 1"), new(Server)
		project.Server.URL, project.Access = site.URL+path, schema.Access{Origin: site.URL, Headers: map[string]string{"X-Preview": "let-me-in"}}
		if err := s.Ensure(context.Background(), project); (err == nil) != answers || (s.process == nil) != answers {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestAFloodKeepsItsEnd(t *testing.T) {
	o := output.Buffer{Keep: keptBytes}
	for i := range 100_000 {
		fmt.Fprintln(&o, "line", i)
	}
	got := Tail(o.Text())
	if len(o.Text()) > 2*keptBytes || len(got) > limits.ServerOutputBytes || !strings.HasPrefix(got, "…\nline ") || !strings.HasSuffix(got, "line 99999") {
		t.Errorf("kept %d bytes, and shows %q", len(o.Text()), got)
	}
}
