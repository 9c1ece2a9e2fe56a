// Package peer tells whose program is at the other end of a connection on loopback.
package peer

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// A Kind is what is known of a peer's user.
type Kind int

const (
	// Stranger is any other user.
	Stranger Kind = iota
	// Ours is our own user, root, or a user as whom one of our descendants runs, as it does under sudo.
	Ours
	// Unknown is the answer on a system that does not say, as only Linux does.
	Unknown
)

// Of returns what is known of the client of a TCP connection that we have accepted.
func Of(client, server netip.AddrPort) Kind {
	return of(os.DirFS("/proc"), os.Getpid(), os.Geteuid(), client, server)
}

func of(proc fs.FS, ourPID, ourUser int, client, server netip.AddrPort) Kind {
	v4, _ := fs.ReadFile(proc, "net/tcp")
	if !bytes.Contains(v4, []byte(inTable(server))) {
		return Unknown
	}
	v6, _ := fs.ReadFile(proc, "net/tcp6")
	for line := range strings.Lines(string(v4) + string(v6)) {
		// Only an established socket counts, since one that its owner has closed is listed as root's.
		f := strings.Fields(line)
		if len(f) < 10 || !isAddress(f[1], client) || !isAddress(f[2], server) || f[3] != "01" || f[9] == "0" {
			continue
		}
		if user := f[7]; user == strconv.Itoa(ourUser) || user == "0" || hasDescendant(proc, strconv.Itoa(ourPID), user) {
			return Ours
		}
	}
	return Stranger
}

// inTable writes an address as the kernel does: in 32-bit words of the machine's byte order.
func inTable(address netip.AddrPort) (text string) {
	for ip := address.Addr().AsSlice(); len(ip) > 0; ip = ip[4:] {
		text += fmt.Sprintf("%08X", binary.NativeEndian.Uint32(ip))
	}
	return fmt.Sprintf("%s:%04X", text, address.Port())
}

// isAddress also knows an IPv4 address as an IPv6 socket has it.
func isAddress(field string, address netip.AddrPort) bool {
	return field == inTable(address) || field == inTable(netip.AddrPortFrom(netip.AddrFrom16(address.Addr().As16()), address.Port()))
}

var parentAndUser = regexp.MustCompile(`(?ms)^PPid:\s+(\d+)$.*^Uid:\s+\d+\s+(\d+)`)

func hasDescendant(proc fs.FS, ancestor, user string) bool {
	files, _ := fs.Glob(proc, "[0-9]*/status")
	children, users := map[string][]string{}, map[string]string{}
	for _, file := range files {
		status, _ := fs.ReadFile(proc, file)
		if found := parentAndUser.FindStringSubmatch(string(status)); found != nil {
			pid := strings.TrimSuffix(file, "/status")
			children[found[1]], users[pid] = append(children[found[1]], pid), found[2]
		}
	}
	for queue := []string{ancestor}; len(queue) > 0; queue = queue[1:] {
		if users[queue[0]] == user {
			return true
		}
		queue = append(queue, children[queue[0]]...)
		delete(children, queue[0])
	}
	return false
}
