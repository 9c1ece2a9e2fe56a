package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/compare"
	"browserproof/internal/app/signing"
	"browserproof/internal/run/fault"
)

func compareCommand() *cobra.Command {
	var trust signing.Trust
	var strict, asMarkdown, asJSON bool
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Verify two suites and list what changed between them",
		Long: `Compare verifies two suites, each a folder or a zip, and lists the specs that
broke, were mended, came, went or had their claim changed. A spec broke if it
passed in OLD, and fails or could not be checked in NEW.

Exit codes: 0 nothing broke, 1 something broke, 2 bad usage, 3 it cannot be told,
as when a suite is incomplete, 4 a suite is not authentic.`,
		Example: `  browserproof compare last-release.zip browserproof-artifacts
  browserproof compare main.zip branch.zip --trust ci.pub --markdown`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || slices.Contains(args, "") {
				return errors.New("compare takes two suites, the older first\nfor example: browserproof compare last-release.zip browserproof-artifacts")
			}
			if asJSON && asMarkdown {
				return errors.New("--json and --markdown do not go together\nchoose one of them")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := loadTrust(cmd, trust)
			if err != nil {
				return err
			}
			before, err := compare.Load(args[0], options)
			if err != nil {
				return err
			}
			after, err := compare.Load(args[1], options)
			if err != nil {
				return err
			}
			c := compare.Compare(before, after, strict)
			switch {
			case asJSON:
				err = printJSON(cmd, c)
			case asMarkdown:
				err = c.Markdown(cmd.OutOrStdout())
			default:
				err = c.Print(cmd.OutOrStdout())
			}
			if err != nil {
				return fault.CannotCheck.Wrap(err)
			}
			return c.Exit()
		},
	}
	registerTrust(cmd, &trust)
	cmd.Flags().BoolVar(&strict, "strict", false, "also exit 1 if a spec went, became flaky, had its claim changed, or came and does not pass")
	cmd.Flags().BoolVar(&asMarkdown, "markdown", false, "print the comparison as Markdown")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the comparison as JSON")
	return cmd
}
