//go:build apps

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// unroutedPackets counts what programs have tried to send out of a network namespace that has only loopback.
func unroutedPackets(t *testing.T) (count string) {
	interfaces, err := net.Interfaces()
	must(t, err)
	if slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		t.Fatal("this test needs a network of its own\nrun: make test-clients")
	}
	table, err := os.ReadFile("/proc/net/snmp")
	must(t, err)
	lines := strings.Split(string(table), "\n")
	count = strings.Fields(lines[1])[slices.Index(strings.Fields(lines[0]), "OutNoRoutes")]
	if table, err = os.ReadFile("/proc/net/snmp6"); err == nil {
		words := strings.Fields(string(table))
		count += " and " + words[slices.Index(words, "Ip6OutNoRoutes")+1]
	}
	return count
}

// The proxy hears whatever Firefox asks of the web, and the namespace counts what goes round it, such as a DNS query.
// The page's own request shows that the proxy is listened to. With -firefox, the browser stays for longer than its start-up timers.
func TestClientFirefoxCallsNoOne(t *testing.T) {
	var mu sync.Mutex
	var asked []string
	stay := 5
	if *inFirefox {
		stay = 150
	}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, r.Host)
		fmt.Fprintf(w, `<!doctype html><link rel=icon href="data:,"><p id=p>Working</p><script>setTimeout(() => p.textContent = "Done", %d)</script>`, 1000*stay)
	}))
	defer proxy.Close()
	before := unroutedPackets(t)
	spec := writeSpec(t, `{"url": "http://shop.test/", "browser": "firefox", "timeoutMs": 170000, "steps": [{"action": "click", "selector": "p"}], "assertions": [{"type": "text", "value": "Done"}]}`)
	call{args: []string{"run", spec}, env: []string{"http_proxy=" + proxy.URL, "https_proxy=" + proxy.URL, "no_proxy="}}.run(t).wantExit(t, 0)
	mu.Lock()
	defer mu.Unlock()
	if after := unroutedPackets(t); !slices.Equal(slices.Compact(asked), []string{"shop.test"}) || after != before {
		t.Errorf("the proxy was asked for %v, and the packets with no route went from %s to %s", asked, before, after)
	}
}
