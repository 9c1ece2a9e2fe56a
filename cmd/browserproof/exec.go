package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/job"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/runner"
)

type execFlags struct {
	job.Job
	command  agent.Command
	suite    job.Suite
	attempts int
}

func execCommand() *cobra.Command {
	f := execFlags{command: agent.Command{Env: os.Environ()}}
	f.Options.Strict, f.Source.Agent = true, &runner.Agent{}
	cmd := &cobra.Command{
		Use:   "exec SPEC|FOLDER|PATTERN... -- COMMAND...",
		Short: "Lend a browser to an agent, then prove what it left",
		Long: `Exec starts a browser, opens the spec's url and does its setup. It then runs the
command, without the key or the spec's secrets in its environment, and with:

  BROWSERPROOF_CDP_URL  the browser's address; also in place of {cdp}
  BROWSERPROOF_TASK     the spec's task; also in place of {task}
  BROWSERPROOF_ANSWER   the file to write its answer to

When the command ends, the tab that it used last is judged. Its exit code
decides nothing. Warnings fail the proof unless --strict=false.

Given several specs, a folder, a pattern or --attempts, exec scores the agent.
Each attempt gets a browser of its own, and the signed summary has the pass rate.`,
		Example: `  browserproof exec task.json -- python agent.py
  browserproof exec task.json --timeout 5m -- my-agent --cdp {cdp} {task}
  browserproof exec tasks --attempts 5 --jobs 4 -- python agent.py`,
		RunE: f.run,
	}
	registerProof(cmd, &f.Job)
	registerGate(cmd, &f.Gate)
	registerChoice(cmd, &f.suite.Choice)
	flags := cmd.Flags()
	flags.DurationVar(&f.command.Limit, "timeout", 30*time.Minute, "stop the agent after this `DURATION`, and judge what it left")
	flags.StringVar(&f.Source.Agent.Tab, "tab", "", "judge the tab whose address holds this `TEXT`")
	flags.IntVar(&f.attempts, "attempts", 1, "score the agent on `N` attempts at each task")
	// One at a time is the default, because a task's setup may reset the whole site.
	flags.IntVarP(&f.suite.Jobs, "jobs", "j", 1, "make `N` attempts at a time")
	return cmd
}

func (f *execFlags) run(cmd *cobra.Command, args []string) error {
	// Neither bad usage nor a bad spec may leave the last run's results.
	if err := errors.Join(f.parse(cmd, args), f.Gate.Begin()); err != nil {
		return err
	}
	defer f.Close()
	return f.Exec(cmd.Context(), args[:cmd.ArgsLenAtDash()], f.command, f.suite, f.attempts)
}

func (f *execFlags) parse(cmd *cobra.Command, args []string) error {
	dash := cmd.ArgsLenAtDash()
	switch {
	case dash < 1 || dash == len(args):
		return errors.New("exec takes a spec or a folder of them, then --, then the agent's command\nfor example: browserproof exec task.json -- python agent.py")
	case f.command.Limit <= 0:
		return errors.New("--timeout must be more than 0")
	case f.attempts < 1 || f.attempts > limits.Attempts:
		return fmt.Errorf("--attempts must be from 1 to %d", limits.Attempts)
	}
	f.command.Args = args[dash:]
	if _, err := exec.LookPath(args[dash]); err != nil {
		return fmt.Errorf("the agent's command cannot be run: %w", err)
	}
	f.suite.Wanted = slices.ContainsFunc([]string{"attempts", "tag", "story", "shard"}, cmd.Flags().Changed)
	return cmp.Or(completeChoice(cmd, &f.suite.Choice), prepareJob(cmd, &f.Job))
}
