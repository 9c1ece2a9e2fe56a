package main

import (
	"errors"

	"github.com/spf13/cobra"

	"browserproof/internal/app/job"
)

func challengeCommand() *cobra.Command {
	var j job.Job
	cmd := &cobra.Command{
		Use:   "challenge SPEC|FOLDER|PATTERN...",
		Short: "Run a passing spec with faults put in, and list those that it misses",
		Long: `Challenge runs a spec that passes again and again, with one fault at a time:
each write answered with an error, each write answered with success and never
sent, the last acting step left out, and the page's data failing to load. It
lists the faults that the spec missed, with an assertion that catches them.

The steps are repeated many times, and what they save is really saved. No proof
is made, and no file is written.

Exit codes: 0 every fault was caught, 1 one was missed, 2 bad usage or a bad
spec, 3 could not check.`,
		Example: `  browserproof challenge checkout.yaml
  browserproof challenge specs --env staging --strict
  browserproof challenge checkout.yaml --json | jq '.specs[].faults[].suggestion'`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("challenge takes a spec, or a folder of them\nfor example: browserproof challenge spec.json")
			}
			if err := checkProject(cmd); err != nil {
				return err
			}
			outliveReader()
			j.Stdout, j.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
			defer j.Close()
			return j.Challenge(cmd.Context(), args)
		},
	}
	registerBrowser(cmd, &j.Options)
	registerProject(cmd, &j.Workspace)
	registerBaseURL(cmd, &j.Workspace)
	cmd.Flags().BoolVar(&j.Options.Strict, "strict", false, "count a warning as a catch, as run --strict fails on it")
	cmd.Flags().BoolVar(&j.JSON, "json", false, "print the result as JSON, and nothing else")
	return cmd
}
