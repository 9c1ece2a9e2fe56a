//go:build unix

package firefox

import (
	"os/exec"
	"sync"
	"syscall"
)

// start runs the browser in a process group of its own, where Ctrl-C does not reach it before the evidence is taken.
// Firefox outlives its client. So a shell in that group waits on a pipe from us, and ends the group even if we are killed.
func start(browser *exec.Cmd) (kill func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "read _; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := guard.StdinPipe(); err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	kill = sync.OnceFunc(func() {
		_ = syscall.Kill(-guard.Process.Pid, syscall.SIGKILL)
		_, _ = guard.Wait(), browser.Wait()
	})
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := browser.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
