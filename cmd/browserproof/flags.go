package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"browserproof/capture"
	"browserproof/internal/run/runner"
	"browserproof/internal/run/setup"
	"browserproof/schema"
)

// browserFlags choose the browser of any command that uses one.
type browserFlags struct {
	path, storageState, wsEndpoint string
	headed, noSandbox              bool
	// lend is set for a browser that an agent will use.
	lend *schema.Viewport
}

func (f *browserFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.path, "browser", "", "the `PATH` of the Chromium to start")
	flags.StringVar(&f.wsEndpoint, "ws-endpoint", "", "use the browser of the Playwright server at this ws:// or wss:// `ADDRESS`")
	flags.BoolVar(&f.headed, "headed", false, "show the browser's window")
	flags.BoolVar(&f.noSandbox, "no-sandbox", false, "turn Chromium's sandbox off, on a system that does not allow it")
	flags.StringVar(&f.storageState, "storage-state", "", "start with the cookies and storage in this Playwright storage state `FILE`")
}

// validate finds bad usage before a browser starts.
func (f *browserFlags) validate() error {
	switch {
	case f.wsEndpoint == "":
	case !strings.HasPrefix(f.wsEndpoint, "ws://") && !strings.HasPrefix(f.wsEndpoint, "wss://"):
		return errors.New("--ws-endpoint is not a ws:// or wss:// address")
	case f.path != "" || f.headed || f.lend != nil:
		return errors.New("--ws-endpoint does not go with --browser, --headed or exec: the server starts the browser")
	}
	if f.storageState == "" {
		return nil
	}
	data, err := os.ReadFile(f.storageState)
	if err != nil {
		return fmt.Errorf("--storage-state: %w", err)
	}
	var state struct{ Cookies, Origins *[]json.RawMessage }
	if json.Unmarshal(data, &state) != nil || state.Cookies == nil && state.Origins == nil {
		return fmt.Errorf("--storage-state: %s is not a storage state\nit must be UTF-8 JSON with \"cookies\" and \"origins\", as Playwright's storageState() writes it", f.storageState)
	}
	return nil
}

func (f *browserFlags) browsers() *runner.Browsers {
	return &runner.Browsers{Start: func(ctx context.Context) (*capture.Browser, error) {
		if f.wsEndpoint != "" {
			programs, err := setup.LocateDriver()
			if err != nil {
				return nil, err
			}
			return capture.Connect(ctx, capture.ConnectOptions{Node: programs.Node, Driver: programs.Driver, Endpoint: f.wsEndpoint})
		}
		programs, err := setup.Locate(f.path, f.headed)
		if err != nil {
			return nil, err
		}
		return capture.Launch(ctx, capture.LaunchOptions{
			Node: programs.Node, Driver: programs.Driver, Browser: programs.Browser, Headed: f.headed, NoSandbox: f.noSandbox, Lend: f.lend,
		})
	}}
}
