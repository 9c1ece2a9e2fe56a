package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"browserproof/internal/app/ci"
	"browserproof/internal/app/job"
	"browserproof/internal/app/signing"
	"browserproof/internal/app/suite"
	"browserproof/internal/app/workspace"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/proving"
	"browserproof/proof"
)

// This file holds the flags that several commands share.

// registerProof adds the flags of a command that makes proofs and prints their results.
func registerProof(cmd *cobra.Command, j *job.Job) {
	registerEvidence(cmd, j)
	cmd.Flags().StringVar(&j.Zip, "zip", "", "also pack the evidence into this `FILE`")
	cmd.Flags().BoolVar(&j.JSON, "json", false, "print the report as JSON, and nothing else")
}

// registerEvidence adds the flags that say how a proof is made, and none about what becomes of it.
func registerEvidence(cmd *cobra.Command, j *job.Job) {
	registerBrowser(cmd, &j.Options)
	registerSigning(cmd, &j.Sign)
	registerProject(cmd, &j.Workspace)
	flags := cmd.Flags()
	flags.StringVarP(&j.Options.Out, "out", "o", proving.DefaultOut, "the evidence `FOLDER`")
	registerBaseURL(cmd, &j.Workspace)
	flags.BoolVar(&j.Options.Strict, "strict", j.Options.Strict, "fail on a warning")
	flags.BoolVar(&j.Options.Card, "card", false, "also make card.png, for places that take only pictures")
	flags.StringVar(&j.Options.Nonce, "nonce", "", "record this `TEXT`, with which verify --nonce tells this proof from an older one")
	flags.StringVar(&j.Options.Commit, "commit", "", "record this `SHA`, and not the commit that CI or the checkout names")
}

// prepareJob checks the flags of [registerEvidence] as they were typed, and gives the job its output.
func prepareJob(cmd *cobra.Command, j *job.Job) error {
	outliveReader()
	j.Stdout, j.Stderr = cmd.OutOrStdout(), cmd.ErrOrStderr()
	return cmp.Or(checkTab(cmd, j.Source.Tab), checkProject(cmd), completeSigning(cmd, &j.Sign))
}

func registerProject(cmd *cobra.Command, o *workspace.Options) {
	cmd.Flags().StringVar(&o.Config, "config", "", "the project `FILE`, and not the browserproof.yaml in this folder or above it")
	cmd.Flags().StringVar(&o.Environment, "env", "", "use the project's environment of this `NAME`")
}

func registerBaseURL(cmd *cobra.Command, o *workspace.Options) {
	cmd.Flags().StringVar(&o.BaseURL, "base-url", "", "the `URL` that a spec's /path starts from; it also replaces the origin of an absolute url")
}

func checkProject(cmd *cobra.Command) error { return refuseEmpty(cmd, "config", "env") }

func registerBrowser(cmd *cobra.Command, o *proving.Options) {
	registerLocalBrowser(cmd, o)
	flags := cmd.Flags()
	flags.StringVar(&o.WSEndpoint, "ws-endpoint", "", "use the browser of the Playwright server at this ws:// or wss:// `ADDRESS`")
	flags.BoolVar(&o.Headed, "headed", false, "show the browser's window")
}

// registerLocalBrowser adds the flags that also apply to a browser that must have its window on this machine.
func registerLocalBrowser(cmd *cobra.Command, o *proving.Options) {
	flags := cmd.Flags()
	registerBrowserChoice(cmd, &o.Browser, "use this `BROWSER`, whatever the spec says: chromium, firefox, or the path of either")
	flags.BoolVar(&o.NoSandbox, "no-sandbox", false, "turn Chromium's sandbox off, on a system that does not allow it")
	flags.StringVar(&o.StorageState, "storage-state", "", "start with the cookies and storage in this Playwright storage state `FILE`")
}

func registerBrowserChoice(cmd *cobra.Command, choice *string, usage string) {
	cmd.Flags().StringVar(choice, "browser", "", usage)
	// The shell goes on to file names if what is typed begins neither name.
	_ = cmd.RegisterFlagCompletionFunc("browser", cobra.FixedCompletions([]string{browsername.Chromium, browsername.Firefox}, cobra.ShellCompDirectiveDefault))
}

func registerTab(cmd *cobra.Command, tab *proving.Tab) {
	cmd.Flags().StringVar(&tab.Endpoint, "cdp", "", "use a live tab of the browser at this `ENDPOINT`: a port, an http or ws address, or a profile folder")
	cmd.Flags().StringVar(&tab.Pattern, "tab", "", "with --cdp, take the tab whose address or title holds this `PATTERN`, and not the active one")
}

func checkTab(cmd *cobra.Command, tab proving.Tab) error {
	if tab.Endpoint == "" && tab.Pattern != "" {
		return errors.New("--tab needs --cdp")
	}
	// An empty --cdp, as from a command that failed, must not turn into a fresh browser.
	if cmd.Flags().Changed("cdp") {
		return tab.Check(cmd.Flags().Changed)
	}
	return nil
}

