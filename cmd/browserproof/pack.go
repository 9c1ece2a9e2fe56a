package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
	"browserproof/proof"
)

func init() { commands = append(commands, packCommand) }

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
			if err := packFile(args[0], out); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "zip:", plain.Line(out))
			return err
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "proof.zip", "write this zip `FILE`, in place of any that is there")
	return cmd
}

// packFile writes the zip of the proof in dir to out, whole or not at all.
func packFile(dir, out string) error {
	if !strings.EqualFold(filepath.Ext(out), ".zip") {
		return fmt.Errorf("%q is not the name of a zip\nend it in .zip, as in proof.zip", out)
	}
	unwritable := func(err error) error {
		return exitWith(exitCannotCheck, fmt.Errorf("cannot write %s: %w", out, err))
	}
	scratch := fmt.Sprintf("%s.%d.part", out, os.Getpid())
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return unwritable(err)
	}
	file, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return unwritable(err)
	}
	defer func() { _ = os.Remove(scratch) }()
	err = errors.Join(proof.Pack(dir, file), file.Close())
	var failure *fs.PathError
	switch {
	case errors.Is(err, proof.ErrDamaged):
		return exitWith(exitNotAuthentic, err)
	case errors.As(err, &failure) && failure.Path == scratch:
		return unwritable(failure.Err)
	case err != nil:
		return err
	}
	if err := os.Rename(scratch, out); err != nil {
		return unwritable(err)
	}
	return nil
}
