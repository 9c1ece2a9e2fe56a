package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/app/evidence"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
)

func packCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "pack PROOF",
		Short: "Put a proof into one zip",
		Long: `Pack puts the files of a proof into one zip, which verify reads as it is. The
same proof always gives the same zip. Other files in the folder are left out.

Exit codes: 0 packed, 2 bad usage, 3 the zip could not be written, 4 the proof
is changed or incomplete.`,
		Example: `  browserproof pack browserproof-artifacts
  browserproof pack browserproof-artifacts -o checkout.zip`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("pack takes one evidence folder\nfor example: browserproof pack browserproof-artifacts -o proof.zip")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := evidence.Pack(args[0], out); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "zip:", plain.Line(out))
			return err
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "proof.zip", "write this zip `FILE`, in place of any that is there")
	return cmd
}

func pruneCommand() *cobra.Command {
	var olderThan string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune [FOLDER...] --older-than AGE",
		Short: "Remove old evidence",
		Long: `Prune removes the proofs and suites in or under the folders that finished longer
ago than the age. It removes only their own files, follows no link, and leaves zips.`,
		Example: `  browserproof prune evidence --older-than 30d --dry-run`,
		RunE: func(cmd *cobra.Command, folders []string) error {
			age, err := parseAge("older-than", olderThan)
			if err != nil {
				return err
			}
			old, err := evidence.Old(folders, time.Now().Add(-age))
			if err != nil {
				return err
			}
			for _, dir := range old {
				if dryRun {
					fmt.Fprintln(cmd.OutOrStdout(), "would remove", plain.Line(dir))
				} else if removeErr := agileflow.Remove(dir); removeErr != nil {
					err = errors.Join(err, removeErr)
				} else {
					fmt.Fprintln(cmd.OutOrStdout(), "removed", plain.Line(dir))
				}
			}
			if len(old) == 0 {
				cmd.PrintErrln("No evidence is that old.")
			}
			return fault.CannotCheck.Wrap(err)
		},
	}
	cmd.Flags().StringVar(&olderThan, "older-than", "", "remove evidence older than this `AGE`, such as 12h or 30d")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list what would be removed")
	return cmd
}
