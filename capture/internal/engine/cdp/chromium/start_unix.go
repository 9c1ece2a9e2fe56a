//go:build unix

package chromium

import (
	"context"
	"os"
	"syscall"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// start connects through a pair of pipes. The browser ends when they close,
// so it does not outlive even a killed browserproof.
func (p *Process) start(context.Context, string) (engine.Transport, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	ourIn, theirOut, err := os.Pipe()
	theirs, ours := devtools.Pipe(theirIn, theirOut), devtools.Pipe(ourIn, ourOut)
	defer func() { _ = theirs.Close() }()
	if err == nil {
		p.cmd.Args = append(p.cmd.Args, "--remote-debugging-pipe")
		p.cmd.ExtraFiles = []*os.File{theirIn, theirOut}
		// In a group of its own, Ctrl-C does not reach it before the evidence is taken.
		p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		err = p.run()
	}
	if err != nil {
		_ = ours.Close()
		return nil, err
	}
	return ours, nil
}

func kill(process *os.Process) { _ = syscall.Kill(-process.Pid, syscall.SIGKILL) }
