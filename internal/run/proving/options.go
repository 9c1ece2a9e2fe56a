// Package proving turns what a user asked for into what the runner needs. It
// checks the options, fills in the defaults and chooses the browser, in the
// same way for the Go API and for every command.
package proving

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"browserproof/internal/leaf/browsername"
	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/fault"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/server"
	"browserproof/internal/run/setup"
	"browserproof/internal/run/support"
	"browserproof/proof"
	"browserproof/schema"
)

// Version is the name of this release, which every report records.
var Version = "0.1.0"

// DefaultOut is the evidence folder when none is named.
const DefaultOut = "browserproof-artifacts"

// Options has the same fields as browserproof.Options, which documents them.
// The root package converts one to the other, so the compiler keeps them alike.
type Options struct {
	Out                               string
	Strict, Card, UpdateBaselines     bool
	Answer                            string
	Nonce, Commit                     string
	Signer                            *proof.Signer
	NoSign                            bool
	Browser, WSEndpoint, StorageState string
	Headed, NoSandbox                 bool
	Progress                          func(string)
	Server                            *server.Server
}

// A Source says who brings the page into the state that is judged. With the
// zero Source, the runner does the spec's steps in a fresh browser.
type Source struct {
	// Tab, if it has an endpoint, is judged as it stands.
	Tab Tab
	// Agent, if set, does the task in a browser that is lent to it.
	Agent *runner.Agent
}

// Check finds bad usage before a browser starts.
func (o Options) Check(source Source) error {
	if err := support.CheckBrowser(o.Use(source), o.BrowserName()); err != nil {
		return err
	}
	switch {
	case o.NoSign && o.Signer != nil:
		return errors.New("NoSign and Signer contradict each other")
	case len(o.Answer) > limits.AnswerFileBytes:
		return fmt.Errorf("--answer is longer than %d KiB", limits.AnswerFileBytes>>10)
	case o.WSEndpoint == "":
	case !strings.HasPrefix(o.WSEndpoint, "ws://") && !strings.HasPrefix(o.WSEndpoint, "wss://"):
		return errors.New("--ws-endpoint is not a ws:// or wss:// address")
	case o.Browser != "" && o.Browser != browsername.Chromium || o.Headed || source.Agent != nil:
		return errors.New("--ws-endpoint does not go with --browser, --headed or exec: the server starts the browser")
	}
	if o.StorageState == "" {
		return nil
	}
	data, err := os.ReadFile(o.StorageState)
	if err != nil {
		return fmt.Errorf("--storage-state: %w", err)
	}
	var state struct{ Cookies, Origins *[]json.RawMessage }
	if json.Unmarshal(data, &state) != nil || state.Cookies == nil && state.Origins == nil {
		return fmt.Errorf("--storage-state: %s is not a storage state\nit must be UTF-8 JSON with \"cookies\" and \"origins\", as Playwright's storageState() writes it", o.StorageState)
	}
	return nil
}

// CheckAccess refuses a project's access for a browser that we do not start, which cannot be given it.
func (o Options) CheckAccess(access schema.Access, source Source) error {
	switch {
	case source.Tab.Endpoint != "":
		return access.RefuseWith("--cdp")
	case o.WSEndpoint != "":
		return access.RefuseWith("--ws-endpoint")
	}
	return nil
}

// Resolve checks the options and fills in the defaults: the folder, the key, the commit and the CI job.
func (o Options) Resolve(ctx context.Context, source Source) (r runner.Options, err error) {
	if err := o.Check(source); err != nil {
		return r, err
	}
	r = runner.Options{
		Out: cmp.Or(o.Out, DefaultOut), Strict: o.Strict, Card: o.Card, Signer: o.Signer, StorageState: o.StorageState,
		Axe: setup.AxePath(), OCR: o.OCR(), Version: Version, Commit: o.Commit, CIRun: ciRun(), Nonce: o.Nonce, Progress: o.Progress,
	}
	switch {
	case source.Tab.Endpoint != "":
		r.Mode = runner.Attached
	case source.Agent != nil:
		r.Mode = runner.LentTo(source.Agent)
	case o.WSEndpoint != "":
		r.Mode = runner.Remote
	}
	if answer := strings.TrimSpace(strings.ToValidUTF8(o.Answer, "\uFFFD")); answer != "" {
		r.Answer = &answer
	}
	if o.Server != nil {
		r.ServerOutput, r.ServerFailure = o.Server.Output, o.Server.Failure
	}
	if o.UpdateBaselines {
		r.Baselines = runner.UpdateBaselines
	}
	if o.Commit == "" {
		r.Commit = currentCommit(ctx)
	}
	if o.Signer == nil && !o.NoSign {
		r.Signer, err = proof.DefaultSigner()
	}
	return r, fault.CannotCheck.Wrap(err)
}

// Prove makes one proof in a browser of its own. An error is about the options
// or the key. Whatever goes wrong later is in the report.
func (o Options) Prove(ctx context.Context, spec *schema.Spec, source Source) (runner.Outcome, error) {
	spec, err := o.inChosenBrowser(spec)
	if err != nil {
		return runner.Outcome{}, err
	}
	if err := cmp.Or(o.Check(source), o.CheckAccess(spec.Access, source), support.Check(o.Use(source), spec)); err != nil {
		return runner.Outcome{}, err
	}
	options, err := o.Resolve(ctx, source)
	if err != nil {
		return runner.Outcome{}, err
	}
	if source != (Source{}) {
		// The card is not drawn in a browser that someone else controls.
		options.CardBrowsers = Options{Browser: o.Browser, NoSandbox: o.NoSandbox}.Browsers()
		defer options.CardBrowsers.Close()
	}
	browsers := o.browsersFor(spec, source)
	browsers.Once = true
	defer browsers.Close()
	return runner.Run(ctx, spec, browsers, options), nil
}
