// Package browserproof checks a browser's final state against a spec, as a
// person would see it, and leaves signed evidence.
//
// Load a spec with [schema.Load] or [schema.Parse]. Then [Prove] it in a fresh
// browser, or judge a tab that is already open with [ProveTab]. Anyone can check
// the evidence later with [Verify]. Each of the three returns a nil error only
// for a pass.
//
// For a project, read its file with [schema.LoadProject], load the specs with
// [schema.LoadOptions.Project], and call [StartServer].
//
// Prove and ProveTab need what "browserproof setup" installs. Verify needs
// neither a browser nor a network.
package browserproof

import (
	"context"
	"errors"

	"browserproof/internal/run/fault"
	"browserproof/internal/run/proving"
	"browserproof/internal/show/console"
	"browserproof/proof"
	"browserproof/schema"
)

// These are the kinds of error, for use with [errors.Is]. An error of none of
// these kinds is about the arguments.
var (
	// ErrNotProved means that the claim did not hold.
	ErrNotProved error = fault.NotProved
	// ErrCannotCheck means that there is no verdict, as when the page does not answer.
	ErrCannotCheck error = fault.CannotCheck
	// ErrNotAuthentic means that evidence is changed, incomplete, unsigned, not
	// trusted, or not the proof that was required.
	ErrNotAuthentic error = fault.NotAuthentic
)

// Options say how a proof is made. The zero value starts a sandboxed headless
// browser, and signs the evidence with the user's default key. Most fields are
// named after a flag of "browserproof run", and errors use the flag's name.
type Options struct {
	// Out is the evidence folder, "browserproof-artifacts" by default. An earlier
	// proof in it is replaced. Proofs that run at the same time need a folder each.
	Out string
	// Strict makes a warning fail the proof.
	Strict bool
	// Card also makes card.png, for places that take only pictures.
	Card bool
	// UpdateBaselines writes the baselines that are missing or differ. A run that writes one does not pass.
	UpdateBaselines bool
	// Answer is what an agent said at the end of its task, for the spec's answer assertions. "" is none.
	Answer string
	// Nonce is recorded, so that [Verify] can tell this proof from an older one.
	Nonce string
	// Commit is recorded in place of the commit that CI or the checkout names.
	Commit string

	// Signer signs in place of the default key. See [proof.LoadSigner] and [proof.KeylessSigner].
	Signer *proof.Signer
	// NoSign leaves the evidence unsigned, so it will not verify.
	NoSign bool

	// Browser is "chromium", "firefox" or the path of either, and outranks the spec's own. A spec
	// that has baselines or a matrix must be loaded for it too, with [schema.LoadOptions.Browser].
	Browser string
	// WSEndpoint is the address of a Playwright server whose browser is used instead.
	WSEndpoint string
	// StorageState is a Playwright storage state file with the cookies and storage to start with.
	StorageState string
	// Headed shows the browser's window.
	Headed bool
	// NoSandbox turns Chromium's sandbox off, on a system that does not allow it.
	NoSandbox bool

	// Progress, if set, is told in a few words what the run is doing.
	Progress func(string)

	// Server, if set, is the project's server. A proof that does not pass gets its last output.
	Server *Server
}

// A Tab names an open tab of a browser that has remote debugging turned on.
type Tab struct {
	// Endpoint is the debugging port, an http or ws address, or the profile folder.
	Endpoint string
	// Pattern is a part of the tab's address or title, in which * is any text, or
	// the tab's target id. By default the active tab is taken.
	Pattern string
}

// A Result is a finished run, whatever its verdict.
type Result struct {
	// Report is the content of report.json.
	Report *schema.Report
	// Dir is the evidence folder, or "" if no evidence could be written.
	Dir string
}

// Prove opens the spec's address in a fresh browser, does its steps, judges its
// assertions and writes the evidence. The browser has ended when Prove returns.
//
// If the run does not pass, Prove returns its Result together with an error that
// says why and wraps [ErrNotProved] or [ErrCannotCheck]. The Result is nil only
// if the arguments or the key kept the run from starting.
func Prove(ctx context.Context, spec *schema.Spec, o Options) (*Result, error) {
	return prove(ctx, spec, o, proving.Source{})
}

// ProveTab is [Prove] for a tab that is already open. It judges the tab as it
// stands, without the spec's address, setup and steps, and leaves it open. A spec
// that has no url is loaded with [schema.LoadOptions.URLOptional].
func ProveTab(ctx context.Context, spec *schema.Spec, tab Tab, o Options) (*Result, error) {
	set := map[string]bool{"headed": o.Headed, "storage-state": o.StorageState != "", "ws-endpoint": o.WSEndpoint != ""}
	if err := proving.Tab(tab).Check(func(flag string) bool { return set[flag] }); err != nil {
		return nil, err
	}
	return prove(ctx, spec, o, proving.Source{Tab: proving.Tab(tab)})
}

func prove(ctx context.Context, spec *schema.Spec, o Options, source proving.Source) (*Result, error) {
	// Loading is what refuses a spec that checks nothing, and the evidence records the spec as written.
	if spec == nil || len(spec.Written) == 0 {
		return nil, errors.New("the spec was not loaded\nget it from schema.Load or schema.Parse")
	}
	if spec.Skip != "" {
		return nil, errors.New("the spec is skipped: " + spec.Skip + "\nlook at its Skip before proving it")
	}
	if spec.URL == "" && source.Tab.Endpoint == "" {
		return nil, errors.New("the spec has no url\ngive it one, or judge an open tab with ProveTab")
	}
	outcome, err := proving.Options(o).Prove(ctx, spec, source)
	if err != nil {
		return nil, err
	}
	result := &Result{Report: outcome.Report, Dir: outcome.Dir}
	switch report := result.Report; report.Verdict {
	case schema.VerdictPassed:
		return result, nil
	case schema.VerdictFailed:
		return result, fault.NotProved.Wrap(errors.New("not proved:\n" + console.Failures(report)))
	default:
		return result, fault.CannotCheck.Wrap(errors.New(report.Error))
	}
}
