//go:build unix

package agent

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/term"
)

// watchdog leads the agent's process group, and kills it once our end of the pipe closes, as it does even on SIGKILL.
const watchdog = `trap '' INT TERM HUP; read -r _; kill -s KILL 0`

// supervise puts the command in a process group of its own, and returns the
// function that ends what is left of the group, so that nothing of the agent's
// goes on acting while its work is judged.
func supervise(cmd *exec.Cmd) (killGroup func(), err error) {
	// Outside the terminal's group, an interactive agent would be stopped when it reads.
	if cmd.Stdin != nil && term.IsTerminal(int(os.Stdin.Fd())) {
		cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		return func() {}, nil
	}
	leader := exec.Command("/bin/sh", "-c", watchdog)
	leader.Env, leader.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err = leader.StdinPipe(); err == nil {
		err = leader.Start()
	}
	if err != nil {
		return func() {}, err
	}
	group := leader.Process.Pid
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	cmd.Cancel = func() error { return syscall.Kill(-group, syscall.SIGTERM) }
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = leader.Wait()
	}, nil
}
