package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"browserproof/internal/app/suite"
	"browserproof/proof"
)

func init() { commands = append(commands, mergeCommand) }

func mergeCommand() *cobra.Command {
	var sign signFlags
	var trust trustFlags
	var gate gateFlags
	var out string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Verify the shards of a suite and sign one summary",
		Long: `Merge verifies each shard, copies the proofs into one folder and signs one summary.
A shard is a folder or a zip; a folder that only holds shards stands for them all.

Exit codes: 0 every spec passed, 1 one failed, 2 bad usage, 3 one could not be
checked or a shard is missing, repeated or of another run, 4 a shard is not authentic.`,
		Example: `  browserproof merge shard-1 shard-2 -o evidence
  browserproof merge downloads --trust ci.pub --key env://SIGNING_KEY --junit results.xml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var options proof.VerifyOptions
			paths, err := shardPaths(args, out)
			if err := errors.Join(err, trust.apply(&options), gate.begin()); err != nil {
				return err
			}
			signer, err := sign.signer()
			if err != nil {
				return err
			}
			// Whoever signs the whole trusts the parts that the same key signed.
			if cmd.Flags().Changed("key") && signer != nil && !cmd.Flags().Changed("trust") && !cmd.Flags().Changed("identity") {
				options.Trust = append(options.Trust, signer.PublicKey())
			}
			folder, err := proof.BeginSuite(out)
			if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			defer func() { _ = folder.Close() }()
			parts, err := verifyShards(paths, options)
			if err != nil {
				return err
			}
			summary, err := suite.Merge(cmd.Context(), folder, parts, version, signer)
			if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			return gate.finish(cmd, summary, out, "", asJSON)
		},
	}
	sign.register(cmd)
	trust.register(cmd)
	gate.register(cmd)
	cmd.Flags().StringVarP(&out, "out", "o", "browserproof-artifacts", "the `FOLDER` for the merged evidence")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON, and nothing else")
	return cmd
}

func shardPaths(args []string, out string) (paths []string, err error) {
	target, _ := os.Stat(out)
	isOut := func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, target)
	}
	for _, arg := range args {
		if isOut(arg) {
			return nil, fmt.Errorf("%s is both a shard and the output\nname another folder with -o", arg)
		}
		entries, _ := os.ReadDir(arg)
		var inside []string
		for _, entry := range entries {
			if path := filepath.Join(arg, entry.Name()); (entry.IsDir() || filepath.Ext(path) == ".zip") && !isOut(path) {
				inside = append(inside, path)
			}
		}
		if len(inside) == 0 || slices.ContainsFunc(entries, func(e os.DirEntry) bool {
			return slices.Contains([]string{"summary.json", "report.json", "proofs"}, e.Name())
		}) {
			inside = []string{arg}
		}
		paths = append(paths, inside...)
	}
	return paths, nil
}

func verifyShards(paths []string, options proof.VerifyOptions) (parts []suite.Part, err error) {
	for _, path := range paths {
		v, err := verifyProof(path, options)
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: %w", path, err)
		case !v.Authentic:
			return nil, exitWith(exitNotAuthentic, fmt.Errorf("%s is not authentic: %s", path, v.Problems[0].Message))
		case v.Summary == nil:
			return nil, exitWith(exitNotAuthentic, fmt.Errorf("%s is one proof, and no shard of a suite", path))
		}
		parts = append(parts, suite.Part{Path: path, Verification: v})
	}
	return parts, nil
}
