//go:build unix

package testapps

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A Gitea is a running, empty Gitea with one administrator.
type Gitea struct {
	// URL is its origin.
	URL            string
	User, Password string
	// Token is the user's API token, with every scope.
	Token string

	dir string
}

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %[1]d
ROOT_URL = http://127.0.0.1:%[1]d/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[picture]
DISABLE_GRAVATAR = true
[cron.update_checker]
ENABLED = false
[queue.push_update]
; A queue would change a repository's page, such as its size, seconds after a push.
TYPE = immediate
[log]
LEVEL = Warn
logger.access.MODE = requests
[log.requests]
MODE = file
LEVEL = Info
FILE_NAME = access.log
`

// nobody is the user that Gitea runs as when the test is root, which Gitea refuses.
const nobody = 65534

// StartGitea starts the gitea on PATH, where "make test-apps" puts one.
func StartGitea(t testing.TB) *Gitea {
	t.Helper()
	port := freePort(t)
	g := &Gitea{URL: fmt.Sprintf("http://127.0.0.1:%d", port), User: "tester", Password: rand.Text(), dir: giteaHome(t, port)}
	g.run(t, "migrate")
	g.run(t, "admin", "user", "create", "--admin", "--must-change-password=false",
		"--username", g.User, "--password", g.Password, "--email", "tester@example.test")
	g.Token = g.run(t, "admin", "user", "generate-access-token", "--username", g.User, "--scopes", "all", "--raw")

	server := g.command("web")
	server.Stdout, server.Stderr = t.Output(), t.Output()
	must(t, server.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if response, err := http.Get(g.URL + "/api/healthz"); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return g
			}
		}
	}
	t.Fatal("Gitea was not ready in a minute")
	return nil
}

// API calls /api/v1 + path as the administrator and returns the HTTP status.
// It sends in as JSON and decodes a successful answer into out; either may be nil.
func (g *Gitea) API(t testing.TB, method, path string, in, out any) int {
	t.Helper()
	var body bytes.Buffer
	if in != nil {
		must(t, json.NewEncoder(&body).Encode(in))
	}
	request, err := http.NewRequestWithContext(t.Context(), method, g.URL+"/api/v1"+path, &body)
	must(t, err)
	request.Header.Set("Authorization", "token "+g.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	if out != nil && response.StatusCode < 300 {
		must(t, json.NewDecoder(response.Body).Decode(out))
	}
	return response.StatusCode
}

// AccessLog returns a line for each request that Gitea has answered.
func (g *Gitea) AccessLog(t testing.TB) string {
	t.Helper()
	log, err := os.ReadFile(filepath.Join(g.dir, "log", "access.log"))
	must(t, err)
	return string(log)
}

// giteaHome makes Gitea's folder. It holds a copy of the program and is not
// under t.TempDir, because the user "nobody" may be shut out of both.
func giteaHome(t testing.TB, port int) string {
	t.Helper()
	installed, err := exec.LookPath("gitea")
	if err != nil {
		t.Fatalf("%v\nrun: make test-apps", err)
	}
	dir, err := os.MkdirTemp("", "gitea")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })

	// Another process writes the copy. If this one did, a child that a parallel test
	// starts could inherit the open file, and Linux runs no file that is open for writing.
	if out, err := exec.Command("install", "-m", "755", installed, filepath.Join(dir, "gitea")).CombinedOutput(); err != nil {
		t.Fatalf("copying Gitea: %v\n%s", err, out)
	}

	config := filepath.Join(dir, "app.ini")
	must(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, port), 0o600))
	if os.Geteuid() == 0 {
		must(t, os.Chown(dir, nobody, nobody))
		must(t, os.Chown(config, nobody, nobody))
	}
	return dir
}

func (g *Gitea) command(args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(g.dir, "gitea"), append([]string{"--work-path", g.dir, "--config", filepath.Join(g.dir, "app.ini")}, args...)...)
	cmd.Dir = g.dir
	cmd.Env = []string{"HOME=" + g.dir, "USER=gitea", "PATH=/usr/local/bin:/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

func (g *Gitea) run(t testing.TB, args ...string) string {
	t.Helper()
	cmd := g.command(args...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("gitea %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}
