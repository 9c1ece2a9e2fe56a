package server

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// A family is a command's session, and the sessions that its descendants have made for themselves.
type family struct {
	leader   int
	sessions map[int]bool
}

func newFamily(leader int) *family { return &family{leader, map[int]bool{leader: true}} }

func (f *family) signal(signal syscall.Signal) {
	// Each gets one signal, since many servers take a second as the order to skip their clean-up.
	members := f.members()
	_ = syscall.Kill(-f.leader, signal)
	for _, member := range members {
		if member.group != f.leader {
			_ = syscall.Kill(member.pid, signal)
		}
	}
}

func (f *family) isAlive() bool { return len(f.members()) > 0 }

// members returns the living processes of the family. It remembers their sessions,
// by which they are still found once their parents have ended.
func (f *family) members() (members []processStat) {
	all, found := livingProcesses(), map[int]bool{}
	for before := -1; before < len(members); {
		before = len(members)
		for _, p := range all {
			if !found[p.pid] && (f.sessions[p.session] || found[p.parent]) {
				found[p.pid], f.sessions[p.session], members = true, true, append(members, p)
			}
		}
	}
	return members
}

type processStat struct{ pid, parent, group, session int }

// livingProcesses leaves out zombies, which stay for good in a container that has no init.
func livingProcesses() (list []processStat) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		p, state := processStat{pid: pid}, ""
		// The fields follow the program's name, which is in brackets and may hold any character.
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &p.parent, &p.group, &p.session)
		if err == nil && state != "Z" {
			list = append(list, p)
		}
	}
	return list
}
