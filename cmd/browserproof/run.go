package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"browserproof/capture"
	"browserproof/internal/app/ci"
	"browserproof/internal/app/suite"
	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/setup"
	"browserproof/internal/show/console"
	"browserproof/schema"
)

func init() { commands = append(commands, runCommand) }

// proofFlags are those of every command that makes a proof.
type proofFlags struct {
	browserFlags
	signFlags
	live    liveFlags
	gate    gateFlags
	options runner.Options
	zip     string
	baseURL string
	asJSON  bool
	// updateBaselines is a flag of run alone: no agent's work may become its own baseline.
	updateBaselines bool
}

func (f *proofFlags) register(cmd *cobra.Command) {
	f.registerEvidence(cmd)
	cmd.Flags().StringVar(&f.zip, "zip", "", "also pack the evidence into this `FILE`")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print the report as JSON, and nothing else")
}

// registerEvidence adds the flags that say how a proof is made, and none about what becomes of it.
func (f *proofFlags) registerEvidence(cmd *cobra.Command) {
	f.browserFlags.register(cmd)
	f.signFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringVarP(&f.options.Out, "out", "o", "browserproof-artifacts", "the evidence `FOLDER`")
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` that a spec's /path starts from; it also replaces the origin of an absolute url")
	flags.BoolVar(&f.options.Strict, "strict", f.options.Strict, "fail on a warning")
	flags.BoolVar(&f.options.Card, "card", false, "also make card.png, for places that take only pictures")
	flags.StringVar(&f.options.Nonce, "nonce", "", "record this `TEXT`, with which verify --nonce tells this proof from an older one")
	flags.StringVar(&f.options.Commit, "commit", "", "record this `SHA`, and not the commit that CI or the checkout names")
}

// resolve checks the flags and loads the key.
func (f *proofFlags) resolve(ctx context.Context) (o runner.Options, err error) {
	if err := f.validate(); err != nil {
		return o, err
	}
	o = f.options
	if o.Out == "" {
		return o, errors.New("--out is empty\nname the folder for the evidence")
	}
	o.Version, o.StorageState, o.CIRun = version, f.storageState, ci.Run()
	o.Axe = setup.AxePath()
	if f.updateBaselines {
		o.Baselines = runner.UpdateBaselines
	}
	o.Remote = f.wsEndpoint != ""
	if o.Commit == "" {
		o.Commit = ci.Commit(ctx)
	}
	o.Signer, err = f.signer()
	return o, err
}

func runCommand() *cobra.Command {
	var f proofFlags
	var many suiteFlags
	var agileFlow bool
	cmd := &cobra.Command{
		Use:   "run SPEC|FOLDER|PATTERN...",
		Short: "Check a page against a spec, and leave signed evidence",
		Long: `Run opens the spec's address in a fresh browser, does its steps, and checks its
assertions as a person would see the page. It leaves a report, pictures and a
signature in the evidence folder, whatever the verdict. Given several specs, a
folder or a pattern, it makes a proof of each and signs a summary.

Exit codes: 0 proved, 1 not proved, 2 bad usage or a bad spec, 3 could not check.`,
		Example: `  browserproof run spec.json
  browserproof run checkout.yaml --base-url https://staging.example.com -o evidence
  browserproof run spec.json --cdp 9222 --tab /checkout
  browserproof run specs --tag smoke --retries 1 --junit results.xml
  browserproof run spec.json --strict --json | jq .verdict`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if agileFlow {
				return f.proveScenarios(cmd, args, &many)
			}
			if len(args) == 0 {
				return errors.New("run takes a spec, or a folder of them\nfor example: browserproof run spec.json")
			}
			// A spec that cannot be loaded must not leave the last run's results either.
			if err := f.gate.begin(); err != nil {
				return err
			}
			if many.wanted(cmd, args) {
				return f.proveSuite(cmd, args, &many)
			}
			spec, err := f.load(cmd, args[0])
			if err != nil {
				return err
			}
			return f.proveAndShow(cmd, spec)
		},
	}
	f.register(cmd)
	f.live.register(cmd)
	f.gate.register(cmd)
	many.register(cmd)
	cmd.Flags().BoolVar(&agileFlow, "agileflow", false, "run AgileFlow's browser-qa scenarios, write its results and status, and exit 0 whatever the verdicts")
	cmd.Flags().BoolVar(&f.updateBaselines, "update-baselines", false, "write the baselines that are missing or differ; a run that writes one does not pass")
	return cmd
}

// load reads a spec and prints its problems.
func (f *proofFlags) load(cmd *cobra.Command, path string) (*schema.Spec, error) {
	if err := f.live.validate(cmd); err != nil {
		return nil, err
	}
	spec, err := schema.Load(path, schema.LoadOptions{BaseURL: f.baseURL, URLOptional: f.live.cdp != ""})
	if err != nil {
		cmd.PrintErrln(err)
		if refusal, ok := errors.AsType[*schema.SpecError](err); ok && ci.OnGitHub() {
			for _, problem := range refusal.Problems {
				ci.Annotation(cmd.ErrOrStderr(), "error", problem.File, problem.Line, problem.Cause)
			}
		}
		return nil, exitWith(exitUsage, nil)
	}
	return spec, nil
}

// begin is resolve for a run that is about to start. It removes what an earlier one left outside the evidence folder.
func (f *proofFlags) begin(cmd *cobra.Command) (runner.Options, error) {
	options, err := f.resolve(cmd.Context())
	if err != nil {
		return options, err
	}
	return options, errors.Join(removeEarlierZip(f.zip), f.gate.begin())
}

// prove makes one proof as the flags say. An error is about the flags or the key.
func (f *proofFlags) prove(cmd *cobra.Command, spec *schema.Spec) (runner.Outcome, error) {
	options, err := f.begin(cmd)
	if err != nil {
		return runner.Outcome{}, err
	}
	progress := console.NewProgress(cmd.ErrOrStderr())
	defer progress.Clear()
	options.Progress = progress.Set
	browsers := f.browsers()
	if f.live.cdp != "" {
		options.Live = true
		browsers = &runner.Browsers{Start: func(ctx context.Context) (*capture.Browser, error) { return f.live.attach(ctx, spec.TimeoutMs) }}
	}
	if options.Live || options.Agent != nil {
		options.CardBrowsers = (&browserFlags{path: f.path, noSandbox: f.noSandbox}).browsers()
		defer options.CardBrowsers.Close()
	}
	browsers.Once = true
	defer browsers.Close()
	return runner.Run(cmd.Context(), spec, browsers, options), nil
}

func (f *proofFlags) proveAndShow(cmd *cobra.Command, spec *schema.Spec) error {
	outcome, err := f.prove(cmd, spec)
	if err != nil {
		return err
	}
	r, entry := outcome.Report, suite.NewEntry(spec)
	entry.Attempts = append(entry.Attempts, suite.NewAttempt(outcome, "."))
	summary := &schema.Summary{StartedAt: r.StartedAt, FinishedAt: r.FinishedAt, Plan: schema.Plan{Specs: 1}, Specs: []schema.Entry{entry}}
	summary.Conclude()
	var annotations bytes.Buffer
	err = f.gate.tell(&annotations, summary, outcome.Dir)
	if f.zip != "" && outcome.Dir != "" {
		err = errors.Join(err, packFile(outcome.Dir, f.zip))
	}
	if err = errors.Join(err, f.show(cmd, outcome, annotations.String())); err != nil {
		return exitWith(exitCannotCheck, err)
	}
	// The cause is a diagnostic too, for whoever reads only standard error.
	if r.Error != "" && (f.asJSON || !term.IsTerminal(int(os.Stdout.Fd()))) && !ci.OnGitHub() {
		err = errors.New(r.Error)
	}
	return f.gate.exit(cmd, r.Verdict, err)
}

// show prints an outcome. Annotations go where they leave the first and the last line as they are.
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

func removeEarlierZip(path string) error {
	if path == "" {
		return nil
	}
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		return fmt.Errorf("--zip %s: end its name in .zip", path)
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("--zip: %w", err)
	}
	return nil
}
