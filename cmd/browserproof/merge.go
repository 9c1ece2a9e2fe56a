package main

import (
	"errors"

	"github.com/spf13/cobra"

	"browserproof/internal/app/ci"
	"browserproof/internal/app/job"
	"browserproof/internal/app/signing"
	"browserproof/internal/app/suite"
	"browserproof/internal/run/proving"
)

func mergeCommand() *cobra.Command {
	var sign signing.Options
	var trust signing.Trust
	var gate ci.Gate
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
			paths, findErr := suite.FindShards(args, out)
			options, err := loadTrust(cmd, trust)
			if err := errors.Join(findErr, err, gate.Begin()); err != nil {
				return err
			}
			signer, err := loadSigner(cmd, sign)
			if err != nil {
				return err
			}
			// Whoever signs the whole trusts the parts that the same key signed.
			if sign.Key != "" && len(trust.Keys) == 0 && trust.Identity == "" {
				options.Trust = append(options.Trust, signer.PublicKey())
			}
			outliveReader()
			summary, err := suite.Merge(cmd.Context(), paths, out, options, signer)
			if err != nil {
				return err
			}
			j := job.Job{Sign: sign, Gate: gate, JSON: asJSON, Stdout: cmd.OutOrStdout(), Stderr: cmd.ErrOrStderr()}
			return j.FinishSuite(cmd.Context(), summary, out)
		},
	}
	registerSigning(cmd, &sign)
	registerTrust(cmd, &trust)
	registerGate(cmd, &gate)
	cmd.Flags().StringVarP(&out, "out", "o", proving.DefaultOut, "the `FOLDER` for the merged evidence")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the summary as JSON, and nothing else")
	return cmd
}
