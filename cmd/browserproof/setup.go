package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"browserproof/internal/leaf/plain"
	"browserproof/internal/run/setup"
)

func init() { commands = append(commands, setupCommand) }

func setupCommand() *cobra.Command {
	var opts setup.Options
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Install the browser driver, and a browser if there is none",
		Long: `Install what is missing, and repair what is damaged: the Playwright driver, and
a Chromium if no Chromium, Chrome or Edge is found. It needs Node.js 20 or later.

The driver goes into your cache folder, or into BROWSERPROOF_CACHE. No other
command installs anything.`,
		Example: `  browserproof setup
  browserproof setup --with-deps
  browserproof setup --with-deps --headed`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			opts.Log = cmd.ErrOrStderr()
			programs, err := setup.Install(cmd.Context(), opts)
			if err != nil {
				return exitWith(exitCannotCheck, err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "node:    %s\ndriver:  %s\nbrowser: %s\n",
				plain.Line(programs.Node), plain.Line(programs.Driver), plain.Line(programs.Browser))
			return nil
		},
	}
	cmd.Flags().BoolVar(&opts.WithDeps, "with-deps", false, "also install system packages (on Debian, Chromium and fonts), with sudo unless you are root")
	cmd.Flags().BoolVar(&opts.Headed, "headed", false, "get a browser that can open a window")
	cmd.Flags().StringVar(&opts.Browser, "browser", "", "use the browser at `PATH` and install none")
	return cmd
}