func registerChoice(cmd *cobra.Command, choice *suite.Choice) {
	flags := cmd.Flags()
	flags.StringSliceVar(&choice.Tags, "tag", nil, "run only the specs with this `TAG`, or with '!TAG' those without it (repeatable)")
	flags.StringSliceVar(&choice.Stories, "story", nil, "run only the specs of this `STORY` (repeatable)")
	flags.String("shard", "", "run only part `I/N` of the specs, with I from 1")
}

// completeChoice checks the flags of [registerChoice], and adds the shard.
func completeChoice(cmd *cobra.Command, choice *suite.Choice) (err error) {
	given := cmd.Flags().Changed
	if given("tag") && len(choice.Tags) == 0 || given("story") && len(choice.Stories) == 0 {
		return errors.New("--tag or --story is empty")
	}
	if given("shard") {
		choice.Shard, err = suite.ParseShard(cmd.Flag("shard").Value.String())
	}
	return err
}

func registerGate(cmd *cobra.Command, gate *ci.Gate) {
	cmd.Flags().StringVar(&gate.JUnit, "junit", "", "also write the results to this JUnit XML `FILE`")
	cmd.Flags().BoolVar(&gate.ReportOnly, "report-only", false, "exit 0 whatever the verdicts, as long as the evidence is written")
}

func registerSigning(cmd *cobra.Command, o *signing.Options) {
	flags := cmd.Flags()
	flags.StringVar(&o.Key, "key", "", "sign with the private key in this `FILE` or env://NAME, and not with the default key")
	flags.StringVar(&o.TimestampURL, "timestamp-url", "", "have a key's signature stamped by the RFC 3161 authority at this `URL`")
	flags.BoolVar(&o.Keyless, "keyless", false, "sign as an identity, which goes into Sigstore's public logs")
	flags.StringVar(&o.IdentityToken, "identity-token", "", "for --keyless, the token in this `FILE` or env://NAME, and not SIGSTORE_ID_TOKEN or GitHub Actions'")
	flags.StringVar(&o.SigningConfig, "signing-config", "", "for --keyless, the `FILE` that names the services of another Sigstore")
	flags.BoolVar(&o.NoSign, "no-sign", false, "leave the evidence unsigned")
	registerTrustedRoot(cmd)
}

// completeSigning adds the flag that signing shares with verifying.
func completeSigning(cmd *cobra.Command, o *signing.Options) error {
	o.TrustedRoot = cmd.Flag("trusted-root").Value.String()
	return refuseEmpty(cmd, "key", "timestamp-url", "identity-token", "signing-config", "trusted-root")
}

// loadSigner returns nil for --no-sign.
func loadSigner(cmd *cobra.Command, o signing.Options) (*proof.Signer, error) {
	if err := completeSigning(cmd, &o); err != nil {
		return nil, err
	}
	return o.Signer(func(notice string) { job.Notice(cmd.ErrOrStderr(), notice) })
}

func registerTrust(cmd *cobra.Command, trust *signing.Trust) {
	flags := cmd.Flags()
	flags.StringArrayVar(&trust.Keys, "trust", nil, "accept proofs signed by the public key in this `FILE` or env://NAME, and not by the default key (repeatable)")
	flags.StringVar(&trust.Identity, "identity", "", "accept keyless proofs signed by exactly this `NAME`: an e-mail address or a workflow's URL")
	flags.StringVar(&trust.Issuer, "issuer", "", "the `URL` of the OpenID Connect issuer that vouches for --identity")
	flags.BoolVar(&trust.FetchRoot, "fetch-trusted-root", false, "download the trusted root of public Sigstore")
	registerTrustedRoot(cmd)
}

func loadTrust(cmd *cobra.Command, trust signing.Trust) (proof.VerifyOptions, error) {
	if err := refuseEmpty(cmd, "identity", "issuer", "trusted-root"); err != nil {
		return proof.VerifyOptions{}, err
	}
	trust.TrustedRoot = cmd.Flag("trusted-root").Value.String()
	return trust.Load(cmd.Context())
}

// registerTrustedRoot lets a command that both verifies and signs have one such flag.
func registerTrustedRoot(cmd *cobra.Command) {
	if cmd.Flags().Lookup("trusted-root") == nil {
		cmd.Flags().String("trusted-root", "", "the Sigstore trusted-root `FILE` that vouches for identities and timestamps")
	}
}

// refuseEmpty keeps an unset shell variable from choosing a default in silence.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty\ngive it a value, or leave it out", name)
		}
	}
	return nil
}

// parseAge reads the value of a flag as a duration, which may be in days.
func parseAge(flag, value string) (time.Duration, error) {
	text := value
	if days, err := strconv.ParseFloat(strings.TrimSuffix(text, "d"), 64); err == nil && strings.HasSuffix(text, "d") {
		text = fmt.Sprintf("%fh", days*24)
	}
	age, err := time.ParseDuration(text)
	if err != nil || age <= 0 {
		return 0, fmt.Errorf("--%s cannot be %q\ngive a number above zero and a unit, as in 90s, 30m, 12h or 7d", flag, value)
	}
	return age, nil
}
