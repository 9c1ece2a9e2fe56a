// Package agent serves agents: it runs one under supervision, and keeps one from stopping early.
package agent

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"browserproof/schema"
)

// A Command is an agent's program.
type Command struct {
	// Args may hold {cdp}, which becomes the browser's address.
	Args []string
	// Env is its environment, from which the variables named in Withheld, and any that holds a secret, are taken out.
	Env, Withheld []string
	Limit         time.Duration
}

// gracePeriod is the time that an agent gets to end after it is asked to.
const gracePeriod = 2 * time.Second

// Run runs the command to its end. What it prints goes to standard error, since standard output is for the verdict.
func (c Command) Run(ctx context.Context, address string, isSecret func(string) bool) (*schema.Agent, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("it was stopped at its time limit of %v", c.Limit))
	defer cancel()
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = strings.ReplaceAll(arg, "{cdp}", address)
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	cmd.Env = append(slices.DeleteFunc(slices.Clone(c.Env), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return slices.Contains(c.Withheld, name) || isSecret(value)
	}), "BROWSERPROOF_CDP_URL="+address)
	cmd.WaitDelay = gracePeriod
	killGroup, err := supervise(cmd)
	defer killGroup()
	record, began := &schema.Agent{Command: slices.Clone(c.Args)}, time.Now()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		record.Stopped = "it could not be started"
		return record, fmt.Errorf("the agent could not be started: %w", err)
	}
	_ = cmd.Wait()
	record.DurationMs = int(time.Since(began).Milliseconds())
	switch cause := context.Cause(ctx); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		record.Stopped = cause.Error()
	case cause != nil:
		record.Stopped = "it was stopped when the run was interrupted"
	case cmd.ProcessState.Exited():
		record.ExitCode = new(cmd.ProcessState.ExitCode())
	default:
		record.Stopped = "it ended with " + cmd.ProcessState.String()
	}
	return record, nil
}
