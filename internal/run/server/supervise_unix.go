//go:build unix

package server

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// gracePeriod is the time that a server gets to end after it is asked to.
const gracePeriod = 5 * time.Second

// watchdog ends the process group $1 once our end of its input closes, as it does even if we are killed.
const watchdog = `read -r _; kill -s TERM -- "-$1" && sleep 2 && kill -s KILL -- "-$1"`

func shellCommand(command string) *exec.Cmd { return exec.Command("/bin/sh", "-c", command) }

// startSupervised starts cmd in a session of its own, so that Ctrl-C does not reach it
// while a teardown still needs it. It returns the function that ends it and its children.
func startSupervised(cmd *exec.Cmd) (endAll func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	family := newFamily(cmd.Process.Pid)
	guard := exec.Command("/bin/sh", "-c", watchdog, "watchdog", strconv.Itoa(cmd.Process.Pid))
	guard.Env, guard.SysProcAttr = []string{"PATH=/usr/bin:/bin"}, &syscall.SysProcAttr{Setsid: true}
	if _, err = guard.StdinPipe(); err == nil {
		err = guard.Start()
	}
	if err != nil {
		family.signal(syscall.SIGKILL)
		_ = cmd.Wait()
		return nil, err
	}
	return func() {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			family.signal(signal)
			for deadline := time.Now().Add(gracePeriod); time.Now().Before(deadline) && family.isAlive(); {
				time.Sleep(10 * time.Millisecond)
			}
		}
		_ = guard.Process.Kill()
		_ = guard.Wait()
	}, nil
}
