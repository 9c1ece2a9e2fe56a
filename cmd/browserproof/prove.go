package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"browserproof/internal/app/ci"
	"browserproof/internal/app/evidence"
	"browserproof/internal/app/signing"
	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/internal/run/runner"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

// proofFlags are those of every command that makes a proof.
type proofFlags struct {
	options proving.Options
	source  proving.Source
	sign    signing.Options
	gate    ci.Gate
	zip     string
	baseURL string
	asJSON  bool
}

func (f *proofFlags) register(cmd *cobra.Command) {
	f.registerEvidence(cmd)
	cmd.Flags().StringVar(&f.zip, "zip", "", "also pack the evidence into this `FILE`")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON, and nothing else")
}

// registerEvidence adds the flags that say how a proof is made, and none about what becomes of it.
func (f *proofFlags) registerEvidence(cmd *cobra.Command) {
	registerBrowser(cmd, &f.options)
	registerSigning(cmd, &f.sign)
	flags := cmd.Flags()
	flags.StringVarP(&f.options.Out, "out", "o", proving.DefaultOut, "the evidence `FOLDER`")
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` that a spec's /path starts from; it also replaces the origin of an absolute url")
	flags.BoolVar(&f.options.Strict, "strict", f.options.Strict, "fail on a warning")
	flags.BoolVar(&f.options.Card, "card", false, "also make card.png, for places that take only pictures")
	flags.StringVar(&f.options.Nonce, "nonce", "", "record this `TEXT`, with which verify --nonce tells this proof from an older one")
	flags.StringVar(&f.options.Commit, "commit", "", "record this `SHA`, and not the commit that CI or the checkout names")
}

func (f *proofFlags) loadOptions() schema.LoadOptions {
	return schema.LoadOptions{BaseURL: f.baseURL, URLOptional: f.source.Tab.Endpoint != ""}
}

// load reads a spec and prints its problems.
func (f *proofFlags) load(cmd *cobra.Command, path string) (*schema.Spec, error) {
	if err := checkTab(cmd, f.source.Tab); err != nil {
		return nil, err
	}
	spec, err := schema.Load(path, f.loadOptions())
	if err != nil {
		cmd.PrintErrln(err)
		if refusal, ok := errors.AsType[*schema.SpecError](err); ok && ci.OnGitHub() {
			for _, problem := range refusal.Problems {
				ci.Annotation(cmd.ErrOrStderr(), "error", problem.File, problem.Line, problem.Cause)
			}
		}
		return nil, fault.Usage
	}
	return spec, nil
}

// begin checks the flags and loads the key. Only then does it remove what an
// earlier run left outside the evidence folder.
func (f *proofFlags) begin(cmd *cobra.Command) (o proving.Options, err error) {
	outliveReader()
	o = f.options
	if err := o.Check(f.source); err != nil {
		return o, err
	}
	if o.Out == "" {
		return o, errors.New("--out is empty\nname the folder for the evidence")
	}
	o.NoSign = f.sign.NoSign
	if o.Signer, err = loadSigner(cmd, f.sign); err != nil {
		return o, err
	}
	return o, errors.Join(evidence.RemoveZip(f.zip), f.gate.Begin())
}

// resolve is begin for a command that makes many proofs in one browser.
func (f *proofFlags) resolve(cmd *cobra.Command) (runner.Options, error) {
	o, err := f.begin(cmd)
	if err != nil {
		return runner.Options{}, err
	}
	return o.Resolve(cmd.Context(), f.source)
}

// prove makes the one proof of exec or hook. An error is about the flags or the key.
func (f *proofFlags) prove(cmd *cobra.Command, spec *schema.Spec) (runner.Outcome, error) {
	o, err := f.begin(cmd)
	if err != nil {
		return runner.Outcome{}, err
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	defer progress.Clear()
	o.Progress = progress.Set
	return o.Prove(cmd.Context(), spec, f.source)
}

// finishProof reports one proof, and returns the error that the command ends with.
func (f *proofFlags) finishProof(cmd *cobra.Command, spec *schema.Spec, outcome runner.Outcome) error {
	var annotations bytes.Buffer
	summary := suite.SummaryOf(spec, outcome)
	err := f.gate.Report(&annotations, summary, outcome.Dir)
	if f.gate.ReportOnly {
		err = errors.Join(err, evidence.CheckProofsKept(summary, !f.sign.NoSign))
	}
	if f.zip != "" && outcome.Dir != "" {
		err = errors.Join(err, evidence.Pack(outcome.Dir, f.zip))
	}
	if err = errors.Join(err, unlessReaderLeft(f.show(cmd, outcome, annotations.String()))); err != nil {
		return fault.CannotCheck.Wrap(err)
	}
	// The cause is repeated on standard error, for whoever reads only that.
	r := outcome.Report
	if r.Error != "" && (f.asJSON || !term.IsTerminal(int(os.Stdout.Fd()))) && !ci.OnGitHub() {
		err = errors.New(r.Error)
	}
	return f.gate.Exit(cmd.Context(), r.Verdict, err)
}

// show prints an outcome. Annotations go after the first line, because scripts read the first and the last.
func (f *proofFlags) show(cmd *cobra.Command, outcome runner.Outcome, annotations string) error {
	out := cmd.OutOrStdout()
	if f.asJSON {
		cmd.PrintErr(annotations)
		return runner.WriteJSON(plain.JSON(out), outcome.Report)
	}
	if annotations == "" {
		console.Print(out, outcome.Report, outcome.Dir)
		return nil
	}
	var text strings.Builder
	console.Print(&text, outcome.Report, outcome.Dir)
	first, rest, _ := strings.Cut(text.String(), "\n")
	_, err := fmt.Fprint(out, first, "\n", annotations, rest)
	return err
}
