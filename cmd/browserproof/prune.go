package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/agileflow"
	"browserproof/internal/leaf/plain"
	"browserproof/proof"
)

func init() { commands = append(commands, pruneCommand) }

// evidenceHomes are where prune looks when no folder is named.
var evidenceHomes = []string{"browserproof-artifacts", agileflow.RunsFolder}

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
			if len(folders) == 0 {
				folders = slices.DeleteFunc(slices.Clone(evidenceHomes), func(home string) bool {
					_, err := os.Stat(home)
					return err != nil
				})
			}
			old, err := oldEvidence(folders, time.Now().Add(-age))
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
			if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&olderThan, "older-than", "", "remove evidence older than this `AGE`, such as 12h or 30d")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "list what would be removed")
	return cmd
}

// oldEvidence takes a suite whole or not at all.
func oldEvidence(folders []string, before time.Time) (old []string, err error) {
	for _, folder := range folders {
		err = errors.Join(err, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil || !entry.IsDir():
				return err
			case entry.Name() == ".git" || entry.Name() == "node_modules":
				return fs.SkipDir
			}
			if _, inSuite := proof.Finished(filepath.Dir(path)); inSuite && entry.Name() == "proofs" {
				return fs.SkipDir
			}
			if finished, ours := proof.Finished(path); ours && finished.Before(before) {
				old = append(old, path)
			}
			return nil
		}))
	}
	slices.Reverse(old) // an inner folder goes first, so that the outer can be empty
	return old, err
}
