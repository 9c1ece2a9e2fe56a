//go:build unix && !linux

package server

import "syscall"

// A family is a command's process group.
type family struct{ leader int }

func newFamily(leader int) *family { return &family{leader} }

func (f *family) signal(signal syscall.Signal) { _ = syscall.Kill(-f.leader, signal) }

func (f *family) isAlive() bool { return syscall.Kill(-f.leader, 0) == nil }
