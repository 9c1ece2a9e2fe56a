package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/app/signing"
	"browserproof/internal/app/verifier"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/proof"
)

func verifierCommand() *cobra.Command {
	var out string
	var trust signing.Trust
	cmd := &cobra.Command{
		Use:   "verifier",
		Short: "Write a page that checks a proof in a browser",
		Long: `Verifier writes one HTML file for readers who do not have browserproof. They open
it and choose a proof's zip. The page checks the signature and every file, with no
network, and then shows the report.

The page trusts the keys that --trust names, or else your own default key. Hand it
over once, and apart from the proofs: a proof cannot vouch for itself.

Exit codes: 0 written, 2 bad usage, 3 the page could not be written.`,
		Example: `  browserproof verifier -o verifier.html --trust ci.pub`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("verifier takes no proof, since the reader chooses one on the page\nfor example: browserproof verifier -o verifier.html --trust ci.pub")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkVerifierPath(out); err != nil {
				return err
			}
			options, err := trust.Load(cmd.Context())
			if err != nil {
				return err
			}
			keys, err := proof.TrustedKeys(options)
			if err != nil {
				return err
			}
			if err := writeVerifier(out, keys); err != nil {
				return fault.CannotCheck.Wrap(fmt.Errorf("cannot write %s: %w", out, err))
			}
			fmt.Fprintln(cmd.OutOrStdout(), "verifier:", plain.Line(out))
			for _, key := range keys {
				fmt.Fprintln(cmd.OutOrStdout(), "  trusts the key", key.Fingerprint())
			}
			if len(keys) == 0 {
				cmd.PrintErrln("The page trusts no key, so it calls no proof authentic. Name the signer's public key with --trust.")
			}
			return nil
		},
	}
	cmd.Flags().StringVarP(&out, "out", "o", "verifier.html", "write this HTML `FILE`, in place of any that is there")
	cmd.Flags().StringArrayVar(&trust.Keys, "trust", nil, "trust the public key in this `FILE` or env://NAME, and not the default key (repeatable)")
	return cmd
}

// checkVerifierPath keeps the page from replacing a key or a report, and from travelling with a proof.
func checkVerifierPath(out string) error {
	if extension := strings.ToLower(filepath.Ext(out)); extension != ".html" && extension != ".htm" {
		return fmt.Errorf("%q is not the name of a page\nend it in .html, as in verifier.html", out)
	}
	if _, isProof := proof.Finished(filepath.Dir(out)); isProof {
		return fmt.Errorf("%s would be in the folder of a proof, and a proof cannot vouch for itself\nwrite the page elsewhere, and hand it over apart from the proofs", out)
	}
	return nil
}

func writeVerifier(out string, keys []*proof.PublicKey) error {
	var keysPEM []string
	for _, key := range keys {
		keysPEM = append(keysPEM, key.PEM())
	}
	var page bytes.Buffer
	if err := verifier.Write(&page, keysPEM, proving.Version); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return err
	}
	return os.WriteFile(out, page.Bytes(), 0o666)
}
