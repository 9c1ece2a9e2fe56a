package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
	"browserproof/schema"
)

func init() { commands = append(commands, checkCommand) }

func checkCommand() *cobra.Command {
	var options schema.LoadOptions
	cmd := &cobra.Command{
		Use:   "check SPEC...",
		Short: "Validate specs without a browser",
		Long: `Check loads each spec as run would, and lists every problem with its file and
line. It exits 2 if there is one. Variables must be set, as they must for run.`,
		Example: `  browserproof check spec.json
  browserproof check --base-url http://localhost:3000 specs/*.yaml`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				return errors.New("no spec to check\nname one, as in: browserproof check spec.json")
			}
			code := exitProved
			for _, path := range paths {
				if _, err := schema.Load(path, options); err != nil {
					cmd.PrintErrln(err)
					code = exitUsage
				} else if _, err := fmt.Fprintln(cmd.OutOrStdout(), "ok", plain.Line(path)); err != nil {
					return err
				}
			}
			return exitWith(code, nil)
		},
	}
	cmd.Flags().StringVar(&options.BaseURL, "base-url", "", "the `URL` that a spec's /path starts from")
	return cmd
}
