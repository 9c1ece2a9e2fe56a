package main

import (
	"os"

	"github.com/spf13/cobra"

	"browserproof/internal/app/job"
)

// playwrightCommand is what the npm package runs. It is hidden, since it is of no use at a terminal.
func playwrightCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "playwright", Short: "Serve the npm package's prove() and reporter", Hidden: true}
	add := func(use, short string, run func(*cobra.Command, *job.Job) error) {
		var j job.Job
		sub := &cobra.Command{Use: use, Short: short, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			if err := prepareJob(cmd, &j); err != nil {
				return err
			}
			return run(cmd, &j)
		}}
		registerEvidence(sub, &j)
		sub.Flags().StringVar(&j.Zip, "zip", "", "also pack the suite into this `FILE`")
		sub.Flags().BoolVar(&j.Options.UpdateBaselines, "update-baselines", false, "write the baselines that are missing or differ")
		cmd.AddCommand(sub)
	}
	add("prove", "Judge a page whose browser is reached through standard input and output", func(cmd *cobra.Command, j *job.Job) error {
		return j.ProvePage(cmd.Context(), os.Stdin, os.Stdout)
	})
	add("begin", "Check the reporter's options, and remove the last run's suite", func(_ *cobra.Command, j *job.Job) error {
		return j.BeginTests()
	})
	add("seal", "Sign the suite of the run that standard input describes", func(cmd *cobra.Command, j *job.Job) error {
		return j.SealTests(cmd.Context(), os.Stdin)
	})
	return cmd
}
