//go:build !linux

package socket

import "net"

// acknowledgeAtOnce leaves the connection as it is, since only Linux has an option for that.
func acknowledgeAtOnce(conn net.Conn) net.Conn { return conn }
