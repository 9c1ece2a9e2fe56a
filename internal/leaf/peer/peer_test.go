package peer

import (
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"testing"
	"testing/fstest"
)

func TestOurOwnConnection(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	conn, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	want := map[bool]Kind{true: Ours, false: Unknown}[runtime.GOOS == "linux"]
	if got := Of(netip.MustParseAddrPort(conn.LocalAddr().String()), netip.MustParseAddrPort(listener.Addr().String())); got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func TestWhoseConnection(t *testing.T) {
	client, server := netip.MustParseAddrPort("127.0.0.1:40000"), netip.MustParseAddrPort("127.0.0.1:9222")
	mapped := func(a netip.AddrPort) netip.AddrPort {
		return netip.AddrPortFrom(netip.AddrFrom16(a.Addr().As16()), a.Port())
	}
	socket := func(from, to netip.AddrPort, state string, user int) string {
		return fmt.Sprintf("  1: %s %s %s 00000000:00000000 00:00000000 00000000 %d 0 357 1\n", inTable(from), inTable(to), state, user)
	}
	process := func(parent, user int) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil, "Name:\tx\nPPid:\t%d\nTracerPid:\t0\nUid:\t%[2]d\t%[2]d\t%[2]d\t%[2]d\n", parent, user)}
	}
	ourEnd := socket(server, client, "01", 1000)
	for name, c := range map[string]struct {
		v4, v6 string
		want   Kind
	}{
		"our user":               {ourEnd + socket(client, server, "01", 1000), "", Ours},
		"our user, over IPv6":    {ourEnd, socket(mapped(client), mapped(server), "01", 1000), Ours},
		"root":                   {ourEnd + socket(client, server, "01", 0), "", Ours},
		"the agent's, by sudo":   {ourEnd + socket(client, server, "01", 1001), "", Ours},
		"another user":           {ourEnd + socket(client, server, "01", 1002), "", Stranger},
		"one that has hung up":   {ourEnd + socket(client, server, "05", 0), "", Stranger},
		"one that is not listed": {ourEnd, "", Stranger},
		"no table":               {"", "", Unknown},
	} {
		proc := fstest.MapFS{
			"net/tcp": {Data: []byte(c.v4)}, "net/tcp6": {Data: []byte(c.v6)},
			"10/status": process(1, 1000), "11/status": process(10, 0), "12/status": process(11, 1001), "20/status": process(1, 1002),
		}
		if got := of(proc, 10, 1000, client, server); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}
