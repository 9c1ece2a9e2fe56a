package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
	"browserproof/proof"
)

const (
	passwordVariable = "BROWSERPROOF_KEY_PASSWORD"

	logNotice = `--keyless writes to %s, where an entry can never be removed:
your identity (an e-mail address; in CI the repository, workflow, branch, commit
and run, even of a private repository), and each proof's signature and digest.
The report and the pictures are not sent.`

	throwawayNotice = `this is CI, and the proof is signed with the machine's default key:
when the machine is thrown away, nobody will be able to verify it.
Sign with --keyless, or make a key with "browserproof key --new ci.pem", keep it
as a secret and pass --key env://NAME.`
)

// signFlags choose who signs the evidence.
type signFlags struct {
	key, token, signingConfig, timestampURL string
	keyless, noSign                         bool
	cmd                                     *cobra.Command
}

func (f *signFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.StringVar(&f.key, "key", "", "sign with the private key in this `FILE` or env://NAME, and not with the default key")
	flags.StringVar(&f.timestampURL, "timestamp-url", "", "have a key's signature stamped by the RFC 3161 authority at this `URL`")
	flags.BoolVar(&f.keyless, "keyless", false, "sign as an identity, which goes into Sigstore's public logs")
	flags.StringVar(&f.token, "identity-token", "", "for --keyless, the token in this `FILE` or env://NAME, and not SIGSTORE_ID_TOKEN or GitHub Actions'")
	flags.StringVar(&f.signingConfig, "signing-config", "", "for --keyless, the `FILE` that names the services of another Sigstore")
	flags.BoolVar(&f.noSign, "no-sign", false, "leave the evidence unsigned")
	registerTrustedRoot(cmd)
}

// secretVariables names the variables that may hold a key, its password or a
// token. Whoever can read them can sign.
func (f *signFlags) secretVariables() []string {
	names := []string{passwordVariable, "COSIGN_PASSWORD", tokenVariable, actionsURLVariable, actionsTokenVariable}
	for _, ref := range []string{f.key, f.token} {
		if name, ok := strings.CutPrefix(ref, "env://"); ok {
			names = append(names, name)
		}
	}
	return names
}

func (f *signFlags) checkUsage() error {
	if err := refuseEmpty(f.cmd, "key", "timestamp-url", "identity-token", "signing-config", "trusted-root"); err != nil {
		return err
	}
	switch {
	case f.noSign && f.key != "":
		return errors.New("--key and --no-sign contradict each other")
	case f.noSign && (f.keyless || f.timestampURL != ""):
		return errors.New("--no-sign contradicts --keyless and --timestamp-url")
	case f.keyless && f.key != "":
		return errors.New("--key and --keyless contradict each other")
	case f.keyless && f.timestampURL != "":
		return errors.New("--timestamp-url is for keys\n--keyless takes its timestamp authority from the signing config")
	case !f.keyless && (f.token != "" || f.signingConfig != ""):
		return errors.New("--identity-token and --signing-config need --keyless")
	}
	return nil
}

// signer returns nil for --no-sign. Call it once, before the work starts: it
// says what the user must know before anything is signed.
func (f *signFlags) signer() (*proof.Signer, error) {
	if err := f.checkUsage(); err != nil || f.noSign {
		return nil, err
	}
	if f.keyless {
		return f.keylessSigner()
	}
	signer, err := loadKey(f.key)
	if err != nil {
		return nil, err
	}
	if f.key == "" && onBuildMachine() {
		f.notify(throwawayNotice)
	}
	if f.timestampURL == "" {
		return signer, nil
	}
	trusted, err := loadTrustedRoot(f.cmd)
	if err != nil {
		return nil, err
	}
	return signer.WithTimestamps(f.timestampURL, trusted)
}

func (f *signFlags) keylessSigner() (*proof.Signer, error) {
	token, err := tokenSource(f.token)
	if err != nil {
		return nil, err
	}
	signer, err := proof.KeylessSigner(proof.KeylessOptions{Token: token, SigningConfig: f.signingConfig, TrustedRoot: trustedRootFile(f.cmd)})
	if err != nil {
		return nil, err
	}
	logs := "Sigstore's public logs"
	if f.signingConfig != "" {
		logs = "the logs of " + f.signingConfig
	}
	f.notify(fmt.Sprintf(logNotice, logs))
	return signer, nil
}

func (f *signFlags) notify(text string) {
	fmt.Fprintln(f.cmd.ErrOrStderr(), "browserproof:", plain.Lines(text, "  "))
}

// loadKey loads the default key if ref is empty.
func loadKey(ref string) (*proof.Signer, error) {
	if ref != "" {
		return proof.LoadSigner(ref)
	}
	signer, err := proof.DefaultSigner()
	if err != nil {
		return nil, exitWith(exitCannotCheck, err)
	}
	return signer, nil
}

// onBuildMachine knows the common variable, and those of the systems that do not set it.
func onBuildMachine() bool {
	return slices.ContainsFunc([]string{"CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"}, func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv(name)))
	})
}
