package socket

import (
	"net"
	"syscall"
)

// An eagerConn acknowledges what it reads at once. Linux would wait 40 ms for something to send along.
type eagerConn struct {
	net.Conn
	raw syscall.RawConn
}

func acknowledgeAtOnce(conn net.Conn) net.Conn {
	raw, err := conn.(*net.TCPConn).SyscallConn()
	if err != nil {
		return conn
	}
	return eagerConn{conn, raw}
}

// Read sets the option each time, since the kernel turns it off again.
func (c eagerConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	_ = c.raw.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_QUICKACK, 1) })
	return n, err
}
