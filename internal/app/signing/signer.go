// Package signing loads the keys, tokens and trusted roots that a user names on
// the command line, both for signing and for verifying.
package signing

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"browserproof/proof"
)

const (
	logNotice = `--keyless writes to %s, where an entry can never be removed:
your identity (an e-mail address; in CI the repository, workflow, branch, commit
and run, even of a private repository), and each proof's signature and digest.
The report and the pictures are not sent.`

	throwawayNotice = `this is CI, and the proof is signed with the machine's default key:
when the machine is thrown away, nobody will be able to verify it.
Sign with --keyless, or make a key with "browserproof key --new ci.pem", keep it
as a secret and pass --key env://NAME.`
)

// Options choose who signs the evidence. The zero value is the user's default key.
type Options struct {
	// Key and IdentityToken are each a file or env://NAME.
	Key, IdentityToken string
	// SigningConfig and TrustedRoot are the files that describe a Sigstore.
	SigningConfig, TrustedRoot string
	TimestampURL               string
	Keyless, NoSign            bool
}

// SecretVariables names the variables that may hold a key, its password or a
// token. Whoever can read them can sign, so no agent gets them.
func (o Options) SecretVariables() []string {
	names := []string{PasswordVariable, "COSIGN_PASSWORD", tokenVariable, actionsURLVariable, actionsTokenVariable}
	for _, ref := range []string{o.Key, o.IdentityToken} {
		if name, ok := strings.CutPrefix(ref, "env://"); ok {
			names = append(names, name)
		}
	}
	return names
}

func (o Options) check() error {
	switch {
	case o.NoSign && o.Key != "":
		return errors.New("--key and --no-sign contradict each other")
	case o.NoSign && (o.Keyless || o.TimestampURL != ""):
		return errors.New("--no-sign contradicts --keyless and --timestamp-url")
	case o.Keyless && o.Key != "":
		return errors.New("--key and --keyless contradict each other")
	case o.Keyless && o.TimestampURL != "":
		return errors.New("--timestamp-url is for keys\n--keyless takes its timestamp authority from the signing config")
	case !o.Keyless && (o.IdentityToken != "" || o.SigningConfig != ""):
		return errors.New("--identity-token and --signing-config need --keyless")
	}
	return nil
}

// Signer returns the chosen signer, or nil for NoSign. Call it once, before the
// work starts, because it tells notify what the user must know before anything is signed.
func (o Options) Signer(notify func(string)) (*proof.Signer, error) {
	if err := o.check(); err != nil || o.NoSign {
		return nil, err
	}
	if o.Keyless {
		return o.keylessSigner(notify)
	}
	signer, err := LoadKey(o.Key)
	if err != nil {
		return nil, err
	}
	if o.Key == "" && inCI() {
		notify(throwawayNotice)
	}
	if o.TimestampURL == "" {
		return signer, nil
	}
	trusted, err := loadTrustedRoot(o.TrustedRoot)
	if err != nil {
		return nil, err
	}
	return signer.WithTimestamps(o.TimestampURL, trusted)
}

func (o Options) keylessSigner(notify func(string)) (*proof.Signer, error) {
	token, err := tokenSource(o.IdentityToken)
	if err != nil {
		return nil, err
	}
	signer, err := proof.KeylessSigner(proof.KeylessOptions{Token: token, SigningConfig: o.SigningConfig, TrustedRoot: o.TrustedRoot})
	if err != nil {
		return nil, err
	}
	logs := "Sigstore's public logs"
	if o.SigningConfig != "" {
		logs = "the logs of " + o.SigningConfig
	}
	notify(fmt.Sprintf(logNotice, logs))
	return signer, nil
}

// inCI reads the variable CI, and those of the systems that do not set it.
func inCI() bool {
	return slices.ContainsFunc([]string{"CI", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"}, func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(os.Getenv(name)))
	})
}
