// Package agent serves agents: it runs one under supervision, and keeps one from stopping early.
package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/output"
	"browserproof/internal/leaf/scratch"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// A Command is an agent's program.
type Command struct {
	// Args may hold {cdp}, which becomes the browser's address, and {task}.
	Args []string
	// Env is its environment, from which the variables named in Withheld, and any that holds a secret, are taken out.
	Env, Withheld []string
	Limit         time.Duration
	// Unattended gives it no input, and puts its output into the evidence. Otherwise it has our
	// standard input, and prints to our standard error, since standard output is for the verdict.
	Unattended bool
}

// gracePeriod is the time that an agent gets to end after it is asked to.
const gracePeriod = 2 * time.Second

// Run runs the command to its end, and reads its answer.
func (c Command) Run(ctx context.Context, h runner.Handover) (*schema.Agent, error) {
	record := &schema.Agent{Command: c.Recorded()}
	if err := c.run(ctx, h, record); err != nil {
		record.Stopped = "it could not be started"
		return record, fmt.Errorf("the agent could not be started: %w", err)
	}
	return record, nil
}

func (c Command) run(ctx context.Context, h runner.Handover, record *schema.Agent) error {
	// A new folder holds no answer of an earlier attempt, and is closed to other users.
	folder, err := scratch.New()
	if err != nil {
		return err
	}
	defer folder.Remove()
	answerFile := filepath.Join(folder.Path, "answer.txt")

	ctx, cancel := context.WithTimeoutCause(ctx, c.Limit, fmt.Errorf("it was stopped at its time limit of %v", c.Limit))
	defer cancel()
	args := c.arguments(h.Address, h.Task)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env = append(c.environment(h.IsSecret), "BROWSERPROOF_CDP_URL="+h.Address, "BROWSERPROOF_TASK="+h.Task, "BROWSERPROOF_ANSWER="+answerFile)
	cmd.WaitDelay = gracePeriod
	if c.Unattended {
		printed, err := captureOutput(cmd)
		if err != nil {
			return err
		}
		defer func() { h.KeepOutput(c.secrets().Redact(printed())) }()
	} else {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stderr, os.Stderr
	}
	if err := runSupervised(ctx, cmd, record); err != nil {
		return err
	}
	if record.Answer, err = readAnswer(answerFile); err != nil {
		h.Note("The agent's answer was left out: " + err.Error() + ".")
	}
	return nil
}

// runSupervised records how cmd ends. An error means that it could not be started.
func runSupervised(ctx context.Context, cmd *exec.Cmd, record *schema.Agent) error {
	killGroup, err := supervise(cmd)
	defer killGroup()
	if err != nil {
		return err
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return err
	}
	_ = cmd.Wait()
	record.DurationMs = int(time.Since(began).Milliseconds())
	switch cause := context.Cause(ctx); {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		record.Stopped, record.TimedOut = cause.Error(), true
	case cause != nil:
		record.Stopped = "it was stopped when the run was interrupted"
	case cmd.ProcessState.Exited():
		record.ExitCode = new(cmd.ProcessState.ExitCode())
	default:
		record.Stopped = "it ended with " + cmd.ProcessState.String()
	}
	return nil
}

// captureOutput returns the function that gives what cmd printed, once it has ended. The pipe is
// our own, because with one of os/exec's, Wait would let the agent's children go on acting.
func captureOutput(cmd *exec.Cmd) (printed func() string, err error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout, cmd.Stderr = writer, writer
	// With more than the evidence keeps, a secret across that cut is still whole when it is looked for.
	kept, drained := &output.Buffer{Keep: 2 * limits.AgentOutputBytes}, make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(kept, reader)
	}()
	return func() string {
		_ = writer.Close()
		select {
		case <-drained:
		case <-time.After(time.Second): // A child that has left the process group still holds the pipe.
		}
		_ = reader.Close()
		return kept.Text()
	}, nil
}
