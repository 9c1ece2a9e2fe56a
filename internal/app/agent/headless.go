package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"browserproof/internal/leaf/limits"
)

// logVariable names a file for the hook's messages to the user, which a headless client drops.
// The agent can write to it too, so no verdict rests on it.
const logVariable = "BROWSERPROOF_HOOK_LOG"

// Log passes the answer's message on to the [RunHeadless] that started the client, if one did.
func (a Answer) Log() {
	if file, err := os.OpenFile(os.Getenv(logVariable), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		fmt.Fprintln(file, a.SystemMessage)
		_ = file.Close()
	}
}

// A HeadlessRun is what became of a client that ran with no user.
type HeadlessRun struct {
	// Messages are what its stop hooks had to tell the user. They are "" if no hook ran.
	Messages string
	// Failure says how it ended, unless that was with exit 0.
	Failure error
}

// clientGrace is how long a client has to end after it is asked to.
const clientGrace = 5 * time.Second

// RunHeadless runs a client with this process's input, output and environment,
// since its hook needs the key and the secrets. An error says that it could not be started.
func RunHeadless(ctx context.Context, args []string) (HeadlessRun, error) {
	log, err := os.CreateTemp("", "browserproof-hook-*")
	if err != nil {
		return HeadlessRun{}, err
	}
	defer func() { _ = errors.Join(log.Close(), os.Remove(log.Name())) }()
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Env = append(os.Environ(), logVariable+"="+log.Name())
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = clientGrace
	if err := cmd.Start(); err != nil {
		return HeadlessRun{}, fmt.Errorf("cannot start the client: %w", err)
	}
	failure := cmd.Wait()
	messages, err := io.ReadAll(io.LimitReader(log, limits.HookLogBytes))
	return HeadlessRun{string(messages), failure}, err
}
