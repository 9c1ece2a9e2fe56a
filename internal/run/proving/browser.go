package proving

import (
	"context"
	"fmt"
	"time"

	"browserproof/capture"
	"browserproof/internal/leaf/browsername"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/setup"
	"browserproof/schema"
)

// Browsers provides the browsers that the specs ask for. Nothing starts before its first use.
func (o Options) Browsers() *runner.Browsers { return o.browsersFor(nil, Source{}) }

// browsersFor needs a spec only if the source is a tab or an agent.
func (o Options) browsersFor(spec *schema.Spec, source Source) *runner.Browsers {
	return &runner.Browsers{Start: func(ctx context.Context, name string) (*capture.Browser, error) {
		switch {
		case source.Tab.Endpoint != "":
			if err := spec.Access.RefuseWith("--cdp"); err != nil {
				return nil, err
			}
			return source.Tab.Attach(ctx, time.Duration(spec.TimeoutMs)*time.Millisecond)
		case source.Agent != nil:
			return o.launch(ctx, name, spec, &spec.Viewport)
		case o.WSEndpoint != "":
			return o.connect(ctx)
		}
		return o.launch(ctx, name, spec, nil)
	}}
}

// launch starts a browser on this machine. lend is the window's size if an agent is to use it.
func (o Options) launch(ctx context.Context, name string, spec *schema.Spec, lend *schema.Viewport) (*capture.Browser, error) {
	choice := name
	if o.BrowserName() == name {
		choice = o.Browser
	}
	programs, err := setup.Locate(choice, o.Headed)
	if err != nil {
		return nil, err
	}
	options := capture.LaunchOptions{
		Node: programs.Node, Driver: programs.Driver, Browser: programs.Browser, Headed: o.Headed, NoSandbox: o.NoSandbox, Lend: lend,
		Firefox: name == browsername.Firefox, EarlyDriver: spec != nil && capture.NeedsDriver(spec),
	}
	if lend != nil {
		options.Access = &spec.Access
	}
	return capture.Launch(ctx, options)
}

func (o Options) connect(ctx context.Context) (*capture.Browser, error) {
	programs, err := setup.LocateDriver()
	if err != nil {
		return nil, err
	}
	return capture.Connect(ctx, capture.ConnectOptions{Node: programs.Node, Driver: programs.Driver, Endpoint: o.WSEndpoint})
}

// Tab has the same fields as browserproof.Tab, which documents them.
type Tab struct{ Endpoint, Pattern string }

// Check refuses a bad endpoint, and the options that only apply to a browser
// that we open. isSet reports whether the option with a flag's name was given.
func (t Tab) Check(isSet func(flag string) bool) error {
	if err := capture.CheckEndpoint(t.Endpoint); err != nil {
		return fmt.Errorf("--cdp %q: %w", t.Endpoint, err)
	}
	for _, flag := range []string{"headed", "storage-state", "ws-endpoint"} {
		if isSet(flag) {
			return fmt.Errorf("--%s does not go with --cdp, which takes the tab as it is", flag)
		}
	}
	return nil
}

// Attach connects to the tab. Closing the result leaves the tab and its browser running.
func (t Tab) Attach(ctx context.Context, timeout time.Duration) (*capture.Browser, error) {
	programs, err := setup.LocateDriver()
	if err != nil {
		return nil, err
	}
	return capture.Attach(ctx, capture.AttachOptions{Node: programs.Node, Driver: programs.Driver, Endpoint: t.Endpoint, Tab: t.Pattern, Timeout: timeout})
}
