package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"browserproof/internal/app/doctor"
	"browserproof/internal/leaf/plain"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand() *cobra.Command {
	var f browserFlags
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Test the installation, offline",
		Long: `Doctor renders a page of its own, judges what is and is not seen on it,
compares pictures, scans for accessibility, signs the evidence with your default
key and verifies it. It exits 3 if any of that fails.`,
		Example: `  browserproof doctor
  browserproof doctor --browser /opt/google/chrome/chrome`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			browsers := f.browsers()
			defer browsers.Close()
			err := doctor.Examine(cmd.Context(), browsers, version, func(check string, err error) {
				mark := "✓"
				if err != nil {
					mark = "✗"
				}
				fmt.Fprintln(cmd.OutOrStdout(), mark, plain.Line(check))
			})
			if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			return nil
		},
	}
	f.register(cmd)
	return cmd
}
