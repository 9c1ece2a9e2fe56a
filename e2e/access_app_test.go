//go:build apps

package e2e

import (
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// startTinyproxy returns the address of a proxy that wants a password, and the path of its log.
func startTinyproxy(t *testing.T, password string) (address, log string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	dir := t.TempDir()
	address, log = listener.Addr().String(), filepath.Join(dir, "log")
	config := fmt.Sprintf("Listen 127.0.0.1\nPort %d\nBasicAuth qa %s\nLogFile %q\nLogLevel Connect\n", listener.Addr().(*net.TCPAddr).Port, password, log)
	must(t, os.WriteFile(filepath.Join(dir, "config"), []byte(config), 0o600))
	proxy := exec.CommandContext(t.Context(), "tinyproxy", "-d", "-c", filepath.Join(dir, "config"))
	must(t, proxy.Start())
	t.Cleanup(func() { _ = proxy.Wait() })
	for range 600 {
		if conn, err := net.Dial("tcp", address); err == nil {
			must(t, conn.Close())
			return address, log
		}
		time.Sleep(50 * time.Millisecond)
	}
	t.Fatal("tinyproxy did not start")
	return "", ""
}

func TestAppProxyWithAPassword(t *testing.T) {
	t.Parallel()
	const password = "Hn5proxyTb8c"
	proxy, log := startTinyproxy(t, password)
	for name, authority := range map[string]*tls.Certificate{"http": nil, "https": issueCertificate(t, nil, "", time.Hour)} {
		t.Run(name, func(t *testing.T) {
			site, keys := serveStaging(t, authority), stagingAccess(t, authority)
			keys["proxy"] = accessKeys{"server": proxy, "username": "qa", "password": password}
			runWithAccess(t, site, keys, stagingSpec, "run").wantExit(t, 0)
			carried, err := os.ReadFile(log)
			must(t, err)
			wantContains(t, string(carried), "CONNECT "+strings.TrimPrefix(site, name+"://"))

			keys["proxy"] = accessKeys{"server": proxy, "username": "qa", "password": "not-the-one"}
			wantContains(t, runWithAccess(t, site, keys, stagingSpec, "run").wantExit(t, 3).report(t).Error, "the proxy's username or password")
		})
	}
}
