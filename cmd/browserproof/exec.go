package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agent"
	"browserproof/internal/app/job"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
)

func execCommand() *cobra.Command {
	var lent runner.Agent
	j := job.Job{Options: proving.Options{Strict: true}, Source: proving.Source{Agent: &lent}}
	command := agent.Command{Env: os.Environ()}
	cmd := &cobra.Command{
		Use:   "exec SPEC -- COMMAND...",
		Short: "Lend a browser to an agent, then prove what it left",
		Long: `Exec starts a browser, opens the spec's url and does its setup. It then runs the
command, with the browser's address in BROWSERPROOF_CDP_URL and in place of
{cdp} in its arguments, and without the key or the spec's secrets in its
environment. When the command ends, the tab that it used last is judged. Its
exit code decides nothing. Warnings fail the proof unless --strict=false.`,
		Example: `  browserproof exec task.json -- python agent.py
  browserproof exec task.json --timeout 5m -- my-agent --cdp {cdp} "Create a repository"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("exec takes one spec, then --, then the agent's command\nfor example: browserproof exec task.json -- python agent.py")
			}
			if command.Limit <= 0 {
				return errors.New("--timeout must be more than 0")
			}
			if _, err := exec.LookPath(args[1]); err != nil {
				return fmt.Errorf("the agent's command cannot be run: %w", err)
			}
			if err := prepareJob(cmd, &j); err != nil {
				return err
			}
			defer j.Close()
			command.Args = args[1:]
			return j.Exec(cmd.Context(), args[0], command)
		},
	}
	registerProof(cmd, &j)
	cmd.Flags().DurationVar(&command.Limit, "timeout", 30*time.Minute, "stop the agent after this `DURATION`, and judge what it left")
	cmd.Flags().StringVar(&lent.Tab, "tab", "", "judge the tab whose address holds this `TEXT`")
	return cmd
}
