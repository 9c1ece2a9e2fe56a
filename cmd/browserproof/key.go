package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"browserproof/internal/app/signing"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/proof"
)

type keyFlags struct {
	key, create string
	encrypt     bool
}

func keyCommand() *cobra.Command {
	var f keyFlags
	cmd := &cobra.Command{
		Use:   "key",
		Short: "Show a public key, or make a new key",
		Long: `Key prints the public key that others pass to verify --trust, and its fingerprint
on standard error. With no flag it is that of your default key, which is made on
first use. It never prints a private key, and never replaces one.`,
		Example: `  browserproof key > me.pub
  browserproof key --new ci.pem
  browserproof key --key env://SIGNING_KEY`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("key takes no arguments\nshow a key with --key FILE, or make one with --new FILE")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			public, err := f.publicKey(cmd)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprint(cmd.OutOrStdout(), public.PEM()); err != nil {
				return fault.CannotCheck.Wrap(err)
			}
			cmd.PrintErrln("fingerprint:", public.Fingerprint())
			return nil
		},
	}
	cmd.Flags().StringVar(&f.key, "key", "", "show the public key of the private key in this `FILE` or env://NAME")
	cmd.Flags().StringVar(&f.create, "new", "", "make a private key in this `FILE`, and its public key beside it with the ending .pub")
	cmd.Flags().BoolVar(&f.encrypt, "encrypt", false, "encrypt the new key with the password in "+signing.PasswordVariable)
	return cmd
}

func (f *keyFlags) publicKey(cmd *cobra.Command) (*proof.PublicKey, error) {
	switch err := refuseEmpty(cmd, "key", "new"); {
	case err != nil:
		return nil, err
	case f.create != "" && f.key != "":
		return nil, errors.New("--key and --new contradict each other")
	case f.create != "":
		public, publicFile, err := signing.NewKey(f.create, f.encrypt)
		if err == nil {
			cmd.PrintErrln(plain.Line("made " + f.create + ", to keep secret, and " + publicFile + ", to give to whoever verifies"))
		}
		return public, err
	case f.encrypt:
		return nil, errors.New("--encrypt needs --new")
	}
	signer, err := signing.LoadKey(f.key)
	if err != nil {
		return nil, err
	}
	return signer.PublicKey(), nil
}
