package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"browserproof"
	"browserproof/internal/app/signing"
	"browserproof/internal/app/verifytext"
	"browserproof/internal/app/workspace"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

func verifyCommand() *cobra.Command {
	var trust signing.Trust
	var require requireFlags
	var strict, asJSON bool
	cmd := &cobra.Command{
		Use:   "verify PROOF",
		Short: "Check that a proof is unchanged, who signed it and whether it passed",
		Long: `Verify checks an evidence folder or zip offline, with no browser: that someone
you trust signed it, and that every file is there and unchanged. It then works
each verdict out again from the recorded observations, by the rules that the proof
was made under.

Without --trust or --identity, only your own default key is trusted. Use --spec,
--origin, --browser, --nonce, --commit and --max-age to keep an old proof, or one
of another claim, site or browser, from standing in, and --own-steps to refuse
one in which an agent or another program had the browser.

Exit codes: 0 authentic and passed, 1 authentic but not a pass, 2 bad usage,
3 made by a newer release, 4 changed, incomplete, unsigned, not trusted, or not
the proof that was required.`,
		Example: `  browserproof verify browserproof-artifacts
  browserproof verify from-ci --trust ci.pub --trust release.pub
  browserproof verify proof.zip --spec checkout.json --origin https://shop.example --max-age 1d
  browserproof verify browserproof-artifacts --strict --json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("verify takes one evidence folder or zip\nfor example: browserproof verify browserproof-artifacts")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			requireErr := require.parse(cmd)
			options, err := loadTrust(cmd, trust)
			if err := errors.Join(requireErr, err); err != nil {
				return err
			}
			options.Require, options.Strict = require.Requirements, strict
			v, err := browserproof.Verify(args[0], options)
			if v == nil {
				return err
			}
			return showVerification(cmd, args[0], v, err, asJSON)
		},
	}
	registerTrust(cmd, &trust)
	require.register(cmd)
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 if the proof has a warning or is only a shard, or its folder has a file that is not signed")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return cmd
}

// showVerification prints v, and returns only the kind of its refusal, since what is printed gives the cause.
func showVerification(cmd *cobra.Command, path string, v *proof.Verification, refusal error, asJSON bool) (err error) {
	if asJSON {
		err = printJSON(cmd, v)
	} else {
		err = verifytext.Print(cmd.OutOrStdout(), path, v)
	}
	if err != nil || refusal == nil {
		return fault.CannotCheck.Wrap(err)
	}
	kind, _ := fault.Split(refusal)
	return kind
}

// requireFlags say which proof is wanted.
type requireFlags struct {
	proof.Requirements
	maxAge  string
	project workspace.Options
}

func (f *requireFlags) register(cmd *cobra.Command) {
	registerProject(cmd, &f.project)
	flags := cmd.Flags()
	flags.StringVar(&f.Spec, "spec", "", "require the claim to mean the same as this spec `FILE`")
	flags.StringVar(&f.BaseURL, "base-url", "", "with --spec, require this base `URL`, and do not take it from the proof")
	registerBrowserChoice(cmd, &f.Browser, "require a proof made in this `BROWSER`, whatever the spec says: chromium or firefox")
	flags.StringArrayVar(&f.Origins, "origin", nil, "require the page to have ended, and been judged, on this `ORIGIN` (repeatable)")
	flags.StringVar(&f.Nonce, "nonce", "", "require the `TEXT` that was given to run --nonce")
	flags.StringVar(&f.Commit, "commit", "", "require this commit's `HASH`, of 7 digits or more")
	flags.BoolVar(&f.OwnSteps, "own-steps", false, "require that browserproof did every step itself, and no agent had the browser")
	flags.StringVar(&f.maxAge, "max-age", "", "require a proof no older than this `AGE`, such as 30m, 12h or 7d")
}

func (f *requireFlags) parse(cmd *cobra.Command) (err error) {
	// A shell variable that is not set must not turn a requirement off.
	for _, name := range []string{"spec", "base-url", "browser", "nonce", "commit", "max-age", "config", "env"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty\nif its value comes from a variable, check that the variable is set", name)
		}
	}
	if f.maxAge != "" {
		if f.MaxAge, err = parseAge("max-age", f.maxAge); err != nil {
			return err
		}
	}
	f.Requirements, err = f.project.Require(f.Requirements)
	return err
}
