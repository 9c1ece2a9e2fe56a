package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"browserproof/capture"
	"browserproof/internal/run/setup"
)

// liveFlags name a tab of someone else's browser.
type liveFlags struct{ cdp, tab string }

func (f *liveFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.cdp, "cdp", "", "use a live tab of the browser at this `ENDPOINT`: a port, an http or ws address, or a profile folder")
	cmd.Flags().StringVar(&f.tab, "tab", "", "with --cdp, take the tab whose address or title holds this `PATTERN`, and not the active one")
}

func (f *liveFlags) validate(cmd *cobra.Command) error {
	if f.cdp == "" && f.tab != "" {
		return errors.New("--tab needs --cdp")
	}
	// An empty value, as from a command that failed, must not turn into a fresh browser.
	if !cmd.Flags().Changed("cdp") {
		return nil
	}
	if err := capture.CheckEndpoint(f.cdp); err != nil {
		return fmt.Errorf("--cdp %q: %w", f.cdp, err)
	}
	for _, name := range []string{"headed", "storage-state", "ws-endpoint"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s does not go with --cdp, which takes the tab as it is", name)
		}
	}
	return nil
}

func (f *liveFlags) attach(ctx context.Context, timeoutMs int) (*capture.Browser, error) {
	programs, err := setup.LocateDriver()
	if err != nil {
		return nil, err
	}
	return capture.Attach(ctx, capture.AttachOptions{
		Node: programs.Node, Driver: programs.Driver, Endpoint: f.cdp, Tab: f.tab, Timeout: time.Duration(timeoutMs) * time.Millisecond,
	})
}
